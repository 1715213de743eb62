"""What a word is: cutting chunks of text into words and the gaps between them.

Letters and digits are inside words. Each rule below takes in some other characters.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collodb.text import arrays, languages, shapes
from collodb.text.arrays import Flags, Ints
from collodb.text.given import MAX_WORD
from collodb.text.shapes import Shape, among

SPACE, WORD, BREAK, END, POINT = range(5)
"""What a piece is. A BREAK ends a phrase, and an END a sentence too. So does a POINT, unless it
is an abbreviation's."""

_CLASSES = {
    "<alnum>": r"0-9A-Za-z\x80-\x84",
    "<letter>": r"A-Za-z\x80-\x84",
    "<cased>": r"A-Za-z\x80\x81",
    "<capital>": r"A-Z\x81",
    "<hebrew>": r"\x83",
    "<mark>": r"\x84",
    "<ideograph>": r"\x85",
    "<unspaced>": r"\x85\x86",
    "<invisible>": r"\x87\x88",
    "<soft>": r"\x88",
    "<super>": r"\x89",
    "<stop>": r"\x8a",
    "<wrap>": r"[ \t]{0,2}\r?\n[ \t]*",
    "<edge>": r"(?![0-9A-Za-z\x80-\x84])",
}


def _spelt(source: str) -> bytes:
    return re.sub("<[a-z]+>", lambda name: _CLASSES[name[0]], source).encode()


def _rule(source: str) -> re.Pattern[bytes]:
    return re.compile(_spelt(source), re.VERBOSE)


_PUNCTUATED = _rule(r"""(
    (?<![<alnum>]) (?:
        (?i:https?://|ftp://|www\.(?!<edge>))                                  # a URL
        [-./:?\#@!&+,;=%~_<alnum>]* [<alnum>] /?
      | [.+_\-<alnum>]{1,64}+ (?<=[<alnum>]) @ [<alnum>]++ (?:[.\-][<alnum>]++)+  # a mail address
      | (?:Ph\.D|Ed\.D|[BM]\.Sc) <edge> \.?
      | (?:[<cased>][<mark>]*+\.){1,16} [<cased>][<mark>]*+ <edge> \.?         # U.S.
      | [<cased>]{1,4} & (?:[<cased>](?![<letter>]) | [<capital>]s<edge>)      # R&D, B&Bs
      | [<capital>]{1,4} & [<capital>]{2,4} <edge>                             # ATT&CK
      | [<cased>]++ \+\+ (?![+<letter>])                                       # C++
      | [A-Za-z] \# (?![\#<letter>]|[0-9]{3})                                  # C#
      | (?<![&\#/<unspaced>]) [\#@] (?:
            [_<alnum>]*+ [<unspaced>] [_<unspaced><alnum>]*+                   # #東京
          | [0-9]++ (?=[<letter>]{3})                                          # #100days
        )
      | (?<![.)]) \. Net <edge>
      | (?:[<letter>]|[kcdm]m|ft|[0-9]++) [<super>]+                           # km², no footnote
      | (?i:jede|k?eine?) [:*] (?=[emnrs]<edge>)                               # jede:r
    )
  | \. (?: (?<!\.\.) (?:NET|net) | (?<=[<letter>].) js ) <edge>                # .NET, Node.js
  | [:*] (?<=[<letter>].) (?=[iI]nnen|INNEN)                                   # Lehrer:innen
  | / (?<=[<letter>].) (?<!en/) -? (?=innen)
  | [:*] (?: (?<=[<letter>]\*) | (?<=(?:er|or|nt|st|ur|nd|og|eg|at|zt|rt|ef|ot|af|kt|lt|ch|ug).) )
    (?=[iI]n<edge>)
  | " (?<=[<hebrew>].) (?=[<hebrew>]<edge> | [<hebrew>]{2,3}<edge>(?!"))       # a Hebrew acronym
)""")
_GLUED = _rule(r"""(\. (?=[<letter>]{3}) (?:
    (?<=(?<![.<alnum>]) [A-Z] \.) | (?<=(?<![.<alnum>]) (?:St|Dr|M[rst]) \.) | (?<=\bMrs\.)
))""")
"""The point in E.coli and St.Louis."""
_SUSPENDED = "|".join(sorted(languages.in_any("suspended")))
_WRAPS = {
    ord("-"): _rule(rf"(- (?<=[<alnum>]-) <wrap> (?=[<alnum>]) (?!(?:{_SUSPENDED})\s))"),
    shapes.SOFT_HYPHEN: _rule(r"(<soft> (?<=[<letter>].) <wrap> (?=[<letter>]))"),
}
_IDEOGRAPHIC_WRAP = _rule(r"((?<=<ideograph>) <wrap> (?=<ideograph>))")
_BASE64 = _rule(r"(?<![\w+/=-]) [\w+/=-]{60,}")
_COLOUR = _rule(r"(\x1b \[ [0-9;]{0,40} [mK])")
_BLANK = _rule(r"[\s<invisible><super>]*")
_POINT = _rule(r"\. [\s<invisible>]+")
_PARAGRAPH = _rule(r"(?:\r\n?+|\n) [ \t\f\v]*+ [\r\n] | \x1e")
_SENTENCE_END = _rule(r"""[.!?] [)\]}"'*_<super>]*+ \s | <stop>""")

