"""`generate` and `explain` by the paper's method, with a model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from misstep.engine.plans.turns import misconception_named
from misstep.engine.registry import RULES
from misstep.llm.client import Client, wait
from misstep.llm.paper.method import PastResponse, records_of, run_paper
from misstep.llm.paper.reconstruction import search_tree
from misstep.llm.paper.results import as_run
from misstep.llm.roles import Line, Next, WrongNext
from misstep.reading import read_problem
from misstep.records import Branch, Explanation, ModelSettings, Progress, Question, Reasoning, Settings, Step
from misstep.records.history import History
from misstep.records.receipt import faults
from misstep.records.run import Run

ANYONE = ""
"""Stands for a student about whom nothing is known, so that a class with no wrong answers still has distractors."""


class PaperInputs(NamedTuple):
    """What a run will ask about. `past` and `new` hold each question's key and any fault in it, but no paths."""

    past: list[Reasoning]
    new: list[Reasoning]
    records: dict[str, list[PastResponse]]
    wanted: list[tuple[str, Question]]


def paper_inputs(questions: Sequence[Question], history: History) -> PaperInputs:
    """Leave out the questions that contradict their keys, and the students who have given no wrong answer."""
    past, new = list(map(vetted, history.questions)), list(map(vetted, questions))
    faulty = {reasoning.question for reasoning in past if reasoning.fault}
    with_keys = replace(history, questions=tuple(reasoning.question for reasoning in past))
    records = {
        student: [record for record in responses if record.question not in faulty]
        for student, responses in records_of(with_keys).items()
    }
    students = [student for student in records if not all(record.correct for record in records[student])] or [ANYONE]
    usable = [
        reasoning.question
        for reasoning in new
        if not reasoning.fault and not read_problem(reasoning.question).need_for_options
    ]
    return PaperInputs(past, new, records, [(student, question) for question in usable for student in students])


def vetted(question: Question) -> Reasoning:
    """A question with its key worked out, if it had none, or with the reason that it cannot be used."""
    problem = read_problem(question)
    has_one_answer = not read_problem(problem.question).need_for_options
    note = problem.note if has_one_answer else "Another answer might be right too, so no option was added."
    return Reasoning(problem.question, fault=problem.fault, note=note)


def run_published(
    questions: Sequence[Question], history: History, settings: Settings, model: ModelSettings, progress: Progress
) -> Run:
    """Both stages for a whole class."""
    past, new, records, wanted = paper_inputs(questions, history)

    async def work(client: Client) -> Run:
        return replace(
            as_run(await run_paper(client, records, wanted, settings), new, settings),
            students=history.students,
            responses_read=history.responses.height,
            receipts=history.receipts,
            notices=(*client.notices, *faults(new, "question", numbered=True), *faults(past, "past question")),
            usage=client.usage,
            partial=bool(client.stopped),
        )

    return wait(work, model, progress)


async def explain_published(
    client: Client, question: Question, response: str, settings: Settings
) -> tuple[list[Explanation], Branch]:
    """The most plausible path to one wrong response, if the search finds any, and the search's tree."""
    result = await search_tree(client, question, response, settings)
    if (best := result.best) is None:
        return [], result.branch(_step)
    names = [line.mistake for line in best.steps if isinstance(line, WrongNext) and line.mistake]
    if not names and isinstance(last := best.steps[-1], Next) and not last.final:
        names = [RULES["stops_early"].misconception.name]
    taken = tuple(misconception_named(name, question.concept) for name in names)
    return [Explanation(None, taken, tuple(map(_step, best.steps)), "model search")], result.branch(_step)


def _step(line: Line) -> Step:
    return line.step(misconception_named(line.mistake, "").id if isinstance(line, WrongNext) and line.mistake else None)
