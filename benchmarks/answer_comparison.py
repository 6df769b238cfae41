"""Misstep's comparison of answers beside Math-Verify's: the time for each pair, and the wrong verdicts.

    python benchmarks/answer_comparison.py BANK.csv...

Each key is compared with itself, which should be equal, and with each of its teacher's distractors, which should not.
Misstep reads the stem, as it does in use, and Math-Verify cannot. Every cache is cleared for each pair.
"""

import csv
import logging
import sys
import time
from pathlib import Path

import math_verify
from caches import bounded_caches

from misstep.reading import read_problem
from misstep.records import Question

CACHES = bounded_caches()


def ours(stem: str, key: str, response: str) -> bool:
    for cached in CACHES:
        cached.cache_clear()
    return read_problem(Question(stem, key)).marker.is_right(response)


def theirs(stem: str, key: str, response: str) -> bool:
    math_verify.parser.parse_latex_cached.cache_clear()
    math_verify.parser.parse_expr_cached.cache_clear()
    return math_verify.verify(*(math_verify.parse(text) for text in (key, response)))


def main(banks: list[str]) -> None:
    logging.disable()
    pairs = []
    for bank in banks:
        with Path(bank).open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                options = [row["answer"], *(text for name, text in row.items() if name.startswith("distractor"))]
                if row.get("stands_alone", "1") == "1":
                    pairs += [(row["question"], options[0], text, not place) for place, text in enumerate(options)]
    print(f"| {len(pairs):,} pairs | CPU ms a pair | Distractors called right | Keys called wrong |\n|---|---|---|---|")
    for name, compare in (("Misstep", ours), ("Math-Verify", theirs)):
        compare("", r"\(\frac{1}{2}\)", "x")  # Building the parsers is not timed.
        start = time.process_time()
        wrong = [equal for *pair, equal in pairs if compare(*pair) != equal]
        milliseconds = 1000 * (time.process_time() - start) / len(pairs)
        print(f"| {name} | {milliseconds:.2f} | {wrong.count(False)} | {wrong.count(True)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
