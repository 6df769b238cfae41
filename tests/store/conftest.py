from contextlib import closing

import pytest
from databases import database_url  # noqa: F401 (a fixture)

from misstep.store.cache import CACHES
from misstep.store.database import Database


@pytest.fixture
def database(database_url):  # noqa: F811
    for cache in CACHES:  # Each copy of a released database has the same revisions.
        cache._entries.clear()
    with closing(Database(database_url)) as database:
        yield database
