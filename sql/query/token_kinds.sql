-- One row a kind of token that CQL can tell apart. Word 0 is punctuation.
create or replace temp view token_kinds as
with analysed as materialized (
    from _collodb.analyses where word > 0
)

select word, form, lemma, tag from analysed
union all
select id, 0, 0, 0
from _collodb.words
left join (select word as id, sum(freq) as analysed_freq from analysed group by word) using (id)
where freq > coalesce(analysed_freq, 0)
union all
-- Whatever a treebank says of a punctuation mark, all marks are one kind of token.
select 0, null, null, null;
