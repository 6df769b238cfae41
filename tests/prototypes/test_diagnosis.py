from fractions import Fraction
from random import Random

from made_up_responses import HABITS, PAIRS, as_choices, held, run, sums

RULE = "adds_tops_and_bottoms"
MANY = [(a, b, c, d) for a, b in [(1, 2), (2, 3), (3, 4), (4, 11)] for c, d in [(1, 5), (2, 7), (3, 13), (4, 17)]]


def diagnosed(result):
    return sum(any(each["probability"] >= 0.8 for each in found) for _, found in result.profiles.iter_rows())


def test_a_habit_is_diagnosed_with_the_responses_that_show_it():
    result = run(sums("A", "tops and bottoms"))
    (found, *_), given = result.profiles["misconceptions"][0], sums("A", "tops and bottoms")
    assert (found["id"], len(found["evidence"])) == (RULE, 3)
    assert found["probability"] > 0.95
    for shown in found["evidence"]:
        assert (shown["question"], shown["response"]) in [(row["question"], row["response"]) for row in given]
        steps = result.working(shown["question_id"], shown["question"], shown["response"], RULE)
        assert steps[0].misconception == RULE


def test_right_answers_count_against_a_misconception():
    once = sums("A", "tops and bottoms", PAIRS[:1])
    assert held(run(once + sums("A", "right", PAIRS[1:])), "A").get(RULE, 0) < held(run(once), "A")[RULE] / 2


def test_one_question_answered_again_and_again_is_one_piece_of_evidence():
    tries = [
        sums("A", "tops and bottoms", PAIRS[:1], question_id=f"q{n % 3}", time=f"2026-03-{n:02}") for n in range(1, 13)
    ]
    result = run([row for (row,) in tries])
    assert result.responses_read == 12
    assert 0.1 < held(result, "A")[RULE] < 0.8


def test_choosing_an_option_is_weaker_evidence_than_writing_it():
    rows = sums("A", "tops and bottoms", PAIRS[:2])
    assert held(run(as_choices(rows)), "A")[RULE] < held(run(rows), "A")[RULE] - 0.1


def test_a_habit_shows_through_options_in_the_end():
    assert held(run(as_choices(sums("A", "tops and bottoms"))), "A")[RULE] > 0.8


def test_guessers_among_options_are_seldom_diagnosed():
    random = Random(0)
    rows = [
        row | {"response": random.choice([row["answer"], *(row[f"distractor_{n}"] for n in (1, 2, 3))])}
        for student in range(100)
        for row in as_choices(sums(f"G{student}", "right", MANY), MANY)
    ]
    assert diagnosed(run(rows, ())) <= 5


def test_guessers_in_writing_and_experts_are_not_diagnosed():
    random = Random(0)
    rows = [row for student in range(60) for row in sums(f"G{student}", "right", MANY)]
    rows = [row | {"response": str(Fraction(random.randint(1, 12), random.randint(2, 20)))} for row in rows]
    assert diagnosed(run(rows + sums("Expert", "right", MANY), ())) == 0


def test_a_question_with_a_mistyped_key_gives_no_evidence():
    rows = [
        row | {"answer": HABITS["unscaled"](*pair)}
        for row, pair in zip(sums("A", "tops and bottoms"), PAIRS, strict=True)
    ]
    assert held(run(rows), "A") == {}
