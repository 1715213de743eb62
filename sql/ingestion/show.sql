-- Not from the view `texts`: an upgraded index may have a table of the user's under that name.
with named as (from _collodb.documents where doc_id in (select unnest($ids)))
from _collodb.texts_of('named');
