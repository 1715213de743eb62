update _collodb.documents
set
    sources = amended.sources,
    metadata = amended.metadata,
    digest = amended.digest,
    stamp = amended.stamp,
    commit = if(documents.digest = amended.digest, commit, _collodb.next_commit())
from amended
where documents.doc = amended.doc;
