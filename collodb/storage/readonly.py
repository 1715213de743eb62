"""Checking the user's SQL against DuckDB's own parse of it, at every depth.

A read-only transaction protects the tables. It does not stop COPY, or the table functions that
change settings, and no setting of DuckDB lets files be read but not written.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from collodb.errors import QueryError

Node = dict[str, Any]
Names = set[tuple[str, ...]]
"""Each in lower case, and cut at its dots."""

_QUERIES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
_ACTIONS = re.compile(
    r"(force_)?checkpoint|(en|dis)able_(logging|profiling)|truncate_duckdb_logs"
    r"|\w+_(grammar_extension|external_resource(_type)?)|json_execute_serialized_sql"
    r"|(python_)?arrow_scan(_dumb)?|pandas_scan|python_map_function"
)
# The engine confines a session to the index, whose raw bytes may still hold removed text.
_FILE_READERS = re.compile(r"read_\w+|parquet_\w+|sniff_csv|glob")

_ONLY_READING = (
    "Only one statement that reads can run here: SELECT, FROM, DESCRIBE or SUMMARIZE. "
    "To save its rows, use --output."
)


def require(cursor: duckdb.DuckDBPyConnection, sql: str, confined: bool) -> Names:
    """Refuse anything but one statement that only reads. Give the names that it uses as columns."""
    found = cursor.extract_statements(sql)
    if [statement.type for statement in found] != [duckdb.StatementType.SELECT]:
        raise QueryError(_ONLY_READING)
    ((text,),) = cursor.execute(
        "select system.main.json_serialize_sql(?)", [found[0].query]
    ).fetchall()
    try:
        tree = json.loads(text)
    except RecursionError as error:
        raise QueryError("The statement is nested too deeply. Simplify it.") from error
    if tree["error"]:
        raise QueryError(_ONLY_READING)
    names: Names = set()
    for node in _nodes(tree):
        kind = node.get("type")
        if isinstance(kind, str) and kind.endswith("_NODE") and kind not in _QUERIES:
            raise QueryError(_ONLY_READING)
        if kind == "TABLE_FUNCTION":
            _check_table_function(cursor, node["function"], confined)
        elif kind == "COLUMN_REF":
            names.add(tuple(map(str.lower, node["column_names"])))
    return names


def _check_table_function(cursor: duckdb.DuckDBPyConnection, call: Node, confined: bool) -> None:
    name = call.get("function_name", "").lower()
    if _ACTIONS.fullmatch(name):
        raise QueryError(f"{name}() does more than read, so it cannot run here.")
    if confined and _FILE_READERS.fullmatch(name):
        raise QueryError(f"{name}() reads files, which is not allowed here.")
    if name == "query":
        for inner in map(_constant, _arguments(call)):
            if inner is None:
                raise QueryError("query() needs its SQL written out as one string here.")
            require(cursor, inner, confined)


def _nodes(tree: Node) -> Iterator[Node]:
    """Each node before those inside it."""
    waiting: list[Any] = [tree]
    while waiting:
        if isinstance(item := waiting.pop(), dict):
            yield item
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item


# DuckDB 1.5 and 2 name these parts differently.
def _arguments(call: Node) -> list[Node]:
    return call.get("children") or [given["expression"] for given in call.get("arguments", [])]


def _constant(node: Node) -> str | None:
    if node["class"] != "CONSTANT":
        return None
    return str(node["literal"].get("text") if "literal" in node else node["value"].get("value"))
