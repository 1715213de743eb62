-- Dunning's (1993) -2 log λ, negative when O < E.
create or replace macro llr(freq, left_freq, right_freq, total) as
    -- NULL comes in as a factor: inside a CASE, DuckDB would not share the repeated terms.
    case when _collodb.is_table(freq, left_freq, right_freq, total) then 2 end
    * sign(freq::double * total - left_freq::double * right_freq)
    * abs(
        _collodb.cell(freq::double, left_freq::double * right_freq / total)
        + _collodb.cell(
            left_freq::double - freq,
            left_freq::double * (total::double - right_freq) / total
        )
        + _collodb.cell(
            right_freq::double - freq,
            right_freq::double * (total::double - left_freq) / total
        )
        + _collodb.cell(
            total::double - left_freq - right_freq + freq,
            (total::double - left_freq) * (total::double - right_freq) / total
        )
    );
