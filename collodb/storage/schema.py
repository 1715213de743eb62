"""The file's format: the tables that migrations/ own, and the views and macros of sql/."""

import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import duckdb
import xxhash

from collodb.errors import StorageError
from collodb.storage import language_views, statements
from collodb.text import languages

Cursor = duckdb.DuckDBPyConnection

VERSIONS = statements.resource("migrations") / "versions"

_DEFINED = re.compile(r"create or replace (view|macro) ([\w.]+)")


def revisions() -> list[str]:
    return sorted(path.stem for path in VERSIONS.glob("[0-9]*.py"))


def create_tables(cursor: Cursor) -> None:
    """Give an empty database the tables of the current format."""
    current = revisions()[-1]
    scripts = [path.read_text("utf-8") for path in sorted((VERSIONS / current).glob("*.sql"))]
    cursor.execute("\n".join(["create schema _collodb;", *scripts]))
    cursor.execute(statements.text("storage/stamp_revision"), [current])


def needs_upgrade(cursor: Cursor, path: Path) -> bool:
    """Whether the index has an older format. Anything that is not ours is refused."""
    try:
        ((revision,),) = cursor.execute("from _collodb.alembic_version").fetchall()
    except (duckdb.CatalogException, ValueError) as error:
        raise StorageError(
            f"{path} is a DuckDB file, but no collodb index. Give the index a path of its own."
        ) from error
    if revision not in revisions():
        raise StorageError(
            f"{path} has format {revision}, from a newer collodb. Upgrade collodb to open it."
        )
    return revision != revisions()[-1]


def upgrade(cursor: Cursor) -> None:
    import sqlalchemy
    from alembic import command
    from alembic.config import Config
    from duckdb_sqlalchemy import ConnectionWrapper

    ((catalog,),) = cursor.execute("select current_database()").fetchall()
    engine = sqlalchemy.create_engine(
        "duckdb://",
        creator=lambda: ConnectionWrapper(cursor.cursor().execute(f"use {catalog}")),
        poolclass=sqlalchemy.NullPool,
    )
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(VERSIONS.parent).replace("%", "%%"))
        command.upgrade(config, "head")


def is_current(cursor: Cursor) -> bool:
    """Whether the installed views, macros and stop lists are this release's."""
    return cursor.execute("select definitions from collodb._collodb.settings").fetchall() == [
        (_digest(),)
    ]


def install(cursor: Cursor, in_file: bool = True) -> None:
    lists = {code: " ".join(languages.function_words(code)) for code in languages.languages()}
    cursor.execute(statements.text("storage/add_stop_lists"), [list(lists), list(lists.values())])
    cursor.execute(language_views.definitions())
    ceded = set(cursor.execute("select kind, name from _collodb.ceded").fetchall())
    ours = [source for source in _definitions() if ceded.isdisjoint(_DEFINED.findall(source))]
    cursor.execute("\n".join(ours))
    if in_file:
        views = [name for kind, name in _DEFINED.findall("".join(ours)) if kind == "view"]
        wanted = cursor.execute(statements.text("storage/column_comments"), [views]).fetchall()
        cursor.execute("\n".join(statement for (statement,) in wanted))
    cursor.execute("update _collodb.settings set definitions = ?", [_digest()])


@cache
def _sources() -> dict[Path, str]:
    paths = [p for part in ("macros", "views") for p in (statements.FOLDER / part).rglob("*.sql")]
    return {path: path.read_text("utf-8") for path in sorted(paths)}


def fingerprint() -> str:
    """Changes with the format, and with this release's views."""
    return revisions()[-1] + _digest()


@cache
def _digest() -> str:
    major = duckdb.__version__.partition(".")[0]  # what one parses, another may not bind
    texts = [
        *_sources().values(),
        languages.fingerprint(),
        statements.text("storage/column_comments"),
    ]
    return xxhash.xxh3_64_hexdigest("".join([*texts, major]).encode())


@cache
def _definitions() -> list[str]:
    """Each view and macro after those that it names."""
    codes = {path: re.sub("--.*", "", source) for path, source in _sources().items()}
    homes = {key: path for path, code in codes.items() for key in _DEFINED.findall(code)}
    order: TopologicalSorter[Path] = TopologicalSorter()
    for path, code in codes.items():
        macros = [("macro", name) for name in re.findall(r"([\w.]+)\(", code)]
        views = re.findall(r"(?:from|join)\s+([\w.]+)", code) + re.findall(r"_collodb\.\w+", code)
        needs = {homes.get(key) for key in [*macros, *(("view", name) for name in views)]}
        order.add(path, *sorted(other for other in needs if other and other != path))
    return [_sources()[path] for path in order.static_order()]
