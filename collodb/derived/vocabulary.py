"""The table `words`: an id for each string, and what is known of it from its spelling."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.derived.initials import initials
from collodb.storage.session import Session
from collodb.text import languages
from collodb.text.texts import Ints
from collodb.text.tokenizer import Tokenizer


def number(
    session: Session, vocabularies: Sequence[pa.StringArray], tokenizer: Tokenizer
) -> tuple[list[Ints], pa.Table]:
    """The index's id for each entry of each vocabulary, and the words that are new, to `add`."""
    coded = pa.concat_arrays(vocabularies).dictionary_encode()
    size, bare = len(coded.dictionary), tokenizer.bare(coded.dictionary)
    elided = np.flatnonzero(pc.not_equal(bare, coded.dictionary).to_numpy(zero_copy_only=False))
    words, stripped = coded.dictionary, np.arange(size)
    if len(elided):
        both = pa.concat_arrays([words, bare.take(elided)]).dictionary_encode()
        words, stripped = both.dictionary, np.arange(len(both.dictionary))
        stripped[elided] = both.indices.to_numpy()[size:]

    wanted = pa.table({"place": np.arange(len(words)), "word": words})
    known = session.table("derived/known_words", wanted=wanted)
    ids = np.full(len(words), -1, np.int32)
    ids[known["place"].to_numpy()] = known["id"].to_numpy()
    new = np.flatnonzero(ids < 0)
    last = session.execute("select max(id) from _collodb.words")[0][0].as_py()
    ids[new] = np.arange(last + 1, last + 1 + len(new))
    ends = np.cumsum([len(vocabulary) for vocabulary in vocabularies])
    rows = pa.table({"id": ids[new], "word": words.take(new), "bare": ids[stripped[new]]})
    return np.split(ids.take(coded.indices.to_numpy()), ends[:-1]), rows


def add(session: Session, new: pa.Table) -> None:
    if new:
        words = new["word"].combine_chunks()
        new = new.append_column("bits", [listed(words)]).append_column(
            "initials", [initials(words)]
        )
        session.run("derived/add_words", new_words=new, codes=languages.languages())


def spell(session: Session, ids: Ints) -> pa.StringArray:
    """The strings of some ids, which are in order."""
    found = session.table("derived/spell_words", wanted=pa.table({"id": ids}))
    return found["word"].combine_chunks()


def bit(language: str | None) -> int:
    return 0 if language is None else 1 << languages.languages().index(language)


def listed(words: pa.StringArray) -> Ints:
    """For each word, the `bit` of each language that has it as a function word.

    An elided form is one when all its parts are. An acronym, such as "US", is none.
    """
    known, bits, acronyms = _function_words()

    def look_up(strings: pa.StringArray) -> Ints:
        return bits.take(pc.index_in(strings, known).fill_null(len(known)).to_numpy())

    words = pc.if_else(pc.is_in(words, acronyms), words, pc.utf8_lower(words))
    found = look_up(words)
    elided = np.flatnonzero(pc.match_substring(words, "'").to_numpy(zero_copy_only=False))
    parts = pc.split_pattern(words.take(elided), "'")
    found[elided] |= np.bitwise_and.reduceat(look_up(parts.values), parts.offsets.to_numpy()[:-1])
    return found


@cache
def _function_words() -> tuple[pa.StringArray, Ints, pa.StringArray]:
    bits: dict[str, int] = {}
    for language in languages.languages():
        own = bit(language)
        for word in languages.function_words(language):
            bits[word] = bits.get(word, 0) | own
    acronyms = languages.in_any("acronyms")
    masks = np.array([*bits.values(), 0], np.int32)
    return pa.array(bits, pa.string()), masks, pa.array(acronyms, pa.string())
