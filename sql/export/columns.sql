-- The documents' terms in `cells`, each in the form that its concept most often has in any of them.
with forms as (
    select concept, term, sum(freq) as freq from cells group by all
),

names as (
    select concept, arg_min(term, (-freq, term)) as term from forms group by concept
)

select doc_id, names.term, freq, weight from cells join names using (concept);
