with chosen as (
    from _collodb.sentences where doc between $low and $high and doc in (select doc from "some")
)

from _collodb.restored(chosen);
