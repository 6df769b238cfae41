"""Comparing answers, beside Math-Verify: pip install math-verify; python benchmarks/comparing.py BANK.csv...

Each question gives four pairs. Its key equals itself between dollar signs, and differs from each of the teacher's three
distractors. A few distractors are wrong only in form, so both comparers are charged for those. Only totals are printed.
"""

import csv
import logging
import sys
import time
from pathlib import Path

import math_verify

from misstep.maths import answers, grammar, same_answer, spelling, values

CACHES = (answers.read_answer, grammar.parse_spelt, spelling.respell, values.fingerprint, values.number)


def ours(first, second):
    for cache in CACHES:
        cache.cache_clear()
    return same_answer(first, second)


def theirs(first, second):
    math_verify.parser.parse_latex_cached.cache_clear()
    math_verify.parser.parse_expr_cached.cache_clear()
    return math_verify.verify(math_verify.parse(first), math_verify.parse(second))


def pairs(bank):
    with Path(bank).open(newline="", encoding="utf-8") as file:
        for row in (row for row in csv.DictReader(file) if row["stands_alone"] == "1"):
            key = row["answer"]
            yield key, key.replace(r"\(", "$").replace(r"\)", "$").replace("$ ", "$").replace(" $", "$"), True
            yield from ((key, row[f"distractor_{n}"], False) for n in (1, 2, 3) if row[f"distractor_{n}"] != key)


if __name__ == "__main__":
    logging.disable()
    cases = [pair for bank in sys.argv[1:] for pair in pairs(bank)]
    seconds = {}
    for name, compare in (("Misstep", ours), ("Math-Verify", theirs)):
        compare(r"\(\frac{1}{2}\)", "0.5")  # each builds its parser once
        started = time.process_time()
        wrong = [equal for first, second, equal in cases if compare(first, second) != equal]
        seconds[name] = time.process_time() - started
        print(f"{name}: {wrong.count(False)} wrongly equal, {wrong.count(True)} wrongly different, of {len(cases)}")
    print(f"Math-Verify takes {seconds['Math-Verify'] / seconds['Misstep']:.0f} times the CPU time.")
