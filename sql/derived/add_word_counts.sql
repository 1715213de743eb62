update _collodb.words
set freq = words.freq + changes.freq, doc_freq = words.doc_freq + changes.doc_freq
from changes
where words.id = changes.w1;
