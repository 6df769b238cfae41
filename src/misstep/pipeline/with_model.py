"""A model's part in a run. All its calls are made here, and all that comes of them is a plan on each question."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from misstep.engine.plans.shapes import shape_code
from misstep.pipeline.papers_method import screened
from misstep.pipeline.planning import Inputs, unexplained_responses, wanting_plans, with_merged_labels
from misstep.reading import read_problem
from misstep.reasoner import Reasoner
from misstep.records import Notice, Progress, Question, Settings, Usage, silent
from misstep.records.history import RESPONSES, History

if TYPE_CHECKING:
    from misstep.llm.client import Client


class ModelUse(NamedTuple):
    """The account of a run's calls. A run `is_partial` if it stopped asking before its work was done."""

    usage: Usage = Usage()
    notices: tuple[Notice, ...] = ()
    is_partial: bool = False


NO_MODEL = ModelUse()


def with_model(
    inputs: Inputs, reasoner: Reasoner, bank: Sequence[Question], progress: Progress
) -> tuple[Inputs, ModelUse]:
    """Connect to the model that the reasoner's settings name, if there is one, and wait for `ask_model`."""
    model = reasoner.settings.model
    if model is None:
        return with_merged_labels(inputs.with_gaps_filled({}), may_download=False), NO_MODEL
    from misstep.llm.client import wait

    async def ask(client: "Client") -> tuple[Inputs, ModelUse]:
        planned = await ask_model(client, inputs, reasoner, bank, progress)
        return planned, ModelUse(client.usage, client.notices, bool(client.stopped))

    return wait(ask, model, progress)


async def ask_model(
    client: "Client", inputs: Inputs, reasoner: Reasoner, bank: Sequence[Question] = (), progress: Progress = silent
) -> Inputs:
    """The inputs with a plan for each shape that wants one, and with the turns that searching then finds."""
    from anyio import to_thread

    from misstep.llm.auto.planning import ask_for_plans
    from misstep.llm.auto.requests import PlanRequests, one_of_each_shape
    from misstep.llm.auto.searching import search_for_turns

    # The engine has a thread of its own, so that Ctrl-C need not wait for it.
    in_a_thread = partial(to_thread.run_sync, abandon_on_cancel=True)
    inputs = inputs.with_gaps_filled({})
    wanting = await in_a_thread(wanting_plans, inputs, reasoner, progress)
    shapes = one_of_each_shape(question for question in wanting if not question.plan)
    inputs = inputs.with_gaps_filled(await ask_for_plans(client, shapes, PlanRequests(bank)))

    searches = _one_search_for_each_shape(await in_a_thread(unexplained_responses, inputs.history, reasoner, progress))
    longer_plans = await client.each(
        "Searching",
        lambda question: search_for_turns(client, question, searches[question], reasoner.settings),
        searches,
    )
    longer = {(shape_code(question), question.plan): plan for question, plan in longer_plans.items()}
    inputs = inputs.replanned(lambda question: longer.get((shape_code(question), question.plan), question.plan))
    return await in_a_thread(partial(with_merged_labels, inputs, may_download=True))


async def ask_about_one(client: "Client", question: Question, response: str, settings: Settings) -> Question:
    """`ask_model`, for one wrong response to one question."""
    responses = pl.DataFrame([(0, 0, response, None, 0)], RESPONSES, orient="row")
    inputs = Inputs((), History(questions=(question,), responses=responses))
    return (await ask_model(client, inputs, Reasoner(settings))).history.questions[0]


def estimate(
    questions: Sequence[Question], history: History, settings: Settings, bank: Sequence[Question] = ()
) -> Usage:
    """About what a run would send to its model with a cold cache. This sends nothing, and needs no API key."""
    if settings.model is None:
        return Usage()
    from misstep.llm.paper import paper_inputs
    from misstep.pipeline.model_cost import auto_cost, paper_cost

    if settings.method == "paper":
        inputs = paper_inputs(questions, screened(history, silent)[0])
        return paper_cost(inputs.records, inputs.wanted, settings)
    return auto_cost(questions, list(unexplained_responses(history, Reasoner(settings))), bank)


def _one_search_for_each_shape(unexplained: Mapping[Question, list[str]]) -> dict[Question, list[str]]:
    """Of each shape that has a trusted plan, the question with the most unexplained responses."""
    chosen: dict[str, Question] = {}
    for question in sorted(unexplained, key=lambda question: -len(unexplained[question])):
        if question.plan and read_problem(question).has_a_trusted_plan:
            chosen.setdefault(shape_code(question), question)
    return {question: unexplained[question] for question in chosen.values()}
