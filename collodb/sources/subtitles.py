"""The speech in SRT and WebVTT subtitles. A phrase runs on from one cue into the next."""

import re
from collections.abc import Iterator
from html import unescape

from collodb.sources.limits import Unreadable

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)[,.](\d{1,3})"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*", re.MULTILINE)
_VOICE = re.compile(r"<v[ .][^<>]*>")
_UNSPOKEN = re.compile(r"<rt>[^<]*</rt>|</?\w[^<>\n]*>|\{\\[^{}]*\}|\[[^\[\]]*\]|[♪♫]")
"""Styling, and descriptions of sounds such as [Music]."""
_TURN = re.compile(r"(?:[-–—]|>>+)\s*")
_PAUSE = 2.0
"""Seconds of silence that end a phrase."""


def subtitle_text(text: str) -> str:
    if text.strip() and not (_TIMING.search(text) or text.lstrip().startswith("WEBVTT")):
        raise Unreadable("it holds no subtitle cues. If it is text, give --input-format text.")
    pieces: list[str] = []
    last_end, speaker = 0.0, ""
    for start, end, cue in _cues(text):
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


def _cues(text: str) -> Iterator[tuple[float, float, str]]:
    timings = list(_TIMING.finditer(text))
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        body = text[timing.end() : following.start() if following else None]
        cue, blank, _ = body.partition("\n\n")
        if following and not blank:  # No blank line, so the next cue's number ends this one.
            cue = re.sub(r"\n\d+\s*\Z", "", cue)
        yield _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:]), cue


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")
