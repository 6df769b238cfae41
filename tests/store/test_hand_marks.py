from io import BytesIO
from zipfile import ZipFile

import pytest
from stored_class import fill

from misstep.formats.history import read_history
from misstep.formats.sources import Upload
from misstep.reading import read_problem
from misstep.records import Verdict
from misstep.store import answer_review, classes, imports, quizzes, schema, scripts
from misstep.store.class_archive import restore_archive, write_archive
from misstep.store.erasure import erase_student
from misstep.store.history import history_of
from misstep.store.scripts import SavedAnswer
from misstep.store.teachers import FIRST_ADMINISTRATOR

RIGHT, WRONG = Verdict.RIGHT, Verdict.WRONG


def add(database, id_, *responses, **columns):
    question = {"question_id": "Q9", "question": "1/7 + 1/2", "answer": "9/14"} | columns
    rows = [question | {"student": student, "response": response} for student, response in responses]
    with database.writing() as tx:
        imports.add(tx, "7b", read_history([rows]), id_=id_, digest=id_, name=id_)


@pytest.fixture
def quiz(database):
    """zq9 has typed "kumquat" on the quiz, and both zq9 and 7 have "papaya" in an import."""
    quiz = fill(database)
    add(database, "fruit", ("7", "papaya"), ("zq9", "PAPAYA"))
    with database.writing() as tx:
        scripts.hand_in(tx, scripts.sittings_of(tx, quiz)["zq9"], {0: SavedAnswer("None of the above", "kumquat")})
    return quiz


def set_mark(database, quiz_id, response, verdict, student=None):
    with database.writing() as tx:
        place = tx, classes.find(tx, "7b"), quiz_id and quizzes.find(tx, quiz_id)
        groups = (
            answer_review.groups_of_student(*place, student) if student else answer_review.groups_for_review(*place)
        )
        (group,) = [group for group in groups if response in group.responses]
        answer_review.set_marks(*place, [(group, verdict)])


def verdicts(history):
    """The verdict that the pipeline sees, by student and response."""
    return {
        (history.students["student"][student], response): read_problem(history.questions[place]).marker.verdict(
            response
        )
        for student, place, response in history.responses.select("student", "question", "response").iter_rows()
    }


def evidence(database, class_id="7b"):
    with database.reading() as tx:
        return verdicts(history_of(tx, classes.find(tx, class_id)))


def stored_marks(database):
    with database.reading() as tx:
        return sorted((row.response, row.student_id or "") for row in tx.execute(schema.hand_marks.select()))


def test_the_history_follows_hand_marks_and_their_undoing(database, quiz):
    before = evidence(database)
    assert (("zq9", "kumquat") in before, before["7", "papaya"], before["007", "3/7"]) == (False, "unsure", "wrong")
    changes = [(quiz, "kumquat", None), (quiz, "3/7", "007"), (None, "papaya", None), (None, "PAPAYA", "zq9")]
    for (where, response, student), verdict in zip(changes, (WRONG, RIGHT, WRONG, RIGHT), strict=True):
        set_mark(database, where, response, verdict, student)
    changed = {("zq9", "kumquat"): WRONG, ("007", "3/7"): RIGHT, ("7", "papaya"): WRONG, ("zq9", "PAPAYA"): RIGHT}
    assert evidence(database) == before | changed
    for where, response, student in changes:
        set_mark(database, where, response, None, student)
    assert (evidence(database), stored_marks(database)) == (before, [])


def test_a_mark_holds_for_later_imports_of_its_question_but_not_for_another_with_its_id(database, quiz):
    set_mark(database, None, "papaya", RIGHT)
    add(database, "late", ("late", "papaya"))
    add(database, "next week", ("other", "papaya"), question="1/7 + 1/3", answer="10/21")
    assert (evidence(database)["late", "papaya"], evidence(database)["other", "papaya"]) == ("right", "unsure")


def test_a_mark_survives_a_later_import_that_supplies_the_key(database):
    fill(database)
    add(database, "keyless", ("7", "papaya"), answer="")
    set_mark(database, None, "papaya", RIGHT)
    add(database, "keyed", ("007", "9/14"))
    assert evidence(database)["7", "papaya"] == "right"


def test_marks_in_an_imported_file_can_be_undone_and_go_with_the_import(database, quiz):
    add(database, "marked", ("007", "2/9"), ("7", "2/9"), hand_mark="right")
    set_mark(database, None, "2/9", None, "7")
    assert (evidence(database)["007", "2/9"], evidence(database)["7", "2/9"]) == ("right", "wrong")
    with database.writing() as tx:
        imports.remove(tx, "7b", "marked")
    assert stored_marks(database) == []


def test_erasing_a_student_erases_their_marks_and_their_words_but_not_a_classmates_mark(database, quiz, tmp_path):
    set_mark(database, quiz, "kumquat", WRONG)
    set_mark(database, quiz, "98765", RIGHT, "zq9")
    set_mark(database, quiz, "3/7", RIGHT, "007")
    set_mark(database, None, "papaya", RIGHT)
    erase_student(database, "7b", "zq9")
    assert stored_marks(database) == [("3/7", "007"), ("papaya", "")]
    assert evidence(database)["7", "papaya"] == "right"
    on_disk = b"".join(file.read_bytes() for file in tmp_path.glob("misstep.sqlite*"))
    assert [trace for trace in (b"kumquat", b"PAPAYA", b"98765", b"zq9") if trace in on_disk] == []


def test_a_student_who_starts_again_loses_their_own_marks(database, quiz):
    set_mark(database, quiz, "3/7", RIGHT, "007")
    with database.writing() as tx:
        scripts.clear(tx, quiz, "007")
    assert stored_marks(database) == []


def test_an_archive_carries_the_marks_back_into_the_app_and_into_generate(database, quiz):
    set_mark(database, quiz, "kumquat", WRONG)
    set_mark(database, quiz, "3/7", RIGHT, "007")
    set_mark(database, None, "papaya", RIGHT)
    with database.writing() as tx:
        zipped = write_archive(tx, classes.find(tx, "7b"))
        restored = restore_archive(tx, Upload("7B.zip", zipped), owner=FIRST_ADMINISTRATOR)
    table = Upload("responses.csv", ZipFile(BytesIO(zipped)).read("responses.csv"))
    assert evidence(database, restored.id) == verdicts(read_history([table])) == evidence(database)
    assert len(stored_marks(database)) == 6
