-- The p-value, which is 0 below about 1e-323. Needs the UDFs.
create or replace macro p_llr(freq, left_freq, right_freq, total) as
    pow(10, log10_p_llr(freq, left_freq, right_freq, total));
