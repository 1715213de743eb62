-- The words of a new text that the lexicon lacks.
union all
select id, word, key, 0, 0, list_has_all(listed, string_split(lower(word), '''')) or lower(word) in listed, is_number
from unseen, (select coalesce(list(word), []) as listed from stopwords)
