"""What all commands share: the index argument, the output options, and how they fail."""

import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from collodb.cli.messages import say
from collodb.errors import CollodbError, UsageError
from collodb.index import Index

app = typer.Typer(
    help="Collocations, terms and keyphrases from an index that follows your corpus.",
    epilog="Example: collodb ingest news.duckdb articles/ && collodb top news.duckdb",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Format = Literal["table", "csv", "tsv", "json", "jsonl"]


def option(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar)


def argument(help: str, metavar: str) -> Any:
    return typer.Argument(help=help, metavar=metavar, show_default=False)


Where = Annotated[str | None, option("Only the documents that meet a condition.", metavar="SQL")]
Limit = Annotated[int, option("How many rows; 0 for all.")]
MinFreq = Annotated[int, option("Leave out what is rarer than this.")]
Measure = Annotated[str, option("What to rank by: llr, pmi, log_dice, t_score, freq, p_fisher...")]
AllWords = Annotated[bool, option("Keep stop words and numbers.", "--all-words")]
Stopwords = Annotated[Path | None, option("Use this file's stop words instead.", metavar="FILE")]
ExtraStopwords = Annotated[Path | None, option("Use this file's stop words too.", metavar="FILE")]
Output = Annotated[
    Path | None,
    option("Write to a file; its suffix picks the format.", "--output", "-o", metavar="FILE"),
]

_Database = Annotated[Path, argument("The index file.", "DB")]
_Wait = Annotated[float, option("Seconds to wait for the file's lock.")]
_Format = Annotated[Format | None, option("How to print the rows.  [default: table]")]

Command = Callable[..., Any]


def passed_on(arguments: dict[str, Any], *but: str) -> dict[str, Any]:
    """A command's `locals()` as the keywords of its method, which has the same names."""
    return {name: value for name, value in arguments.items() if name not in ("index", *but)}


def command(
    example: str, rows: bool = True, hide: tuple[str, ...] = (), sideways: bool = False
) -> Callable[[Command], Command]:
    """Register a function whose first parameter is the `Index`.

    With `rows` it returns a table to print, and gains --format and --output. A table for people
    leaves out the columns of `hide`, and if `sideways` has one line for each column.
    """

    def register(function: Command) -> Command:
        def run(db: Path, wait: float, **options: Any) -> None:
            try:
                index = Index(db, wait)
                if options.get("output") is not None:
                    from collodb.export.outputs import guard

                    guard(options["output"], index.path)
                if rows:
                    from collodb.cli.output import Printer

                    printer = Printer(options.pop("format"), options.pop("output"), hide, sideways)
                    printer.write(function(index, **options))
                else:
                    function(index, **options)
                sys.stdout.flush()
            except BrokenPipeError:
                # Python would complain when it flushes stdout at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            except (CollodbError, OSError) as error:
                say(f"Error: {error}")
                raise typer.Exit(2 if isinstance(error, UsageError) else 1) from error
            except KeyboardInterrupt as error:
                say(" ".join(["Interrupted.", *getattr(error, "__notes__", [])]))
                raise typer.Exit(130) from error

        _, *own = inspect.signature(function).parameters.values()
        shared = [("format", _Format, None), ("output", Output, None)] if rows else []
        parameters = [
            inspect.Parameter("db", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=_Database),
            *own,
            *(
                inspect.Parameter(
                    name, inspect.Parameter.KEYWORD_ONLY, default=value, annotation=kind
                )
                for name, kind, value in [*shared, ("wait", _Wait, 60)]
            ),
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        name = function.__name__
        app.command(name, help=function.__doc__, epilog=f"Example: collodb {name} {example}")(run)
        return function

    return register
