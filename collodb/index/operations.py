"""How a method declares itself as an operation, from which the CLI and the HTTP API follow.

The method's signature is the declaration. A parameter annotated with `Option` or `Argument` is
offered everywhere, and any other in Python alone.
"""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, wraps
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, Unpack, cast, get_args, get_origin

from collodb.errors import UsageError

Group = Literal["documents", "collocations", "explore", "terms", "search", "upkeep"]
Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str | None = None
    _: KW_ONLY
    flags: tuple[str, ...] = ()
    """In place of the flag that is made from the name."""
    least: int | None = None
    most: int | None = None
    required: bool = False
    """The command needs it, though the method does not."""
    local: bool = False
    """It names a model, an address or a resource of this machine, so no request may give it.
    A type that includes `os.PathLike` says that by itself."""
    writes: bool = False
    """Giving it makes a reading operation write."""
    stdin: bool = False
    """On the command line, - stands for the text on stdin."""


class Argument(Option):
    """Given by position on the command line. It is optional if its metavar is in brackets."""


@dataclass(frozen=True)
class Parameter:
    name: str
    option: Option
    types: tuple[Any, ...]
    """The members of its annotation's union, without None."""
    default: Any = None
    is_variadic: bool = False
    is_required: bool = False

    @cached_property
    def choices(self) -> tuple[str, ...]:
        return tuple(
            c for kind in self.types if get_origin(kind) is Literal for c in get_args(kind)
        )

    @cached_property
    def kind(self) -> type:
        """What a value that arrives as text is turned into."""
        if str in self.types:
            return str
        return next((kind for kind in (bool, float, int) if kind in self.types), str)

    @property
    def repeats(self) -> bool:
        return self.is_variadic or any(get_origin(t) in (Sequence, list) for t in self.types)

    @property
    def takes_strings(self) -> bool:
        """Whether it may be a list of texts, none of which names a file."""
        return Iterable[str] in self.types

    @property
    def takes_data(self) -> bool:
        """Whether it may hold values of any shape, such as documents."""
        return any(Any in (kind, *get_args(kind)) for kind in self.types)

    @property
    def is_path(self) -> bool:
        return any(get_origin(kind) is os.PathLike for kind in self.types)

    @property
    def flags(self) -> tuple[str, ...]:
        if self.option.flags:
            return self.option.flags
        flag = f"-{self.name}" if len(self.name) == 1 else "--" + self.name.replace("_", "-")
        return (f"{flag}/--no-{flag[2:]}" if self.default is True else flag,)

    def checked(self, value: Any) -> Any:
        if type(value).__module__ == "numpy" and value.ndim == 0:
            value = value.item()
        if value is None and self.default is None:
            return value
        option = self.option
        name = option.metavar if isinstance(option, Argument) else self.flags[0]
        if self.choices and len(self.types) == 1 and value not in self.choices:
            raise UsageError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}.")
        if self.types in ((int,), (float,)):
            if not isinstance(value, int | float) or (self.kind is int and value % 1 != 0):
                wanted = "a whole number" if self.kind is int else "a number"
                raise UsageError(f"{name} must be {wanted}, not {value!r}.")
            value, least, most = self.kind(value), option.least, option.most
            if least is not None and most is not None and not least <= value <= most:
                raise UsageError(f"{name} must be from {least} to {most}, not {value}.")
            if least is not None and not value >= least:
                raise UsageError(f"{name} must be {least} or more, not {value}.")
            if not abs(value) < 2**63:
                raise UsageError(f"{name} is too large.")
        return value


