-- Keyphrases `weighed` again by their closeness to their document.
with signals as (
    select *, ln(weight) as prior from weighed
)

select * exclude (closeness, prior, boost) replace (weight * boost as weight)
from _collodb.embedding_model(signals)
qualify $limit is null or row_number() over (partition by doc order by weight * boost desc, term) <= $limit
order by doc, weight desc, term;
