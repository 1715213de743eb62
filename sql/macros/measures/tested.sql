-- The rows of a relation that has a 2×2 table, with every p-value. Needs the UDFs.
create or replace macro tested(relation) as table
select
    *,
    p_llr(freq, left_freq, right_freq, total) as p_llr,
    p_chi2(freq, left_freq, right_freq, total) as p_chi2,
    p_t(freq, left_freq, right_freq, total) as p_t,
    p_fisher(freq, left_freq, right_freq, total) as p_fisher,
    log10_p_llr(freq, left_freq, right_freq, total) as log10_p_llr,
    log10_p_chi2(freq, left_freq, right_freq, total) as log10_p_chi2,
    log10_p_t(freq, left_freq, right_freq, total) as log10_p_t,
    log10_p_fisher(freq, left_freq, right_freq, total) as log10_p_fisher
from query_table(relation);
