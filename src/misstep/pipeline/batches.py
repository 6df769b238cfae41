"""Reasoning about questions a batch at a time: in this process, on this machine's cores, or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from operator import call
from typing import Any

from misstep.distractors.candidates import FEW_DISTRACTORS, IN_BRIEF, IN_FULL
from misstep.distractors.personal_ranking import SPARES
from misstep.parallel import (
    Item,
    Result,
    Workers,
    collecting_rarely,
    in_batches,
    in_process,
    map_batch,
    on_processes,
    with_progress,
)
from misstep.pipeline.log import Log
from misstep.reasoner import Reasoner, added_rules, known_rules
from misstep.records import InputError, Progress, Question, Reasoning

NEW_BATCH_SIZE = 10
"""New questions vary widely in cost, so small batches keep the workers evenly loaded."""
NEW_WORTH_PROCESSES = 120
"""From this many questions, it pays to start a process on each core."""


def possible_paths(
    questions: Sequence[Question], log: Log, reasoner: Reasoner, count: int, progress: Progress
) -> list[Reasoning]:
    """The paths through each new question, from which `count` distractors are to be drawn for the log's students."""
    depth = IN_FULL if log.response_count or count > FEW_DISTRACTORS else IN_BRIEF
    batches = in_batches(questions, NEW_BATCH_SIZE)
    is_large = len(questions) >= NEW_WORTH_PROCESSES
    with workers_for(reasoner, log.cluster, is_large=is_large) as workers, collecting_rarely():
        # Working is quickest to write where the question was read, so a worker writes what is likely to be shown.
        shown = 0 if workers is in_process else count + SPARES
        results = workers(partial(map_batch, partial(reasoner.new_paths, depth=depth, shown=shown)), batches)
        results = with_progress(results, "Reasoning about new questions", len(batches), progress)
        return [reasoning for batch in results for reasoning in batch]


def check_rules(cluster: Workers) -> None:
    """Refuse a cluster whose workers would reason differently from this process."""
    if list(cluster(known_rules, [None])) != [known_rules()]:
        raise InputError(
            "The cluster's workers have other rules. Give each the same version of Misstep, and any rules of your own."
        )


@contextmanager
def workers_for(reasoner: Reasoner, cluster: Workers | None, *, is_large: bool) -> Iterator[Workers]:
    """Where a reasoner's work is to be done."""
    if cluster:
        yield cluster
    elif reasoner.stays_in_process or not is_large:
        yield in_process
    else:
        with on_processes() as processes:
            yield partial(_map_if_rules_agree, processes)


def _map_if_rules_agree(processes: Workers, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """A new process has the built-in rules, but none that the caller's script has registered.

    Its first task is to name its added rules. This process works on meanwhile, and starts again if they differ.
    """
    tasks: list[Callable[[], Any]] = [added_rules, *(partial(work, item) for item in items)]
    results = processes(call, tasks)
    return results if next(results) == added_rules() else in_process(work, items)
