"""Run the revisions on the connection that collodb passes in."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table_schema="_collodb"
)
with context.begin_transaction():
    context.run_migrations()
