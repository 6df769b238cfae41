"""Alembic's entry point. `Database` supplies the connection, inside its own transaction."""

from alembic import context

from misstep.store.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
