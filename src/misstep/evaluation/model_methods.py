"""The parts of an evaluation that ask a model: recipes, the judge, and what they will cost."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeVar

from pydantic import Field

from misstep.evaluation.baselines import COT, IO, stages_of
from misstep.evaluation.direct import DIRECT, QUESTIONS_IN_A_CALL, ask_directly, batches_of
from misstep.evaluation.methods import Recipe
from misstep.evaluation.predictions import TOP, CachedPipeline, Prediction, Predictions, RecipeResult
from misstep.evaluation.seeds import seeded_hash
from misstep.evaluation.splits import GROUP, Fold, Pair
from misstep.llm import roles
from misstep.llm.client import Client, Reply, Role, wait
from misstep.llm.paper import PastResponse, as_run, paper_inputs, run_paper
from misstep.pipeline.model_cost import CHARACTERS_IN_A_TOKEN, auto_cost, cost, paper_cost
from misstep.pipeline.planning import Inputs, unexplained_responses
from misstep.pipeline.with_model import ask_model
from misstep.records import ModelSettings, Progress, Question, Usage
from misstep.records.receipt import question_name

T = TypeVar("T")
Judged = tuple[Question, Prediction]

TOKENS_BESIDE_A_STEM = 15
"""What a question's key, its number or response, and the JSON round them add to a prompt of `direct`."""


class Judgement(Reply):
    plausibility: int = Field(ge=1, le=5)
    coherence: int = Field(ge=1, le=5)


JUDGE = Role("judge", Judgement, tokens=16, package="misstep.evaluation")


def run_and_record(
    work: Callable[[Client], Awaitable[T]], model: ModelSettings, result: RecipeResult, progress: Progress
) -> T:
    """Do `work` with a model, and record its calls in `result`, whether they were answered or lost."""

    async def recorded(client: Client) -> T:
        returned = await work(client)
        for exchange in client.exchanges:
            result.needed += Usage(1, exchange.completion.input_tokens, exchange.completion.output_tokens)
            call = asdict(exchange.call) | {"pictures": len(exchange.call.pictures)}
            result.exchanges.append({"repeat": model.repeat, **call, **asdict(exchange.completion)})
        result.sent += client.usage
        result.notices += client.notices
        result.partial |= bool(client.stopped)
        return returned

    return wait(recorded, model, progress)


async def predict(recipe: Recipe, folds: Sequence[Fold], pipeline: CachedPipeline, client: Client) -> list[Predictions]:
    """Follow a recipe on each fold. Two folds share a call only if all of its inputs are the same."""
    if recipe.direct:
        return await ask_directly(folds, client)
    if recipe.simulates:
        return [await _simulated(recipe, fold, client) for fold in folds]
    return [await _assisted(recipe, fold, pipeline, client) for fold in folds]


async def judge(predictions: Iterable[Judged], client: Client) -> dict[Judged, tuple[int, int]]:
    """The plausibility and coherence of each prediction's working. The judge sees neither the method nor the truth."""

    async def rate(judged: Judged) -> Judgement | None:
        question, prediction = judged
        steps = [step.text for step in prediction.steps]
        facts = {"question": roles.stem(question), "key": question.key, "steps": steps, "answer": prediction.texts[0]}
        return await client.ask(JUDGE, facts, place=question_name(question))

    answered = ((question, prediction) for question, prediction in predictions if prediction.texts)
    ratings = await client.each("Judging", rate, answered)
    return {judged: (rating.plausibility, rating.coherence) for judged, rating in ratings.items() if rating}


def estimate(recipe: Recipe, folds: Sequence[Fold], pipeline: CachedPipeline) -> Usage:
    """About what one repeat of a recipe would send with a cold cache. Work that folds share is counted once."""
    if recipe.direct:
        return _direct_cost(folds)
    return _simulation_cost(recipe, folds) if recipe.simulates else _assistance_cost(recipe, folds, pipeline)


