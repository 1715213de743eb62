-- The hits of each pattern whose sentences have the fewest `faults` in their words.
with tokens as (
    select doc, sentence, len(words) as entries, unnest(words[:60]) as id
    from _collodb.sentences
    where (doc, sentence) in (select doc, sentence from temp.hits)
),

judged as (
    select
        doc,
        sentence,
        count(*) filter (id > 0) as length,
        greatest(10 - length, 0) * 2
        + greatest(length - 24, 0)
        + greatest(max(entries) - 60, 0)
        + greatest(count(*) filter (id = 0) - 3, 0)
        + 3 * count(*) filter (id > 0 and (is_number or freq <= rare)) as faults
    from tokens
    join _collodb.words using (id)
    cross join (select greatest(sum(tokens) / 100000, 1) as rare from _collodb.documents)
    group by doc, sentence
)

select
    hits.*,
    doc_id,
    faults,
    row_number() over (partition by pattern order by faults, md5(doc_id || sentence), hits) as turn
from temp.hits
join judged using (doc, sentence)
join _collodb.documents using (doc)
qualify $pool is null or turn <= $pool;
