"""The paper's eight baselines, each as the stage of its pipeline that it swaps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from pydantic import Field

from misstep.evaluation.seeds import seeded_hash
from misstep.llm import roles
from misstep.llm.client import Client, Reply, ReplyText, Role
from misstep.llm.embeddings import similarity
from misstep.llm.paper import Brief, PastResponse, Stages, concepts_of
from misstep.records import Question, Settings
from misstep.records.receipt import question_name

LEVELS = 5
MOST_CONCEPTS = 30


class WorkedSteps(Reply):
    steps: list[roles.Line] = Field(min_length=1)


class Thinking(Reply):
    thinking: ReplyText


class ThinkingAndSteps(WorkedSteps, Thinking):
    """The thinking is the first field, so that the model writes it before the working."""


IO = Role("io", WorkedSteps, tokens=70, package="misstep.evaluation")
COT = Role("cot", ThinkingAndSteps, tokens=160, package="misstep.evaluation")


def stages_of(baseline: str, seed: int) -> Stages:
    """The stages that a baseline swaps. An empty name gives the paper's own stages."""
    if baseline in ("io", "cot"):
        return Stages(reconstruct=partial(_in_one_call, baseline))
    briefs: dict[str, Brief] = {
        "random": partial(_random, seed),
        "similarity": _similar,
        "level": _level,
        "mastery": _mastery,
    }

    async def brief(client: Client, records: Sequence[PastResponse], question: Question) -> Mapping[str, object]:
        facts: dict[str, object] = {}
        for part in baseline.split("_") if records else ():
            facts |= await briefs[part](client, records, question)
        return facts

    return Stages(brief=brief) if baseline else Stages()


async def _in_one_call(
    name: str, client: Client, question: Question, response: str, settings: Settings
) -> Sequence[roles.Line] | None:
    facts = {"question": roles.stem(question), "key": question.key, "response": response}
    reply: WorkedSteps | None
    if name == "io":
        reply = await client.ask(IO, facts, place=question_name(question))
    else:
        reply = await client.ask(COT, facts, place=question_name(question))
    return reply.steps if reply else None


async def _random(
    seed: int, client: Client, records: Sequence[PastResponse], question: Question
) -> Mapping[str, object]:
    drawn = seeded_hash(seed, question.stem, [(record.question.stem, record.response) for record in records])
    return _shown(records[drawn % len(records)])


async def _similar(client: Client, records: Sequence[PastResponse], question: Question) -> Mapping[str, object]:
    (cosines,) = similarity([roles.stem(question)], [roles.stem(record.question) for record in records])
    return _shown(records[int(cosines.argmax())])


async def _level(client: Client, records: Sequence[PastResponse], question: Question) -> Mapping[str, object]:
    fifths = LEVELS * sum(record.correct for record in records) // len(records)
    return {"level": f"{min(fifths + 1, LEVELS)}, where 1 is the weakest and {LEVELS} the strongest"}


async def _mastery(client: Client, records: Sequence[PastResponse], question: Question) -> Mapping[str, object]:
    answered, right = Counter[str](), Counter[str]()
    for record in records:
        for concept in await concepts_of(client, record.question):
            answered[concept] += 1
            right[concept] += record.correct
    commonest = answered.most_common(MOST_CONCEPTS)
    return {"mastery": {concept: f"{right[concept]} of {count} right" for concept, count in commonest}}


def _shown(record: PastResponse) -> Mapping[str, object]:
    question = record.question
    return {"past": {"question": roles.stem(question), "key": question.key, "response": record.response}}
