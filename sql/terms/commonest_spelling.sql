-- The commonest of each row's `spellings`. The start of a sentence says nothing about capitals.
with tidied as (
    select
        "row", is_first, freq,
        regexp_replace(if(is_elided, regexp_replace(text, '^[^''’]*[''’]', ''), text), '[\s\pZ]+', ' ', 'g') as text
    from (select "row", place = 1 as is_first, is_elided, text, count(*) as freq from spellings group by all)
),

counted as (
    select "row", text, sum(if(is_first, 0, freq)) as inside, sum(freq) as freq from tidied group by all
)

select "row", arg_max(text, (inside, freq, text)) as text from counted group by "row";
