-- The rows of a relation that has a 2×2 table, with every association measure.
create or replace macro measured(relation) as table
select
    *,
    expected(freq, left_freq, right_freq, total) as expected,
    t_score(freq, left_freq, right_freq, total) as t_score,
    z_score(freq, left_freq, right_freq, total) as z_score,
    chi2(freq, left_freq, right_freq, total) as chi2,
    llr(freq, left_freq, right_freq, total) as llr,
    oe_ratio(freq, left_freq, right_freq, total) as oe_ratio,
    odds_ratio(freq, left_freq, right_freq, total) as odds_ratio,
    pmi(freq, left_freq, right_freq, total) as pmi,
    mi3(freq, left_freq, right_freq, total) as mi3,
    npmi(freq, left_freq, right_freq, total) as npmi,
    dice(freq, left_freq, right_freq, total) as dice,
    log_dice(freq, left_freq, right_freq, total) as log_dice,
    delta_p(freq, left_freq, right_freq, total) as delta_p,
    delta_p_back(freq, left_freq, right_freq, total) as delta_p_back
from query_table(relation);
