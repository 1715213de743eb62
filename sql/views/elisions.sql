-- One row: the function words that the corpus's language elides, as in l'état and dell'anno.
create or replace view _collodb.elisions as
select list(word) as heads
from _collodb.stop_lists
semi join _collodb.language using (language)
where language in ('fr', 'it');
