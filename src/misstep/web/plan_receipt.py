"""What became of each question's plan, for the review page."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from misstep.llm.auto.requests import can_be_planned
from misstep.reading import read_problem
from misstep.records import Question


class PlanState(StrEnum):
    CHECKED = "checked"
    UNCONFIRMED = "unconfirmed"
    OPEN = "open"
    DISAGREES = "disagrees"
    MALFORMED = "malformed"
    UNUSED = "unused"
    MISSING = "missing"
    NOT_WANTED = "not wanted"


_REASONS = {
    PlanState.CHECKED: "Misstep ran its plan, and reached the key from the question’s own numbers.",
    PlanState.UNCONFIRMED: "Its plan reaches the key, but not from the question’s numbers. It only suggests options.",
    PlanState.OPEN: "Its plan says that other answers than the key are right too.",
    PlanState.UNUSED: "Its plan does not fit it, and is not used.",
    PlanState.MISSING: "It has no plan.",
    PlanState.NOT_WANTED: "It takes no plan, since it has no usable key or no single answer of its own.",
}


class PlanReport(NamedTuple):
    """The state of one question's plan, and a sentence that explains it. Its `number` counts from 1."""

    number: int
    plan: str
    state: PlanState
    reason: str


def plan_reports(questions: Sequence[Question]) -> list[PlanReport]:
    reports = []
    for number, question in enumerate(questions, 1):
        state = _state_of(question)
        reason = _REASONS.get(state) or " ".join(read_problem(question).remarks)
        reports.append(PlanReport(number, question.plan, state, reason))
    return reports


def _state_of(question: Question) -> PlanState:
    if not question.plan:
        return PlanState.MISSING if can_be_planned(question) else PlanState.NOT_WANTED
    problem = read_problem(question)
    if problem.plan_fault:
        return PlanState.MALFORMED
    if problem.plan is None:
        return PlanState.DISAGREES if problem.remarks else PlanState.UNUSED
    if problem.plan.is_open:
        return PlanState.OPEN
    return PlanState.CHECKED if problem.plan.is_trusted else PlanState.UNCONFIRMED
