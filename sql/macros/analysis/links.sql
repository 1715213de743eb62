-- Each grammatical link from both its ends: `kind` is negated where `word` is the dependent.
-- `freq` is signed, as in every ledger.
create or replace macro _collodb.all_links() as table
select
    kind::integer as kind, marker, doc, sentence, freq,
    head as word, head_tag as tag, place + distance as position,
    dependent as collocate, dependent_tag as collocate_tag, place as collocate_position
from _collodb.links_runs
union all
select
    if(kind = 10, 10, -kind::integer), marker, doc, sentence, freq,
    dependent, dependent_tag, place, head, head_tag, place + distance
from _collodb.links_runs;

-- Those of the relation named `docs`. A removed document's cancel out, so the whole needs no join.
create or replace macro _collodb.links(docs) as table
from _collodb.all_links() where docs = '_collodb.documents'
union all
from _collodb.all_links()
where docs != '_collodb.documents' and doc in (select doc from query_table(docs));
