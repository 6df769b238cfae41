"""A simulated platform: students with made-up habits answer variants of ten kinds of question.

The wrong answers come from the formulas here, not from Misstep's rules. They time the product and say nothing of
its accuracy.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from random import Random

import numpy as np
import polars as pl

HABITS, SLIPS = 2, 4
HAS_HABIT, ACTS_ON_HABIT, STRAYS = 0.4, 0.7, 0.06
"""The chance of having a habit on a kind of question, of acting on it, and of a stray answer."""


def _kinds(random: Random) -> list[tuple[str, object, object, object]]:
    """One question of each kind: its stem, its key, and the answers of two habits."""
    b, d = random.sample(range(3, 26), 2)
    a, c = random.randrange(1, b), random.randrange(1, d)
    x, y, m, n = random.randint(300, 999), random.randint(101, 299), random.randint(13, 299), random.randint(12, 99)
    first, second, percent = Fraction(a, b), Fraction(c, d), random.randint(2, 99)
    by_digit = int("".join(str(abs(int(p) - int(q))) for p, q in zip(str(x), str(y), strict=True)))
    return [
        (f"Work out {a}/{b} + {c}/{d}", first + second, f"{a + c}/{b + d}", f"{a + c}/{b * d}"),
        (f"Work out {a}/{b} × {c}/{d}", first * second, f"{a * d}/{b * c}", f"{a * c}/{b + d}"),
        (f"Work out {a}/{b} ÷ {c}/{d}", first / second, f"{a * c}/{b * d}", f"{b * c}/{a * d}"),
        (f"Work out {x / 100} + {n / 10}", (x + 10 * n) / 100, (x + n) / 100, (x + n) / 1000),
        (f"Work out {m / 10} × {n / 10}", m * n / 100, m * n / 10, m * n),
        (f"Work out {x} - {y}", x - y, by_digit, x + y),
        (f"Work out {m} × {n}", m * n, m * (n // 10 + n % 10), m + n),
        (f"What is {percent}% of {x + m}?", percent * (x + m) / 100, percent * (x + m), x + m - percent),
        (f"Solve {b}x + {n} = {b * d + n}", d, Fraction(b * d + 2 * n, b), b * d),
        (
            f"Round {x * 100 + n} to the nearest 100",
            (x + (n >= 50)) * 100,
            (x + (n < 50)) * 100,
            round(x * 100 + n, -1),
        ),
    ]


def questions(count: int, seed: int = 0, kinds: int = 10) -> pl.DataFrame:
    """Distinct questions, each with its `kind` and its `responses`: the key, the habits' answers, then strays."""
    random, seen = Random(seed), set()

    def drawn() -> Iterator[tuple[int, str, list[str]]]:
        for kind in cycle(range(kinds)):
            while (made := _kinds(random)[kind])[0] in seen:
                pass
            seen.add(made[0])
            key = str(made[1])
            strays = [key[:-1] + str((int(key[-1]) + step) % 10 or 5) for step in random.sample(range(1, 10), SLIPS)]
            yield kind, made[0], [*map(str, made[1:]), *strays]

    table = pl.DataFrame(list(islice(drawn(), count)), ["kind", "question", "responses"], orient="row")
    return table.with_columns(answer=pl.col("responses").list.first())


def log(students: int, answers: int, asked: pl.DataFrame, ids: int) -> pl.DataFrame:
    """Timed responses in no order. The questions are variants under `ids` ids."""
    random, rows = np.random.default_rng(0), students * answers
    student, turn = np.divmod(random.permutation(rows), answers)
    # A stride through the questions gives each student different ones, and none twice.
    question = (random.integers(0, asked.height, students)[student] + turn * 7919) % asked.height
    habits = random.integers(1, HABITS + 1, (students, 10)) * (random.random((students, 10)) < HAS_HABIT)
    habit = habits[student, asked["kind"].to_numpy()[question]] * (random.random(rows) < ACTS_ON_HABIT)
    response = np.where(random.random(rows) < STRAYS, random.integers(1, SLIPS + 1, rows) + HABITS, habit)
    drawn = pl.DataFrame({"student": student, "id": question % ids, "second": random.integers(0, 5_000_000, rows)})
    return drawn.select(
        student=pl.format("s{}", "student"),
        question_id=pl.format("q{}", "id"),
        question=asked["question"].gather(question),
        answer=asked["answer"].gather(question),
        response=asked["responses"].explode(empty_as_null=False).gather(question * (1 + HABITS + SLIPS) + response),
        time=pl.from_epoch(pl.col("second") + 1_700_000_000).dt.to_string("%Y-%m-%d %H:%M:%S"),
    )


def write(
    folder: Path,
    students: int,
    answers: int,
    distinct: int,
    ids: int | None = None,
    new: int = 10,
    seed: int = 0,
    kinds: int = 10,
) -> None:
    """Write `responses.csv` and `questions.csv`. With one of the `kinds`, every question adds two fractions."""
    folder.mkdir(parents=True, exist_ok=True)
    log(students, answers, questions(distinct, seed, kinds), ids or distinct).write_csv(folder / "responses.csv")
    questions(new, seed + 100, kinds).select("question", "answer").write_csv(folder / "questions.csv")
