-- (O-E)/√E (Berry-Rogghe 1973).
create or replace macro z_score(freq, left_freq, right_freq, total) as
    case when least(left_freq, right_freq) > 0 then
        (freq - expected(freq, left_freq, right_freq, total))
        / sqrt(expected(freq, left_freq, right_freq, total))
    end;
