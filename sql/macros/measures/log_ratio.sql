-- log2 of the rate inside the first margin over the rate outside it (Hardie 2014).
-- A count of 0 is taken as 0.5.
create or replace macro log_ratio(freq, left_freq, right_freq, total) as
    case when left_freq > 0 and left_freq < total and freq between 0 and right_freq then log2(
        greatest(freq::double, 0.5) / left_freq
        / (greatest(right_freq::double - freq, 0.5) / (total - left_freq))
    ) end;
