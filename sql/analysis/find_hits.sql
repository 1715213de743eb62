-- Every hit, with the id of the word that it sorts by first.
create or replace temp table found as
select doc, sentence, n, position, if(position + $step > 0, words[position + $step], null) as id
from _collodb.hits($ids)
where {filter};

select count(*) as hits from temp.found;
