-- Simple patterns, a relation of (pattern, phrase, elides), as `slots` and `tests` for the matcher.
-- Spaces part the slots, `|` their choices. `*` is any word or any letters, and `,` any
-- punctuation. If `elides`, the first word is also found behind an elided function word.
create or replace macro _collodb.pattern(phrases) as table
with typed_parts as materialized (
    select *, pattern::bigint * 1000 + slot as test, elides and slot = 1 as is_first
    from (
        select
            pattern,
            elides,
            len(parts) as size,
            generate_subscripts(parts, 1) as slot,
            unnest(parts) as part,
            list_contains(parts, ',') as has_gaps,
            list_distinct(parts) = ['*'] as is_blank
        from (select *, regexp_extract_all(phrase, '[^ \t\n]+') as parts from query_table(phrases))
    )
    where part != '*' or has_gaps or (is_blank and slot = 1)
),

choices as materialized (
    select
        test, is_first, choice, case when keep_case then choice else lower(choice) end as folded,
        keep_case
    from (select *, unnest(string_split(part, '|')) as choice from typed_parts), _collodb.settings
),

-- "us" is also the acronym "US", but "US" is nothing else where the corpus has it.
spelt as materialized (
    select test, is_first, id, true as is_whole
    from (
        select *, unnest([folded, if(keep_case, null, replace(upper(folded), '''S', '''s'))]) as word
        from choices
    )
    join _collodb.words using (word)
    qualify word = choice
        or not bool_or(word = choice and word != folded and freq > 0)
            over (partition by test, choice)
    union all
    select test, is_first, id, false
    from _collodb.words join (from choices where '*' in choice) on id > 0 and word glob folded
),

written as materialized (
    from spelt
    union
    select test, is_first, words.id, is_whole
    from _collodb.words join spelt on bare = spelt.id and is_first
),

-- Among stems or lemmas, a spelling finds itself, and every form of the word that it most often is.
counted as materialized (
    select test, is_first, id as word, null::integer as form
    from written
    anti join (from _collodb.words where label is not null and label != word) using (id)
    union
    select
        test, is_first, analyses.word,
        if(is_whole and sum(freq) = max(sum(freq)) over (partition by form), null, form)
    from _collodb.analyses_runs as analyses
    join written on form = id
    group by test, is_first, is_whole, analyses.word, form
    having sum(freq) > 0
),

accepted as (
    select test, word, form from counted
    union
    select test, id, null
    from _collodb.words join counted on bare = counted.word and is_first and form is null
    union
    select test, 0, null from typed_parts where part = ','
)

select pattern, size, slot, test, has_gaps, word, form, null::integer as lemma, null::integer as tag
from typed_parts
-- A form adds nothing to a word that is taken in every form.
left join (
    from accepted
    qualify form is null
        or count(form) over (partition by test, word) = count(*) over (partition by test, word)
) using (test);
