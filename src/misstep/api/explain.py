"""`explain`: the reasoning behind one wrong answer."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from misstep.api.settings import Options, settings_from
from misstep.engine.explanation_tree import listed_tree, search_once
from misstep.engine.paths import reason
from misstep.problems import Problem
from misstep.prototypes.explanations import explanations_of
from misstep.reading import read_problem
from misstep.records import Branch, Explained, InputError, Question, Reasoning, Settings, Step, Verdict
from misstep.records.reasoning import TRUSTED

if TYPE_CHECKING:
    from misstep.llm.client import Client

_WHY_UNSURE = {
    Verdict.UNSURE: "The response cannot be read, or the question may have other right answers that cannot be checked.",
    Verdict.ABSTAINED: "The response commits to no answer, so there is nothing to mark or explain.",
}
_UNREAD = "Misstep could not read this question. Naming a model may help."


def explain(
    question: str | Question,
    answer: str = "",
    response: str = "",
    *,
    html: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Explained:
    """Reconstruct how a student came to give `response` to a question whose key is `answer`.

    With no key, it is worked out where that can be done. A response whose verdict is unsure gets no explanation, and no
    model is asked about it. With `html`, the reasoning tree is drawn in that file.
    """
    settings = settings_from(options)
    asked = question if isinstance(question, Question) else Question(question.strip(), answer.strip())
    if not asked.stem or not response.strip():
        raise InputError("The question or the response is blank. Give both.")
    problem = read_problem(asked)
    if problem.fault:
        raise InputError(f'"{asked.stem[:60]}": {problem.fault}')
    verdict = problem.marker.verdict(response)
    if verdict in _WHY_UNSURE:
        explained = Explained(problem.question, response, Verdict.UNSURE, note=_WHY_UNSURE[verdict])
    else:
        explained = _reconstruct(problem, response, verdict, settings)
    if html is not None:
        _draw(explained, Path(html))
    return explained


def worked_solution(question: Question) -> tuple[Step, ...]:
    """Right working that ends in the key. It is empty if the question cannot be read with confidence."""
    problem = read_problem(question)
    for path in () if problem.fault else reason(problem).paths:
        is_sound = path.confidence >= TRUSTED and not path.misconceptions
        if is_sound and problem.marker.verdict(path.answer) is Verdict.RIGHT:
            return tuple(path.steps)
    return ()


def _reconstruct(problem: Problem, response: str, verdict: Verdict, settings: Settings) -> Explained:
    """Explain a response that is right or wrong. A model is asked only about a wrong one."""
    if settings.method == "paper":
        reasoning, tree = search_once(problem, response, settings)
    else:
        reasoning, tree = reason(problem, [response], settings), None
    if settings.model and verdict is Verdict.WRONG:
        from misstep.llm.client import wait

        return wait(lambda client: _ask_model(client, reasoning, response, settings), settings.model)
    explained = _from_paths(reasoning, response, verdict, tree)
    return explained if reasoning.reading else replace(explained, note=_UNREAD)


def _from_paths(reasoning: Reasoning, response: str, verdict: Verdict, tree: Branch | None = None) -> Explained:
    ranked = explanations_of(reasoning, response)
    if tree is None and reasoning.paths:
        tree = listed_tree(reasoning.paths, ranked[0][0] if ranked else None)
    explanations = tuple(explanation for _, explanation in ranked)
    return Explained(reasoning.question, response, verdict, explanations, tree, reasoning.note)


async def _ask_model(client: "Client", reasoning: Reasoning, response: str, settings: Settings) -> Explained:
    from misstep.llm.paper import explain_published
    from misstep.pipeline.with_model import ask_about_one

    if settings.method == "paper":
        explanations, tree = await explain_published(client, reasoning.question, response, settings)
        explained = Explained(reasoning.question, response, Verdict.WRONG, tuple(explanations), tree, reasoning.note)
    else:
        planned = await ask_about_one(client, reasoning.question, response, settings)
        explained = _from_paths(reason(read_problem(planned), [response], settings), response, Verdict.WRONG)
    failures = [f"{notice.reason[0].upper()}{notice.reason[1:].rstrip('.')}." for notice in client.notices]
    return replace(explained, note=" ".join([explained.note, *failures]).strip())


def _draw(explained: Explained, file: Path) -> None:
    from misstep.reports.tree import render

    try:
        file.write_text(render(explained), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{file}: cannot be written ({error.strerror}). Choose another place.") from error
