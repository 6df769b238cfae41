"""Made-up students with procedures that the catalogue lacks. They test the search, and say nothing of its accuracy."""

from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_responses import NEW, first, held, offered, run, sums

from misstep import pipeline
from misstep.engine.paths import reason
from misstep.engine.patterns.paths import Pattern, scopes_of, with_patterns
from misstep.engine.patterns.procedures import follow, procedures_for, procedures_reaching
from misstep.engine.registry import RULES
from misstep.formats.history import read_history
from misstep.quizzes.writing.follow_up import following_up
from misstep.reading import read_problem
from misstep.reasoner import NewPaths
from misstep.records import Decisions, Question, Reasoning, Settings, Verdict

PAIRS = [(2, 3, 1, 4), (3, 5, 2, 7), (5, 6, 2, 5), (3, 7, 2, 3), (4, 5, 2, 9), (5, 8, 3, 7), (2, 9, 3, 4), (6, 7, 1, 5)]
NUMBERS = [(3, 4), (5, 2), (4, 7), (6, 5), (7, 3)]


def with_fractions(sign, procedure):
    right = {"+": Fraction.__add__, "×": Fraction.__mul__}[sign]
    return [
        (f"{a}/{b} {sign} {c}/{d}", str(right(Fraction(a, b), Fraction(c, d))), procedure(a, b, c, d))
        for a, b, c, d in PAIRS
    ]


def rows_of(student, answers, **more):
    return [
        {"student": student, "question": stem, "answer": key, "response": given, **more} for stem, key, given in answers
    ]


def patterns_of(result, student):
    return [each for each in result.profiles.filter(student=student)["misconceptions"][0] if "pattern" in each["id"]]


WITHIN_EACH = with_fractions("+", lambda a, b, c, d: f"{a + b}/{c + d}")
WITHIN_EACH_OF_NEW = "9/7"


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        (WITHIN_EACH, "when adding, works with the two numbers of each fraction"),
        (with_fractions("+", lambda a, b, c, d: f"{a * c}/{b + d}"), "but multiplies instead in the numerator"),
        (with_fractions("+", lambda a, b, c, d: f"{a * d + b * c}/{b + d}"), "denominator the sum of those"),
        (with_fractions("×", lambda a, b, c, d: f"{a * d + b * c}"), "adds the numerator to the denominator"),
        ([(f"{a}3 + {b}4", f"{a + b}7", f"{a}3{b}4") for a, b in NUMBERS], "side by side"),
        ([(f"Expand {a}(x + {b})", f"{a}x + {a * b}", f"{a}x - {a * b}") for a, b in NUMBERS], "subtracts instead"),
        (
            [(f"Find the mean of {a}, {b}, {30 * a - a - b}", f"{10 * a}", f"{90 * a}") for a, b in NUMBERS],
            "multiplies instead, at the step “Add the values",
        ),
    ],
)
def test_a_students_own_procedure_is_diagnosed_and_predicts_their_next_answer(answers, words):
    *past, (stem, key, response) = answers[:5]
    question = Question(stem, key, "new")
    result = run(rows_of("A", past), [question])
    (found,) = patterns_of(result, "A")
    assert found["status"] == "new"
    assert found["name"].startswith("Unnamed pattern: ")
    assert words in found["name"]
    best, marker = offered(result, "A")[0], read_problem(question).marker
    assert marker.identity(best["text"]) == marker.identity(response)
    assert (best["misconception"], best["source"]) == (found["id"], "student")


def test_a_patterns_evidence_has_working_that_ends_on_the_students_answer():
    result = run(rows_of("A", WITHIN_EACH[:4]))
    (found,) = patterns_of(result, "A")
    for past in found["evidence"]:
        steps = result.working(past["question_id"], past["question"], past["response"], found["id"])
        assert steps[-1].result == past["response"]
        assert found["id"] in {step.misconception for step in steps}


def test_two_answers_are_too_few_to_show_a_pattern_and_leave_the_shared_answers_listed():
    result = run(rows_of("A", WITHIN_EACH[1:3]) + rows_of("B", WITHIN_EACH[1:3]))
    assert not patterns_of(result, "A")
    assert {shared.response for shared in result.unexplained.shared_answers} == {"8/9", "11/7"}
    assert WITHIN_EACH_OF_NEW in [each["text"] for each in offered(result, "A")]


