-- Frantzi, Ananiadou and Mima's C-value: log2(n) · (freq - the mean freq of the terms around it).
with parts as (
    select
        concept as whole,
        freq,
        unnest([part, regexp_replace(part, '^\pL+''', '')]) as form
    from (
        select concept, freq, array_to_string(string_split(term, ' ')[start:stop], ' ') as part
        from term_ranked, range(1, 5) as starts (start), range(2, 6) as stops (stop)
        where start < stop and stop <= n and stop - start + 1 < n
    )
),

nesting as (
    select concept, avg(freq) as nested
    from (
        select distinct concept, whole, freq
        from parts
        join (select concept, unnest(list_append(variants, term)) as form from term_ranked) using (form)
    )
    group by concept
)

select term_ranked.*, log2(n) * (freq - coalesce(nested, 0)) as c_value
from term_ranked
left join nesting using (concept)
