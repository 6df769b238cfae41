"""Measure how much Misstep understands with no model: python scripts/measure_reader.py TABLE... [--unstudied]

A table has the columns question_id, question and answer. With a `calculation` column, a question is understood rightly
if Misstep's calculation still agrees with that one when the stem's numbers change. With a `classic` column, it also
counts how often that wrong answer is among the three offered, with a reason.
"""

import argparse
import csv
import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from time import process_time

from fitting.story_examples import Truth
from fitting.trials import false_key

import misstep
from misstep.evaluation.splits import is_studied
from misstep.maths import number
from misstep.reading import read_problem
from misstep.records import Question
from misstep.records.run import Outcome


def is_read_rightly(outcome: Outcome, calculation: str) -> bool:
    givens = read_problem(outcome.question).instruction.givens
    numbers = {float(amount) for given in givens for node in given.term.walk() if (amount := number(node))} - {1, 100}
    with suppress(ValueError, SyntaxError, ArithmeticError):
        ours, theirs = Truth(outcome.calculation or ""), Truth(calculation)
        # A 2 may be no number of the stem's, but the constant in "half" or "twice".
        return any(math.isclose(ours.with_moved(moved), theirs.with_moved(moved)) for moved in (numbers, numbers - {2}))
    return False


def offers_with_a_reason(outcome: Outcome, wrong_answer: str) -> bool:
    identity = read_problem(outcome.question).marker.identity
    return any(option.misconception and identity(option.text) == identity(wrong_answer) for option in outcome.group[:3])


def measure(rows: list[dict[str, str]]) -> dict[str, str]:
    questions = [Question(row["question"], row["answer"], id=row["question_id"]) for row in rows]
    start = process_time()
    problems = [read_problem(question) for question in questions]
    milliseconds = 1000 * (process_time() - start) / len(rows)
    truths = [Truth(row["calculation"]) if row.get("calculation") else None for row in rows]
    falsified = [
        read_problem(replace(question, key=key))
        for question, truth in zip(questions, truths, strict=True)
        if (key := false_key(question, truth)) != question.key
    ]
    shares = {
        "understood": fmean(problem.is_understood for problem in problems),
        "understood with a false key": fmean(problem.is_understood for problem in falsified),
        "no warning of a false key": fmean(not problem.checks for problem in falsified),
        "a false alarm": fmean(problem.rival_key is not None for problem in problems),
    }
    pairs = list(zip(misstep.generate(questions).outcomes, rows, strict=True))
    if "calculation" in rows[0]:
        shares["understood rightly"] = fmean(is_read_rightly(outcome, row["calculation"]) for outcome, row in pairs)
        shares["precision"] = shares["understood rightly"] / (shares["understood"] or 1)
    if "classic" in rows[0]:
        offered = [(offers_with_a_reason(outcome, row["classic"]), row["kind"]) for outcome, row in pairs]
        for kind in sorted({row["kind"] for row in rows}):
            shares[f"classic offered, {kind}"] = fmean(is_offered for is_offered, its in offered if its == kind)
        shares["classic offered"] = fmean(is_offered for is_offered, _ in offered)
    return {name: f"{share:.1%}" for name, share in shares.items()} | {"time to read one": f"{milliseconds:.1f} ms"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--unstudied", action="store_true", help="use only the half that nothing was fitted to")
    arguments = parser.parse_args()
    for table in arguments.tables:
        with table.open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.DictReader(file) if not (arguments.unstudied and is_studied(row["question_id"]))]
        print(f"{table.stem}, {len(rows)} questions")
        for name, figure in measure(rows).items():
            print(f"  {name}: {figure}")


if __name__ == "__main__":
    main()
