-- One row a word in a language, with the part that it can play in a term. The relation has the
-- columns of `words`, a `language`, and a `familiarity` for the words that the corpus lacks.
-- `root` is the word in the singular without hyphens; `bare_root` and `bare_shown` lack any elision.
create or replace macro _collodb.term_words(relation) as table
with parted as materialized (
    select
        *,
        id != bare as is_elided,
        if(is_elided, word[:strpos(word, '''')], '') as elision,
        word[length(elision) + 1:] as rest,
        string_split(rest, '-')[-1] as tail
    from query_table(relation)
    where id > 0
),

guesses as materialized (
    select language, id, freq, tail[:-length(plural) - 1] || single as singular
    from parted join _collodb.plurals using (language)
    where ends_with(tail, plural) and length(singular) > 2
),

-- The longest that exists: "planes" is of "plane", though there is a "plan".
singulars as (
    select language, id, max(chr(length(singular)::int) || singular)[2:] as singular
    from guesses
    join (
        select word as singular, freq as singular_freq from _collodb.words
        where word in (select singular from guesses)
        union all
        select tail, 1 from parted where familiarity is not null
    ) using (singular)
    where not _collodb.is_slip(singular_freq, greatest(freq, 1))
    group by all
),

described as (
    select
        parted.*, habits.* exclude (bare), role, normalize, allowed,
        _collodb.is_content(parted.language, parted.word, listed_in, is_number, is_whole, own) as is_content,
        if(is_content, coalesce(singular, tail), tail) as last_part,
        coalesce(pool_freq, 0) as seen,
        _collodb.is_letter(rest) as is_letter
    from parted
    left join singulars using (language, id)
    left join _collodb.word_habits('parted') as habits using (bare)
    left join _collodb.markers
        on markers.language = parted.language
        and markers.word = lower(if(is_elided, elision[:-2], parted.word))
    cross join (select is_whole, words as own from _collodb.own_stop_words)
    cross join (
        select any_value(normalize) as normalize, (
            select string_split(string_agg(phrase, ' '), ' ') from _collodb.decisions where is_allowed
        ) as allowed
        from _collodb.settings
    )
)

select
    language, id, bare, own_freq, freq, is_elided, is_letter,
    coalesce(label, word) as shown,
    coalesce(pool_label, rest) as bare_shown,
    replace(rest[:-length(tail) - 1], '-', '') || last_part as bare_root,
    elision || bare_root as root,
    is_content or coalesce(bare_shown in allowed, false) as may_end,
    -- A letter for each part: content, genitive, link, determiner or another.
    if(is_content, 'c', 'x') as bare_letters,
    case
        when is_elided then coalesce(role[1], 'x') || if(is_content, 'c', '')
        when is_content then 'c'
        else coalesce(role[1], 'x')
    end as letters,
    may_end or letters in ('g', 'l') as may_continue,
    seen as pool_freq,
    coalesce(pool_doc_freq, 0) as pool_doc_freq,
    ln(greatest(seen, 1)) as log_freq,
    ln(coalesce(pool_doc_freq, 0) + 0.5) as log_doc_freq,
    -- Where English has a compound, these have "de" or one derived word, and their heads come first.
    language in ('es', 'fr', 'it', 'pt') as is_romance,
    ln((coalesce(nominal, 0) + 0.8) / (coalesce(nominal + verbal, 0) + 1.2)) as nounness,
    ln((coalesce(final, 0) + 0.4) / (seen + 2)) as finality,
    ln(greatest(seen, 1) / greatest(pool_doc_freq, 1)) as burstiness,
    ln(least(length(bare_shown), 14)) as length,
    -- A list of words says nothing of stems.
    if(normalize = 'stem', 1.5, coalesce(familiarity, familiar, 0)) as familiarity,
    (coalesce(role = 'numeral', false) or regexp_matches(rest, '^[A-Za-zÀ-Ͽ]{1,2}$|[\d.]|''s$'))::int as odd,
    (language = 'en' and ends_with(bare_shown, 'ing'))::int as gerund,
    (language = 'en' and regexp_matches(bare_shown, '[^e]ed$|ly$'))::int as participle,
    coalesce(tagged > 0, false)::int as is_tagged,
    coalesce(ln(1 - 0.98 * (tagged - nouns) / (tagged + 0.5)), 0) as as_noun,
    coalesce(ln(1 - 0.98 * (tagged - nouns - adjectives) / (tagged + 0.5)), 0) as as_nominal,
    -- The chance in 100 that it belongs to the same noun phrase as a content word beside it.
    if(is_content and not is_letter, 100 * exp(if(is_tagged = 1, as_nominal, nounness)), 0)::int as glue
from described;
