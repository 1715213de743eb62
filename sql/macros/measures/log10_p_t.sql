-- The normal right tail of the t-score, as a logarithm. Needs the UDFs.
create or replace macro log10_p_t(freq, left_freq, right_freq, total) as
    log10_normal_tail(t_score(freq, left_freq, right_freq, total));
