"""The database: SQLite by default, PostgreSQL by URL. Opening it brings its tables up to date."""

import json
import secrets
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from hashlib import sha256
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from misstep.records import InputError
from misstep.records.errors import missing_extra

MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATING = threading.Lock()  # Alembic keeps the migration that is under way in a global.
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # an answer is on the disk before it is acknowledged
    "foreign_keys = ON",
    "secure_delete = ON",
)


class MissingError(InputError):
    """What was asked for does not exist, or no longer does."""


class ConflictError(InputError):
    """What was asked for is no longer possible, because something has changed."""


class Database:
    """Connections for any number of threads. `place` is a SQLite file, or a URL. Messages call it `name`.

    Without `upgrade`, its tables are left as they are, and may not be those that `schema` describes.
    """

    def __init__(self, place: Path | str, *, upgrade: bool = True, name: str = "") -> None:
        url = URL.create("sqlite", database=str(place)) if isinstance(place, Path) else _address(place)
        self.name = name or url.render_as_string(hide_password=True).partition("?")[0]
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite(url) if self.is_sqlite else _postgresql(url)
        # SQLite allows one writer, and makes the others sleep and retry. Waiting for a lock is quicker.
        self._write_lock = threading.Lock() if self.is_sqlite else nullcontext()
        try:
            if upgrade:
                self._upgrade()
        except InputError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A transaction that sees one moment's data."""
        with self.engine.connect() as connection:
            if not self.is_sqlite:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is durable once the block ends, and leaves no trace if it raises."""
        with self._write_lock, self.engine.connect() as connection, connection.execution_options(writes=True).begin():
            yield connection

    def scrub(self) -> None:
        """After a deletion, clear the copies of old rows from SQLite's log."""
        if self.is_sqlite:
            with self._write_lock, self.engine.connect() as connection:
                connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _upgrade(self) -> None:
        try:
            with self.writing() as tx:
                migrate(tx, "head", self.name)
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise InputError(f"{self.name}: cannot be opened ({cause}). Check it, or restore a backup.") from error


def migrate(tx: Connection, revision: str, name: str) -> None:
    """Bring a database's tables up to a revision. Messages call the database `name`."""
    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with _MIGRATING:
            command.upgrade(config, revision)
    except CommandError as error:
        raise InputError(f"{name}: a newer Misstep wrote this database. Upgrade Misstep to open it.") from error


def revision_of(tx: Connection) -> str | None:
    """The revision of a database's tables, or None if it has none."""
    return MigrationContext.configure(tx).get_current_revision()


def _address(text: str) -> URL:
    # The URL may hold a password, so no message repeats it.
    refusal = InputError("The database URL is not one that Misstep takes. Write it like postgresql://user@host/name.")
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise refusal from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise refusal


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, pool_size=10, max_overflow=-1, hide_parameters=True, connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.isolation_level = None  # The driver would begin no transaction for reads or migrations.
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    return engine


def _postgresql(url: URL) -> Engine:
    try:
        return create_engine(url, pool_size=10, max_overflow=35, pool_pre_ping=True, hide_parameters=True)
    except ImportError as error:
        raise missing_extra("PostgreSQL", "postgresql") from error


def upsert(tx: Connection, table: Table, rows: Sequence[Mapping[str, Any]], *, replacing: Sequence[str] = ()) -> None:
    """Insert rows. If a row's key exists, only the columns in `replacing` are updated."""
    insert = (sqlite.insert if tx.dialect.name == "sqlite" else postgresql.insert)(table)
    changes = {name: insert.excluded[name] for name in replacing}
    if rows and changes:
        tx.execute(insert.on_conflict_do_update(index_elements=table.primary_key.columns, set_=changes), rows)
    elif rows:
        tx.execute(insert.on_conflict_do_nothing(), rows)


def new_id() -> str:
    """A random name for a row or a revision."""
    return secrets.token_hex(6)


def digest_of(content: object) -> str:
    """A hash of bytes, or of anything that can be written as JSON."""
    data = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return sha256(data).hexdigest()[:32]
