-- Every hit in the order of the documents' ids, with the words that are to sort it.
select
    doc_id,
    around.* exclude (lead, words, forms, tags),
    case $side
        when 'left' then list_reverse(words[:lead])
        when 'right' then words[n + 1:]
        else words
    end as context
from _collodb.contexts('temp.hits', $left, $right) as around
join (select doc, doc_id from _collodb.documents) using (doc)
order by doc_id, sentence, position;
