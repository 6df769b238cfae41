"""Reasoning at scale: questions go in batches to other cores or machines, and only what is needed comes back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

import polars as pl

from misstep.distractors.batch import foreseen, known_rules
from misstep.parallel import Workers, here, on_processes, reporting, without_collecting
from misstep.pipeline.routing import reconstructed
from misstep.prototypes.matches import Matches, by_question
from misstep.records import InputError, Progress, Question, Reasoning, Settings

BATCH = 100
WORTH_PROCESSES = 600
"""The number of past questions from which starting a process on each core pays."""
NEW_COSTS = 5
"""A new question costs as much as so many past ones."""

Batch: TypeAlias = tuple[Sequence[Question], pl.DataFrame]
"""Some questions, and their distinct answers, in which `question` is a place among these."""


def match(
    questions: Sequence[Question],
    answers: pl.DataFrame,
    settings: Settings,
    progress: Progress,
    cluster: Workers | None,
) -> Matches:
    """The paths to a log's distinct answers, found on the cluster or else on this machine's cores."""
    firsts = range(0, len(questions), BATCH)
    edges = [*answers["question"].search_sorted(pl.Series(firsts, dtype=pl.UInt32), "left"), answers.height]
    batches = [
        (questions[first : first + BATCH], answers[start:end].with_columns(pl.col("question") - first))
        for first, start, end in zip(firsts, edges, edges[1:], strict=False)
    ]
    with _workers(len(questions), cluster) as workers:
        done = workers(partial(_matched, settings), batches)
        return Matches.joined(reporting(done, "Reasoning", len(batches), progress))


def foresee(questions: Sequence[Question], progress: Progress, cluster: Workers | None) -> list[Reasoning]:
    """The paths through each new question, found on the cluster or else on this machine's cores."""
    size = max(BATCH // (2 * NEW_COSTS), 1)  # their costs vary widely, and smaller batches end more evenly
    batches = [questions[first : first + size] for first in range(0, len(questions), size)]
    with _workers(len(questions) * NEW_COSTS, cluster) as workers, without_collecting():
        done = reporting(workers(foreseen, batches), "Reasoning about new questions", len(batches), progress)
        return [reasoning for batch in done for reasoning in batch]


def check_rules(cluster: Workers) -> None:
    """Refuse workers that would reason otherwise than this process."""
    if not _have_our_rules(cluster):
        raise InputError(
            "The cluster's workers have other rules. Give each the same version of Misstep, and any rules of your own."
        )


@contextmanager
def _workers(questions: int, cluster: Workers | None) -> Iterator[Workers]:
    if cluster or questions < WORTH_PROCESSES:
        yield cluster or here
        return
    with on_processes() as processes:
        # A new process has only the built-in rules, and none that the caller has registered.
        yield processes if _have_our_rules(processes) else here


def _have_our_rules(workers: Workers) -> bool:
    return list(workers(known_rules, [None])) == [known_rules(None)]


def _matched(settings: Settings, batch: Batch) -> Matches:
    questions, answers = batch
    with without_collecting():
        return Matches.of(
            (reconstructed(questions[place], [response for response, _ in given], settings), given)
            for place, given in by_question(answers)
        )
