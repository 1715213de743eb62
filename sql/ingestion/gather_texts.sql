insert into temp.gathered_texts
with part as (from _collodb.documents where doc between $low and $high)
from _collodb.texts_of('part');
