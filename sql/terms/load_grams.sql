-- The counts of the n-grams `wanted`, and of the words of the vocabulary.
create or replace temp table term_grams as
from _collodb.counts_of(wanted, $floor)
union all
select 1, id, 0, 0, 0, 0, freq, doc_freq
from _collodb.words
where freq >= $floor and id in (select id from term_vocabulary);
