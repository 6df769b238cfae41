"""Filling in, as cheaply as will work, what the exact reasoner could not read or explain."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from misstep.distractors.candidates import foresee
from misstep.engine.paths import reason
from misstep.engine.registry import RULES
from misstep.llm.auto.exploring import Survey, enact, explore
from misstep.llm.auto.merging import merge_concepts, merge_misconceptions
from misstep.llm.auto.paths import with_routes
from misstep.llm.auto.translating import as_translated, may_translate, translate
from misstep.llm.client import Client
from misstep.llm.embeddings import similarity
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.records import Misconception, Question, Reasoning, Settings
from misstep.records.reasoning import TRUSTED

SHARED_BY = 3
SHARE = 0.1
"""On a question that the rules read, an answer that they miss is searched for only if this many students, and this
share of them, gave it. The rest are mostly slips."""

RELATED = 0.35
BATCH = 8
MOST_ENACTED = 2 * BATCH

Given = Mapping[str, int]
"""The responses to a question, each with how often it was given."""


async def assist(
    client: Client,
    past: Sequence[tuple[Reasoning, Given]],
    new: Sequence[Reasoning],
    settings: Settings,
    *,
    shared_by: int = SHARED_BY,
) -> tuple[list[Reasoning], list[Reasoning]]:
    """The exact reasoner's results for the past and the new questions, with whatever a model can add to them."""
    past, new = await _translated(client, past, new, settings)
    wanted: dict[Question, list[str]] = {}
    for reasoning, given in past:
        if responses := unexplained(reasoning, given, shared_by):
            wanted.setdefault(reasoning.question, []).extend(responses)
    options = {each.question: settings.distractors for each in new if is_unread(each)}
    surveys = await client.each(
        "Searching",
        lambda question: explore(
            client, question, wanted.get(question, ()), settings, options=options.get(question, 0)
        ),
        [*wanted, *options],
    )
    surveys = {question: survey for question, survey in surveys.items() if survey.right}
    if not surveys:
        return [reasoning for reasoning, _ in past], list(new)

    concepts = merge_concepts(survey.concept for survey in surveys.values())
    for survey in surveys.values():
        survey.concept = concepts[survey.concept]
    named = [(name, each.concept) for each in surveys.values() for route in each.routes for name in route.mistakes]
    meanings = merge_misconceptions(named, [rule.misconception for rule in RULES.values()])

    def completed(reasoning: Reasoning) -> Reasoning:
        survey = surveys.get(reasoning.question)
        if survey is None:
            return reasoning
        return with_routes(reasoning, survey, meanings, only=wanted[survey.question] if reasoning.trusted else None)

    past = [(completed(reasoning), given) for reasoning, given in past]
    shown = _shown(past)
    meanings |= {each.name: each for each in shown}
    fresh = [question for question in options if question in surveys]
    await client.each("Applying misconceptions", lambda each: _enact(client, surveys[each], shown, meanings), fresh)
    return [reasoning for reasoning, _ in past], [completed(each) if is_unread(each) else each for each in new]


def is_unread(reasoning: Reasoning) -> bool:
    """Whether a model could read what the rules could not."""
    return not reasoning.trusted and not reasoning.fault and not read_problem(reasoning.question).need_for_options


def unexplained(reasoning: Reasoning, given: Given, shared_by: int = SHARED_BY) -> list[str]:
    """The wrong responses that are worth a model's search."""
    marker = read_problem(reasoning.question).marker
    if is_unread(reasoning):
        return [response for response in given if not marker.is_right(response)]
    if reasoning.fault or not reasoning.trusted:
        return []
    reached = {RIGHT, *(path.identity for path in reasoning.paths)}
    least = max(shared_by, SHARE * sum(given.values()))
    return [
        response for response, count in given.items() if count >= least and marker.identity(response) not in reached
    ]


async def _translated(
    client: Client, past: Sequence[tuple[Reasoning, Given]], new: Sequence[Reasoning], settings: Settings
) -> tuple[list[tuple[Reasoning, Given]], list[Reasoning]]:
    unread = [each.question for each in (*new, *(reasoning for reasoning, _ in past)) if is_unread(each)]
    expressions = await client.each("Translating", lambda each: translate(client, each), filter(may_translate, unread))

    def reread(reasoning: Reasoning, given: Given | None = None) -> Reasoning:
        if not (expression := expressions.get(reasoning.question)):
            return reasoning
        translated = replace(reasoning.question, expression=expression)
        found = (
            foresee(read_problem(translated))
            if given is None
            else reason(read_problem(translated), list(given), settings)
        )
        found = as_translated(found, reasoning.question)
        if given is None and reasoning.reading:
            # The translation confirms a reading that reached the key already, and that one's options are no worse.
            right = [path for path in found.paths if path.identity == RIGHT]
            misconceptions = {**found.misconceptions, **reasoning.misconceptions}
            return replace(found, paths=(*reasoning.paths, *right), misconceptions=misconceptions)
        return found

    return [(reread(reasoning, given), given) for reasoning, given in past], [reread(each) for each in new]


def _shown(past: Sequence[tuple[Reasoning, Given]]) -> list[Misconception]:
    """The misconceptions on the likeliest path to each response that the class gave."""
    shown: dict[str, Misconception] = {}
    for reasoning, given in past:
        marker = read_problem(reasoning.question).marker
        likeliest = {path.identity: path for path in reversed(reasoning.paths) if path.confidence >= TRUSTED}
        for identity in {marker.identity(response) for response in given} & likeliest.keys() - {RIGHT}:
            shown |= {id_: reasoning.misconceptions[id_] for id_ in likeliest[identity].misconceptions}
    return [each for _, each in sorted(shown.items()) if not each.slip]


async def _enact(
    client: Client, survey: Survey, shown: Sequence[Misconception], meanings: Mapping[str, Misconception]
) -> None:
    """Try the class's misconceptions on a new question: those on the nearest concepts, a batch to a call."""
    found = {meanings[name].id for route in survey.routes for name in route.mistakes}
    untried = [each for each in shown if each.id not in found]
    (cosines,) = similarity([survey.concept], [each.concept for each in untried])
    nearest = sorted(zip(cosines, untried, strict=True), key=lambda pair: -pair[0])[:MOST_ENACTED]
    names = [each.name for cosine, each in nearest if cosine >= RELATED]
    for first in range(0, len(names), BATCH):
        await enact(client, survey, names[first : first + BATCH])
