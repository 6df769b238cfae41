"""The parts of an evaluation that ask a model: recipes, the judge, and what they will cost."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeVar

from pydantic import Field

from misstep.evaluation.baselines import COT, IO, stages_of
from misstep.evaluation.methods import Recipe
from misstep.evaluation.predicting import TOP, Attempt, Pipeline, Prediction, Predictions
from misstep.evaluation.splitting import GROUP, Fold, Pair
from misstep.evaluation.tables import lot
from misstep.llm import roles
from misstep.llm.client import Client, Reply, Role, wait
from misstep.llm.paper import Record, as_run, plan, run_paper
from misstep.pipeline.assisting import assist
from misstep.pipeline.model_cost import auto_cost, cost, paper_cost
from misstep.pipeline.routing import responses_given
from misstep.records import ModelSettings, Progress, Question, Reasoning, Usage

T = TypeVar("T")
Judged = tuple[Question, Prediction]


class Judgement(Reply):
    plausibility: int = Field(ge=1, le=5)
    coherence: int = Field(ge=1, le=5)


JUDGE = Role("judge", Judgement, tokens=16, package="misstep.evaluation")


def accounted(work: Callable[[Client], Awaitable[T]], model: ModelSettings, attempt: Attempt, progress: Progress) -> T:
    """Do `work` with a model, and add its calls, lost or answered, to an attempt's account."""

    async def counted(client: Client) -> T:
        result = await work(client)
        for each in client.exchanges:
            attempt.needed += Usage(1, each.completion.input_tokens, each.completion.output_tokens)
            attempt.exchanges.append({"repeat": model.repeat, **asdict(each.call), **asdict(each.completion)})
        attempt.sent += client.usage
        attempt.notices += client.notices
        attempt.partial |= bool(client.stopped)
        return result

    return wait(counted, model, progress)


async def predict(recipe: Recipe, folds: Sequence[Fold], pipeline: Pipeline, client: Client) -> list[Predictions]:
    """Follow a recipe on each fold. Folds share a call only where all that goes into it is the same."""
    if recipe.simulates:
        return [await _simulated(recipe, fold, client) for fold in folds]
    return [await _assisted(recipe, fold, pipeline, client) for fold in folds]


async def judge(predictions: Iterable[Judged], client: Client) -> dict[Judged, tuple[int, int]]:
    """The plausibility and coherence of each prediction's working. The judge is told neither method nor truth."""

    async def rate(judged: Judged) -> Judgement | None:
        question, prediction = judged
        steps = [step.text for step in prediction.steps]
        facts = {"question": roles.stem(question), "key": question.key, "steps": steps, "answer": prediction.texts[0]}
        return await client.ask(JUDGE, facts, place=roles.place(question))

    ratings = await client.each("Judging", rate, (each for each in predictions if each[1].texts))
    return {judged: (each.plausibility, each.coherence) for judged, each in ratings.items() if each}


def estimate(recipe: Recipe, folds: Sequence[Fold], pipeline: Pipeline) -> Usage:
    """About what one repeat of a recipe would send with a cold cache. Work that folds share is counted once."""
    if not recipe.simulates:
        past: dict[Question, tuple[Reasoning, dict[str, int]]] = {}
        new: list[Reasoning] = []
        for fold in folds:
            studied, hidden = pipeline.reason(fold, recipe.settings)
            past |= {
                one.question: (one, given) for one, given in zip(studied, responses_given(fold.history), strict=True)
            }
            new += hidden
        return auto_cost(list(past.values()), new, recipe.settings)
    seen: dict[str, dict[Record, None]] = {}
    wanted: list[tuple[str, Question]] = []
    for fold in folds:
        own, asked = _wanted(recipe, fold)
        wanted += asked
        for student, records in own.items():
            seen.setdefault(student, {}).update(dict.fromkeys(records))
    if not recipe.baseline:
        return paper_cost({student: list(own) for student, own in seen.items()}, wanted, recipe.settings)
    questions = {record.question for own in seen.values() for record in own} | {question for _, question in wanted}
    wrong = [record for own in seen.values() for record in own if not record.correct]
    calls: dict[Role[Any], int] = {roles.PREDICT: len(wanted)}
    if recipe.baseline in ("mastery", "io", "cot"):
        calls[roles.CONCEPTS] = len(questions)
    if recipe.baseline in ("io", "cot"):
        calls[IO if recipe.baseline == "io" else COT] = len(set(wrong))
        calls[roles.SUMMARISE] = len(wrong) // 2
    return cost(calls, questions)


async def _assisted(recipe: Recipe, fold: Fold, pipeline: Pipeline, client: Client) -> Predictions:
    past, new = pipeline.reason(fold, recipe.settings)
    given = list(zip(past, responses_given(fold.history), strict=True))
    return pipeline.rank(fold, *await assist(client, given, new, recipe.settings), recipe.settings)


async def _simulated(recipe: Recipe, fold: Fold, client: Client) -> Predictions:
    """A student whose prediction is lost or refused gets none: the class's would hide the failure."""
    settings = replace(recipe.settings, distractors=TOP)
    findings = await run_paper(client, *_wanted(recipe, fold), settings, stages_of(recipe.baseline, settings.seed))
    if fold.wanted[0].student == GROUP:
        outcomes = as_run(findings, plan(fold.questions, fold.history).new, settings).outcomes
        return {Pair(GROUP, each.question.id): Prediction(tuple(one.text for one in each.group)) for each in outcomes}
    return {
        Pair(student, question.id): Prediction((found.answer,), None, found.steps)
        for (student, question), found in findings.predictions.items()
        if found
    }


def _wanted(recipe: Recipe, fold: Fold) -> tuple[Mapping[str, Sequence[Record]], list[tuple[str, Question]]]:
    """The records to study and the predictions to make. For the group, every student who errs is simulated."""
    _, new, records, everyone = plan(fold.questions, fold.history)
    if fold.wanted[0].student == GROUP:
        return records, everyone
    if recipe.swapped:
        ring = sorted(records, key=lambda student: lot(recipe.settings.seed, student))
        records = {student: records[ring[place - 1]] for place, student in enumerate(ring)}
    questions = {each.question.id: each.question for each in new}
    return (
        {pair.student: records[pair.student] for pair in fold.wanted},
        [(pair.student, questions[pair.question]) for pair in fold.wanted],
    )
