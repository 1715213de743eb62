"""Choosing installed fonts that have the characters of a picture."""

import logging
import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from collodb.errors import UsageError

DEFAULT = "DejaVu Sans"
"""Matplotlib brings it along."""

_log = logging.getLogger(__name__)


def covering(texts: Iterable[str], chosen: str | os.PathLike[str] | None) -> list[str]:
    """Font families in the order to try them. It warns of characters that none has."""
    wanted = {c for text in texts for c in text if unicodedata.category(c)[0] not in "CZ"}
    preferred = [DEFAULT] if chosen is None else [_family(chosen), DEFAULT]
    files = _installed()
    families = []
    for name in dict.fromkeys([*preferred, *sorted(files, key=lambda n: ("Sans" not in n, n))]):
        if not wanted and name not in preferred:
            break
        found = _held(files[name], wanted)
        if found or name in preferred:
            families.append(name)
            wanted -= found
    if wanted:
        scripts = sorted({unicodedata.name(c, "unnamed").split()[0] for c in wanted})
        _log.warning(
            "No installed font covers %s characters such as %s, so they show as boxes. "
            "Give a font that does with --font FILE; the Noto fonts cover most scripts.",
            ", ".join(script if script == "CJK" else script.title() for script in scripts),
            " ".join(sorted(wanted)[:3]),
        )
    return [*families, "sans-serif"]


def _installed() -> dict[str, str]:
    """The plainest file of each family. The last resort has only boxes, for every character."""
    fonts = sorted(
        font_manager.fontManager.ttflist,
        key=lambda font: (font.style == "normal", font.weight in (400, "normal")),
    )
    return {f.name: f.fname for f in fonts if not f.name.replace(" ", "").startswith("LastResort")}


def _held(path: str, characters: set[str]) -> set[str]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # Matplotlib's list outlives the fonts on it
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


def _family(font: str | os.PathLike[str]) -> str:
    if str(font) in _installed():
        return str(font)
    path = Path(font).expanduser()
    try:
        font_manager.fontManager.addfont(path)
        return FT2Font(str(path)).family_name
    except (OSError, RuntimeError) as error:
        raise UsageError(
            f"{font} is neither an installed font nor a font file. Give a .ttf or .otf file."
        ) from error
