"""Good dictionary examples: whole sentences, short, and in common words.

The signals follow GDEX (Kilgarriff and others, 2008). The weights are collodb's own.
"""

import pyarrow as pa

from collodb.query import texts
from collodb.storage.session import Session


def best(session: Session, most: int | None, pool: int) -> pa.Table:
    """The `most` best rows of `temp.hits` for each pattern, with their `doc_id` and `text`.

    Text is slow to fetch, so only a `pool` for each pattern is judged by it, after their words.
    """
    hits = session.table("analysis/example_words", pool=most and max(most, pool))
    written = texts.sentences(session, hits).select(["doc", "sentence", "text"])
    return session.table("analysis/example_texts", pool=hits, written=written, most=most)
