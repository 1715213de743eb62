-- Frantzi, Ananiadou and Mima's C-value: log2(n) · (freq - the mean freq of the terms around it).
with parts as (
    select distinct
        term as whole,
        freq,
        _collodb.bare(words[start], heads) || ' ' || array_to_string(words[start + 1:stop], ' ')
            as part
    from (select term, n, freq, string_split(term, ' ') as words from listed where n > 2),
        range(1, 5) as starts (start),
        range(2, 6) as stops (stop),
        _collodb.elisions
    where start < stop and stop <= n and stop - start + 1 < n
),

nesting as (
    select part as term, avg(freq) as nested from parts group by part
)

select listed.*, log2(n) * (freq - coalesce(nested, 0)) as c_value
from listed
left join nesting using (term)
