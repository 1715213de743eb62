"""The commands, each built from its operation's declaration when it is called."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

import collodb.web  # noqa: F401 (it declares `serve`)
from collodb.cli.running import formats, run, streams
from collodb.index.operations import Argument, Operation, Parameter, operations

GROUPS = {
    "documents": "Build an index",
    "collocations": "Find collocations",
    "explore": "Explore a word or a corpus",
    "terms": "Extract terms",
    "search": "Search, and feed other systems",
    "upkeep": "Look after an index",
}
_METAVARS = {int: "N", float: "NUMBER", str: "TEXT", Path: "PATH"}


class _Commands(Mapping[str, TyperCommand]):
    def __getitem__(self, name: str) -> TyperCommand:
        return _command(operations("cli")[name])

    def __iter__(self) -> Iterator[str]:
        return iter(operations("cli"))

    def __len__(self) -> int:
        return len(operations("cli"))


class _Group(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Commands()  # type: ignore[assignment]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        known = operations("cli").values()
        for group, title in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{o.name:10}", o.summary) for o in known if o.group == group])


class _Argument(TyperArgument):
    def get_usage_pieces(self, ctx: Any) -> list[str]:
        return [str(self.metavar)]


app = typer.Typer(
    cls=_Group,
    help="Collocations, terms and keyphrases from an index that follows your corpus.",
    epilog="Example: collodb ingest news.duckdb articles/ && collodb top news.duckdb",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"collodb {version('collodb')}")
        raise typer.Exit


@app.callback()
def _collodb(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    pass


def _command(operation: Operation) -> TyperCommand:
    params: list[Any] = [
        _Argument(param_decls=["db"], metavar="DB", required=True, help="The index file.")
    ]
    for parameter in operation.parameters.values():
        params += _params(parameter)
    choices = "|".join(formats(operation))
    params.append(TyperOption(param_decls=["--format"], metavar=choices, help="How to print it."))
    if "output" not in operation.parameters and (operation.gives_rows or streams(operation)):
        help = "Write to a file" + ("; its suffix picks the format." * operation.gives_rows or ".")
        params.append(TyperOption(param_decls=["--output", "-o"], metavar="FILE", help=help))
    wait = "Seconds to wait for the file's lock.  [default: 60]"
    params.append(TyperOption(param_decls=["--wait"], type=float, metavar="SECONDS", help=wait))
    return TyperCommand(
        operation.name,
        params=params,
        callback=partial(run, operation),
        help=operation.summary,
        epilog=f"Example: collodb {operation.name} {operation.example}",
        rich_markup_mode=None,
    )


def _params(parameter: Parameter) -> Iterator[Any]:
    """What is not given arrives as None or as (), so that the method's own default holds."""
    option, name, help = parameter.option, parameter.name, parameter.option.help
    if isinstance(option, Argument):
        yield _Argument(
            param_decls=[name],
            type=parameter.kind,
            metavar=option.metavar,
            required=parameter.is_required,
            nargs=-1 if parameter.repeats else 1,
            help=help,
        )
        if not option.flags:
            return
        name, help = f"{name}__more", "The same, as an option."
    if parameter.kind is bool:
        yield TyperOption(param_decls=[name, *parameter.flags], is_flag=True, help=help)
        return
    if parameter.default not in (None, "", ()):
        help += f"  [default: {parameter.default}]"
    metavar = None if isinstance(option, Argument) else option.metavar
    yield TyperOption(
        param_decls=[name, *parameter.flags],
        type=parameter.kind,
        metavar=metavar
        or "|".join(parameter.choices)
        or _METAVARS[Path if parameter.is_path else parameter.kind],
        required=parameter.is_required or option.required,
        multiple=parameter.repeats,
        help=help,
    )
