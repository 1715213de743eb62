-- The χ² tail of Pearson's statistic, as a logarithm. Needs the UDFs.
create or replace macro log10_p_chi2(freq, left_freq, right_freq, total) as
    _collodb.log10_chi2_tail(chi2(freq, left_freq, right_freq, total));
