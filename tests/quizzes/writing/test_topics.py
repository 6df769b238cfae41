import re
import statistics
import unicodedata
from functools import cache
from random import Random

import pytest
import sympy
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, rationalize, standard_transformations

import misstep
from misstep import InputError, Question
from misstep.engine import registry
from misstep.engine.paths import reason
from misstep.engine.registry import misconception
from misstep.engine.rules.data.averages import range_of
from misstep.engine.simulation import simulated_response
from misstep.engine.tree import result_of
from misstep.quizzes.writing.examples import topics
from misstep.quizzes.writing.writer import example_pools
from misstep.reading import read_problem


@cache
def quiz_on(topic):
    return misstep.quiz(topic=topic)


def to_sympy(text):
    """Plain mathematics, read with none of Misstep's code."""
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda m: f"^({unicodedata.normalize('NFKC', m[0])})", text).replace("−", "-")
    text = text.replace("≤", "<=").replace("≥", ">=")
    for pattern, new in [
        (r"(\d+) (\d+/\d+)", r"(\1+\2)"),
        (r"(?<![\d^(])(\d+/\d+)", r"(\1)"),
        (r"√([\d.]+|[a-z])", r" sqrt(\1)"),
        (r"√", " sqrt"),
        (r"∛(\d+)", r" cbrt(\1)"),
        (r"∛", " cbrt"),
        (r"\|(.*?)\|", r"Abs(\1)"),
        (r"([\d.]+)%", r"(\1/100)"),
        (r"(?<![a-zA-Z])([a-z])([a-z])(?![a-z])", r"\1*\2"),
    ]:
        text = re.sub(pattern, new, text)
    text = text.replace("×", "*").replace("÷", "/").replace("^", "**").replace(" mod ", " % ").replace("π", " pi")
    return parse_expr(text, transformations=(*standard_transformations, implicit_multiplication, rationalize))


def sides_of(equation):
    return sympy.Matrix([to_sympy(side) for side in equation.split("=")])


def solves(equations, key):
    """Whether a key lists all the solutions, as `x = 1 and y = 2`, `x = 1, y = 2` or bare roots do."""
    sides = [
        to_sympy(left) - to_sympy(right)
        for left, right in (each.split("=") for each in re.split(" and |, ", equations))
    ]
    letters = sorted(set().union(*(side.free_symbols for side in sides)), key=str)
    is_complex = "i" in key and not key[0].isalpha()
    unknowns = [sympy.Symbol(letter.name, real=None if is_complex else True) for letter in letters]
    sides = [side.subs(dict(zip(letters, unknowns, strict=True))) for side in sides]
    if key == "All real numbers":
        return sympy.expand(sides[0]) == 0
    solutions = sympy.solve(sides, unknowns, dict=True)
    if key == "Infinitely many solutions":
        return bool(solutions) and len(solutions[0]) < len(unknowns)
    written = [] if key == "No solution" else re.split(" or | and |, ", re.sub(r"\(([^()]*,[^()]*)\)", r"\1", key))
    values = [to_sympy(part.split("=")[-1]).subs("i", sympy.I) for part in written]
    given = {tuple(values[n : n + len(unknowns)]) for n in range(0, len(values), len(unknowns))}
    return given == {tuple(solution[unknown] for unknown in unknowns) for solution in solutions}


def region_of(text):
    """The real numbers that inequalities or intervals describe."""
    if text in ("No solution", "All real numbers"):
        return sympy.EmptySet if text == "No solution" else sympy.Reals
    for word, join in ((" or | ∪ ", sympy.Union), (" and ", sympy.Intersection)):
        if len(parts := re.split(word, text)) > 1:
            return join(*map(region_of, parts))
    if interval := re.fullmatch(r"([(\[])(.*), (.*)([)\]])", text.replace("∞", "oo ")):
        low, high = (sympy.S(end) for end in interval.group(2, 3))
        return sympy.Interval(low, high, interval[1] == "(", interval[4] == ")")
    sides = re.split("([<>≤≥])", text)
    links = (to_sympy("".join(sides[n : n + 3])) for n in range(0, len(sides) - 1, 2))
    return sympy.Intersection(*(sympy.solveset(link, domain=sympy.Reals) for link in links))


