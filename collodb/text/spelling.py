"""How a word is spelt for counting, for searching and for reading.

Each function also takes many words in one string, with NUL between them.
"""

import re
import unicodedata

INVISIBLE = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff"
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\ua9e0-\ua9ff\uaa60-\uaa7f"  # Thai, Lao, Burmese, Khmer
)
IDEOGRAPHIC = (
    "\u3005-\u3007\u3021-\u3029\u3031-\u3035\u3038-\u303c\u3041-\u30ff\u31f0-\u31ff\u3400-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U0001b000-\U0001b16f\U00020000-\U000323af"
)

# Patterns are compiled on first use: their wide ranges cost milliseconds.
# Ligatures, presentation forms and full or half widths. NFKC on anything more would damage Thai.
_COMPATIBILITY = "[\u0132\u0133\ufb00-\ufdcf\ufe70-\ufefc\uff00-\uffef]+"
_DROPPED = (
    "[\u00ad\u200e\u200f\u2060\ufeff\ufe0e\ufe0f "
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points
    "\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed]"
)
_GERSHAYIM = '["”](?<=[א-ת].)(?=[א-ת])'
_ALIKE = dict.fromkeys("’‘´ʼ׳", "'") | dict.fromkeys("‐‑־", "-") | {"∗": "*"}
_UNMARKED = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i"}


def fold(word: str, keep_case: bool = False, turkish: bool = False) -> str:
    """The one spelling under which a word is counted."""
    if not word.isascii():
        word = re.sub(_COMPATIBILITY, lambda run: unicodedata.normalize("NFKC", run[0]), word)
        word = re.sub(_GERSHAYIM, "״", re.sub(_DROPPED, "", word))
        for odd, usual in _ALIKE.items():
            word = word.replace(odd, usual)
        word = unicodedata.normalize("NFC", word)
    if keep_case:
        return word
    word = word.replace("I", "ı") if turkish else word
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


def unaccented(text: str) -> str:
    """Without the accents of Latin, Greek and Cyrillic letters. Other scripts' marks stay."""
    if text.isascii():
        return text
    # The breve of й makes another letter.
    bare = re.sub("[\u0300-\u036f](?<![иИ]\u0306)", "", unicodedata.normalize("NFD", text))
    for marked, plain in _UNMARKED.items():
        bare = bare.replace(marked, plain)
    return unicodedata.normalize("NFC", bare)


def readable(phrase: str) -> str:
    """A phrase without the spaces that were put between words of a script that has none."""
    if phrase.isascii():
        return phrase
    unspaced = f"[{IDEOGRAPHIC}{UNSPACED}]"
    return re.sub(f" (?<={unspaced} )(?={unspaced})|(?<=[0-9]) (?=[{IDEOGRAPHIC}])", "", phrase)
