select $ngram as ngram, *, {columns}
from _collodb.trend('temp.periods', $ids)
order by period;
