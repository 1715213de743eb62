-- The documents `wanted`, each with the one of `$languages` that it is searched in.
select doc, doc_id, tokens, if(language in $languages, language, $languages[1]) as language
from _collodb.documents
semi join wanted using (doc)
order by doc;
