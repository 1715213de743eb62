-- The documents, with `doc` and every column of the public view.
create or replace macro _collodb.described() as table
select held.* exclude (language), sources[1] as source, languages.language
from _collodb.documents as held
left join _collodb.languages on held.language is not distinct from detected;
