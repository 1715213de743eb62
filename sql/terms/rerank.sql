-- Keyphrases `weighed` again by their closeness to their document.
select * exclude (closeness, boost) replace (weight * boost as weight)
from _collodb.embedding_model(weighed)
qualify $limit is null or row_number() over (partition by doc order by weight * boost desc, term) <= $limit
order by doc, weight desc, term;
