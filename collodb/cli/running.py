"""Running an operation as a command: its input, its progress, its result and how it fails."""

import os
import signal
import sys
from collections import Counter
from contextlib import nullcontext
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any

import typer

from collodb.cli.messages import progress_bar, say
from collodb.cli.output import Printer, as_rows, write
from collodb.errors import CollodbError, SourceError, UsageError
from collodb.export import outputs, rows
from collodb.index import Index
from collodb.index.operations import Operation


def streams(operation: Operation) -> bool:
    return bool(operation.signature.return_annotation == "Iterator[bytes]")


def formats(operation: Operation) -> tuple[str, ...]:
    if operation.gives_rows:
        return ("table", "csv", "tsv", "json", "jsonl", *operation.formats)
    return ("text", "json", "jsonl")


def run(operation: Operation, /, db: str, wait: float | None, **given: Any) -> None:
    try:
        _run(operation, Index(db) if wait is None else Index(db, wait), given)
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


def _run(operation: Operation, index: Index, given: dict[str, Any]) -> None:
    format, output = given["format"], given.get("output")
    if format not in (None, *formats(operation)):
        raise UsageError(f"--format must be one of {', '.join(formats(operation))}.")
    values = _values(operation, given)
    if output is not None:
        output = Path(output).expanduser()
        outputs.guard(output, index.path, _inputs(operation, values), index.wait)
    printer = Printer(operation, format, output) if operation.gives_rows else None
    if printer and printer.format == "trec":
        values["snippet"] = False
    if values.get("watch"):
        _watch(operation, index, values, format)
        return
    if operation.accepts("ready"):
        operation.call(index, values | {"ready": lambda summary: _report(summary, format)})
        return
    with progress_bar(operation.busy) if operation.busy else nullcontext() as progress:
        if progress and operation.accepts("progress"):
            values["progress"] = progress
        result = operation.call(index, values)
    if operation.name == "check":
        _verdict(operation, result, printer if format or output else None)
    elif printer:
        printer.write(result)
        _say_if_cut(operation, values, result, printer)
    elif streams(operation):
        write(as_rows(result, format) if format in ("json", "jsonl") else result, output)
    elif is_dataclass(result):
        _report(result, format)
    else:
        if operation.done:
            say(operation.done.format(megabytes=index.path.stat().st_size / 1e6))
        if format in ("json", "jsonl"):
            written = {"files": [output]} if output else {}
            commit = index.query("select max(commit) from commits")[0][0].as_py()
            _print_json({"commit": commit, **written})


def _values(operation: Operation, given: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, parameter in operation.parameters.items():
        value = given[name]
        if parameter.repeats:
            value = [*(value or ()), *(given.get(f"{name}__more") or ())] or None
        if value is not None:
            values[name] = value
    parameters = operation.parameters.values()
    for piped in (parameter.name for parameter in parameters if parameter.option.stdin):
        for name in (parameter.name for parameter in parameters if parameter.is_variadic):
            if values.get(name) == ["-"] and piped not in values:
                values[piped] = values.pop(name)[0]
        if values.get(piped) == "-":
            try:
                values[piped] = sys.stdin.buffer.read().decode("utf-8-sig")
            except UnicodeDecodeError:
                raise SourceError("stdin is not UTF-8 text. Convert it first.") from None
    return values


def _inputs(operation: Operation, values: dict[str, Any]) -> list[str]:
    found: list[str] = []
    for name, value in values.items():
        if name != "output" and operation.parameters[name].is_path:
            found += value if isinstance(value, list) else [value]
    return found


def _watch(operation: Operation, index: Index, values: dict[str, Any], format: str | None) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    say("Watching for changes. Ctrl-C stops.")
    try:
        operation.call(index, values | {"watch": lambda summary: _report(summary, format)})
    except KeyboardInterrupt:
        say("Stopped watching.")


def _report(summary: Any, format: str | None) -> None:
    """A summary goes to stderr for people, or to stdout as JSON."""
    if format in ("json", "jsonl"):
        _print_json(asdict(summary))
        return
    if (text := getattr(summary, "text", None)) is not None:
        write([text.encode()])
    for message in getattr(summary, "bad", ()):
        say(f"Left out: {message}")
    say(summary)


def _print_json(value: object) -> None:
    write([rows.as_json(value) + b"\n"])


def _verdict(operation: Operation, faults: Any, printer: Printer | None) -> None:
    if printer:
        printer.write(faults)
    if len(faults):
        shown = "".join(f"\n  {row['subject']}: {row['fault']}" for row in faults[:20].to_pylist())
        raise CollodbError(
            f"A recount differs in {len(faults):,} places. `collodb rebuild` mends that.{shown}"
        )
    say(operation.done)


def _say_if_cut(operation: Operation, values: dict[str, Any], table: Any, printer: Printer) -> None:
    hits = int((table.schema.metadata or {}).get(b"hits", 0))
    limit = None if "limit" in values else operation.parameters.get("limit")
    is_for_people = printer.format == "table" and not printer.output
    if hits > len(table):
        noun = "documents" if operation.name == "documents" else "hits"
        say(f"{len(table):,} of {hits:,} {noun}; --limit 0 gives them all.")
    elif limit and limit.default and not hits and not is_for_people:
        # A limit for each document, relation or period is one for each value of the first column.
        groups = Counter(map(str, rows.values(table[0])))
        if limit.default in (len(table), *groups.values()):
            say(f"The default limit of {limit.default} was reached; --limit 0 gives all the rows.")
