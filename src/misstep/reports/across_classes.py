"""Misconceptions across classes, in numbers of students. Nothing here names a student."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from misstep.records import Misconception
from misstep.records.diagnoses import diagnosis_table
from misstep.records.run import Run


@dataclass(frozen=True, slots=True)
class Counts:
    """How many students are diagnosed with a misconception, and how many more are suspected of it or improving."""

    misconception: Misconception
    diagnosed: int
    suspected: int


@dataclass(frozen=True, slots=True)
class ClassCounts:
    students: int
    misconceptions: tuple[Counts, ...]


@dataclass(frozen=True, slots=True)
class SharedMisconception:
    """`by_class` has the classes where it is found, by id, with the greatest share of diagnoses first."""

    total: Counts
    by_class: Mapping[str, Counts]


def class_counts(run: Run) -> ClassCounts:
    held = diagnosis_table(run).group_by("id").agg(pl.col("diagnosed").sum(), pl.len()).collect().iter_rows()
    counts = (Counts(run.misconceptions[id_], diagnosed, either - diagnosed) for id_, diagnosed, either in held)
    return ClassCounts(run.students.height, tuple(counts))


def across_classes(school_classes: Mapping[str, ClassCounts]) -> list[SharedMisconception]:
    """The misconceptions that anybody holds or is suspected of, with the one diagnosed in most students first."""
    found = defaultdict(list)
    for class_id, own in school_classes.items():
        for counts in own.misconceptions:
            found[counts.misconception.id].append((class_id, counts))
    shared = []
    for _, pairs in sorted(found.items()):
        pairs.sort(key=lambda pair: (-pair[1].diagnosed / school_classes[pair[0]].students, -pair[1].suspected))
        diagnosed, suspected = sum(own.diagnosed for _, own in pairs), sum(own.suspected for _, own in pairs)
        shared.append(SharedMisconception(Counts(pairs[0][1].misconception, diagnosed, suspected), dict(pairs)))
    return sorted(shared, key=lambda item: (-item.total.diagnosed, -item.total.suspected))
