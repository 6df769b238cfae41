"""Finding the paths behind a log's answers. The variants of a common shape share as much of that work as they can."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.parallel import Item, Result, Workers, collecting_rarely, in_batches, in_process, map_batch, with_progress
from misstep.pipeline.batches import workers_for
from misstep.pipeline.log import Log
from misstep.prototypes.arrays import Ragged
from misstep.prototypes.matches import Matches
from misstep.prototypes.responses import ANSWER, Answer, answers_by_question
from misstep.reading.variants import SharedReading, sample_of, shape_of, shared_reading
from misstep.reasoner import Reasoner
from misstep.records import Progress, Question, Reasoning

BATCH_SIZE = 100
ARRAY_BATCH_SIZE = 5_000
SHAPE_BATCH_SIZE = 10
WORTH_PROCESSES = 600
"""From this many questions, it pays to start a process on each core."""
WORTH_SHARING = 30
"""From this many variants of a shape, it pays to read it once and to work its variants out as arrays."""


class _Batch(NamedTuple):
    """Some past questions, and their distinct answers, whose `question` column is an index into those."""

    reasoner: Reasoner
    questions: Sequence[Question]
    answers: pl.DataFrame

    def answered(self) -> list[tuple[int, Question, tuple[Answer, ...]]]:
        return [(index, self.questions[index], answers) for index, answers in answers_by_question(self.answers)]


class _MatchedAsArrays(NamedTuple):
    """The `places` in a batch of the questions that could be worked out as arrays, and those questions' matches."""

    places: list[int]
    matches: Matches


def reconstruct_reasoning(log: Log, reasoner: Reasoner, progress: Progress) -> tuple[Reasoner, Matches]:
    """A reasoner that knows how the log's common shapes are read, and the paths that reach each distinct answer."""
    rows_of_question = Ragged.consecutive(np.bincount(log.answers["question"], minlength=len(log.questions)))
    common = _common_shapes(log.questions) if reasoner.may_share_work else {}

    def batch_of(indices: Sequence[int]) -> _Batch:
        questions = [log.questions[index] for index in indices]
        places, rows = rows_of_question.gather(np.array(indices))
        answers = log.answers[rows, ANSWER].replace_column(ANSWER.index("question"), pl.Series("question", places))
        return _Batch(reasoner.only_for(questions), questions, answers)

    with workers_for(reasoner, log.cluster, is_large=len(log.questions) >= WORTH_PROCESSES) as workers:
        stage = partial(_stage, workers, progress)
        samples = [sample_of([log.questions[index] for index in indices]) for indices in common.values()]
        readings = stage("Reading variants", partial(map_batch, shared_reading), in_batches(samples, SHAPE_BATCH_SIZE))
        shared = {shape: own for shape, own in zip(common, chain.from_iterable(readings), strict=True) if own}
        reasoner = replace(reasoner, shared_readings=shared)

        groups = _array_batches(common, shared)
        together = stage("Reasoning about variants", _match_as_arrays, [*map(batch_of, groups)])
        done = [group[place] for group, result in zip(groups, together, strict=True) for place in result.places]

        left = np.setdiff1d(np.arange(len(log.questions)), done, assume_unique=True).tolist()
        alone = stage("Reasoning", _match_each, [*map(batch_of, in_batches(left, BATCH_SIZE))])

    matches = Matches.concatenate([*(result.matches for result in together), *alone])
    if done:  # The matches must be in the order of the log's answers.
        _, rows = rows_of_question.gather(np.array([*done, *left]))
        matches = replace(matches.of_answers(np.argsort(rows)), faults=matches.faults)
    return reasoner, matches


def match_question(reasoner: Reasoner, question: Question, answers: tuple[Answer, ...]) -> Matches:
    """The paths that reach one question's distinct answers."""
    return reasoner.remembered(
        ("matches", question, answers),
        lambda: Matches.of([(reasoner.past_paths(question, _responses_in(answers)), answers)]),
    )


def _stage(
    workers: Workers, progress: Progress, name: str, work: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    results = (workers if len(items) > 1 else in_process)(work, items)
    return list(with_progress(results, name, len(items), progress)) if items else []


def _common_shapes(questions: Sequence[Question]) -> dict[str, list[int]]:
    """The indices of the variants of each shape that has many."""
    variants = defaultdict(list)
    for index, question in enumerate(questions):
        variants[shape_of(question)].append(index)
    return {shape: indices for shape, indices in variants.items() if len(indices) >= WORTH_SHARING}


def _array_batches(common: Mapping[str, Sequence[int]], shared: Mapping[str, SharedReading]) -> list[Sequence[int]]:
    """The indices of the variants that arrays suit, in batches that keep those of one shape together."""
    indices = [index for shape, reading in shared.items() if reading.is_one_calculation for index in common[shape]]
    batch_count = math.ceil(len(indices) / ARRAY_BATCH_SIZE)
    return in_batches(indices, math.ceil(len(indices) / batch_count)) if indices else []


def _match_as_arrays(batch: _Batch) -> _MatchedAsArrays:
    from misstep.variants import reason_about_variants

    answered, found = batch.answered(), []

    def with_answers() -> Iterator[tuple[Reasoning, tuple[Answer, ...]]]:
        questions = [(question, _responses_in(answers)) for _, question, answers in answered]
        for place, reasoning in reason_about_variants(questions, batch.reasoner.shared_readings):
            index, _, answers = answered[place]
            found.append(index)
            yield reasoning, answers

    with collecting_rarely():
        matches = Matches.of(with_answers())  # This fills `found`. No reasoning is kept once it has been matched.
    return _MatchedAsArrays(found, matches)


def _match_each(batch: _Batch) -> Matches:
    with collecting_rarely():
        return Matches.concatenate(
            match_question(batch.reasoner, question, answers) for _, question, answers in batch.answered()
        )


def _responses_in(answers: Sequence[Answer]) -> list[str]:
    return list(dict.fromkeys(response for response, _ in answers))
