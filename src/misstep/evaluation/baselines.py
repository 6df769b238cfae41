"""The paper's eight baselines, each as the stage of its pipeline that it swaps."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

from pydantic import Field

from misstep.evaluation.tables import lot
from misstep.llm import roles
from misstep.llm.client import Client, Reply, Role, Text
from misstep.llm.embeddings import similarity
from misstep.llm.paper import Record, Stages, concepts_of
from misstep.records import Question, Settings

LEVELS = 5
MOST_CONCEPTS = 30


class Working(Reply):
    steps: list[roles.Line] = Field(min_length=1)


class Thought(Reply):
    thinking: Text


class ThoughtThrough(Working, Thought):
    """The thinking is the first field, so that the model writes it before the working."""


IO = Role("io", Working, tokens=70, package="misstep.evaluation")
COT = Role("cot", ThoughtThrough, tokens=160, package="misstep.evaluation")

Fact = Callable[[Client, Sequence[Record], Question], Awaitable[Mapping[str, object]]]


def stages_of(baseline: str, seed: int) -> Stages:
    """The stages that a baseline swaps. With no name, they are the paper's own."""
    if baseline in ("io", "cot"):
        return Stages(reconstruct=partial(_in_one_call, baseline))
    known: dict[str, Fact] = {
        "random": partial(_random, seed),
        "similarity": _similar,
        "level": _level,
        "mastery": _mastery,
    }

    async def brief(client: Client, records: Sequence[Record], question: Question) -> Mapping[str, object]:
        told: dict[str, object] = {}
        for part in baseline.split("_") if records else ():
            told |= await known[part](client, records, question)
        return told

    return Stages(brief=brief) if baseline else Stages()


async def _in_one_call(
    name: str, client: Client, question: Question, response: str, settings: Settings
) -> Sequence[roles.Line] | None:
    facts = {"question": roles.stem(question), "key": question.key, "response": response}
    reply: Working | None
    if name == "io":
        reply = await client.ask(IO, facts, place=roles.place(question))
    else:
        reply = await client.ask(COT, facts, place=roles.place(question))
    return reply.steps if reply else None


async def _random(seed: int, client: Client, records: Sequence[Record], question: Question) -> Mapping[str, object]:
    drawn = lot(seed, question.stem, [(record.question.stem, record.response) for record in records])
    return _shown(records[drawn % len(records)])


async def _similar(client: Client, records: Sequence[Record], question: Question) -> Mapping[str, object]:
    (cosines,) = similarity([roles.stem(question)], [roles.stem(record.question) for record in records])
    return _shown(records[int(cosines.argmax())])


async def _level(client: Client, records: Sequence[Record], question: Question) -> Mapping[str, object]:
    fifths = LEVELS * sum(record.correct for record in records) // len(records)
    return {"level": f"{min(fifths + 1, LEVELS)}, where 1 is the weakest and {LEVELS} the strongest"}


async def _mastery(client: Client, records: Sequence[Record], question: Question) -> Mapping[str, object]:
    met, right = Counter[str](), Counter[str]()
    for record in records:
        for concept in await concepts_of(client, record.question):
            met[concept] += 1
            right[concept] += record.correct
    return {"mastery": {concept: f"{right[concept]} of {n} right" for concept, n in met.most_common(MOST_CONCEPTS)}}


def _shown(record: Record) -> Mapping[str, object]:
    question = record.question
    return {"past": {"question": roles.stem(question), "key": question.key, "response": record.response}}
