-- Whether the 2×2 table has no negative cell and no empty margin.
create or replace macro _collodb.is_table(freq, left_freq, right_freq, total) as
    freq between greatest(0, left_freq::double - total + right_freq) and least(left_freq, right_freq)
    and least(left_freq, right_freq) > 0
    and greatest(left_freq, right_freq) < total;