def is_right_by_sympy(question):
    """None for a question whose words this oracle does not know."""
    stem, key = question.stem, question.key
    if re.match(r"Solve .*(log|\^\(?\d*x|ˣ)", stem):  # SymPy would give the complex roots too.
        return None
    if match := re.fullmatch(r"Solve ([^<>]*=[^<>]*)", stem):
        return solves(match[1], key)
    if match := re.fullmatch(r"Solve (.*[<>≤≥].*)", stem):
        return region_of(match[1]) == region_of(key)
    if match := re.fullmatch(r"Find the (mean|median|mode) of ([\d, ]+)", stem):
        return getattr(statistics, match[1])(list(to_sympy(match[2]))) == to_sympy(key)
    if match := re.fullmatch(r"Find the value of (.*) when x = (.*)", stem):
        return to_sympy(match[1]).subs("x", to_sympy(match[2])) == to_sympy(key)
    if match := re.fullmatch(r"If ([^,]*) = ([^,]*), what is the value of (.*)\?", stem):
        (solution,) = sympy.solve(to_sympy(match[1]) - to_sympy(match[2]), dict=True)
        return to_sympy(match[3]).subs(solution) == to_sympy(key)
    if match := re.fullmatch(r"What is ([\d/%]+) of (\d+)\?", stem):
        return to_sympy(match[1]) * int(match[2]) == to_sympy(key)
    if match := re.fullmatch(r"What is the (highest|lowest) common \w+ of (.*[a-z].*) and (.*)\?", stem):
        common = sympy.gcd if match[1] == "highest" else sympy.lcm
        return common(to_sympy(match[2]), to_sympy(match[3])) == to_sympy(key)
    if match := re.fullmatch(r"Multiply the equation (.*) by (\d+)", stem):
        return sides_of(match[1]) * int(match[2]) == sides_of(key)
    if match := re.fullmatch(r"Subtract the equation (.*) from (.*)", stem):
        difference = sides_of(match[2]) - sides_of(match[1])
        return sides_of(key) in (difference, -difference)  # The direction has a test of its own.
    if match := re.fullmatch(r"How many solutions does (.*) = 0 have\?", stem):
        return len(set(sympy.real_roots(to_sympy(match[1])))) == int(key)
    same_value = (
        r"(?:Work out|Simplify|Expand|Factorise fully|Factorise|Complete the square:|Write) ((?:(?![a-z]{3})[^,:])+?)"
    )
    if match := re.fullmatch(rf"{same_value}(?: as an? [a-z ]+| in standard form| in the form √n)?", stem):
        difference = (to_sympy(match[1]) - to_sympy(key)).subs("i", sympy.I)
        return sympy.simplify(sympy.posify(difference)[0]) == 0  # Letters stand for positive numbers.
    return None


@pytest.mark.parametrize("topic", topics())
def test_every_topic_has_a_quiz_whose_stems_read_back_to_their_keys(topic):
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


@pytest.mark.parametrize("topic", topics())
def test_every_example_can_be_asked(topic):
    rules = topics()[topic]
    assert {rule for pool in example_pools(rules, 0) for rule in pool.targets} == set(rules)


SYMBOLIC = ["fractions", "mixed numbers", "decimals", "negative numbers", "order of operations", "powers", "surds"]
SYMBOLIC += ["factorising", "algebraic fractions", "simultaneous equations", "quadratic equations", "substitution"]


@given(st.sampled_from(SYMBOLIC), st.integers())
@settings(max_examples=10, deadline=None, derandomize=True, phases=[Phase.generate])
def test_every_key_is_right_by_sympy_whatever_the_seed(topic, seed):
    for question in misstep.quiz(topic=topic, seed=seed, count=6).questions:
        assert is_right_by_sympy(question), question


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


@pytest.mark.parametrize("topic", ["powers", "rounding", "equations"])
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


def test_a_new_rule_needs_nothing_more():
    try:

        @misconception(range_of, ("Find the range of 15, 42, 23", "26"), concept="counting a gap")
        def counts_only_between(*values: int) -> int:
            """Counts only the numbers between the ends.

            Reteach: count the jumps.
            """
            return max(values) - min(values) - 1

        quiz = misstep.quiz(topic="counting a gap", count=3)
    finally:
        range_of.rules.remove(registry.RULES.pop("counts_only_between"))
        registry.next_fork.cache_clear()
    assert [[revealed.id for revealed in listed] for listed in quiz.reveals.values()] == [["counts_only_between"]] * 3


def test_a_topic_may_be_a_concept_in_any_case():
    quiz = misstep.quiz(topic=" Significant-Figures ", count=3)
    assert all("significant" in question.stem for question in quiz.questions)


@pytest.mark.parametrize(
    ("name", "advice"),
    [("fractoins", "nearest are: fractions"), ("angles", "triangles and angles"), ("zzz", "The topics are")],
)
def test_an_unknown_topic_gets_the_nearest_names(name, advice):
    with pytest.raises(InputError, match=advice):
        misstep.quiz(topic=name)