_ALNUM, _LETTER, _DIGIT = among(_spelt("<alnum>")), among(_spelt("<letter>")), among(b"0-9")
_PUNCTUATION = among(_spelt(r"-'_.,&:*/\"#@+<invisible><super>"))
_LINK, _FILLER, _DECIMAL = among(b"-'"), among(_spelt("_<invisible>")), among(b".,")
_TAG, _NO_TAG = among(b"#@"), among(_spelt("<alnum>&#/"))
_ENDING, _INNER = among(_spelt("#@+<super>")), among(b'.&:*/"')


@dataclass(frozen=True)
class Pieces:
    """The words and gaps of some chunks, other than mere spaces."""

    kinds: NDArray[np.uint8]
    starts: Ints
    ends: Ints
    """In bytes from the start of the piece's chunk."""
    offsets: Ints
    """The first piece of each chunk."""
    words: pa.StringArray
    """The pieces that are words, as written."""


def cut(chunks: pa.StringArray) -> Pieces:
    """Each chunk must end in white space."""
    data, byte_offsets = arrays.joined(chunks)
    characters = np.frombuffer(str(data.data, "utf-8").encode("utf-32-le"), np.uint32)
    bytes_at = np.append(np.flatnonzero(data.view(np.int8) >= -0x40), len(data))
    offsets = arrays.offsets_of(pc.utf8_length(chunks).to_numpy())
    shape = shapes.shape_of(characters)
    _mask_noise(shape, offsets)
    _attach_marks(shape)
    begins = np.zeros(len(shape) + 1, bool)
    begins[offsets] = True
    inside = _inside_words(shape, offsets, begins)
    begins[1:-1] |= inside[1:] != inside[:-1]
    if shape.max(initial=0) >= shapes.IDEOGRAPH:
        _segment(characters, shape, offsets, inside, begins)
    edges = np.flatnonzero(begins)

    is_word = inside.take(edges[:-1])
    kinds = is_word.astype(np.uint8)
    gaps = np.flatnonzero(~is_word)
    kinds[gaps] = arrays.each(_gap_kind, arrays.slices(shape, edges, pa.binary()).take(gaps))
    # The point of "U.S." is inside the word, so the space after it stands in for a full stop.
    spaces = gaps[(kinds[gaps] == SPACE) & is_word[gaps - 1]]
    kinds[spaces[shape.take(edges[spaces] - 1) == ord(".")]] = POINT
    # In "RT @name: ...", the sentence that is passed on begins after the colon.
    colons = gaps[shape.take(edges[gaps]) == ord(":")]
    is_spaced = (shape.take(edges[colons] + 1) <= ord(" ")) & is_word[colons - 1]
    colons = colons[is_spaced]
    kinds[colons[shape.take(edges[colons - 1]) == ord("@")]] = END
    kinds[is_word & (np.diff(edges) > MAX_WORD)] = BREAK

    kept = np.flatnonzero(kinds)
    edges = bytes_at.take(edges)
    starts = edges.take(kept)
    first = starts.searchsorted(byte_offsets)
    origins = np.repeat(byte_offsets[:-1], np.diff(first))
    words = arrays.slices(data, edges).take(np.flatnonzero(kinds == WORD))
    return Pieces(kinds.take(kept), starts - origins, edges.take(kept + 1) - origins, first, words)


@lru_cache(4096)
def _gap_kind(gap: bytes) -> int:
    if _PARAGRAPH.search(gap):
        return END
    if _SENTENCE_END.search(gap):
        return POINT if _POINT.fullmatch(gap) else END
    return SPACE if _BLANK.fullmatch(gap) else BREAK


def _matched(rule: re.Pattern[bytes], shape: Shape) -> Ints:
    """The characters in all the matches of a rule that is one group."""
    edges = np.fromiter(map(len, rule.split(shape.tobytes())), np.int64).cumsum()
    return arrays.covered(edges[:-1:2], edges[1::2])


def _wraps(rule: re.Pattern[bytes], shape: Shape, offsets: Ints) -> Ints:
    """The same for a rule that reads past white space, and must not reach the next chunk."""
    sealed = shape.copy()
    sealed[offsets[1:] - 1] = shapes.BLANK
    return _matched(rule, sealed)


