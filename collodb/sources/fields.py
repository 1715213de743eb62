"""Which fields of a source's rows hold the text and the id."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from collodb.sources.batch import ReadOptions
from collodb.sources.limits import Unreadable

FieldPath = tuple[str, ...]
Columns = dict[FieldPath, list[Any]]

_TEXT_NAMES = (("text",), ("body", "content", "contents", "full_text", "fulltext"))
_ID_NAMES = ("id", "doc_id", "_id")
_PROSE_LENGTH = 20
_MAX_DEPTH = 8
_MAX_LISTED = 30


class Fields(NamedTuple):
    """Each field as the keys that lead to it."""

    text: tuple[FieldPath, ...] = ()
    id: FieldPath | None = None


def dotted(path: FieldPath) -> str:
    return ".".join(path)


def text_names(options: ReadOptions) -> set[str]:
    """The names, in lower case, that mark a text field without a look at its values."""
    usual = (*options.remembered_text_fields, *(name for tier in _TEXT_NAMES for name in tier))
    return {name.strip().lower() for name in options.text_fields or usual}


def take(row: dict[str, Any], path: FieldPath) -> Any:
    """Remove a field from a row and return it, with any object that this leaves empty."""
    if len(path) == 1:
        return row.pop(path[0], None)
    inner = row.get(path[0])
    if not isinstance(inner, dict):
        return None
    value = take(inner, path[1:])
    if not inner:
        del row[path[0]]
    return value


def choose_fields(rows: Iterable[dict[str, Any]], options: ReadOptions) -> tuple[Fields, bool]:
    """The fields to use, and whether any of these rows has text in them."""
    columns: Columns = defaultdict(list)
    for row in rows:
        for path, value in _flatten(row, ()):
            columns[path].append(value)
    id_path = _choose_id(columns, options)
    text = _choose_text(columns, id_path, options)
    if id_path in text and options.id_field is None:
        id_path = None
    return Fields(text, id_path), any(_has_text(columns[path]) for path in text)


def _flatten(row: dict[str, Any], above: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    for key, value in row.items():
        path = (*above, key)
        yield path, value
        if isinstance(value, dict) and len(path) < _MAX_DEPTH:
            yield from _flatten(value, path)


def _find(columns: Columns, name: str) -> FieldPath | None:
    exact = [path for path in columns if dotted(path) == name]
    loose = [path for path in columns if dotted(path).strip().lower() == name.strip().lower()]
    return min(exact or loose, key=len, default=None)


def _require(columns: Columns, name: str, option: str) -> FieldPath:
    path = _find(columns, name)
    if path is None:
        raise Unreadable(f'it has no field "{name}". Give {option} one of: {_listing(columns)}.')
    return path


def _choose_id(columns: Columns, options: ReadOptions) -> FieldPath | None:
    if options.id_field is not None:
        return _require(columns, options.id_field, "--id-field")
    if options.remembered_id_field and (path := _find(columns, options.remembered_id_field)):
        return path
    found = [path for name in _ID_NAMES if (path := _find(columns, name))]
    return found[0] if found else None


def _choose_text(
    columns: Columns, id_path: FieldPath | None, options: ReadOptions
) -> tuple[FieldPath, ...]:
    if options.text_fields:
        paths = (_require(columns, name, "--text-field") for name in options.text_fields)
        return tuple(dict.fromkeys(paths))
    remembered = [path for name in options.remembered_text_fields if (path := _find(columns, name))]
    if remembered and len(remembered) == len(options.remembered_text_fields):
        return tuple(remembered)
    for candidates in _candidates(columns, id_path):
        if len(candidates) == 1:
            return (candidates[0],)
        if candidates:
            break
    raise Unreadable(
        f"no single field is plainly the text. Give --text-field one or more of: "
        f"{_listing(columns)}."
    )


def _candidates(columns: Columns, id_path: FieldPath | None) -> Iterator[list[FieldPath]]:
    """Groups of fields that could be the text, the likeliest first."""
    leaves = [path for path in _leaves(columns) if path != id_path]
    for nested in (False, True):
        for names in _TEXT_NAMES:
            yield [
                path
                for path in leaves
                if (len(path) > 1) == nested and path[-1].strip().lower() in names
            ]
    yield [path for path in leaves if path == ("tokens",) and isinstance(columns[path][0], list)]
    worded = {path: words for path in leaves if (words := _worded(columns[path]))}
    # A name of many words is more likely the first row of a table that has no header.
    if all(len(path[-1].split()) < 4 and not path[-1].isdigit() for path in leaves):
        yield [path for path, words in worded.items() if _is_prose(words)]
        yield list(worded)


def _leaves(columns: Columns) -> list[FieldPath]:
    parents = {path[:-1] for path in columns}
    return [path for path in columns if path not in parents]


def _worded(values: Sequence[Any]) -> list[str]:
    return [value for value in values if isinstance(value, str) and any(map(str.isalpha, value))]


def _is_prose(values: list[str]) -> bool:
    spaced = [value for value in values if " " in value or not value.isascii()]
    return sum(map(len, spaced)) >= _PROSE_LENGTH * len(values)


def _has_text(values: Sequence[Any]) -> bool:
    return any(value.strip() if isinstance(value, str) else value for value in values)


def _listing(columns: Columns) -> str:
    names = [f'"{dotted(path):.60}"' for path in _leaves(columns)]
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more
