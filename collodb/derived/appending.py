"""Appending many rows to a table."""

import pyarrow as pa

from collodb.storage.session import Session

ROW_GROUP = 122_880


class Appender:
    """Gathers rows into whole row groups, which DuckDB writes in parallel and without copying."""

    def __init__(self, session: Session, table: str, threads: int, **constants: int) -> None:
        self.session, self.threads, self.constants = session, threads, constants
        columns = "".join(f", ${name} as {name}" for name in constants)
        self.insert = f"insert into _collodb.{table} by name select * {columns} from new_rows"
        self.parts: list[pa.Table] = []
        self.count = 0
        """The rows added so far."""
        self._held = self._size = 0

    def add(self, rows: pa.Table) -> None:
        self.parts.append(rows)
        self.count += len(rows)
        self._held += len(rows)
        self._size += rows.nbytes
        size, groups = self._size, self._held // ROW_GROUP
        if size >= 256 << 20:
            self.flush()
        elif groups >= self.threads and size >= 16 << 20:
            self._write(groups // self.threads * self.threads * ROW_GROUP)

    def flush(self, *others: "Appender") -> None:
        """Write what is held, and after it what some others of the same table hold."""
        for other in others:
            self.parts += other.parts
        if self.parts:
            self._write(sum(map(len, self.parts)))

    def _write(self, count: int) -> None:
        rows = pa.concat_tables(self.parts)
        self.parts = [rows.slice(count)] if count < len(rows) else []
        self._held, self._size = len(rows) - count, sum(part.nbytes for part in self.parts)
        if count:
            groups = (
                rows.slice(at, ROW_GROUP).combine_chunks() for at in range(0, count, ROW_GROUP)
            )
            self.session.execute(self.insert, new_rows=pa.concat_tables(groups), **self.constants)
