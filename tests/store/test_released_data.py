"""What the first release stored must open whole. The expected values are those of the week that it was given."""

from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from databases import RELEASED, fill_as_released
from sqlalchemy import select

from misstep.formats.sources import Upload
from misstep.records import Verdict
from misstep.records.decisions import Edit
from misstep.store import answer_review, classes, decisions, quizzes, schema, scripts
from misstep.store.class_archive import restore_archive
from misstep.store.database import Database
from misstep.store.history import history_of
from misstep.store.teachers import FIRST_ADMINISTRATOR
from misstep.web.api import schemas


@pytest.fixture
def upgraded(database_url):
    fill_as_released(database_url)
    with closing(Database(database_url)) as database:
        yield database


def check_class(database):
    def scores(tx):
        results = scripts.results_of(tx, quizzes.listed(tx, "7b")[0])
        return [(result.script.responses, result.score, result.out_of, result.unsure) for result in results]

    with database.writing() as tx:
        school_class, (quiz,) = classes.find(tx, "7b"), quizzes.listed(tx, "7b")
        assert [student.name for student in classes.students_of(tx, "7b")] == ["Ann", "Bo", "Cy"]
        assert list(decisions.rejected(tx, "7b")) == [("Ann", "adds_tops_and_bottoms")]
        assert decisions.edits_of(tx, "7b", quiz.questions)[quiz.questions[0].id] == (Edit("", "77/78"),)
        assert scores(tx) == [(("3/7", "17", "0.08"), 1, 2, 0), (("11/12", "banana", "0.08"), 1, 1, 1)]
        assert history_of(tx, school_class).responses.height == 5 + 3
        for where in (quiz, None):
            (group,) = answer_review.groups_for_review(tx, school_class, where)
            assert (group.responses, group.names) == (("banana",), {"Bo": "Bo"})
            answer_review.set_marks(tx, school_class, where, [(group, Verdict.RIGHT)])
        assert scores(tx)[1][1:] == (2, 2, 0)


def test_a_released_database_is_upgraded_and_takes_hand_marks(upgraded):
    check_class(upgraded)
    with upgraded.reading() as tx:
        assert compare_metadata(MigrationContext.configure(tx), schema.metadata) == []
        results = tx.scalars(select(schema.jobs.c.result).order_by("created"))
        assert [schemas.Explained.model_validate(result).verdict for result in results] == ["wrong", "right"]


def test_a_released_class_archive_is_restored_and_takes_hand_marks(database):
    with database.writing() as tx:
        restore_archive(tx, Upload("7B.zip", (RELEASED / "class.zip").read_bytes()), owner=FIRST_ADMINISTRATOR)
    check_class(database)
