"""A request's values as an operation's arguments, and as the command that does the same."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from collodb.errors import UsageError
from collodb.index.operations import Argument, Operation, Parameter
from collodb.web.access import RefusalError

_TRUTH = dict.fromkeys(("", "true", "1", "yes", "on"), True)
_TRUTH |= dict.fromkeys(("false", "0", "no", "off"), False)


def offered(operation: Operation) -> dict[str, Parameter]:
    """The parameters that a request may give."""
    return {
        name: parameter
        for name, parameter in operation.parameters.items()
        if not parameter.option.local
        and (parameter.takes_strings or parameter.takes_data or not parameter.is_path)
    }


def from_query(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    gathered: dict[str, list[str]] = {}
    for name, text in pairs:
        gathered.setdefault(name, []).append(text)
    return {name: texts if len(texts) > 1 else texts[0] for name, texts in gathered.items()}


def arguments(operation: Operation, values: Mapping[str, Any]) -> dict[str, Any]:
    """Values from JSON or from a query string, in the types that the operation declares."""
    known, found = offered(operation), {}
    for name, value in values.items():
        if name in known:
            if value is not None:
                found[name] = _argument(known[name], value)
        elif name in operation.parameters:
            raise RefusalError(
                403, f"{name} names something on the server, so a request cannot give it."
            )
        else:
            raise UsageError(f"{operation.name} takes no {name!r}. It takes: {', '.join(known)}.")
    for name, parameter in known.items():
        if parameter.is_required and (name not in found or (parameter.repeats and not found[name])):
            raise UsageError(f"{operation.name} needs {name!r}. {parameter.option.help}")
    return found


def _argument(parameter: Parameter, value: Any) -> Any:
    if parameter.is_path:
        # A text by itself would be read as the name of a file.
        if isinstance(value, list):
            return [_scalar(parameter, item) for item in value]
        if isinstance(value, dict) and parameter.takes_data:
            return {key: _scalar(parameter, item) for key, item in value.items()}
        raise RefusalError(
            403,
            f"A request cannot name a file on the server. Send {parameter.name} itself, as JSON: "
            f'{{"{parameter.name}": ["one", "two"]}}.',
        )
    if parameter.takes_data:
        return [value] if parameter.repeats and not isinstance(value, list | dict) else value
    if isinstance(value, list) and (parameter.repeats or parameter.takes_strings):
        return [_scalar(parameter, item) for item in value]
    return [_scalar(parameter, value)] if parameter.repeats else _scalar(parameter, value)


def _scalar(parameter: Parameter, value: Any) -> Any:
    kind = parameter.kind
    try:
        if isinstance(value, str):
            return _TRUTH[value.lower()] if kind is bool else kind(value)
        if isinstance(value, int | float) and isinstance(value, bool) == (kind is bool):
            return str(value) if kind is str else value
    except (KeyError, ValueError):
        pass
    wanted = {bool: "true or false", int: "a whole number", float: "a number"}.get(kind, "one text")
    raise UsageError(f"{parameter.name} must be {wanted}, not {repr(value)[:80]}.")


def writes(operation: Operation, values: Mapping[str, Any]) -> bool:
    given = (operation.parameters[name] for name, value in values.items() if value is not False)
    return operation.writes or any(parameter.option.writes for parameter in given)


def command(operation: Operation, db: str, values: Mapping[str, Any]) -> str:
    positional, options = [], []
    for name, parameter in operation.parameters.items():
        value = values.get(name, parameter.default)
        if value == parameter.default:
            continue
        for item in value if isinstance(value, list) else [value]:
            if isinstance(parameter.option, Argument):
                positional.append(str(item))
            elif parameter.kind is bool:
                options.append(parameter.flags[0].split("/")[0 if item else -1])
            else:
                options += [parameter.flags[0], str(item)]
    words = [*positional, *options]
    if any(word.startswith("-") for word in positional):
        words = [*options, "--", *positional]
    return " ".join(map(_quoted, ["collodb", operation.name, db, *words]))


def _quoted(word: str) -> str:
    """Conditions are full of single quotes, which read better inside double ones."""
    is_plain = "'" in word and not set(word) & set('"$`\\!')
    return f'"{word}"' if is_plain else shlex.quote(word)
