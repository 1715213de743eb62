"""How each word behaves among its neighbours. It stands in for a tagger when terms are ranked."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived.blocks import Block
from collodb.derived.familiarity import familiarity
from collodb.derived.ledger import Ledger
from collodb.text import languages
from collodb.text.texts import Ints

# A token's setting is what comes before it (nothing telling, a noun's cue or a verb's), times 4,
# plus what comes after it (the same three, or punctuation).
_BEFORE = {"determiner": 4, "genitive": 4, "verbal": 8}
_AFTER = {"genitive": 1, "determiner": 2}
_PUNCTUATION, _SETTINGS = 3, 12
_CUES = np.array(
    [
        [1, (before == 1) + (after == 1), (before == 2) + (after == 2), after == _PUNCTUATION]
        for before in range(3)
        for after in range(4)
    ],
    np.int64,
)


def _tally(block: Block) -> pa.Table:
    vocabulary = pc.utf8_lower(block.vocabulary)
    elided = np.flatnonzero(pc.match_substring(vocabulary, "'").to_numpy(zero_copy_only=False))
    tables = []
    for language, words in block.by_language():
        before, after, own = _cues(language, vocabulary, elided)
        settings = after.take(words[1:], mode="clip")
        settings[1:] += before.take(words[:-2], mode="clip")
        # The last token is a boundary, and no word.
        keys = words[:-1].astype(np.intp) * _SETTINGS + settings
        counts = np.bincount(keys, minlength=len(vocabulary) * _SETTINGS).reshape(-1, 3, 4)
        # What is elided before a word takes the place of the token before it.
        leaning = np.flatnonzero(own >= 0)
        followed = counts[leaning].sum(axis=1)
        counts[leaning] = 0
        counts[leaning, own[leaning] // 4] = followed
        counts[0] = 0
        sums = np.einsum("ws,sc->cw", counts.reshape(-1, _SETTINGS), _CUES)
        seen = np.flatnonzero(sums[0])
        freq, nominal, verbal, final = sums[:, seen]
        bare = block.vocabulary.take(seen)
        if len(leaning):
            bare = pc.if_else(own[seen] >= 0, pc.replace_substring_regex(bare, "^[^']*'", ""), bare)
        named = pa.repeat(pa.scalar(language, pa.string()), len(seen))
        columns = [block.ids[seen], named, freq, nominal, verbal, final]
        tables.append(pa.table([*columns, freq * familiarity(language, bare)], _COLUMNS))
    return pa.concat_tables(tables)


def _cues(
    language: str | None, vocabulary: pa.StringArray, elided: Ints
) -> tuple[Ints, Ints, Ints]:
    """Each word's cue to the next, its cue to the one before, and that of its elision or -1."""
    markers, befores, afters = _markers(language)
    found = pc.index_in(vocabulary, markers).fill_null(-1).to_numpy()
    before, after, own = befores.take(found), afters.take(found), np.full(len(found), -1)
    after[0] = _PUNCTUATION
    if language and len(elided):
        heads = pc.list_element(pc.split_pattern(vocabulary.take(elided), "'"), 0)
        elisions = pa.array(languages.language(language).elisions, pa.string())
        leans = pc.is_in(heads, elisions).to_numpy(zero_copy_only=False)
        found = pc.index_in(heads, markers).fill_null(-1).to_numpy()[leans]
        after[elided[leans]], own[elided[leans]] = afters.take(found), befores.take(found)
    return before, after, own


@cache
def _markers(language: str | None) -> tuple[pa.StringArray, Ints, Ints]:
    """The markers, and their cues, with one more for any other word."""
    lists = languages.language(language).markers if language else {}
    roles = {word: role for role, words in lists.items() for word in words}
    before, after = (
        np.array([*(cues.get(role, 0) for role in roles.values()), 0], np.uint8)
        for cues in (_BEFORE, _AFTER)
    )
    return pa.array(roles, pa.string()), before, after


HABITS = Ledger(
    "habits", ("word", "language"), ("freq", "nominal", "verbal", "final", "familiar"), _tally
)
_COLUMNS = [*HABITS.keys, *HABITS.values]
