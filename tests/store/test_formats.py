import shutil
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from misstep.records import InputError
from misstep.records.decisions import Edit
from misstep.store import classes, decisions, quizzes, scripts
from misstep.store.database import Database
from misstep.store.history import history_of
from misstep.store.schema import metadata

FIRST_FORMAT = Path(__file__).parent / "first_format.sqlite"


def test_the_migrations_make_the_tables_of_the_schema(database):
    with database.reading() as tx:
        assert compare_metadata(MigrationContext.configure(tx), metadata) == []


def test_a_database_of_the_first_format_opens(tmp_path):
    """Never make this file again: it stands for the databases that users have."""
    with closing(Database(Path(shutil.copy(FIRST_FORMAT, tmp_path)))) as database, database.reading() as tx:
        assert compare_metadata(MigrationContext.configure(tx), metadata) == []
        group, (quiz,) = classes.find(tx, "7b"), quizzes.listed(tx, "7b")
        history = history_of(tx, group)
        assert history.students["name"].to_list() == ["Student 01", "Student 02", "Student 03"]
        assert history.responses.height == 9
        ((_, results),) = scripts.marked(tx, quiz)
        assert [result.script.responses for result in results] == [("3/7", "170"), ("11/12", "")]
        assert [result.score for result in results] == [0, 1]
        assert list(decisions.rejected(tx, "7b")) == [("zq9", "adds_tops_and_bottoms")]
        assert decisions.edits_of(tx, "7b", quiz.questions)["Q2"] == (Edit("12", ""),)
        sitting, handout = scripts.by_link(tx, scripts.sittings_of(tx, quiz.id)["zq9"].link)
        assert handout.sheets[sitting.sheet].options[1][-1].text == "None of the above"


def test_a_database_from_a_newer_version_is_left_alone(database, database_url):
    with database.writing() as tx:
        tx.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="a newer Misstep wrote this database"):
        Database(database_url)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "notes.sqlite").write_text("Not a database. " * 100)
    with pytest.raises(InputError, match=r"notes\.sqlite: cannot be opened \(file is not a database\)"):
        Database(tmp_path / "notes.sqlite")


@pytest.mark.parametrize("url", ["mysql://user:hunter2@localhost/x", "hunter2", "sqlite://"])
def test_a_url_that_cannot_be_used_is_refused_without_its_password(url):
    with pytest.raises(InputError, match="Write it like postgresql") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)
