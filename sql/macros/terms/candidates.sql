-- The rows of a relation of n-grams (language, n, w1, ..., w5, last_id) that have the shape of a term,
-- with the signals of their words. Forms that differ by plural, hyphen or elision share a `concept`.
-- A term has a content word at each end, and a function word inside it links two noun phrases.
create or replace macro _collodb.candidates(relation, vocabulary) as table
with spelt as (
    select
        grams.*,
        concat_ws(' ', a.bare_shown, b.shown, c.shown, d.shown, if(n > 1, z.shown, null)) as term,
        concat(a.bare_root, b.root, c.root, d.root, if(n > 1, z.root, null)) as concept,
        concat(a.bare_letters, b.letters, c.letters, d.letters, if(n > 1, z.letters, null)) as shape,
        a.is_letter and z.is_letter as is_letters,
        a.bare as first_id, a.is_elided, a.pool_freq, a.pool_doc_freq, z.freq as last_freq,
        if(z.freq < a.freq, last_id, w1) as rarer_id,
        (n = 1)::int as single,
        a.is_romance,
        a.is_romance::int * single as romance_single,
        a.nounness as first_nounness,
        z.nounness as last_nounness,
        z.finality,
        a.burstiness + z.burstiness as burstiness,
        a.length + z.length as length,
        z.length as last_length,
        a.log_doc_freq as first_documents,
        a.familiarity + z.familiarity as familiarity,
        a.log_freq + z.log_freq as word_counts,
        greatest(a.odd, z.odd) as odd,
        z.gerund,
        z.participle,
        -- These are 0 without tags. With them, the guesses from habits and endings count for less.
        a.is_tagged * a.nounness as tagged_first,
        z.is_tagged * z.nounness as tagged_last,
        z.is_tagged * (z.gerund + z.participle) as tagged_ending,
        z.is_tagged * z.finality as tagged_finality,
        a.as_nominal as first_as_nominal,
        if(b.letters = 'c', b.as_nominal, 0) as inner_as_nominal,
        z.as_nominal as last_as_nominal,
        if(a.is_romance, a.as_noun, z.as_noun) as head_as_noun
    from query_table(relation) as grams
    -- The planner leaves left joins in this order, and so hashes only the vocabulary.
    left join query_table(vocabulary) as a on a.id = w1 and a.language = grams.language
    left join query_table(vocabulary) as z on z.id = last_id and z.language = grams.language
    left join query_table(vocabulary) as b on b.id = if(n > 2, w2, 0) and b.language = grams.language
    left join query_table(vocabulary) as c on c.id = if(n > 3, w3, 0) and c.language = grams.language
    left join query_table(vocabulary) as d on d.id = if(n > 4, w4, 0) and d.language = grams.language
)

select
    spelt.*,
    ('l' in shape or 'd' in shape)::int as linked,
    ('g' in shape)::int as genitive,
    is_romance::int * genitive as romance_genitive,
    greatest(length(shape) - length(replace(shape, 'c', '')) - 2, 0) as further_words,
    coalesce(decided.is_allowed, false) as is_allowed
from spelt
left join _collodb.decided_concepts as decided using (concept)
-- Lone letters of an alphabet are initials or variables; a lone ideograph is a word.
where coalesce(
    decided.is_allowed,
    regexp_full_match(shape, 'c(([gl]d?)?c)*') and length(shape) >= n and not is_letters
);
