-- The rows of a relation of wordings, with whether each should be a copy.
create or replace macro _collodb.ranked_wordings(relation) as table
select
    own.*,
    row_number() over (partition by own.digest order by doc_id, sentence) > 1 as is_later
from query_table(relation) as own
join _collodb.documents using (doc);
