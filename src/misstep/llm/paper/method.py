"""The paper's two stages: build each student's prototype, then predict their answer to each new question."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from misstep.llm import roles
from misstep.llm.client import Client
from misstep.llm.embeddings import similarity
from misstep.llm.paper.reconstruction import Reconstruct, search_path
from misstep.llm.roles import Line
from misstep.problems.written_options import as_option
from misstep.reading import read_problem
from misstep.records import Question, Settings, Step
from misstep.records.history import History
from misstep.records.receipt import question_name

LEAST_COSINE = 0.5
"""The nearest stored concept is retrieved only if its cosine is at least this."""

ANSWERS_IN_A_SUMMARY = 12
"""A summary is shown this many of the latest right answers at most, and as many wrong ones."""


@dataclass(frozen=True, slots=True)
class PastResponse:
    """The paper's record. Equal responses to a question are all spelt one way, so that they share one search."""

    question: Question
    response: str
    correct: bool


@dataclass(frozen=True, slots=True)
class PrototypeEntry:
    """An entry of a prototype: a concept, the misconception about it, and the wrong answers behind that."""

    concept: str
    misconception: str
    evidence: tuple[PastResponse, ...]


@dataclass(frozen=True, slots=True)
class SimulatedAnswer:
    """A student's predicted answer. `guide` is the entry of their prototype that it acts out, if any fits."""

    answer: str
    mistake: str
    steps: tuple[Step, ...]
    guide: PrototypeEntry | None = None


Brief = Callable[[Client, Sequence[PastResponse], Question], Awaitable[Mapping[str, object]]]
"""What the predicting model is told about a student, given their records and the new question."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Stages:
    """The parts that a baseline swaps. A `brief` replaces both the prototypes and retrieval."""

    reconstruct: Reconstruct = search_path
    brief: Brief | None = None


@dataclass(frozen=True, slots=True)
class PaperResults:
    """`paths` is by question and wrong response, and `predictions` by student and question. None marks a failure."""

    paths: Mapping[tuple[Question, str], Sequence[Line] | None]
    prototypes: Mapping[str, tuple[PrototypeEntry, ...]]
    predictions: Mapping[tuple[str, Question], SimulatedAnswer | None]


async def run_paper(
    client: Client,
    records: Mapping[str, Sequence[PastResponse]],
    wanted: Iterable[tuple[str, Question]],
    settings: Settings,
    stages: Stages | None = None,
) -> PaperResults:
    """Predict a wrong answer for each `wanted` student and question, from each student's `records`, oldest first."""
    stages = stages or Stages()
    studied = {} if stages.brief else records
    wrong = [(record.question, record.response) for record in chain(*studied.values()) if not record.correct]
    paths = await client.each("Searching", lambda pair: stages.reconstruct(client, *pair, settings), wrong)
    prototypes = await client.each(
        "Summarising", lambda student: _prototype(client, records[student], paths, settings), studied
    )

    async def predict(pair: tuple[str, Question]) -> SimulatedAnswer | None:
        student, question = pair
        if stages.brief:
            return await _predict(client, question, await stages.brief(client, records.get(student, ()), question))
        guides = await _retrieve(client, prototypes.get(student, ()), question, settings)
        return await _predict(client, question, {"misconceptions": [entry.misconception for entry in guides]}, guides)

    return PaperResults(paths, prototypes, await client.each("Predicting", predict, wanted))


def records_of(history: History) -> dict[str, list[PastResponse]]:
    """Each student's records, oldest first, with an empty list for a student who has none."""
    markers = [read_problem(question).marker for question in history.questions]
    spellings: dict[tuple[int, object], PastResponse] = {}
    marked: dict[tuple[int, str], PastResponse] = {}
    for index, response in sorted(history.responses.select("question", "response").unique().rows()):
        record = PastResponse(history.questions[index], response, markers[index].is_right(response))
        identity = (record.correct, markers[index].identity(response))
        marked[index, response] = spellings.setdefault((index, identity), record)
    students = history.students["student"].to_list()
    records: dict[str, list[PastResponse]] = {student: [] for student in students}
    in_order = history.responses.sort("time", maintain_order=True).select("student", "question", "response")
    for student, index, response in in_order.iter_rows():
        records[students[student]].append(marked[index, response])
    return records


