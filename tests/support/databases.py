"""Fixtures that run a test on SQLite, and on the PostgreSQL server that MISSTEP_TEST_DATABASE names."""

import os
import shutil
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import create_engine, make_url

from misstep.store.database import Database

SERVER = os.environ.get("MISSTEP_TEST_DATABASE")
RELEASED = Path(__file__).parents[1] / "store/released"


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """The URL of an empty database."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'misstep.sqlite'}"
        return
    if not SERVER:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("MISSTEP_TEST_DATABASE names no PostgreSQL server")
    name, url = f"misstep_{uuid4().hex}", make_url(SERVER)
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as server:
        server.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        server.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(scope="session")
def new_database_file(tmp_path_factory):
    """A SQLite file that has its tables and nothing else. Copying it is far quicker than running the migrations."""
    file = tmp_path_factory.mktemp("new") / "misstep.sqlite"
    file.touch(mode=0o600)
    Database(file).close()
    return file


def fill_as_released(database_url):
    """Make an empty database the one that the first release wrote."""
    url = make_url(database_url)
    if url.get_backend_name() == "sqlite":
        shutil.copy(RELEASED / "misstep.sqlite", url.database)
    else:
        engine = create_engine(url.set(drivername="postgresql+psycopg"))
        with engine.begin() as connection:
            connection.connection.execute((RELEASED / "postgresql.sql").read_text(encoding="utf-8"))
        engine.dispose()
