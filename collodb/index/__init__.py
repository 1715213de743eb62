"""`Index`, whose methods are the commands. They delegate, and import only when they are called."""

from collodb.index.explore import Exploring
from collodb.index.maintain import Maintaining
from collodb.index.rank import Ranking
from collodb.index.retrieve import Retrieving


class Index(Maintaining, Ranking, Retrieving, Exploring):
    """A corpus and its counts, in one DuckDB file.

    It holds the file only during a call or a `with` block, and waits up to `wait` seconds for it.
    Reading methods return a `pyarrow.Table`. Their `where` is a SQL condition on documents.
    """