@dataclass(frozen=True)
class Operation:
    method: Callable[..., Any]
    name: str
    group: Group
    example: str
    writes: bool
    only: Literal["cli", "http"] | None
    hide: tuple[str, ...]
    sideways: bool
    prose: str | None
    formats: tuple[str, ...]
    busy: str | None
    done: str | None

    @property
    def summary(self) -> str:
        """The docstring's first paragraph. The rest is for Python's callers."""
        return " ".join((inspect.getdoc(self.method) or "").split("\n\n")[0].split())

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.method)

    @property
    def gives_rows(self) -> bool:
        return self.signature.return_annotation == "pa.Table"

    @cached_property
    def _annotated(self) -> list[tuple[str, Any, inspect.Parameter]]:
        # Not `get_type_hints`: it would evaluate return types, whose modules are slow to import.
        found = []
        for name, given in list(self.signature.parameters.items())[1:]:
            hint = eval(given.annotation, self.method.__globals__)
            if get_origin(hint) is Unpack:
                hints = inspect.get_annotations(get_args(hint)[0])
                for key, text in hints.items():
                    found.append((key, eval(text.__forward_arg__, self.method.__globals__), given))
            else:
                found.append((name, hint, given))
        return found

    def accepts(self, name: str) -> bool:
        return any(name == known for known, _, _ in self._annotated)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found = {}
        for name, hint, given in self._annotated:
            if get_origin(hint) is Annotated:
                kind, *_, option = get_args(hint)
                is_bare = given.default is given.empty
                is_required = is_bare and given.kind is not given.VAR_KEYWORD
                found[name] = Parameter(
                    name,
                    option,
                    tuple(_members(kind)),
                    None if is_bare else given.default,
                    given.kind is given.VAR_POSITIONAL,
                    is_required and not (option.metavar or "").startswith("["),
                )
        return found

    def checked(self, args: tuple[Any, ...], named: dict[str, Any]) -> inspect.BoundArguments:
        bound = self.signature.bind(*args, **named)
        for name, value in bound.arguments.items():
            kind = self.signature.parameters[name].kind
            if kind is inspect.Parameter.VAR_KEYWORD:
                for key in value:
                    if key in self.parameters:
                        value[key] = self.parameters[key].checked(value[key])
                    elif not self.accepts(key):
                        raise TypeError(f"{self.name}() got an unexpected keyword argument {key!r}")
            elif name in self.parameters and kind is not inspect.Parameter.VAR_POSITIONAL:
                bound.arguments[name] = self.parameters[name].checked(value)
        return bound

    def call(self, index: Any, values: Mapping[str, Any]) -> Any:
        """Run it on values by name, a list standing for the variadic parameter."""
        named, args = dict(values), []
        if spread := next((p.name for p in self.parameters.values() if p.is_variadic), None):
            for name, given in list(self.signature.parameters.items())[1:]:
                if name == spread:
                    break
                args.append(named.pop(name, given.default))
            args += named.pop(spread, ())
        bound = self.checked((index, *args), named)
        return self.method(*bound.args, **bound.kwargs)


def _members(kind: Any) -> Iterator[Any]:
    members = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    return (member for member in members if member is not NoneType)


OPERATIONS: list[Operation] = []


def operation(
    group: Group,
    example: str,
    *,
    name: str | None = None,
    writes: bool = False,
    only: Literal["cli", "http"] | None = None,
    hide: tuple[str, ...] = (),
    sideways: bool = False,
    prose: str | None = None,
    formats: tuple[str, ...] = (),
    busy: str | None = None,
    done: str | None = None,
) -> Callable[[Method], Method]:
    """Make a method a command and an address of the API, and check its arguments.

    `example` is a command line, after the command's name. A table for people leaves out the
    columns of `hide`, and if `sideways` has a line for each column; or it is just the column
    `prose`. `formats` adds to the choices of --format. `busy` labels a progress bar, and `done` is
    said if nothing is returned.
    """

    def declare(method: Method) -> Method:
        declared = Operation(
            method, name or method.__name__, group, example, writes, only, hide, sideways, prose,
            formats, busy, done,
        )  # fmt: skip
        OPERATIONS.append(declared)

        @wraps(method)
        def checking(*args: Any, **named: Any) -> Any:
            bound = declared.checked(args, named)
            return method(*bound.args, **bound.kwargs)

        return cast(Method, checking)

    return declare


def operations(way: Literal["cli", "http"]) -> dict[str, Operation]:
    return {found.name: found for found in OPERATIONS if found.only in (None, way)}
