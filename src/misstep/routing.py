"""Which reasoner takes which question."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from misstep import exact
from misstep.records import Progress, Question, Reasoning, Settings, Usage, silent
from misstep.records.history import History


class Routed(NamedTuple):
    """The reasoning behind a history's questions and the new ones, each in their order."""

    past: list[Reasoning]
    new: list[Reasoning]
    usage: Usage = Usage()


def route(history: History, questions: Sequence[Question], settings: Settings, progress: Progress = silent) -> Routed:
    """Reconstruct the reasoning behind each past question's responses, and list the paths through each new one."""
    given = dict(history.responses.group_by("question").agg(pl.col("response").unique().sort()).iter_rows())
    reconstruct = exact.reason_by_search if settings.method == "paper" else exact.reason
    total = len(history.questions) + len(questions)
    past: list[Reasoning] = []
    new: list[Reasoning] = []
    for place, question in enumerate(history.questions):
        progress("Reasoning", place, total)
        past.append(reconstruct(question, given.get(place, ()), settings))
    for question in questions:
        progress("Reasoning", len(past) + len(new), total)
        new.append(exact.foresee(question))
    return Routed(past, new)
