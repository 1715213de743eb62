select word as key, id, freq, coalesce(label, word) as word
from _collodb.words
where freq > 0 and word in (select key from keys);