async def concepts_of(client: Client, question: Question) -> list[str]:
    """The paper's Equation 1, from the stem alone."""
    reply = await client.ask(roles.CONCEPTS, {"question": roles.stem(question)}, place=question_name(question))
    return list(dict.fromkeys(concept.casefold() for concept in reply.concepts))[:3] if reply else []


async def _topics(client: Client, question: Question, settings: Settings) -> list[str]:
    """The texts under which a question is stored and retrieved: its concepts, or without those its stem."""
    return await concepts_of(client, question) if settings.concepts else [question.stem]


async def _prototype(
    client: Client,
    records: Sequence[PastResponse],
    paths: Mapping[tuple[Question, str], Sequence[Line] | None],
    settings: Settings,
) -> tuple[PrototypeEntry, ...]:
    """The paper's Equation 4, for each concept on which the student has an explained wrong answer."""
    explained = {record: path for record in records if (path := paths.get((record.question, record.response)))}
    if not explained:
        return ()
    by_concept: dict[str, list[PastResponse]] = defaultdict(list)
    for record in dict.fromkeys(records):
        if record.correct or record in explained:
            for concept in await _topics(client, record.question, settings):
                by_concept[concept].append(record)

    async def entry_for(concept: str, on_concept: Sequence[PastResponse]) -> PrototypeEntry | None:
        right = [record for record in on_concept if record.correct][-ANSWERS_IN_A_SUMMARY:]
        wrong = [record for record in on_concept if not record.correct][-ANSWERS_IN_A_SUMMARY:]
        if not wrong:
            return None
        wrong_paths = {record: explained[record] for record in wrong}
        text = await _summary(client, concept, wrong_paths, right) if settings.summaries else _raw_paths(wrong_paths)
        return PrototypeEntry(concept, text, tuple(wrong)) if text else None

    entries = await asyncio.gather(*(entry_for(concept, on_concept) for concept, on_concept in by_concept.items()))
    return tuple(sorted(filter(None, entries), key=lambda entry: -len(entry.evidence)))


async def _summary(
    client: Client, concept: str, wrong: Mapping[PastResponse, Sequence[Line]], right: list[PastResponse]
) -> str:
    facts = {
        "concept": concept,
        "wrong": [
            {
                "question": roles.stem(record.question),
                "key": record.question.key,
                "response": record.response,
                "steps": roles.working(path),
            }
            for record, path in wrong.items()
        ],
        "right": [roles.stem(record.question) for record in right],
    }
    reply = await client.ask(roles.SUMMARISE, facts, place=f"concept {concept!r}")
    return reply.misconception if reply else ""


def _raw_paths(wrong: Mapping[PastResponse, Sequence[Line]]) -> str:
    return " | ".join(
        f"{roles.stem(record.question)}: {'; '.join(line.step().text for line in path)}"
        for record, path in wrong.items()
    )


async def _retrieve(
    client: Client, prototype: Sequence[PrototypeEntry], question: Question, settings: Settings
) -> tuple[PrototypeEntry, ...]:
    """For each of the question's concepts, the entry whose concept is nearest, if it is near enough."""
    if not prototype:
        return ()
    cosines = similarity(await _topics(client, question, settings), [entry.concept for entry in prototype])
    return tuple(dict.fromkeys(prototype[int(row.argmax())] for row in cosines if row.max() >= LEAST_COSINE))


async def _predict(
    client: Client, question: Question, student: Mapping[str, object], guides: tuple[PrototypeEntry, ...] = ()
) -> SimulatedAnswer | None:
    """The paper's Equation 5. A prediction that is right is rejected."""
    facts = {"question": roles.stem(question), "key": question.key, "student": student}
    reply = await client.ask(roles.PREDICT, facts, place=question_name(question))
    if reply is None or not (answer := as_option(read_problem(question), reply.steps[-1].result)):
        return None
    nearest = similarity([reply.mistake], [entry.misconception for entry in guides])
    guide = guides[int(nearest.argmax())] if guides and reply.fits else None
    return SimulatedAnswer(answer, reply.mistake, tuple(line.step() for line in reply.steps), guide)
