-- log2(O³/E) (Daille 1994).
create or replace macro mi3(freq, left_freq, right_freq, total) as
    case when freq > 0 then pmi(freq, left_freq, right_freq, total) + 2 * log2(freq) end;
