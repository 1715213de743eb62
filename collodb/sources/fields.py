"""Which fields of a source's rows hold the text and the id."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from collodb.sources.batch import FieldPath, Fields, ReadOptions
from collodb.sources.limits import Unreadable
from collodb.sources.values import is_true

Columns = dict[FieldPath, list[Any]]

_TEXT_NAMES = (("text",), ("body", "content", "contents", "full_text", "fulltext"))
_ID_NAMES = ("id", "doc_id", "_id")
SENTENCE = 7
"""Spaces in a string that is more than a status or a name."""
_PROSE_LENGTH = 20
_MAX_DEPTH = 8
_MAX_LISTED = 30


def dotted(path: FieldPath) -> str:
    return ".".join(path)


def text_names(options: ReadOptions) -> set[str]:
    """The names, in lower case, that mark a text field without a look at its values."""
    usual = (*options.remembered_text_fields, *(name for tier in _TEXT_NAMES for name in tier))
    return {name.strip().lower() for name in options.text_fields or usual}


def is_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def inner_names(objects: list[Any]) -> set[str]:
    return {key.lower() for item in objects[:100] if isinstance(item, dict) for key in item}


def most_words(value: Any, depth: int = 4) -> int:
    """About how many words the longest string has, after its first."""
    if isinstance(value, str):
        return max(value.count(" "), 0 if value.isascii() else len(value) // 6)
    if not isinstance(value, dict | list) or not depth:
        return 0
    items = value.values() if isinstance(value, dict) else value
    return max((most_words(item, depth - 1) for item in items), default=0)


def look_up(row: dict[str, Any], name: str) -> Any:
    """The value of a field that need not be in the opening rows, by its name or dotted path."""
    if name in row:
        return row[name]
    wanted = name.strip().lower()
    for key, value in row.items():
        key = key.strip().lower()
        if key == wanted:
            return value
        if isinstance(value, dict) and wanted.startswith(key + "."):
            return look_up(value, wanted[len(key) + 1 :])
    return None


def has(row: dict[str, Any], path: FieldPath) -> bool:
    if path[0] not in row:
        return False
    inner = row[path[0]]
    return len(path) == 1 or inner is None or (isinstance(inner, dict) and has(inner, path[1:]))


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


def choose_fields(
    rows: Iterable[dict[str, Any]], options: ReadOptions, prose_is_text: bool = True
) -> tuple[Fields, bool]:
    """The fields to use, and whether any of these rows has text in them.

    Rows that only change or delete documents get no text field. Without `prose_is_text`, they
    may change a field of prose too.
    """
    columns: Columns = defaultdict(list)
    are_deletions = bool(options.delete_field)
    for row in rows:
        are_deletions = are_deletions and _is_deletion(row, options.delete_field or "")
        for path, value in _flatten(row, ()):
            columns[path].append(value)
    id_path = _choose_id(columns, options)
    text, is_guessed = _named_text(columns, id_path, options), False
    if not text:
        if id_path and (are_deletions or _are_patches(columns, id_path, options, prose_is_text)):
            return Fields((), id_path), False
        text = _guessed_text(columns, id_path, options)
        is_known = dotted(text[0]) in options.former_text_fields
        is_guessed = bool(options.remembered_text_fields) and not is_known
    if id_path in text and options.id_field is None:
        id_path = None
    return Fields(text, id_path, is_guessed), any(_has_text(columns[path]) for path in text)


def _is_deletion(row: dict[str, Any], name: str) -> bool:
    try:
        return is_true(look_up(row, name))
    except Unreadable:  # It is reported with its line when the row is read.
        return False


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


def _named_text(
    columns: Columns, id_path: FieldPath | None, options: ReadOptions
) -> tuple[FieldPath, ...]:
    """The text fields that an option, the index or custom names; none if these rows lack them."""
    if options.text_fields:
        if not any(_find(columns, name) for name in options.text_fields):
            return ()
        paths = (_require(columns, name, "--text-field") for name in options.text_fields)
        return tuple(dict.fromkeys(paths))
    remembered = [path for name in options.remembered_text_fields if (path := _find(columns, name))]
    if remembered and len(remembered) == len(options.remembered_text_fields):
        return tuple(remembered)
    leaves = [path for path in _leaves(columns) if path != id_path]
    groups = [
        [path for path in leaves if (len(path) > 1) == nested and path[-1].strip().lower() in names]
        for nested in (False, True)
        for names in _TEXT_NAMES
    ]
    groups.append([p for p in leaves if p == ("tokens",) and isinstance(columns[p][0], list)])
    if not any(groups):
        return ()
    [path] = _only(next(filter(None, groups)), columns)
    # Beside an abstract, `license.text` is no document.
    is_minor = len(path) > 1 and any(
        len(other) == 1 and _is_prose(words) and most_words(words) > 2 * most_words(columns[path])
        for other, words in _worded_fields(columns, id_path).items()
    )
    return () if is_minor else (path,)


def _are_patches(
    columns: Columns, id_path: FieldPath, options: ReadOptions, prose_is_text: bool
) -> bool:
    """Whether rows with ids, and no text field by any name, are meant to change stored ones."""
    remembered = options.remembered_text_fields
    if not (options.patching and remembered):
        return False
    if options.text_fields:  # Any other name may be mistyped.
        return set(options.text_fields) <= set(remembered)
    return not (prose_is_text and any(map(_is_prose, _worded_fields(columns, id_path).values())))


def _guessed_text(
    columns: Columns, id_path: FieldPath | None, options: ReadOptions
) -> tuple[FieldPath, ...]:
    if options.text_fields:
        return (_require(columns, options.text_fields[0], "--text-field"),)
    leaves = [path for path in _leaves(columns) if path != id_path]
    # A name of many words is more likely the first row of a table that has no header.
    if any(len(path[-1].split()) >= 4 or path[-1].isdigit() for path in leaves):
        return _only([], columns)
    worded = _worded_fields(columns, id_path)
    prose = [path for path in worded if _is_prose(worded[path])]
    [path] = _only(prose or list(worded), columns)
    # A chat's messages or a page of results outweigh the status that stands beside them.
    words = most_words(worded[path])
    for objects in filter(is_objects, chain.from_iterable(map(columns.__getitem__, leaves))):
        is_named = text_names(options) & inner_names(objects)
        if (is_named or not words) and most_words(objects) >= words + (not is_named) * SENTENCE:
            raise Unreadable(
                "its text seems to be in a list of objects. Give each its own row, "
                f"or give --text-field one or more of: {_listing(columns)}."
            )
    return (path,)


def _only(candidates: list[FieldPath], columns: Columns) -> tuple[FieldPath, ...]:
    if len(candidates) != 1:
        raise Unreadable(
            f"no single field is plainly the text. Give --text-field one or more of: "
            f"{_listing(columns)}."
        )
    return (candidates[0],)


def _worded_fields(columns: Columns, id_path: FieldPath | None) -> dict[FieldPath, list[str]]:
    leaves = (path for path in _leaves(columns) if path != id_path)
    return {path: words for path in leaves if (words := _worded(columns[path]))}


def _leaves(columns: Columns) -> list[FieldPath]:
    parents = {path[:-1] for path in columns}
    return [path for path in columns if path not in parents]


def _worded(values: Sequence[Any]) -> list[str]:
    """The strings that have letters. Paragraphs in a list count, but not names or labels."""
    items = chain.from_iterable(
        value if isinstance(value, list) and most_words(value, 1) >= SENTENCE else [value]
        for value in values
    )
    return [item for item in items if isinstance(item, str) and any(map(str.isalpha, item))]


def _is_prose(values: list[str]) -> bool:
    spaced = [value for value in values if " " in value or not value.isascii()]
    return sum(map(len, spaced)) >= _PROSE_LENGTH * len(values)


def _has_text(values: Sequence[Any]) -> bool:
    return any(value.strip() if isinstance(value, str) else value for value in values)


def _listing(columns: Columns) -> str:
    names = [f'"{dotted(path):.60}"' for path in _leaves(columns)]
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more
