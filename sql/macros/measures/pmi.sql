-- log2(O/E) (Church and Hanks 1990).
create or replace macro pmi(freq, left_freq, right_freq, total) as
    case when least(freq, total) > 0 then log2(oe_ratio(freq, left_freq, right_freq, total)) end;
