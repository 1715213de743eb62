-- The exact hypergeometric right tail, as a logarithm. Needs the UDFs.
create or replace macro log10_p_fisher(freq, left_freq, right_freq, total) as
    log10_hypergeometric_tail(
        case when _collodb.is_table(freq, left_freq, right_freq, total) then freq::double end,
        left_freq::double,
        right_freq::double,
        total::double
    );
