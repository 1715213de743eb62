"""Many texts in one buffer."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]

TERMINATOR = b"\n\n"
"""Follows every text, so that its last sentence ends like any other."""


@dataclass(frozen=True)
class Texts:
    """Texts in one buffer of UTF-8, each followed by TERMINATOR."""

    data: bytes
    offsets: Ints

    @classmethod
    def of(cls, texts: Iterable[bytes]) -> "Texts":
        texts = list(texts)
        sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(TERMINATOR)
        return cls(TERMINATOR.join([*texts, b""]), np.concatenate([[0], sizes.cumsum()]))

    def only(self, chosen: Ints) -> "Texts":
        if len(chosen) == len(self.offsets) - 1:
            return self
        starts, ends = self.offsets[chosen], self.offsets[chosen + 1] - len(TERMINATOR)
        return Texts.of(self.data[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True))