def test_classmates_with_one_procedure_share_one_pattern_and_others_keep_their_own_options():
    result = run(rows_of("A", WITHIN_EACH[:4]) + rows_of("B", WITHIN_EACH[3:]) + sums("C", "tops and bottoms", PAIRS))
    assert [each["id"] for each in patterns_of(result, "A")] == [each["id"] for each in patterns_of(result, "B")] != []
    assert (first(result, "A"), first(result, "C")) == (WITHIN_EACH_OF_NEW, "5/11")
    assert list(held(result, "C")) == ["adds_tops_and_bottoms"]


def test_a_pattern_keeps_its_id_and_is_cleared_by_right_answers():
    wrong = rows_of("A", WITHIN_EACH[:4], time="2026-03-02")
    later = [row for week in (10, 17, 24) for row in sums("A", "right", PAIRS[4:], time=f"2026-03-{week}")]
    (before,), (after,) = patterns_of(run(wrong), "A"), patterns_of(run(wrong + later), "A")
    assert (after["id"], after["status"]) == (before["id"], "cleared")


def test_a_teacher_can_reject_a_pattern():
    rows = rows_of("A", WITHIN_EACH[:4])
    (found,) = patterns_of(run(rows), "A")
    result = run(rows, [NEW], Decisions(rejected=frozenset({("A", found["id"])})))
    assert not patterns_of(result, "A")
    assert first(result, "A") != WITHIN_EACH_OF_NEW


def test_a_follow_up_quiz_tests_each_pattern_with_new_numbers():
    other = with_fractions("×", lambda a, b, c, d: f"{a * d + b * c}")
    result = run(rows_of("A", WITHIN_EACH[:4]) + rows_of("B", other[:4]))
    quiz = following_up(result, count=4)
    revealed = {misconception.id for misconceptions in quiz.reveals.values() for misconception in misconceptions}
    assert {found["id"] for student in "AB" for found in patterns_of(result, student)} == revealed
    assert (len(revealed), len(quiz.questions), quiz.left_out) == (2, 4, ())
    assert not {question.stem for question in quiz.questions} & {stem for stem, _, _ in WITHIN_EACH[:4] + other[:4]}


def test_patterns_can_be_switched_off():
    assert not patterns_of(run(rows_of("A", WITHIN_EACH[:4]), patterns=False), "A")


def test_a_misconception_in_the_catalogue_is_not_restated_as_a_pattern():
    unusual_forms = with_fractions("×", lambda a, b, c, d: f"{3 * (a * d + b * c)}/{3 * b * d}")
    assert not patterns_of(run(rows_of("A", unusual_forms)), "A")


@settings(max_examples=3, deadline=None, derandomize=True)
@given(st.integers(0, 1000))
def test_students_who_write_any_fraction_are_shown_no_pattern(seed):
    random = Random(seed)

    def guess(*_):
        return f"{random.randint(1, 12)}/{random.randint(2, 20)}"

    result = run([row for n in range(30) for row in rows_of(f"G{n}", with_fractions("+", guess))], ())
    assert not any(patterns_of(result, f"G{n}") for n in range(30))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(RULES)))
def test_a_changed_procedure_ends_on_a_wrong_answer_in_any_topic(rule_id):
    problem = read_problem(Question(RULES[rule_id].example[0], RULES[rule_id].example_key))
    for scope in scopes_of(problem)[:1]:
        patterns = [Pattern(procedure, scope) for procedure in procedures_for(problem)[::20]]
        for path in with_patterns(problem, Reasoning(problem.question), patterns).paths:
            assert path.steps[-1].result == path.answer
            assert problem.marker.verdict(path.answer) is not Verdict.RIGHT


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(RULES)))
def test_ruling_procedures_out_by_size_loses_none_that_reaches_a_response(rule_id):
    problem = read_problem(Question(RULES[rule_id].example[0], RULES[rule_id].example_key))
    if not scopes_of(problem):
        return
    ways = {procedure: way for procedure in procedures_for(problem) if (way := follow(problem, procedure))}
    alone = [path for path in reason(problem).paths if len(path.misconceptions) == 1]
    for response in sorted({problem.notation(way.end.result) for way in ways.values()})[::3]:
        identity = problem.marker.identity(response)
        if all(path.identity != identity for path in alone):
            reaching = [procedure for procedure, way in ways.items() if way.identity == identity]
            assert list(procedures_reaching(problem, response)) == reaching


def test_a_class_with_a_pattern_keeps_the_reasoning_that_was_remembered():
    remembered, asked_for = {}, []

    def memo(key, make):
        if key not in remembered:
            remembered[key] = make()
        asked_for.append(type(key))
        return remembered[key]

    result = pipeline.run([NEW], read_history([rows_of("A", WITHIN_EACH)]), Settings(), memo=memo)
    assert patterns_of(result, "A")
    assert NewPaths in asked_for
