-- 14 + log2 of Dice's coefficient (Rychlý 2008).
create or replace macro log_dice(freq, left_freq, right_freq, total) as
    case when freq > 0 then 14 + log2(dice(freq, left_freq, right_freq, total)) end;
