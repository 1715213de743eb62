-- O/E, which is P(w1 w2) / (P(w1)·P(w2)).
create or replace macro oe_ratio(freq, left_freq, right_freq, total) as
    freq::double * total / nullif(left_freq::double * right_freq, 0);
