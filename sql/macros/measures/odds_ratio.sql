-- The table's cross-product ratio, with 0.5 added to each cell.
create or replace macro odds_ratio(freq, left_freq, right_freq, total) as
    case when _collodb.is_table(freq, left_freq, right_freq, total) then
        (freq::double + 0.5) * (total::double - left_freq - right_freq + freq + 0.5)
        / ((left_freq::double - freq + 0.5) * (right_freq::double - freq + 0.5))
    end;