def _direct_cost(folds: Sequence[Fold]) -> Usage:
    batches = {batch for fold in folds for _, batch in batches_of(fold)}
    asked = [question for batch in batches for question in batch.questions]
    shown = [*asked, *(record.question for batch in batches for record in batch.past)]
    characters = len(batches) * len(DIRECT.instructions) + sum(len(roles.stem(question)) for question in shown)
    sent = characters / CHARACTERS_IN_A_TOKEN + len(shown) * TOKENS_BESIDE_A_STEM
    return Usage(len(batches), round(sent), len(asked) * DIRECT.tokens // QUESTIONS_IN_A_CALL)


def _assistance_cost(recipe: Recipe, folds: Sequence[Fold], pipeline: CachedPipeline) -> Usage:
    reasoner = pipeline.reasoner(recipe.settings)
    unexplained = {question: None for fold in folds for question in unexplained_responses(fold.history, reasoner)}
    return auto_cost([question for fold in folds for question in fold.questions], list(unexplained))


def _simulation_cost(recipe: Recipe, folds: Sequence[Fold]) -> Usage:
    distinct: dict[str, dict[PastResponse, None]] = {}
    wanted: list[tuple[str, Question]] = []
    for fold in folds:
        records_in_fold, wanted_in_fold = _records_and_wanted(recipe, fold)
        wanted += wanted_in_fold
        for student, records in records_in_fold.items():
            distinct.setdefault(student, {}).update(dict.fromkeys(records))
    if not recipe.baseline:
        return paper_cost({student: list(records) for student, records in distinct.items()}, wanted, recipe.settings)
    all_records = [record for records in distinct.values() for record in records]
    questions = {record.question for record in all_records} | {question for _, question in wanted}
    wrong = [record for record in all_records if not record.correct]
    calls: dict[Role[Any], int] = {roles.PREDICT: len(wanted)}
    if recipe.baseline in ("mastery", "io", "cot"):
        calls[roles.CONCEPTS] = len(questions)
    if recipe.baseline in ("io", "cot"):
        calls[IO if recipe.baseline == "io" else COT] = len(set(wrong))
        calls[roles.SUMMARISE] = len(wrong) // 2
    return cost(calls, questions)


async def _assisted(recipe: Recipe, fold: Fold, pipeline: CachedPipeline, client: Client) -> Predictions:
    reasoner = pipeline.reasoner(recipe.settings)
    questions, history = await ask_model(client, Inputs(fold.questions, fold.history), reasoner)
    return pipeline.rank(replace(fold, questions=tuple(questions), history=history), reasoner)


async def _simulated(recipe: Recipe, fold: Fold, client: Client) -> Predictions:
    """A student whose prediction is lost or refused gets none. Falling back on the class's would hide the failure."""
    settings = replace(recipe.settings, distractors=TOP)
    records, wanted = _records_and_wanted(recipe, fold)
    results = await run_paper(client, records, wanted, settings, stages_of(recipe.baseline, settings.seed))
    if fold.wanted[0].student == GROUP:
        return {
            Pair(GROUP, outcome.question.id): Prediction(tuple(distractor.text for distractor in outcome.group))
            for outcome in as_run(results, paper_inputs(fold.questions, fold.history).new, settings).outcomes
        }
    return {
        Pair(student, question.id): Prediction((simulated.answer,), None, simulated.steps)
        for (student, question), simulated in results.predictions.items()
        if simulated
    }


def _records_and_wanted(
    recipe: Recipe, fold: Fold
) -> tuple[Mapping[str, Sequence[PastResponse]], list[tuple[str, Question]]]:
    """The records to study and the predictions to make. For the group, every student who errs is simulated."""
    inputs = paper_inputs(fold.questions, fold.history)
    if fold.wanted[0].student == GROUP:
        return inputs.records, inputs.wanted
    records = inputs.records
    if recipe.swapped:
        shuffled = sorted(records, key=lambda student: seeded_hash(recipe.settings.seed, student))
        records = {student: records[shuffled[place - 1]] for place, student in enumerate(shuffled)}
    questions = {reasoning.question.id: reasoning.question for reasoning in inputs.new}
    return (
        {pair.student: records[pair.student] for pair in fold.wanted},
        [(pair.student, questions[pair.question]) for pair in fold.wanted],
    )
