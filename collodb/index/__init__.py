"""`Index`, whose methods are the operations. They delegate, and import only when called."""

from collodb.index.explore import Exploring
from collodb.index.export import Exporting
from collodb.index.maintain import Maintaining
from collodb.index.rank import Ranking
from collodb.index.search import Searching
from collodb.index.terms import Extracting
from collodb.index.upkeep import Upkeep


class Index(Maintaining, Ranking, Exploring, Extracting, Searching, Exporting, Upkeep):
    """A corpus and its counts, in one DuckDB file.

    It holds the file only during a call or a `with` block, and waits up to `wait` seconds for it.
    Reading methods return a `pyarrow.Table`. Their `where` is a SQL condition on documents.
    """
