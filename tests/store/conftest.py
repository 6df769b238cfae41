from contextlib import closing

import pytest
from databases import database_url  # noqa: F401 (a fixture)

from misstep.store.cache import forget
from misstep.store.database import Database


@pytest.fixture
def database(database_url):  # noqa: F811
    forget()
    with closing(Database(database_url)) as database:
        yield database
