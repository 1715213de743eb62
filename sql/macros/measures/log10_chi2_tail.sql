-- The χ² tail with one degree of freedom, which is both tails of the normal. Needs the UDFs.
create or replace macro _collodb.log10_chi2_tail(statistic) as
    log10(2) + log10_normal_tail(sqrt(abs(statistic)));
