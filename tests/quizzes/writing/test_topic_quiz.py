import re
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sympy_keys import is_right_by_sympy

import misstep
from misstep import InputError, Question
from misstep.quizzes.curriculum.search import Fit, search
from misstep.quizzes.writing.examples import rules_named
from misstep.reading import read_problem

NAMES = [topic.name for topic in misstep.topics()]
SYMBOLIC = ["adding fractions", "mixed numbers", "decimals", "negative numbers", "order of operations", "equations"]
SYMBOLIC += ["factorising quadratics", "expanding double brackets", "quadratic equations", "quadratic inequalities"]
seeded = settings(max_examples=10, deadline=None, derandomize=True, phases=[Phase.generate])


def stems(topic, **options):
    return [question.stem for question in misstep.quiz(topic=topic, **options).questions]


@given(st.sampled_from(NAMES), st.integers())
@seeded
def test_a_topic_gives_eight_different_questions_each_with_its_answer_and_three_wrong_options(name, seed):
    quiz = misstep.quiz(topic=name, count=8, seed=seed)
    assert len({question.stem for question in quiz.questions}) == 8
    for outcome in misstep.generate(quiz.questions).outcomes:
        question, options = outcome.question, tuple(option.text for option in outcome.group)
        assert outcome.understood
        assert options == quiz.options[question.id]
        assert len(options) == 3
        assert not any(map(read_problem(question).marker.is_right, options))
        keyless = read_problem(Question(question.stem, ""))
        assert keyless.fault or read_problem(question).marker.is_right(keyless.question.key)


@given(st.sampled_from(SYMBOLIC), st.integers())
@seeded
def test_every_key_is_right_by_sympy_whatever_the_seed(name, seed):
    verdicts = [is_right_by_sympy(question) for question in misstep.quiz(topic=name, seed=seed, count=6).questions]
    assert False not in verdicts
    assert True in verdicts


def test_percentage_questions_hold_a_percentage():
    assert all("%" in q.stem + q.key for q in misstep.quiz(topic="percentages", count=8).questions)


def test_negative_numbers_subtracts_a_negative_and_has_a_story():
    asked = stems("negative numbers", count=8)
    assert any(" - (-" in stem for stem in asked)
    assert any("°C" in stem for stem in asked)


def test_equations_has_brackets_and_unknowns_on_both_sides():
    asked = stems("equations", count=8)
    assert any("(" in stem for stem in asked)
    assert any(re.search("x.*=.*x", stem) for stem in asked)


def test_trigonometry_asks_for_sides_and_then_angles():
    is_an_angle = [question.key.endswith("°") for question in misstep.quiz(topic="trigonometry", count=9).questions]
    assert is_an_angle[:8] == [False] * 5 + [True] * 3


def test_a_difficulty_keeps_one_end_of_the_topic():
    easy, hard = (stems("one-step and two-step equations", difficulty=level, count=4) for level in ("easy", "hard"))
    assert re.fullmatch(r"Solve x [-+] \d+ = \d+", easy[0])
    assert not any(re.fullmatch(r"Solve x [-+] \d+ = \d+", stem) for stem in hard)


def test_an_age_chooses_among_the_topics_of_one_name():
    assert [topic.name for topic in misstep.quiz(topic="fractions", age=7, count=1).topics] == ["first fractions"]


def test_the_youngest_class_of_a_topic_is_spared_its_later_questions():
    assert not any("midpoint" in stem for stem in stems("coordinates", age=10, count=8))
    assert any("midpoint" in stem for stem in stems("coordinates", age=12, count=8))


@pytest.mark.parametrize("seed", range(3))
def test_no_answer_comes_twice_where_other_numbers_avoid_it(seed):
    keys = [question.key for question in misstep.quiz(topic="first fractions", count=8, seed=seed).questions]
    assert len(set(keys)) == 8


def test_a_topic_for_other_ages_is_given_with_a_note():
    (note,) = misstep.quiz(topic="logarithms", age=9, count=1).notes
    assert "usually taught at ages 16 to 18" in str(note)


def test_a_part_of_a_topic_keeps_to_that_part():
    assert all("significant" in stem for stem in stems("significant figures", count=8))


def test_numbers_that_an_exercise_keeps_stay():
    assert all(stems("first fractions", count=8, seed=seed)[0].startswith("What is 1/2 of") for seed in range(3))


def test_stories_with_new_numbers_are_pointed_out():
    quiz = misstep.quiz(topic="the cosine rule", count=6)
    assert len(quiz.questions) == 6
    assert "Check that they are realistic" in str(quiz.notes[-1])


def test_every_name_that_the_first_release_took_is_still_taken():
    names = (Path(__file__).parent / "released_topic_names.txt").read_text(encoding="utf-8").splitlines()
    assert len(names) == 190
    assert [name for name in names if not (search(name).best(Fit.OTHER_NAME) or rules_named(name))] == []
    assert len(stems("the pigeonhole principle", count=2)) == 2


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"topic": "fractions of the moon"}, "nearest are: fractions"),
        ({"topic": "year 8 scatter graphs"}, "need diagrams"),
        ({"topic": "zzz"}, "misstep topics"),
        ({"topic": ""}, "misstep topics"),
        ({"topic": "9.XY.A.1"}, "misstep topics"),
        ({"topic": "ratio", "difficulty": "tricky"}, "easy, medium or hard"),
        ({"like": [Question("2 + 3", "5")], "age": 9}, "with --topic"),
    ],
)
def test_what_cannot_be_found_is_refused_with_advice(options, advice):
    with pytest.raises(InputError, match=advice):
        misstep.quiz(**options)
