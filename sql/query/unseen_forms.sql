-- The words `typed` that no token of an index of stems or lemmas was written as.
select word from typed
except
select words.word
from _collodb.words
where words.word in (select word from typed) and id in (select form from _collodb.analyses);
