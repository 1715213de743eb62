-- The count that independence predicts: E = L·R/N.
create or replace macro expected(freq, left_freq, right_freq, total) as
    left_freq::double * right_freq::double / nullif(total::double, 0);
