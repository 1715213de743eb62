"""The text of some sentences."""

import pyarrow as pa

from collodb.storage.session import Session

FEW = 300
"""Up to this many documents are fetched one by one. A join would unpack all the text near them."""


def sentences(session: Session, wanted: pa.Table) -> pa.Table:
    """The stored rows of some (doc, sentence), in order, as `stored.spans` takes them."""
    source, docs = "from _collodb.sentences", wanted["doc"].unique().to_pylist()
    if 0 < len(docs) <= FEW:
        source = " union all ".join(f"{source} where doc = {doc}" for doc in docs)
    return session.execute(
        f"select doc, sentence, words, starts, ends, text from ({source}) "
        "semi join wanted using (doc, sentence) order by doc, sentence",
        wanted=wanted.select(["doc", "sentence"]),
    )
