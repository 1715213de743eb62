select
    sum(documents)::bigint as documents,
    coalesce(sum(documents) filter (value is null), 0)::bigint as misfits
from temp.typed_values;
