"""Which reasoner takes which question."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from misstep.distractors.candidates import foresee
from misstep.engine.paths import reason_by_search, reconstruct
from misstep.parallel import without_collecting
from misstep.reading import read_problem
from misstep.records import Notice, Progress, Question, Reasoning, Settings, Usage, silent
from misstep.records.history import History

if TYPE_CHECKING:
    from misstep.llm.client import Client

Memo = Callable[[Hashable, Callable[[], Reasoning]], Reasoning]
"""Gives the reasoning that a key stands for, making it only if need be. A server keeps one between its runs."""


def afresh(key: Hashable, make: Callable[[], Reasoning]) -> Reasoning:
    """Remember nothing."""
    return make()


class Routed(NamedTuple):
    """The reasoning behind a history's questions and the new ones, each in their order, and any model's account."""

    past: list[Reasoning]
    new: list[Reasoning]
    usage: Usage = Usage()
    notices: tuple[Notice, ...] = ()
    partial: bool = False


def route(
    history: History,
    questions: Sequence[Question],
    settings: Settings,
    progress: Progress = silent,
    memo: Memo = afresh,
) -> Routed:
    """Reconstruct the reasoning behind each past question's responses, and list the paths through each new one.

    The exact reasoner goes first. A model, if one is named, gets only what that leaves over.
    """
    given = responses_given(history)
    total = len(history.questions) + len(questions)
    past: list[Reasoning] = []
    new: list[Reasoning] = []
    with without_collecting():
        for place, question in enumerate(history.questions):
            progress("Reasoning", place, total)
            responses = list(given[place])
            past.append(memo((question, settings, *responses), partial(reconstructed, question, responses, settings)))
        for question in questions:
            progress("Reasoning", len(past) + len(new), total)
            new.append(memo((question, question.key_place), partial(foresee, read_problem(question))))
    if settings.model is None:
        return Routed(past, new)

    from misstep.llm.client import wait
    from misstep.pipeline.assisting import assist

    async def assisted(client: "Client") -> Routed:
        found = await assist(client, list(zip(past, given, strict=True)), new, settings)
        return Routed(*found, client.usage, client.notices, bool(client.stopped))

    return wait(assisted, settings.model, progress)


def reconstructed(question: Question, responses: Sequence[str], settings: Settings) -> Reasoning:
    """The exact reasoner's paths to a past question's responses, by the method that the settings name."""
    return (reason_by_search if settings.method == "paper" else reconstruct)(
        read_problem(question), responses, settings
    )


def responses_given(history: History) -> list[dict[str, int]]:
    """For each of a history's questions, its responses in sorted order, with how often each was given."""
    given: list[dict[str, int]] = [{} for _ in history.questions]
    for place, response, count in history.responses.group_by("question", "response").len().sort("response").iter_rows():
        given[place][response] = count
    return given
