"""Answers that arrive late or out of order, and closing a quiz."""

import pytest
from stored_class import fill

from misstep.store import quizzes, scripts
from misstep.store.database import ConflictError
from misstep.store.scripts import PaperEntry, SavedAnswer


@pytest.fixture
def quiz(database):
    return fill(database)


@pytest.fixture
def tx(database, quiz):
    with database.writing() as tx:
        yield tx


def handed_in(tx, quiz):
    return {student for student, sitting in scripts.sittings_of(tx, quiz).items() if sitting.handed_in}


@pytest.mark.parametrize("order", [(1, 2, 3), (3, 1, 2), (2, 3, 1), (3, 3, 2)])
def test_the_answer_that_was_given_last_stands_in_any_order_of_arrival(tx, quiz, order):
    sitting = scripts.sittings_of(tx, quiz)["zq9"]
    for moment in order:
        scripts.save(tx, sitting, {0: SavedAnswer(written=str(moment))}, {0: moment})
    assert scripts.answers_of(tx, quiz)["zq9"][0].written == "3"


def test_an_answer_that_claims_to_be_from_the_future_blocks_no_other(tx, quiz):
    sitting = scripts.sittings_of(tx, quiz)["zq9"]
    scripts.save(tx, sitting, {0: SavedAnswer("3/7")}, {0: scripts.clock() + 10**9})
    scripts.save(tx, sitting, {0: SavedAnswer("11/12")})
    assert scripts.answers_of(tx, quiz)["zq9"][0].chosen == "11/12"


def test_what_waited_from_before_a_clearing_is_not_brought_back(tx, quiz):
    sitting, before = scripts.sittings_of(tx, quiz)["zq9"], scripts.clock() - 1
    scripts.clear(tx, quiz, "zq9")
    scripts.save(tx, sitting, {0: SavedAnswer("3/7")}, {0: before})
    scripts.hand_in(tx, sitting, {}, before)
    assert ("zq9" in scripts.answers_of(tx, quiz), "zq9" in handed_in(tx, quiz)) == (False, False)


def test_reopening_undoes_only_what_closing_handed_in(tx, quiz):
    scripts.set_closed(tx, quiz, closed=True)
    assert (handed_in(tx, quiz), scripts.turnout(tx, quiz)) == ({"007", "7", "zq9"}, (3, 3))
    scripts.set_closed(tx, quiz, closed=False)
    assert (handed_in(tx, quiz), scripts.turnout(tx, quiz)) == ({"007", "7"}, (2, 3))
    assert scripts.answers_of(tx, quiz)["zq9"] == {1: SavedAnswer("None of the above", "98765")}


def test_a_script_that_is_handed_back_keeps_its_answers_and_takes_more(tx, quiz):
    scripts.hand_back(tx, quiz, "007")
    scripts.save(tx, scripts.sittings_of(tx, quiz)["007"], {0: SavedAnswer("11/12")})
    assert [answer.chosen for _, answer in sorted(scripts.answers_of(tx, quiz)["007"].items())] == [
        "11/12",
        "None of the above",
    ]
    assert handed_in(tx, quiz) == {"7"}


def test_a_blank_paper_is_handed_in_and_keeps_the_quiz_published(tx, quiz):
    for student in ("007", "7", "zq9"):
        scripts.clear(tx, quiz, student)
    scripts.enter_responses(tx, quiz, 1, [PaperEntry("7", scripts.sittings_of(tx, quiz)["7"].sheet, {0: "", 1: ""})])
    assert [(result.score, result.out_of) for result in scripts.results_of(tx, quizzes.find(tx, quiz))] == [(0, 2)]
    with pytest.raises(ConflictError, match="Students have answered"):
        quizzes.withdraw(tx, quiz)
