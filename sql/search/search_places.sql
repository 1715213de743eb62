select id, doc, sentence, place
from (
    select doc, sentence, unnest(words) as id, generate_subscripts(words, 1) as place
    from _collodb.sentences
    where doc in ({docs})
)
where id in ({ids});
