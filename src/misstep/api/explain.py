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
from misstep.records import Explained, InputError, Question, Settings, Verdict
from misstep.records.reasoning import TRUSTED

if TYPE_CHECKING:
    from misstep.api.inputs import Sources
    from misstep.llm.client import Client

_WHY_UNSURE = {
    Verdict.UNSURE: "The response cannot be read, or the question may have other right answers that cannot be checked.",
    Verdict.ABSTAINED: "The response commits to no answer, so there is nothing to mark or explain.",
}
_NOT_UNDERSTOOD = (
    "Misstep could not confirm how this question is worked out, so it shows no working and names no misconception. "
    "Check the key. Then give it a plan, from a chatbot or a model, or give its calculation as its `expression`."
)
_ONLY_A_MODELS_WORD = "Misstep could not confirm how this question is worked out, so any working is the model's alone."


def explain(
    question: str | Question,
    answer: str = "",
    response: str = "",
    *,
    plans: "Sources" = None,
    html: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Explained:
    """Reconstruct how a student came to give `response` to a question whose key is `answer`.

    With no key, it is worked out where that can be done. A response whose verdict is unsure gets no explanation, and no
    model is asked about it. Nor is there one if the question is not understood, which an `expression` in the `Question`
    or a file of `plans` can mend. With `html`, the reasoning tree is drawn in that file.
    """
    settings = settings_from(options)
    asked = question if isinstance(question, Question) else Question(question.strip(), answer.strip())
    if not asked.stem or not response.strip():
        raise InputError("The question or the response is blank. Give both.")
    problem = read_problem(_planned(asked, plans) if plans else asked)
    if problem.fault:
        raise InputError(f'"{asked.stem[:60]}": {problem.fault}')
    verdict = problem.marker.verdict(response)
    if verdict in _WHY_UNSURE:
        note = _WHY_UNSURE[verdict]
        explained = Explained(problem.question, response, Verdict.UNSURE, note=note, understood=problem.is_understood)
    else:
        explained = _reconstruct(problem, response, verdict, settings)
    if html is not None:
        _draw(explained, Path(html))
    return explained


def _planned(question: Question, plans: "Sources") -> Question:
    """The question with its plan from these files, which are read as `generate` reads them."""
    from misstep.api.inputs import as_list
    from misstep.formats.plans import read_plan_files
    from misstep.formats.read_options import AUTOMATIC
    from misstep.pipeline.planning import Inputs
    from misstep.records.history import History

    given, _ = read_plan_files(as_list(plans), [question], AUTOMATIC)
    return Inputs([question], History()).with_plans(given).questions[0]


def _reconstruct(problem: Problem, response: str, verdict: Verdict, settings: Settings) -> Explained:
    """Explain a response that is right or wrong. A model is asked only about a wrong one."""
    if settings.model and verdict is Verdict.WRONG:
        from misstep.llm.client import wait

        return wait(lambda client: _ask_model(client, problem, response, settings), settings.model)
    return _by_engine(problem, response, verdict, settings)


def _by_engine(problem: Problem, response: str, verdict: Verdict, settings: Settings) -> Explained:
    if not problem.is_understood:
        note = " ".join(filter(None, [problem.note, *problem.remarks, _NOT_UNDERSTOOD]))
        return Explained(problem.question, response, verdict, note=note, understood=False)
    if settings.method == "paper":
        reasoning, tree = search_once(problem, response, settings)
    else:
        reasoning, tree = reason(problem, [response], settings), None
    ranked = explanations_of(reasoning, response)
    if tree is None and (trusted := [path for path in reasoning.paths if path.confidence >= TRUSTED]):
        tree = listed_tree(trusted, ranked[0][0] if ranked else None)
    explanations = tuple(explanation for _, explanation in ranked)
    return Explained(problem.question, response, verdict, explanations, tree, problem.note)


async def _ask_model(client: "Client", problem: Problem, response: str, settings: Settings) -> Explained:
    from misstep.llm.paper import explain_published
    from misstep.pipeline.with_model import ask_about_one

    if settings.method == "paper":
        explanations, tree = await explain_published(client, problem.question, response, settings)
        note = problem.note if problem.is_understood else _ONLY_A_MODELS_WORD
        explained = Explained(
            problem.question, response, Verdict.WRONG, tuple(explanations), tree, note, problem.is_understood
        )
    else:
        planned = await ask_about_one(client, problem.question, response, settings)
        explained = _by_engine(read_problem(planned), response, Verdict.WRONG, settings)
    failures = [f"{notice.reason[0].upper()}{notice.reason[1:].rstrip('.')}." for notice in client.notices]
    return replace(explained, note=" ".join([explained.note, *failures]).strip())


def _draw(explained: Explained, file: Path) -> None:
    from misstep.formats.saving import write_files
    from misstep.reports.tree import render

    write_files(file.parent, {file.name: render(explained).encode()})
