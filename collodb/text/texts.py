"""Many texts in one buffer, with any tokens and analyses that came with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from collodb.text import arrays
from collodb.text.arrays import Ints as Ints

TERMINATOR = b"\n\n"
"""Follows every text, so that its last sentence ends like any other."""

ANNOTATED = 256 << 10
"""The bytes of text that keep a spaCy pipeline busy for a few seconds."""


@dataclass(frozen=True)
class Texts:
    """Texts in one buffer of UTF-8, each followed by TERMINATOR.

    A row of either table is a stretch of one text: `text`, and `start` and `end` in its bytes.
    """

    data: bytes
    offsets: Ints
    tokens: pa.Table | None = None
    """Ready-made tokens, and whether each is the `last` of its sentence."""
    analyses: pa.Table | None = None
    """A `lemma`, `tag` and `relation` for each stretch, and how many rows on its `head` is."""

    @classmethod
    def of(cls, texts: Iterable[Any]) -> "Texts":
        """From bytes, or from sentences of ready-made tokens, or some of each."""
        texts = list(texts)
        ready = {i: text for i, text in enumerate(texts) if not isinstance(text, bytes)}
        tokens = None
        if ready:
            from collodb.text import given  # it needs Arrow's functions, which are slow to load

            plain, tokens = given.lay_out(ready)
            texts = [plain.get(i, text) for i, text in enumerate(texts)]
        sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(TERMINATOR)
        tokens = tokens or None
        return cls(TERMINATOR.join([*texts, b""]), arrays.offsets_of(sizes), tokens, tokens)

    @classmethod
    def joined(cls, parts: Sequence["Texts"]) -> "Texts":
        """Several that have no tokens or analyses, as one."""
        sizes = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(b"".join(part.data for part in parts), arrays.offsets_of(sizes))

    def only(self, chosen: Ints) -> "Texts":
        """Some of the texts, by their rising numbers."""
        if len(chosen) == len(self.offsets) - 1:
            return self
        starts, ends = self.offsets[chosen], self.offsets[chosen + 1] - len(TERMINATOR)
        texts = (self.data[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True))
        return replace(
            Texts.of(texts), tokens=_of(self.tokens, chosen), analyses=_of(self.analyses, chosen)
        )

    def placed(self, rows: pa.Table) -> pa.Table:
        """The rows with `start` and `end` counted from the start of `data`."""
        origins = self.offsets[rows["text"].to_numpy()]
        return _with(rows, **{name: rows[name].to_numpy() + origins for name in ("start", "end")})


def _of(rows: pa.Table | None, chosen: Ints) -> pa.Table | None:
    if rows is None:
        return None
    kept = rows.filter(np.isin(rows["text"].to_numpy(), chosen))
    return _with(kept, text=chosen.searchsorted(kept["text"].to_numpy())) or None


def _with(rows: pa.Table, **columns: Ints) -> pa.Table:
    return pa.table({**dict(zip(rows.column_names, rows.columns, strict=True)), **columns})
