-- The commonest of each row's `spellings`. The start of a sentence says nothing about capitals.
with tidied as (
    select
        "row", place = 1 as is_first,
        regexp_replace(if(is_elided, regexp_replace(text, '^[^''’]*[''’]', ''), text), '[\s\pZ]+', ' ', 'g') as text
    from spellings
),

counted as (
    select "row", text, count_if(not is_first) as inside, count(*) as freq from tidied group by all
)

select "row", arg_max(text, (inside, freq, text)) as text from counted group by "row";
