"""Scoring distractors against real wrong answers, for the benchmarks that hide questions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import stdev
from typing import NamedTuple

import polars as pl

from misstep.reading import read_problem
from misstep.records.run import Run


class Hit(NamedTuple):
    """Whether a student's wrong answer was their first distractor, and whether it was among their first three."""

    student: str
    top1: bool
    top3: bool


def read_responses(file: str) -> pl.DataFrame:
    """The responses of a CSV file that has a row for each."""
    columns = ["student", "question_id", "question", "answer", "response"]
    return pl.read_csv(file, infer_schema=False, columns=columns)


def hits(run: Run, responses: Iterable[tuple[str, str]]) -> Iterator[Hit]:
    """Score a run of one question. `responses` are pairs of a student and their answer, and the wrong ones count."""
    (outcome,) = run.outcomes
    marker, for_the_class = read_problem(outcome.question).marker, [distractor.text for distractor in outcome.group]
    offered = {student: [option["text"] for option in options] for student, _, options in run.personal.iter_rows()}
    for student, response in responses:
        if not marker.is_right(response):
            identities = [marker.identity(text) for text in offered.get(student, for_the_class)]
            yield Hit(student, marker.identity(response) in identities[:1], marker.identity(response) in identities[:3])


def mean_and_error(by_student: Mapping[str, Sequence[float]]) -> tuple[float, float]:
    """The mean of all the students' values, and its standard error, clustered by student."""
    count = sum(map(len, by_student.values()))
    mean = sum(map(sum, by_student.values())) / count
    residuals = [sum(values) - mean * len(values) for values in by_student.values()]
    return mean, stdev(residuals) * len(residuals) ** 0.5 / count
