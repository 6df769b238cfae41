"""The whole database as one SQLite file, whichever kind it is kept in, and the way back."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData, func, inspect, select

from misstep.records import InputError
from misstep.store.database import Database, migrate, revision_of

_ROWS_AT_ONCE = 1000


def write_copy(database: Database, file: Path) -> None:
    """Copy one moment's data to an empty file, in the format that it has now. Writers do not wait for this."""
    with database.reading() as source:
        if (revision := revision_of(source)) is None:
            raise InputError(f"{database.name}: Misstep has stored nothing there. Check --data and --database.")
        if not database.is_sqlite:
            with closing(Database(file, upgrade=False)) as copy, copy.writing() as target:
                migrate(target, revision, database.name)
                _copy_tables(source, target)
            return
    with closing(database.engine.raw_connection()) as connection:
        connection.cursor().execute("VACUUM INTO ?", (str(file),))


def load_copy(copy: Database, database: Database) -> None:
    """Fill a database that has no tables from an upgraded copy. If that fails, the database is left empty."""
    with copy.reading() as source, database.writing() as target:
        if inspect(target).get_table_names():
            raise InputError(f"{database.name}: it has tables already. Restore into a new, empty database.")
        migrate(target, "head", database.name)
        _copy_tables(source, target)


def is_intact(copy: Database) -> bool:
    """Whether SQLite finds every page and index of a copy sound, and every row that another refers to."""
    with copy.reading() as tx:
        is_sound = tx.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        return is_sound and tx.exec_driver_sql("PRAGMA foreign_key_check").first() is None


def _copy_tables(source: Connection, target: Connection) -> None:
    # The tables are read from the databases, since `schema` describes only the latest revision.
    old, new = MetaData(), MetaData()
    old.reflect(source)
    new.reflect(target)
    for table in reversed(new.sorted_tables):  # A migration may have added rows of its own.
        target.execute(table.delete())
    for table in new.sorted_tables:
        query = select(old.tables[table.name]).order_by(*old.tables[table.name].primary_key)
        for rows in source.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
        if target.dialect.name == "postgresql" and (counter := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, counter.name)
            target.execute(select(func.setval(sequence, func.max(counter))))
