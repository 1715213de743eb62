-- One row a form, lemma and tag that a counted word has had.
create or replace view _collodb.analyses as
select word, form, lemma, tag, sum(freq)::bigint as freq
from _collodb.analyses_runs
group by all
having sum(freq) > 0;
