"""Format 1: documents, sentences, words and the three tiers of n-gram counts.

The statements are in a file of their own, so that a new index can start without loading Alembic.
"""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
