"""Format 2: token columns, postings, ledgers and levelled counts.

The statements are in the folder of this name, so that a new index can start without Alembic.
"""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("drop table _collodb.spellings")
    for path in sorted(Path(__file__).with_suffix("").glob("*.sql")):
        op.get_bind().exec_driver_sql(path.read_text("utf-8"))
