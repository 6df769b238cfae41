import pytest

from misstep.problems.written_options import as_option
from misstep.reading import read_problem
from misstep.records import Question


def option(key, answer, stem="Work it out."):
    question = Question(stem, key)
    return as_option(read_problem(question), answer)


@pytest.mark.parametrize(
    ("key", "answer", "expected"),
    [
        (r"\(\frac{5}{6}\)", "The answer is 2/5", r"\(\frac{2}{5}\)"),
        (r"\(\frac{5}{6}\)", "0.4", r"\(\frac{2}{5}\)"),
        ("7/20", "3/5 - 1/4 = 2/1", "2/1"),
        ("12 cm²", "14", "14 cm²"),
        ("12 cm²", "12 cm", "12 cm"),
        ("x = 4", "10", "x = 10"),
        ("reflexive", "not reflexive", "not reflexive"),
        ("mitochondria", "ribosomes", "ribosomes"),
    ],
)
def test_a_wrong_answer_is_written_like_the_key(key, answer, expected):
    assert option(key, answer) == expected


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("5/6", "10/12"),
        ("5/6", "The answer is 5/6."),
        ("5/6", "1/2 + 1/3 = 5/6"),
        ("3", "3 apples"),
        ("Paris", "It is Paris"),
        ("an obtuse angle", "Obtuse"),
        ("7/20", "3/4 - 5/5"),
        ("7/20", "I cannot help with that"),
        ("7", "9^9^9^9"),
    ],
)
def test_the_key_in_disguise_and_non_answers_are_refused(key, answer):
    assert option(key, answer) is None
