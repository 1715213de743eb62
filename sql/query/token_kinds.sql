-- One row a kind of token that CQL can tell apart, and whether it is its word's only kind.
create or replace temp view token_kinds as
with analysed as materialized (
    from _collodb.analyses where word > 0
)

select word, form, lemma, tag, false as is_sole from analysed
union all
select id, 0, 0, 0, analysed_freq is null
from _collodb.words
left join (select word as id, sum(freq) as analysed_freq from analysed group by word) using (id)
-- Word 0 is punctuation. Whatever a treebank says of a mark, all marks are one kind of token.
where freq > coalesce(analysed_freq, 0) or id = 0;
