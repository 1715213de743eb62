"""The files of sql/, as text."""

from functools import cache
from pathlib import Path


def resource(name: str) -> Path:
    """A top-level folder: inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


FOLDER = resource("sql")


@cache
def text(name: str) -> str:
    return (FOLDER / f"{name}.sql").read_text("utf-8")


def chain(*steps: tuple[str, str]) -> str:
    """One query from named ones, of which each may read those before it."""
    *earlier, (_, last) = steps
    named = ",\n".join(f"{name} as not materialized (\n{query}\n)" for name, query in earlier)
    return f"with {named}\nfrom (\n{last}\n)"


def literal(value: str) -> str:
    """A string for the few statements, such as ATTACH, that take no parameters."""
    return "'" + value.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
