from dataclasses import replace
from fractions import Fraction
from operator import add, mul, sub, truediv
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_responses import run

from misstep.pipeline import partition
from misstep.records import Question

OPERATIONS = {"+": add, "-": sub, "×": mul, "÷": truediv}
fractions = st.builds("{}/{}".format, st.integers(1, 6), st.integers(2, 7))
numbers = st.one_of(fractions, st.sampled_from(["3", "12", "0.4", "2.35", "1 1/2", "3 2/5"]))
quickly = settings(max_examples=15, deadline=None, derandomize=True)


def worth(text):
    """A number's value, by Python's own arithmetic. One with no value, such as 3/0, stands for itself."""
    try:
        parts = [
            Fraction(top) / Fraction(bottom or 1) for top, _, bottom in (each.partition("/") for each in text.split())
        ]
    except (ZeroDivisionError, ValueError):
        return text
    return parts[0] + sum(parts[1:]) * (-1 if text.startswith("-") else 1)


@st.composite
def questions(draw):
    a, sign, b = draw(numbers), draw(st.sampled_from(list(OPERATIONS))), draw(numbers)
    return Question(f"{a} {sign} {b}", str(OPERATIONS[sign](worth(a), worth(b))))


@st.composite
def classes(draw):
    """Some responses, and new questions of which some have been asked before."""
    asked = draw(st.lists(questions(), min_size=2, max_size=4, unique=True))
    answers = st.tuples(
        st.sampled_from("ABCDE"), st.sampled_from(asked[:-1]), st.none() | fractions, st.integers(1, 28)
    )
    rows = [
        {
            "student": student,
            "question": each.stem,
            "answer": each.key,
            "response": wrong or each.key,
            "time": f"2026-02-{day:02}",
        }
        for student, each, wrong, day in draw(st.lists(answers, min_size=1, max_size=20))
    ]
    return rows, asked[-2:]


def contents(result):
    return result.personal.to_dicts(), result.profiles.to_dicts(), result.outcomes


@quickly
@given(classes())
def test_no_distractor_is_right_or_repeated_and_probabilities_are_in_range(made):
    rows, new = made
    result, keys = run(rows, new), {each.id: worth(each.key) for each in new}
    for _, question_id, distractors in result.personal.iter_rows():
        values = [keys[question_id], *(worth(each["text"]) for each in distractors)]
        chances = [each["probability"] for each in distractors]
        assert len(set(values)) == len(values) > 1
        assert chances == sorted(chances, reverse=True)
        assert 0 <= chances[-1] <= sum(chances) <= 1.001
    assert all(0 < each["probability"] < 1 for _, held in result.profiles.iter_rows() for each in held)


@quickly
@given(classes(), st.randoms(use_true_random=False))
def test_the_order_of_rows_changes_nothing(made, random):
    rows, new = made
    assert contents(run(random.sample(rows, len(rows)), new)) == contents(run(rows, new))


@quickly
@given(classes(), questions())
def test_the_other_new_questions_change_nothing(made, other):
    rows, (asked, *_) = made
    alone, together = run(rows, [asked]), run(rows, [asked, replace(other, id="other")])
    assert together.personal.filter(question_id=asked.id).equals(alone.personal)
    assert together.profiles.equals(alone.profiles)


@quickly
@given(classes(), st.integers(1, 3))
def test_the_size_of_a_batch_changes_nothing(made, size):
    with patch.multiple(partition, BATCH_STUDENTS=size, BATCH_RESPONSES=4 * size):
        in_small_batches = run(*made)
    assert contents(in_small_batches) == contents(run(*made))
