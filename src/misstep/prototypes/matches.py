"""Past questions' reasoning, cut down to the paths that reach the answers given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import TypeAlias

import numpy as np
import polars as pl

from misstep.problems import verdict_of
from misstep.prototypes.arrays import Flags, Floats, Ints
from misstep.prototypes.forks import Route
from misstep.prototypes.matching import Matcher
from misstep.records import Misconception, Notice, Reasoning, Verdict
from misstep.records.receipt import faults

Answers: TypeAlias = Sequence[tuple[str, int]]
"""A question's distinct answers: each response, with how many options it was chosen from, or 0."""


@dataclass(frozen=True)
class Matches:
    """All that prototypes need of some past questions' reasoning, small enough to pass between processes.

    `wrong`, `readable` and `counts` (of paths) follow the distinct answers. `weight` and `route` follow their paths.
    """

    wrong: Flags
    readable: Flags
    counts: Ints
    weight: Floats
    route: Ints
    routes: Sequence[Route]
    misconceptions: Mapping[str, Misconception]
    faults: Sequence[Notice]

    @classmethod
    def of(cls, past: Iterable[tuple[Reasoning, Answers]]) -> "Matches":
        wrong, readable, counts, weight, route, faulty = [], [], [], [], [], []
        routes: dict[Route, int] = {}
        known: dict[str, Misconception] = {}
        for reasoning, answers in past:
            matcher, trusted = Matcher(reasoning), reasoning.trusted
            known.update(reasoning.misconceptions)
            faulty += faults([reasoning], "past question")
            for response, options in answers:
                verdict = verdict_of(matcher.identity(response))
                counted = not reasoning.fault and verdict in (Verdict.RIGHT, Verdict.WRONG)
                found = matcher.matches(response, written=not options) if counted else []
                wrong.append(counted and verdict is Verdict.WRONG)
                readable.append(counted and trusted)
                counts.append(len(found))
                weight += [path.weight * path.confidence * fit for path, fit in found]
                route += [routes.setdefault(path.choices, len(routes)) for path, _ in found]
        flags = np.array(wrong, np.bool_), np.array(readable, np.bool_)
        return cls(
            *flags, np.array(counts, np.intp), np.array(weight), np.array(route, np.intp), [*routes], known, faulty
        )

    @classmethod
    def joined(cls, parts: Iterable["Matches"]) -> "Matches":
        """The matches of several runs of questions, one after another."""
        routes: dict[Route, int] = {}
        known: dict[str, Misconception] = {}
        columns, faulty = [], []
        for part in chain([cls.of(())], parts):
            numbers = np.array([routes.setdefault(route, len(routes)) for route in part.routes], np.intp)
            columns.append((part.wrong, part.readable, part.counts, part.weight, numbers[part.route]))
            known.update(part.misconceptions)
            faulty += list(part.faults)
        wrong, readable, counts, weight, route = map(np.concatenate, zip(*columns, strict=True))
        return cls(wrong, readable, counts, weight, route, [*routes], known, faulty)


def by_question(answers: pl.DataFrame) -> Iterator[tuple[int, Answers]]:
    """The distinct answers, a question at a time, each with its place in the history."""
    for place, rows in groupby(answers.select("question", "response", "options").iter_rows(), key=itemgetter(0)):
        yield place, [row[1:] for row in rows]
