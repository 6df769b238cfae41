"""A model's part in a run.

With the method `auto`, all its calls are made before the two stages, which then find the results in their reasoner.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from misstep.distractors.overruling import overruled, with_right_answers_vetoed
from misstep.parallel import with_progress, without_collecting
from misstep.pipeline.batches import reconstruct_reasoning
from misstep.pipeline.log import Log
from misstep.pipeline.screening import Screening, screen
from misstep.problems import verdict_of
from misstep.prototypes.matching import CachedMarker
from misstep.reasoner import ModelWork, Reasoner
from misstep.records import Decisions, ModelSettings, Progress, Question, Reasoning, Settings, Usage, Verdict, silent
from misstep.records.history import History
from misstep.records.run import Run

if TYPE_CHECKING:
    from misstep.llm.client import Client


def with_model(
    model: ModelSettings, reasoner: Reasoner, questions: Sequence[Question], history: History, progress: Progress
) -> Reasoner:
    """Connect to a model, and wait for `ask_model`."""
    from misstep.llm.client import wait

    return wait(lambda client: ask_model(client, reasoner, questions, history, progress), model, progress)


async def ask_model(
    client: "Client", reasoner: Reasoner, questions: Sequence[Question], history: History, progress: Progress = silent
) -> Reasoner:
    """A reasoner that also has what a model adds. The model gets only what the engine could not read or explain."""
    from anyio import to_thread

    from misstep.pipeline.assisting import assist

    # The engine has a thread of its own, so that Ctrl-C need not wait for it.
    past, new = await to_thread.run_sync(engine_paths, reasoner, questions, history, progress, abandon_on_cancel=True)
    assisted_past, assisted_new = await assist(client, past, new, reasoner.settings)
    work = ModelWork(
        past=dict(zip(history.questions, assisted_past, strict=True)),
        new=dict(zip(questions, assisted_new, strict=True)),
        usage=client.usage,
        notices=client.notices,
        partial=bool(client.stopped),
    )
    return Reasoner(reasoner.settings, model_work=work)


def engine_paths(
    reasoner: Reasoner, questions: Sequence[Question], history: History, progress: Progress = silent
) -> tuple[list[tuple[Reasoning, dict[str, int]]], list[Reasoning]]:
    """What a model starts from: each past question's paths with its responses' counts, and each new one's paths."""
    past = (
        _with_evidence(reasoner.past_paths(question, list(counts)), counts)
        for question, counts in zip(history.questions, history.response_counts(), strict=True)
    )
    new = map(reasoner.new_paths, questions)
    with without_collecting():
        return (
            list(with_progress(past, "Reasoning", len(history.questions), progress)),
            list(with_progress(new, "Reasoning about new questions", len(questions), progress)),
        )


def run_papers_method(
    model: ModelSettings,
    questions: Sequence[Question],
    history: History,
    settings: Settings,
    decisions: Decisions,
    progress: Progress,
) -> Run:
    """The paper's method with a model in every role. It is shown only the responses that are evidence."""
    from misstep.llm.paper import run_published

    evidence, screening = _screened(history, progress)
    run = run_published(questions, evidence, settings, model, progress)
    decisions = screening.with_vetoes(with_right_answers_vetoed(decisions, history.questions, questions), questions)
    run = overruled(run, decisions)
    return replace(
        run,
        outcomes=tuple(map(screening.with_checks, run.outcomes)),
        responses_read=history.responses.height,
        notices=(*run.notices, *screening.notices),
    )


def estimate(questions: Sequence[Question], history: History, settings: Settings) -> Usage:
    """About what a run would send to its model with a cold cache. This sends nothing, and needs no API key."""
    if settings.model is None:
        return Usage()
    from misstep.llm.paper import paper_inputs
    from misstep.pipeline.model_cost import auto_cost, paper_cost

    if settings.method == "paper":
        inputs = paper_inputs(questions, _screened(history, silent)[0])
        return paper_cost(inputs.records, inputs.wanted, settings)
    return auto_cost(*engine_paths(Reasoner(settings), questions, history), settings)


def _with_evidence(reasoning: Reasoning, counts: dict[str, int]) -> tuple[Reasoning, dict[str, int]]:
    """A question's reasoning, and the counts of only its right and wrong responses."""
    identity = CachedMarker(reasoning).identity
    return reasoning, {
        response: count
        for response, count in counts.items()
        if verdict_of(identity(response)) in (Verdict.RIGHT, Verdict.WRONG)
    }


def _screened(history: History, progress: Progress) -> tuple[History, Screening]:
    """The history with only the responses that are evidence, as the engine judges them."""
    log = Log.of(history, fading=False)
    screening = screen(log, reconstruct_reasoning(log, Reasoner(Settings()), progress))
    (everyone,) = log.keeping(screening.is_evidence).batches
    return everyone.partition.history, screening
