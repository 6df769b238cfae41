"""Working shows its calculations, speaks of its own question, and ends on its answer."""

import re
from random import Random

import pytest

from misstep.engine.notes import taking_notes
from misstep.engine.paths import listing_of, reason
from misstep.engine.registry import RULES, fork_at
from misstep.quizzes.feedback import worked_solution
from misstep.reading import read_problem
from misstep.records import Question


def as_text(steps):
    text = " | ".join(step.text for step in steps).replace(r"\times", "×").replace(r"\div", "÷")
    return re.sub(r"\\[()]|\\text|[{}]", "", re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", text))


@pytest.mark.parametrize(
    ("stem", "key", "expected"),
    [
        (
            "Solve 2x + 5 = 11",
            "3",
            "Take 5 from both sides: 2x + 5 = 11 → 2x = 11 - 5 → 2x = 6 | Divide",
        ),
        ("Solve -2x > 6", "x < -3", "Divide both sides by -2. It is negative, so turn the sign round"),
        ("What is 20% of 40?", "8", "40 ÷ 10 × 2 = 4 × 2 = 8"),
        ("Work out 2/3 + 1/4", "11/12", "2/3 + 1/4 = 2 × 4/3 × 4 + 1 × 3/4 × 3 = 8/12 + 3/12"),
        ("Work out 7/8 ÷ 3/8", "7/3", "Simplify: 56/24 = 56 ÷ 8/24 ÷ 8 = 7/3"),
        ("Work out 704 - 268", "436", "ones : 14 - 8 = 6; tens : 9 - 6 = 3; hundreds : 6 - 2 = 4"),
        ("Work out 0.3 × 0.9", "0.27", "put back 2 decimal places: 3 × 9 = 27; 0.3 × 0.9 = 0.27"),
        ("Convert 3000 g to kg", "3", "One kg is 1000 g, so divide: 3000 ÷ 1000 = 3"),
        ("Round 4.67 to 1 decimal place", "4.7", "either 4.6 or 4.7. It is nearer to 4.7"),
        ("Find the median of 9, 2, 12, 4, 5", "5", "2, 4, 5, 9, 12 → 5"),
        (
            "A film starts at 2:40 pm and lasts 35 minutes. What time does it end?",
            "3:15 pm",
            "the answer is 3:15 pm",
        ),
        ("Solve x + y = 6 and 3x - y = 2", "x = 2, y = 4", "Add the equations, to get rid of y: 4x = 8 → x = 2"),
        ("Simplify 5/(2 - √3)", "10 + 5√3", r"Multiply the top and the bottom by 2 + \sqrt3"),
        ("Simplify 7/(2m + 6) + 4/(m² + 4m + 3)", "(7m + 15)/(2m² + 8m + 6)", "7(m + 1) + 4 × 2/2(m + 3)(m + 1)"),
        ("What is the gradient of y = 2x - 3?", "2", "y = 2x - 3 → 2"),
    ],
)
def test_a_solution_shows_how_its_own_question_is_done(stem, key, expected):
    steps = worked_solution(Question(stem, key))
    assert expected in as_text(steps)
    assert steps[-1].result == key


@pytest.mark.parametrize(
    ("stem", "key", "response", "expected"),
    [
        ("Convert 3000 g to kg", "3", "30", "Converted with 100 instead of 1000: 3000 ÷ 100 = 30"),
        ("Find the median of 9, 2, 12, 4, 5", "5", "10", "Found the range instead of the median: 12 - 2 = 10"),
        ("Work out 52 - 38", "14", "26", "ones : 8 - 2 = 6; tens : 5 - 3 = 2"),
        ("Work out 5^3", "125", "15", "5^3 → 5 × 3 = 15"),
    ],
)
def test_a_mistake_shows_the_calculation_that_was_made(stem, key, response, expected):
    paths = reason(read_problem(Question(stem, key))).paths
    assert expected in as_text(next(path for path in paths if path.answer == response).steps)


def example_readings():
    rules = Random(0).sample(sorted(RULES.values(), key=lambda rule: rule.id), 150)
    problems = (read_problem(Question(rule.example[0], rule.example_key)) for rule in rules)
    return [(problem, problem.readings[0]) for problem in problems if problem.readings]


def test_taking_notes_changes_no_rules_results():
    def results(term):
        fork = fork_at(term)
        return fork.right, [fork.apply(rule) for rule in fork.rules]

    ends = (end for _, reading in example_readings() for end in listing_of(reading).ends[:3])
    terms = {move.fork.term for end in ends for move in end.moves}
    plain = {term: results(term) for term in terms}
    with taking_notes():
        assert [term for term in terms if results(term) != plain[term]] == []


def test_working_has_no_program_text_and_marks_each_mistake_on_its_path():
    for problem, _ in example_readings():
        for path in reason(problem).paths[:4]:
            assert not re.search(r"[a-z]{2}_[a-z]{2}|\{\}|clock\(", " ".join(step.text for step in path.steps))
            if path.steps:
                assert path.steps[-1].result in (path.answer, problem.question.key)
                assert set(path.misconceptions) <= {step.misconception for step in path.steps}
