update _collodb.documents
set sources = list_filter(sources, lambda source: not list_contains(lost, source))
from temp.dropped
where documents.doc = dropped.doc and not is_gone;
