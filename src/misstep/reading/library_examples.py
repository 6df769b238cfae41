"""An example of each mistake that the library declares, found by running the plans on their own wordings."""

from typing import NamedTuple

from misstep.engine.library import entries
from misstep.engine.plans.turns import work_turn
from misstep.reading import read_problem


class MistakeExample(NamedTuple):
    stem: str
    key: str
    response: str


def example_of(mistake: str) -> MistakeExample | None:
    """The first wording that is read as a plan with this mistake, and that the mistake gives a wrong answer to."""
    users = [entry for entry in entries().values() if mistake in entry.labels]
    for question in (question for entry in users for question in entry.examples):
        problem = read_problem(question)
        for turn in problem.plan.turns if problem.plan and problem.is_understood else ():
            if turn.label == mistake and (worked := work_turn(problem, turn)):
                return MistakeExample(question.stem, question.key, worked.answer)
    return None
