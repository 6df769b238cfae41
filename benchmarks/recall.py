"""Teachers' distractors, found with no model: python benchmarks/recall.py BANK.csv... [--examples MAE.json]

A bank has `question_id`, `question`, `answer`, three distractors and `stands_alone`. It is split by a hash of the
id. Rules and weights come from the studied half, so only the other half is a measure. Only totals are printed.
"""

import argparse
import csv
import json
from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import misstep
from misstep.evaluation.splits import is_studied
from misstep.maths import number
from misstep.maths.terms import Num, point_at
from misstep.reading import read_problem

CONFIDENT = 0.8


def figure(shares):
    """A mean in percent, with its standard error."""
    if len(shares := list(shares)) < 2:
        return "too few"
    return f"{100 * fmean(shares):.1f} ± {100 * stdev(shares) / len(shares) ** 0.5:.1f}"


def recall(row, outcome, count, *, near_misses=True):
    marker = read_problem(outcome.question).marker
    texts = [option.text for option in outcome.group if near_misses or option.source != "near_miss"][:count]
    offered = set(map(marker.identity, texts))
    return sum(marker.identity(row[f"distractor_{n}"].strip()) in offered for n in (1, 2, 3)) / 3


def place_of_the_key(outcome):
    """The key's rank by size among the four options, or None if they are not all numbers."""
    marker = read_problem(outcome.question).marker
    texts = [outcome.question.key, *(option.text for option in outcome.group[:3])]
    key, *others = values = [number(marker.bare(marker.read(text).term)) for text in texts]
    return None if len(values) < 4 or None in values else 1 + sum(other < key for other in others)


def false_explanations(outcomes):
    """Whether each of some random near misses, which no reasoning produced, is confidently explained."""
    random = Random(0)
    for question in (outcome.question for outcome in outcomes if outcome.group):
        marker = read_problem(question).marker
        if isinstance(key := marker.bare(marker.key.term), Num):
            for step in random.sample([step for step in range(-10, 11) if step], 2):
                response = read_problem(question).notation(point_at(key.digits + step, key.places))
                explanations = misstep.explain(question, response=response).explanations
                yield bool(explanations) and explanations[0].probability >= CONFIDENT, bool(explanations)


def mistyped_keys(rows):
    """With a teacher's distractor given as the key: whether that is reported, and whether the real key is offered."""
    questions = [
        {"question": row["question"], "answer": row["distractor_1"], "question_id": row["question_id"]} for row in rows
    ]
    for row, outcome in zip(rows, misstep.generate(questions).outcomes, strict=True):
        marker = read_problem(outcome.question).marker
        offered = {marker.identity(option.text) for option in outcome.group}
        yield "works out to" in outcome.note, marker.identity(row["answer"].strip()) in offered


def measure(name, rows):
    questions = [{column: row[column] for column in ("question_id", "question", "answer")} for row in rows]
    outcomes = misstep.generate(questions, distractors=50).outcomes
    pairs = list(zip(rows, outcomes, strict=True))
    near_misses = list(false_explanations(outcomes))
    confident, any_at_all = (figure(pair[column] for pair in near_misses) for column in (0, 1))
    print(f"{name}: {len(rows)} questions")
    print("  Recall@3:", figure(recall(*pair, 3) for pair in pairs))
    print("  without near misses:", figure(recall(*pair, 3, near_misses=False) for pair in pairs))
    print("  among 50 candidates:", figure(recall(*pair, 50) for pair in pairs))
    print("  three offered:", figure(len(outcome.group) >= 3 for outcome in outcomes))
    readers = Counter(outcome.reader for outcome in outcomes)
    print("  readers:", {reader: round(100 * count / len(rows)) for reader, count in readers.items()})
    print("  key's rank by size:", sorted(Counter(filter(None, map(place_of_the_key, outcomes))).items()))
    reported, offered = zip(*mistyped_keys(rows), strict=True)
    print(f"  a distractor given as the key: {figure(reported)} reported, {figure(offered)} with the real key offered")
    print(f"  random near misses explained: {confident} confidently, {any_at_all} at all")


def is_explained(example):
    try:
        texts = [str(example[name]) for name in ("Question", "Correct Answer", "Incorrect Answer")]
        return bool(misstep.explain(*texts).explanations)
    except misstep.InputError:
        return False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("banks", type=Path, nargs="*")
    parser.add_argument("--examples", type=Path)
    arguments = parser.parse_args()
    for bank in arguments.banks:
        with bank.open(newline="", encoding="utf-8") as file:
            alone = [row for row in csv.DictReader(file) if row["stands_alone"] == "1"]
        for studied, label in ((True, "studied"), (False, "not studied")):
            chosen = [row for row in alone if is_studied(row["question_id"]) == studied]
            measure(f"{bank.stem}, {label}", chosen)
    if arguments.examples:
        print(
            "Examples explained:", figure(map(is_explained, json.loads(arguments.examples.read_text(encoding="utf-8"))))
        )
