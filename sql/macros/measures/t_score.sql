-- (O-E)/√O (Church, Gale, Hanks and Hindle 1991).
create or replace macro t_score(freq, left_freq, right_freq, total) as
    case when freq > 0 then (freq - expected(freq, left_freq, right_freq, total)) / sqrt(freq) end;
