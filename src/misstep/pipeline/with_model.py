"""A model's part in a run. All its calls are made here, before the two stages, which then find the results ready."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from misstep.parallel import with_progress, without_collecting
from misstep.reasoner import ModelWork, Reasoner
from misstep.records import ModelSettings, Progress, Question, Reasoning, Settings, Usage, silent
from misstep.records.history import History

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
        (reasoner.past_paths(question, list(counts)), counts)
        for question, counts in zip(history.questions, history.response_counts(), strict=True)
    )
    new = map(reasoner.new_paths, questions)
    with without_collecting():
        return (
            list(with_progress(past, "Reasoning", len(history.questions), progress)),
            list(with_progress(new, "Reasoning about new questions", len(questions), progress)),
        )


def estimate(questions: Sequence[Question], history: History, settings: Settings) -> Usage:
    """About what a run would send to its model with a cold cache. This sends nothing, and needs no API key."""
    if settings.model is None:
        return Usage()
    from misstep.llm.paper import paper_inputs
    from misstep.pipeline.model_cost import auto_cost, paper_cost

    if settings.method == "paper":
        inputs = paper_inputs(questions, history)
        return paper_cost(inputs.records, inputs.wanted, settings)
    return auto_cost(*engine_paths(Reasoner(settings), questions, history), settings)
