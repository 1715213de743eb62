"""Lists of phrases in files: one a line, or any table that `terms` or `top` wrote."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from collodb.errors import SourceError
from collodb.sources.batch import ReadOptions
from collodb.sources.limits import Unreadable

_HEADER = re.compile(r"(?:term|ngram)(?:([,;\t]|  )|$)")
_ARRAY = re.compile(r"\s*\[\s*[{\]]")
_COMMENT = re.compile(r"#(?!\w)")

Row = dict[str, Any]


def read_phrases(path: str | os.PathLike[str]) -> list[str]:
    """The phrases in their order, each followed by its variants. The content tells the format."""
    try:
        return list(dict.fromkeys(_phrases(_rows(Path(path).expanduser()))))
    except (OSError, ValueError, KeyError, TypeError, csv.Error, Unreadable) as error:
        raise SourceError(
            f"Cannot read phrases from {path} ({type(error).__name__}: {error}). "
            "Give one phrase a line in UTF-8, or a file that `terms --output` wrote."
        ) from error


def _phrases(rows: Iterable[Row | str]) -> Iterator[str]:
    for row in rows:
        if isinstance(row, str):
            yield row.strip()
            continue
        variants = row.get("variants") or []
        if isinstance(variants, str):
            variants = json.loads(variants) if variants[0] == "[" else re.split("[,;] ", variants)
        for phrase in (row["term" if "term" in row else "ngram"], *variants):
            # A spreadsheet's cell may begin with the quote that keeps it from being a formula.
            if text := str(phrase or "").strip().removeprefix("'"):
                yield text


def _rows(path: Path) -> Iterable[Row | str]:
    content = path.read_bytes()
    if content.startswith(b"PAR1"):
        from collodb.sources.columnar import parquet_rows

        return (row for _, row in parquet_rows(io.BytesIO(content)))
    if content.startswith(b"PK\3\4"):
        from collodb.sources.workbooks import workbook_rows

        return (row for _, row in workbook_rows(content, ReadOptions()))
    text = content.decode("utf-8-sig")
    lines = [line for line in text.splitlines() if line.strip()] or [""]
    if _ARRAY.match(text):
        return json.loads(text)
    if lines[0].startswith("{"):
        return map(json.loads, lines)
    if not (header := _HEADER.match(lines[0].replace('"', ""))):
        return [line for line in lines if line and not (line[0] == "#" and _COMMENT.match(line))]
    if header[1] == "  ":
        return _printed(lines)
    return csv.DictReader(lines, delimiter=header[1] or "\t")


def _printed(lines: list[str]) -> Iterator[Row]:
    """The rows of a table as the terminal shows it. An empty cell leaves only its place."""
    column = lines[0].find("variants")
    for line in lines[1:]:
        cells = list(re.finditer(r"\S+(?: \S+)*", line))
        variants = (cell[0] for cell in cells if cell.start() == column)
        yield {"term": cells[0][0], "variants": next(variants, "")}
