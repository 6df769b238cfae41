"""How much unnamed patterns make up for a misconception that the catalogue lacks, on real answers.

    python benchmarks/missing_rules.py RESPONSES.csv [--rules 8]

Each of the commonest diagnosed misconceptions in turn is taken out of the catalogue. Each question is then hidden from
everyone, and the wrong answers of the students who had that diagnosis are predicted, with patterns and without.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import fmean

import polars as pl
from caches import bounded_caches
from cross_validation import hits_on

from misstep import pipeline
from misstep.engine.registry import METHODS, RULES
from misstep.formats.history import read_history
from misstep.records import PrototypeSettings, Settings
from misstep.records.diagnoses import diagnosis_table


@contextmanager
def left_out(rule_id: str) -> Iterator[None]:
    rules_of = {method: list(method.rules) for methods in METHODS.values() for method in methods}
    for is_left_out in (True, False):
        for method, rules in rules_of.items():
            method.rules[:] = [rule for rule in rules if not (is_left_out and rule.id == rule_id)]
        for cached in bounded_caches():
            cached.cache_clear()
        if is_left_out:
            yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("responses")
    parser.add_argument("--rules", type=int, default=8)
    arguments = parser.parse_args()
    history = read_history([arguments.responses])
    diagnoses = diagnosis_table(pipeline.run([], history, Settings())).filter("diagnosed").collect()
    holders = Counter(id_ for id_ in diagnoses["id"] if id_ in RULES)
    totals: dict[bool, list[bool]] = {False: [], True: []}
    print(f"{'Top-1, %, with this left out':45}{'answers':>8}{'no patterns':>13}{'patterns':>10}")
    for rule_id, _ in holders.most_common(arguments.rules):
        is_holder = history.students["student"].is_in(diagnoses.filter(id=rule_id)["student"].to_list())
        scored, row = pl.col("student").is_in(is_holder.arg_true().to_list()), {}
        with left_out(rule_id):
            for patterns, total in totals.items():
                settings = Settings(prototype=PrototypeSettings(patterns=patterns))
                indices = range(len(history.questions))
                row[patterns] = [hit.top1 for index in indices for hit in hits_on(history, index, scored, settings)]
                total += row[patterns]
        show(rule_id, row)
    show("All", totals)


def show(label: str, hits: dict[bool, list[bool]]) -> None:
    without, with_patterns = (100 * fmean(hits[patterns] or [0]) for patterns in (False, True))
    print(f"{label:45}{len(hits[True]):8}{without:13.1f}{with_patterns:10.1f}", flush=True)


if __name__ == "__main__":
    main()
