"""`explain`: the reasoning behind one wrong answer."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from misstep.api.settings import Options, settings_from
from misstep.engine.explanation_tree import listed_tree, search_once
from misstep.engine.paths import reason
from misstep.prototypes.explanations import explanations_of
from misstep.reading import read_problem
from misstep.records import Branch, Explained, InputError, Question, Reasoning, Settings, Step
from misstep.records.reasoning import TRUSTED

if TYPE_CHECKING:
    from misstep.llm.client import Client


def explain(
    question: str | Question,
    answer: str = "",
    response: str = "",
    *,
    html: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Explained:
    """Reconstruct how a student came to give `response` to a question whose key is `answer`.

    With no key, it is worked out where that can be done. With `html`, the reasoning tree is drawn in that file.
    """
    settings = settings_from(options)
    asked = question if isinstance(question, Question) else Question(question.strip(), answer.strip())
    if not asked.stem or not response.strip():
        raise InputError("The question or the response is blank. Give both.")
    if settings.method == "paper":
        reasoning, tree = search_once(read_problem(asked), response, settings)
    else:
        reasoning, tree = reason(read_problem(asked), [response], settings), None
    if reasoning.fault:
        raise InputError(f'"{asked.stem[:60]}": {reasoning.fault}')
    explained = _explained(reasoning, response, tree)
    if settings.model and not explained.correct:
        from misstep.llm.client import wait

        explained = wait(lambda client: _by_model(client, reasoning, response, settings), settings.model)
    elif not reasoning.reading:
        explained = replace(explained, note="Misstep could not read this question. Naming a model may help.")
    if html is not None:
        _draw(explained, Path(html))
    return explained


def worked_solution(question: Question) -> tuple[Step, ...]:
    """Right working that ends in the key, or none if the question cannot be read with confidence."""
    reasoning, marker = reason(read_problem(question)), read_problem(question).marker
    right = (path for path in reasoning.paths if path.confidence >= TRUSTED and not path.misconceptions)
    return next((tuple(path.steps) for path in right if marker.is_right(path.answer) and not reasoning.fault), ())


def _explained(reasoning: Reasoning, response: str, tree: Branch | None = None) -> Explained:
    found = explanations_of(reasoning, response)
    if tree is None and reasoning.paths:
        tree = listed_tree(reasoning.paths, found[0][0] if found else None)
    correct = read_problem(reasoning.question).marker.is_right(response)
    return Explained(reasoning.question, response, correct, tuple(each for _, each in found), tree, reasoning.note)


async def _by_model(client: "Client", reasoning: Reasoning, response: str, settings: Settings) -> Explained:
    from misstep.llm.paper import explain_published
    from misstep.pipeline.assisting import assist

    if settings.method == "paper":
        found, tree = await explain_published(client, reasoning.question, response, settings)
        explained = Explained(reasoning.question, response, False, tuple(found), tree, reasoning.note)
    else:
        (assisted,), _ = await assist(client, [(reasoning, {response: 1})], [], settings, shared_by=1)
        explained = _explained(assisted, response)
    lost = [f"{notice.reason[0].upper()}{notice.reason[1:].rstrip('.')}." for notice in client.notices]
    return replace(explained, note=" ".join([explained.note, *lost]).strip())


def _draw(explained: Explained, file: Path) -> None:
    from misstep.reports.tree import render

    try:
        file.write_text(render(explained), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{file}: cannot be written ({error.strerror}). Choose another place.") from error
