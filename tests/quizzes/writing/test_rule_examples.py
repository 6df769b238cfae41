"""Questions that are made from the rules' own examples, as follow-ups and topics outside the curriculum are."""

import re
from functools import cache
from random import Random

import pytest
from sympy_keys import is_right_by_sympy, region_of, sides_of

import misstep
from misstep import Question
from misstep.engine import registry
from misstep.engine.paths import reason
from misstep.engine.registry import misconception
from misstep.engine.rules.data.averages import range_of
from misstep.engine.simulation import simulated_response
from misstep.engine.tree import result_of
from misstep.quizzes.writing.examples import example_of, rules_by_topic
from misstep.quizzes.writing.writer import example_pools, on_rules
from misstep.reading import read_problem


@cache
def quiz_on(topic):
    return on_rules(rules_by_topic()[topic])


@pytest.mark.parametrize("topic", ["fractions", "powers", "percentages", "simultaneous equations", "matrices", "logic"])
def test_a_quiz_has_stems_that_read_back_to_their_keys(topic):
    quiz = quiz_on(topic)
    assert len({question.stem for question in quiz.questions}) == len(quiz.questions)
    assert len(quiz.questions) == 10 or quiz.notes
    for question in quiz.questions:
        problem = read_problem(question)
        assert problem.readings[0].confidence >= 0.5
        assert problem.marker.reaches(result_of(problem.readings[0].term))
        unkeyed = read_problem(Question(question.stem, "", expression=question.expression))
        if problem.readings[0].reader == "mathematics" and unkeyed.readings:
            assert problem.marker.is_right(unkeyed.question.key), question
        assert quiz.reveals[question.id]
        assert is_right_by_sympy(question) in (True, None), question


@pytest.mark.parametrize("topic", rules_by_topic())
def test_every_example_can_be_asked(topic):
    rules = rules_by_topic()[topic]
    assert {rule for pool in example_pools(rules, 0) for rule in pool.targets} == set(rules)


def test_an_equation_is_subtracted_from_the_one_that_the_stem_names():
    stem = r"Subtract the equation (.*) from (.*)"
    questions = quiz_on("simultaneous equations").questions
    cases = [(match, question.key) for question in questions if (match := re.fullmatch(stem, question.stem))]
    assert cases
    assert all(sides_of(match[2]) - sides_of(match[1]) == sides_of(key) for match, key in cases)


def test_the_oracle_refuses_wrong_keys():
    wrong = {
        "Work out 2/3 + 1/4": "3/7",
        "Solve x² = 9": "x = 3",
        "Solve -2x > 8": "x > -4",
        "Expand (x + 1)²": "x² + 1",
    }
    assert [is_right_by_sympy(Question(*pair)) for pair in wrong.items()] == [False] * 4


@pytest.mark.parametrize("topic", ["powers", "rounding"])
def test_a_simulated_holder_of_what_a_question_reveals_answers_it_wrongly(topic):
    quiz = quiz_on(topic)
    for question in quiz.questions:
        response = simulated_response(
            reason(read_problem(question)), {quiz.reveals[question.id][0].id}, Random(0), slips=0
        )
        assert not read_problem(question).marker.is_right(response), question


def test_numbers_that_a_misconception_gets_right_are_avoided():
    stems = {
        question.stem for seed in range(5) for question in misstep.quiz(like=[Question("3²", "9")], seed=seed).questions
    }
    assert "2²" not in stems


def test_new_numbers_never_leave_a_range_empty():
    quiz = misstep.quiz(like=[Question("Solve 5 < 2x + 1 ≤ 9", "2 < x ≤ 4")], count=12)
    assert len(quiz.questions) > 5
    assert not any(region_of(question.stem.removeprefix("Solve ")).is_empty for question in quiz.questions)


def test_a_ratio_is_keyed_as_a_fraction_only_if_its_stem_asks_for_one():
    examples = [example_of(rule) for rule in registry.RULES.values() if "the ratio of" in rule.example[0]]
    keyed_as_fractions = [example for example in examples if re.fullmatch(r"\d+/\d+", example.key)]
    assert keyed_as_fractions
    assert all("fraction" in example.stem for example in keyed_as_fractions)


@pytest.fixture
def own_rule():
    @misconception(range_of, ("Find the range of 15, 42, 23", "26"), concept="counting a gap")
    def counts_only_between(*values: int) -> int:
        """Counts only the numbers between the ends.

        Reteach: count the jumps.
        """
        return max(values) - min(values) - 1

    yield counts_only_between
    range_of.rules.remove(registry.RULES.registered.pop("counts_only_between"))
    registry.clear_caches()


def test_the_concept_of_a_new_rule_is_a_topic(own_rule):
    quiz = misstep.quiz(topic="counting a gap", count=3)
    assert list(quiz.reveals.values()) == [(own_rule.misconception,)] * 3


def test_a_new_rule_gets_a_question_in_a_quiz_on_its_topic(own_rule):
    quiz = misstep.quiz(topic="averages", count=4)
    assert len(quiz.questions) == 4
    assert own_rule.misconception in quiz.reveals[quiz.questions[-1].id]


def test_a_follow_up_does_not_ask_for_a_bare_division_by_one(tmp_path):
    stems = [f"Work out {top}/9 ÷ 1/3" for top in (2, 4, 5, 7, 8)] + ["Work out 2/3 + 1/4", "Work out 1/5 + 1/2"]
    responses = ["1/3"] * 5 + ["3/7", "2/7"]
    rows = [f"Ann,{stem},{response}" for stem, response in zip(stems, responses, strict=True)]
    (tmp_path / "past.csv").write_text("\n".join(["student,question,response", *rows]), encoding="utf-8")
    run = misstep.generate([Question("Work out 1/2 + 1/3", "5/6")], responses=tmp_path / "past.csv")
    assert "dividing_by_one_gives_one" in {found["id"] for found in run.profiles["misconceptions"][0]}
    asked = [question.stem for question in misstep.quiz(follow_up=run, count=6).questions]
    assert not [stem for stem in asked if re.fullmatch(r"Work out \d+ ÷ 1", stem)]
