-- 2·O/(L+R).
create or replace macro dice(freq, left_freq, right_freq, total) as
    2 * freq::double / nullif(left_freq::double + right_freq, 0);
