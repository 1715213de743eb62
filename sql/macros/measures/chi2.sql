-- Pearson's statistic without Yates's correction, negative when O < E.
create or replace macro chi2(freq, left_freq, right_freq, total) as
    case when _collodb.is_table(freq, left_freq, right_freq, total) then
        total::double * (freq::double * total - left_freq::double * right_freq)
        * abs(freq::double * total - left_freq::double * right_freq)
        / (left_freq::double * right_freq * (total - left_freq) * (total - right_freq))
    end;