def _mask_noise(shape: Shape, offsets: Ints) -> None:
    """A terminal's colour codes become spaces, and base64 becomes punctuation."""
    if (shape == 0x1B).any():
        shape[_matched(_COLOUR, shape)] = shapes.BLANK
    for chunk in np.flatnonzero(np.diff(offsets) > 60).tolist():
        for run in _BASE64.finditer(shape.data, offsets[chunk], offsets[chunk + 1]):
            text = bytes(run[0])
            capitals = len(text) - len(text.translate(None, bytes(range(ord("A"), ord("Z") + 1))))
            is_random = len(text) / 6 < capitals < len(text) * 3 / 4 and re.search(b"[0-9]", text)
            if is_random or len(text) > 16 * MAX_WORD:
                shape[run.start() : run.end()] = shapes.SYMBOL


def _before_runs(places: Ints) -> Ints:
    """For each of some rising places, the one before its run of neighbours."""
    opens = np.ones(len(places), bool)
    opens[1:] = np.abs(np.diff(places)) > 1
    return places[opens].take(opens.cumsum() - 1) - 1


def _beyond_runs(places: Ints) -> Ints:
    return _before_runs(places[::-1])[::-1] + 2


def _attach_marks(shape: Shape) -> None:
    """A mark belongs to the character that bears it, which may be an emoji or an ideograph."""
    marks = np.flatnonzero(shape == shapes.MARK)
    if len(marks):
        bearers = shape.take(_before_runs(marks))
        unspaced = (bearers == shapes.IDEOGRAPH) | (bearers == shapes.UNSPACED)
        others = np.where(unspaced, bearers, shapes.SYMBOL)
        shape[marks] = np.where(_ALNUM.take(bearers), shapes.MARK, others)


def _inside_words(shape: Shape, offsets: Ints, begins: Flags) -> Flags:
    """Which characters are inside words, in the scripts that put spaces between them."""
    inside = arrays.look_up(_ALNUM, shape)
    at = np.flatnonzero(arrays.look_up(_PUNCTUATION, shape))
    here, before, after = shape.take(at), shape.take(at - 1), shape.take(at + 1)
    led, followed = _ALNUM.take(before), _ALNUM.take(after)
    inside[at[_DECIMAL.take(here) & _DIGIT.take(before) & _DIGIT.take(after)]] = True
    named = _LETTER.take(after) | ((here == ord("@")) & (after == ord("_")))
    inside[at[_TAG.take(here) & ~_NO_TAG.take(before) & named]] = True

    # The rules for rare words see only the chunks that could hold one.
    inner = _INNER.take(here) & (followed | (after == ord("/")) | (after == ord("-")))
    telling = (led & (inner | _ENDING.take(here))) | (inner & (here == ord(".")))
    telling |= _TAG.take(here) & (after > ord(" "))
    if telling.any():
        chunks = offsets.searchsorted(at[telling], "right") - 1
        chunks = chunks[np.diff(chunks, prepend=-1) > 0]
        seen = arrays.covered(offsets[chunks], offsets[chunks + 1])
        found = seen[_matched(_PUNCTUATED, shape[seen])]
        inside[found] = True
        points = seen[_matched(_GLUED, shape[seen])]
        shape[points[~inside[points]]] = shapes.BLANK
        # An initialism ends at its point, whatever follows: P.O.Box.
        last = found[np.diff(found, append=0) != 1]
        begins[last[(shape[last] == ord(".")) & _ALNUM.take(shape[last + 1])] + 1] = True
    for hyphen, rule in _WRAPS.items():
        if ((here == hyphen) & (after <= ord(" "))).any():
            inside[_wraps(rule, shape, offsets)] = True

    links = at[_LINK.take(here) & followed]
    fillers = at[_FILLER.take(here)]
    beyond = _beyond_runs(fillers)
    inside[fillers[inside.take(_before_runs(fillers)) & _ALNUM.take(shape.take(beyond))]] = True
    inside[links[inside.take(links - 1)]] = True
    return inside


def _segment(
    characters: NDArray[np.uint32], shape: Shape, offsets: Ints, inside: Flags, begins: Flags
) -> None:
    """Add the words of the scripts that have no spaces, as ICU's dictionaries find them."""
    letters = ((shape == shapes.IDEOGRAPH) | (shape == shapes.UNSPACED)) & ~inside
    if not letters.any():
        return
    from icu4py.breakers import WordBreaker

    runs = letters.copy()
    wraps = _wraps(_IDEOGRAPHIC_WRAP, shape, offsets)
    wraps = wraps[letters[_before_runs(wraps)]]
    runs[wraps] = True
    # One call serves all the runs, each with a space for the character after it.
    letters[1:] |= runs[:-1] & ~runs[1:]
    places = np.flatnonzero(letters)
    text = np.where(runs[places], characters[places], ord(" ")).astype(np.uint32)
    words = WordBreaker(text.tobytes().decode("utf-32-le"), "und")
    edges = arrays.offsets_of(np.fromiter(map(len, words), np.int64))[:-1]
    begins[places[edges]] = True
    runs[wraps[begins[_beyond_runs(wraps)]]] = False
    begins[1:-1] |= runs[1:] != runs[:-1]
    inside |= runs
