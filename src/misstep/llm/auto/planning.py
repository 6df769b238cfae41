"""Asking a model for plans, about ten to a call, and keeping each under its question's shape."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from misstep.engine.plans.shapes import shape_code, shape_digest
from misstep.engine.plans.texts import read_plans
from misstep.llm.auto.requests import PlanRequests, instructions
from misstep.llm.client import Client, ModelCall, TooLongError, room_for
from misstep.reading import read_problem
from misstep.records import Question
from misstep.records.receipt import question_name

QUESTIONS_IN_A_CALL = 10
LONGEST_STEMS = 20_000
"""A call holds fewer questions where their stems would be longer than this in all."""
TOKENS_IN_A_PLAN = 150
CALLS_BEFORE_GIVING_UP = 3
"""A model that writes no readable plan in this many replies is too small for the job, and is asked no more."""

Batch = tuple[Question, ...]


async def ask_for_plans(client: Client, questions: Sequence[Question], requests: PlanRequests) -> dict[str, str]:
    """The plans for these questions, no two of which have the same shape. A shape is asked about once, in any run.

    A plan that is missing or malformed gets one follow-up. One that disagrees with the key gets none, because asking
    until a model agrees would hide a wrong key.
    """
    saved = {question: client.saved(_name_in_the_cache(question)) for question in questions}
    plans = {shape_code(question): plan for question, plan in saved.items() if plan is not None}
    known = [replace(question, plan=plan) for question, plan in saved.items() if plan]

    gave_plans: list[bool] = []

    async def ask(batch: Batch) -> dict[str, str]:
        if len(gave_plans) >= CALLS_BEFORE_GIVING_UP and not any(gave_plans):
            client.note_loss("plan", "the other questions", "the model's first replies were all malformed")
            return {}
        try:
            return await ask_with_a_follow_up(batch)
        except TooLongError:  # A local server often has a short context.
            half = len(batch) // 2
            return await ask(batch[:half]) | await ask(batch[half:])

    async def ask_with_a_follow_up(batch: Batch) -> dict[str, str]:
        written = await _ask_once(client, batch, requests.prompt(batch, known), may_split=len(batch) > 1)
        if written is None:
            return {}
        planned = [replace(question, plan=written.get(shape_code(question), "")) for question in batch]
        failed = tuple(question for question in planned if not question.plan or read_problem(question).plan_fault)
        gave_plans.append(len(failed) < len(batch))
        unanswered: Batch = ()
        if 0 < len(failed) < len(batch):  # A model that managed no plan at all would do no better a second time.
            rewritten = await _ask_once(client, failed, requests.prompt(failed, known))
            written |= rewritten or {}
            unanswered = failed if rewritten is None else ()
        for question in planned:
            if question not in unanswered:
                client.save(_name_in_the_cache(question), written.get(shape_code(question), ""))
        return written

    new_shapes = [question for question, plan in saved.items() if plan is None]
    for written in (await client.each("Asking for plans", ask, batches_of(new_shapes))).values():
        plans |= written
    return {code: plan for code, plan in plans.items() if plan}


def batches_of(questions: Sequence[Question]) -> Iterator[Batch]:
    """The questions of each call. One with a picture goes alone, so that its picture cannot be taken for another's."""
    batch: list[Question] = []
    for question in questions:
        if question.pictures:
            yield (question,)
            continue
        length = sum(len(other.stem) for other in (*batch, question))
        if batch and (len(batch) == QUESTIONS_IN_A_CALL or length > LONGEST_STEMS):
            yield tuple(batch)
            batch = []
        batch.append(question)
    if batch:
        yield tuple(batch)


async def _ask_once(client: Client, batch: Batch, prompt: str, *, may_split: bool = False) -> dict[str, str] | None:
    """The plans in one reply, or None if the call was lost. Plans for questions that were not asked are ignored."""
    call = ModelCall(
        role="plan",
        instructions=instructions("plan"),
        prompt=prompt,
        max_tokens=room_for(TOKENS_IN_A_PLAN * len(batch)),
        pictures=batch[0].pictures,
    )
    place = question_name(batch[0]) + (f" and {len(batch) - 1} more" if len(batch) > 1 else "")
    text = await client.ask_for_text(call, place=place, may_split=may_split)
    if text is None:
        return None
    plans = read_plans(text, batch)
    if not plans:
        client.note_loss(call.role, place, "the model's reply was malformed")
    return {code: plans[code] for code in map(shape_code, batch) if code in plans}


def _name_in_the_cache(question: Question) -> tuple[str, ...]:
    return "plan", instructions("plan"), shape_digest(question)
