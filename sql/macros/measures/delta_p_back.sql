-- P(prefix given the last word) - P(prefix given another word).
create or replace macro delta_p_back(freq, left_freq, right_freq, total) as
    delta_p(freq, right_freq, left_freq, total);
