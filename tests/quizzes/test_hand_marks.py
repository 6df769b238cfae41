import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_class import made_up_run

from misstep.formats.exports.stored import dump_mark_book, load_mark_book
from misstep.quizzes.answer_groups import answers_in, group_answers
from misstep.quizzes.answer_references import reference_to
from misstep.quizzes.evidence import responses_table
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.quizzes.mark_book import MarkBook
from misstep.quizzes.marks import Script
from misstep.records import InputError, Verdict

RIGHT, WRONG = Verdict.RIGHT, Verdict.WRONG
# One question, 2/5 + 1/7. Its key is 19/35, and adding tops and bottoms gives 3/12.
HANDOUT = lay_out(made_up_run(10, 1), LayoutSettings(none_of_the_above=True))


def with_responses(book, *responses, first=0):
    seats = HANDOUT.seats[first:]
    return book.with_scripts(
        Script(seat.student, seat.sheet, (text,)) for seat, text in zip(seats, responses, strict=False)
    )[0]


def book_of(*responses):
    return with_responses(MarkBook(), *responses)


def by_hand(book, **verdicts):
    chosen = {"right": RIGHT, "wrong": WRONG, "automatic": None}
    return book.with_hand_marks(HANDOUT, [(reference, chosen[name]) for name, reference in verdicts.items()])


def verdicts(book):
    return [result.marks[0].verdict for result in book.results(HANDOUT)]


def test_an_unsure_answer_is_in_no_score_or_evidence():
    (result,) = book_of("banana").results(HANDOUT)
    assert (result.marks[0].verdict, result.score, result.out_of, result.unsure) == ("unsure", 0, 0, 1)
    assert responses_table([result]).is_empty()


def test_a_written_i_dont_know_is_an_abstention():
    assert verdicts(book_of("I don't know")) == ["abstained"]


def test_equal_answers_are_settled_together_now_and_later():
    book = by_hand(book_of("1/2", "0.5", "2/4", "1/3"), right="1=0.50")
    assert verdicts(with_responses(book, "3/6", first=4)) == ["right", "right", "right", "wrong", "right"]


def test_one_right_spelling_can_be_refused_without_the_others():
    assert verdicts(by_hand(book_of("19/35", "38/70"), wrong="1=38/70")) == ["right", "wrong"]


def test_a_students_own_mark_beats_the_groups_and_each_is_undone_alone():
    book = by_hand(book_of("banana", "Banana"), right="1=banana", wrong="1@student 02")
    assert verdicts(book) == ["right", "wrong"]
    assert verdicts(by_hand(book, automatic="1@s02")) == ["right", "right"]
    assert verdicts(by_hand(book, automatic="1=banana")) == ["unsure", "wrong"]


def test_a_students_own_mark_does_not_pass_to_a_different_answer():
    book = by_hand(book_of("banana"), right="1@s01")
    assert (verdicts(with_responses(book, "banana")), verdicts(with_responses(book, "3/12"))) == (["right"], ["wrong"])


def test_an_option_marked_right_no_longer_stands_for_its_misconception():
    (result,) = by_hand(book_of("3/12"), right="1=3/12").results(HANDOUT)
    assert (result.score, result.marks[0].chosen.misconceptions) == (1, ())


def test_marks_survive_a_new_key_unless_it_makes_a_refused_answer_right():
    book = by_hand(book_of("banana", "3/12", "1/2"), right="1=banana", wrong="1=3/12")
    corrected = book.with_keys(HANDOUT, {"1": "3/12"})
    assert verdicts(corrected) == ["right", "right", "wrong"]
    assert [
        group.earlier_key for group in group_answers(answers_in(corrected.results(HANDOUT))) if group.hand_mark
    ] == ["19/35"]
    assert verdicts(corrected.with_keys(HANDOUT, {"1": "19/35"})) == ["right", "wrong", "wrong"]


def test_respelling_the_key_keeps_a_refusal():
    book = by_hand(book_of("38/70"), wrong="1=38/70")
    assert verdicts(book.with_keys(HANDOUT, {"1": r"\(\frac{19}{35}\)"})) == ["wrong"]


def test_voiding_a_question_sets_its_marks_aside_until_it_is_restored():
    void = by_hand(book_of("banana"), right="1=banana").with_keys(HANDOUT, {"1": None})
    assert (verdicts(void), verdicts(void.with_keys(HANDOUT, {"1": "19/35"}))) == (["void"], ["right"])


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({"right": "18"}, "Write 3=18"),
        ({"right": "2=banana"}, "no question '2'"),
        ({"right": "1=18"}, "matches none of its answers. They include 1=banana"),
        ({"right": "1@s09"}, "No student called 's09'"),
        ({"right": "1=banana", "wrong": "1=BANANA"}, "two different marks"),
    ],
)
def test_a_reference_that_cannot_be_followed_is_refused(marks, message):
    with pytest.raises(InputError, match=message):
        by_hand(book_of("banana"), **marks)


@given(
    st.lists(
        st.sampled_from(["19/35", "1/2", "0.5", "null", "a; rm *", "$(x)", "'", "x=3", "-2"])
        | st.text('ab1 /"%é', min_size=1, max_size=5),
        min_size=1,
        max_size=6,
    )
)
def test_every_group_has_a_shell_safe_reference_that_marks_just_its_students(responses):
    book = book_of(*responses)
    for group in group_answers(answers_in(book.results(HANDOUT))):
        assert re.fullmatch(r"[\w=:@./+-]+", reference_to(group), re.ASCII)
        marked = by_hand(book, right=reference_to(group))
        assert {result.seat.student for result in marked.results(HANDOUT) if result.marks[0].hand_mark} == set(
            group.names
        )
        assert load_mark_book(dump_mark_book(marked), "book") == marked
