import shutil
from contextlib import closing

import httpx2
import pytest
from browsing import browser, server, window  # noqa: F401 (fixtures)
from colleagues import Staff
from databases import database_url, new_database_file  # noqa: F401 (fixtures)
from fastapi.testclient import TestClient
from web_client import signed_in

from misstep.records import Settings
from misstep.web.app import create_app
from misstep.web.running import open_site

URL = "http://127.0.0.1:8000"


@pytest.fixture
def site(request, tmp_path):
    """A test that uses `database_url` runs on each kind of database."""
    if "database_url" in request.fixturenames:
        database = request.getfixturevalue("database_url")
    else:
        database = None
        (tmp_path / "data").mkdir(exist_ok=True)
        shutil.copy(request.getfixturevalue("new_database_file"), tmp_path / "data")
    site = open_site(tmp_path / "data", url=URL, database=database, settings=Settings())
    with closing(site.database):
        yield site


@pytest.fixture
def app(site):
    return create_app(site)


@pytest.fixture
def staff(app):
    return Staff(app)


@pytest.fixture
def stranger(app):
    """A client with no session and no token, such as a student's phone."""
    with TestClient(app, base_url=URL) as client:
        yield client


@pytest.fixture
def platform(app, site, stranger):
    return TestClient(app, base_url=URL, headers={"Authorization": f"Bearer {site.keys.token}"})


@pytest.fixture
def teacher(request, tmp_path):
    """In a test that has a real server, the teacher uses that one."""
    if "server" in request.fixturenames:
        with httpx2.Client(base_url=request.getfixturevalue("server").url, trust_env=False, timeout=60) as client:
            yield signed_in(client, tmp_path / "data")
    else:
        yield signed_in(TestClient(request.getfixturevalue("app"), base_url=URL), tmp_path / "data")


@pytest.fixture
def group(teacher):
    """The address of a class in which Student 01 adds numerators and denominators."""
    sums = [("1/2 + 1/3", "2/5", "5/6"), ("2/5 + 1/3", "3/8", "11/15"), ("1/4 + 1/5", "2/9", "9/20")]
    rows = [f"Student 0{n},{stem},{key},{key if n > 1 else wrong}" for n in (1, 2, 3) for stem, wrong, key in sums]
    return teacher.new_class(homework="\n".join(["student,question,answer,response", *rows]))


@pytest.fixture
def draft(teacher, group):
    return teacher.new_quiz(group, "2/3 + 1/4", "5 + 3 × 4")


@pytest.fixture
def links(teacher, draft):
    return teacher.publish(draft)
