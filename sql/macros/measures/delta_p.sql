-- P(last word given the prefix) - P(last word given no prefix) (Gries 2013).
create or replace macro delta_p(freq, left_freq, right_freq, total) as
    case when _collodb.is_table(freq, left_freq, right_freq, total) then
        freq::double / left_freq - (right_freq::double - freq) / (total - left_freq)
    end;
