"""The speech in SRT and WebVTT subtitles. A phrase runs on from one cue into the next."""

import re
from collections.abc import Iterator
from html import unescape

from collodb.sources.limits import Unreadable

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[,.](\d{1,3}))?"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*", re.MULTILINE)
_VOICE = re.compile(r"<v[ .][^<>]*>")
_UNSPOKEN = re.compile(r"<rt>[^<]*</rt>|</?\w[^<>\n]*>|\{\\[^{}]*\}|\[[^\[\]]*\]|[♪♫]")
"""Styling, and descriptions of sounds such as [Music]."""
_TURN = re.compile(r"(?:(?:[-–—]|>>+|\([^()]*+\)|[A-Z][A-Z .\d]{1,30}+:(?!\S))\s*+)+")
"""A dash, a sound in brackets or a speaker's name at the start of a line."""
_PAUSE = 2.0
"""Seconds of silence that end a phrase."""


def subtitle_text(text: str) -> str:
    is_vtt = text.lstrip().startswith("WEBVTT")
    if text.strip() and not (is_vtt or _TIMING.search(text)):
        raise Unreadable("it holds no subtitle cues. If it is text, give --input-format text.")
    pieces: list[str] = []
    last_end, speaker = 0.0, ""
    for start, end, cue in _cues(text, is_vtt):
        lines = []
        for written in cue.split("\n"):
            voice = _VOICE.search(written)
            line = unescape(_UNSPOKEN.sub("", written)).strip()
            turn = _TURN.match(line)
            if line := line[turn.end() if turn else 0 :]:
                lines.append((bool(turn or (voice and voice[0] != speaker)), line))
            speaker = voice[0] if voice else speaker
        # Rolling captions show the last line again above each new one.
        if lines and pieces and lines[0][1] == pieces[-1] and start - last_end < 0.02:
            del lines[0]
        for place, (is_turn, line) in enumerate(lines):
            is_late = not place and start - last_end > _PAUSE
            pieces += "\n\n" if is_turn or is_late else "\n", line
        last_end = end
    return "".join(pieces[1:])


def _cues(text: str, is_vtt: bool) -> Iterator[tuple[float, float, str]]:
    timings = list(_TIMING.finditer(text))
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        body = text[timing.end() : following.start() if following else None]
        # After a blank line WebVTT has notes and names, whereas SRT has only the next number.
        cue, blank, _ = body.partition("\n\n") if is_vtt else (body, "", "")
        if following and not blank:
            cue = re.sub(r"\n *\d+\Z", "", cue.rstrip())
        yield _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:]), cue


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")
