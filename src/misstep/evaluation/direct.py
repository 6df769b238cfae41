"""The baseline `direct`: the model is asked for distractors as a teacher would ask a chatbot."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from misstep.evaluation.predictions import TOP, Prediction, Predictions
from misstep.evaluation.splits import Fold, Pair
from misstep.llm import roles
from misstep.llm.client import Client, Reply, ReplyText, Role
from misstep.llm.paper import PastResponse, records_of
from misstep.parallel import in_batches
from misstep.records import Question
from misstep.records.receipt import question_name

QUESTIONS_IN_A_CALL = 10
MOST_PAST_RESPONSES = 100
"""The model is shown this many of a student's latest responses at most."""


class NumberedDistractors(Reply):
    number: int
    distractors: list[ReplyText]


class DirectReply(Reply):
    questions: list[NumberedDistractors]


DIRECT = Role("direct", DirectReply, tokens=40 * QUESTIONS_IN_A_CALL, package="misstep.evaluation")


class Batch(NamedTuple):
    """All that one call shows the model. `past` is one student's responses, and is empty for the class as a whole."""

    past: tuple[PastResponse, ...]
    questions: tuple[Question, ...]


def batches_of(fold: Fold) -> list[tuple[str, Batch]]:
    """The calls that a fold needs, each with the student whom it is for."""
    records, by_id = records_of(fold.history), {question.id: question for question in fold.questions}
    wanted: dict[str, list[Question]] = defaultdict(list)
    for pair in fold.wanted:
        wanted[pair.student].append(by_id[pair.question])
    batches = []
    for student, questions in wanted.items():
        past = tuple(records.get(student, ())[-MOST_PAST_RESPONSES:])
        for asked in in_batches(questions, QUESTIONS_IN_A_CALL):
            batches.append((student, Batch(past, tuple(asked))))
    return batches


async def ask_directly(folds: Sequence[Fold], client: Client) -> list[Predictions]:
    """Each fold's predictions, as the model wrote them. None is checked, rewritten or replaced."""
    by_fold = [batches_of(fold) for fold in folds]
    replies = await client.each("Asking", lambda batch: _ask(client, batch), (batch for _, batch in chain(*by_fold)))
    return [
        {
            Pair(student, question.id): Prediction(tuple(replies[batch].get(number, ())[:TOP]))
            for student, batch in batches
            for number, question in enumerate(batch.questions, 1)
        }
        for batches in by_fold
    ]


async def _ask(client: Client, batch: Batch) -> dict[int, list[str]]:
    """The model's distractors, by the question's number in the batch."""
    past = [
        {"question": roles.stem(record.question), "key": record.question.key, "response": record.response}
        for record in batch.past
    ]
    questions = [_shown(number, question) for number, question in enumerate(batch.questions, 1)]
    facts = {"past": past, "questions": questions} if past else {"questions": questions}
    reply = await client.ask(DIRECT, facts, place=f"the questions from {question_name(batch.questions[0])}")
    return {answer.number: answer.distractors for answer in reply.questions} if reply else {}


def _shown(number: int, question: Question) -> dict[str, object]:
    """A hidden question has options only where the split gives them to every method."""
    options = {"options": question.distractors} if question.distractors else {}
    return {"number": number, "question": roles.stem(question), "key": question.key, **options}
