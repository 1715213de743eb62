-- The χ² tail of the log-likelihood ratio, as a logarithm. Needs the UDFs.
create or replace macro log10_p_llr(freq, left_freq, right_freq, total) as
    _collodb.log10_chi2_tail(llr(freq, left_freq, right_freq, total));
