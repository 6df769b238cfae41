"""Which questions need a plan, and giving every question of a shape the plan for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.texts import Plans
from misstep.parallel import collecting_rarely, with_progress
from misstep.problems import RIGHT, verdict_of
from misstep.problems.identities import is_in_other_words
from misstep.reading import read_problem
from misstep.reasoner import Memo, Reasoner
from misstep.records import Progress, Question, Settings, Verdict, silent
from misstep.records.history import History

if TYPE_CHECKING:
    from misstep.llm.auto.requests import PlanMessage

SHARED_BY = 2
SHARE = 0.02
"""Where the rules read a question, a wrong answer that they miss is worth a model's time only if this many students,
and this share of them, gave it. The rest are mostly slips. Where only a plan reads it, one student is enough."""


class Inputs(NamedTuple):
    """A run's new questions and past responses."""

    questions: Sequence[Question]
    history: History

    @property
    def all_questions(self) -> list[Question]:
        return [*self.questions, *self.history.questions]

    def with_plans(self, plans: Plans) -> "Inputs":
        """Each question with the plan for its shape, in place of any that it had."""
        return self.replanned(lambda question: plans.get(shape_code(question), question.plan)) if plans else self

    def with_gaps_filled(self, plans: Plans) -> "Inputs":
        """Each question that has no plan with the one for its shape: from another question, or else from `plans`."""
        own = {shape_code(question): question.plan for question in reversed(self.all_questions) if question.plan}
        known = {**plans, **own}
        return self.replanned(lambda question: question.plan or known.get(shape_code(question), "")) if known else self

    def replanned(self, plan_for: Callable[[Question], str]) -> "Inputs":
        new, past = (
            tuple(replace(question, plan=plan_for(question)) for question in questions)
            for questions in (self.questions, self.history.questions)
        )
        return Inputs(new, replace(self.history, questions=past))


def plan_message(inputs: Inputs, bank: Sequence[Question] = (), memo: Memo | None = None) -> "PlanMessage":
    """The message that asks a chatbot for the plans that are wanted and are missing or malformed."""
    from misstep.llm.auto.requests import PlanRequests, one_of_each_shape

    inputs = inputs.with_gaps_filled({})
    wanting = one_of_each_shape(wanting_plans(inputs, Reasoner(Settings(), memo)))
    return PlanRequests(bank).message(wanting, inputs.all_questions)


def wanting_plans(inputs: Inputs, reasoner: Reasoner, progress: Progress = silent) -> list[Question]:
    """Every new question, and the past ones that are not understood or that have unexplained answers."""
    unexplained = unexplained_responses(inputs.history, reasoner, progress)
    return [*inputs.questions, *unexplained]


def unexplained_responses(
    history: History, reasoner: Reasoner, progress: Progress = silent
) -> dict[Question, list[str]]:
    """The wrong responses that no named mistake explains, for each past question that has any worth asking about."""
    pairs = zip(history.questions, history.response_counts(), strict=True)
    with collecting_rarely():
        found = {
            question: reasoner.remembered(
                ("unexplained", question, *counts.items()), partial(_unexplained, question, counts, reasoner)
            )
            for question, counts in with_progress(pairs, "Reasoning", len(history.questions), progress)
        }
    return {question: list(responses) for question, responses in found.items() if responses}


def with_merged_labels(inputs: Inputs, *, may_download: bool) -> Inputs:
    """The inputs with one label for each mistake in their plans, so that its evidence adds up across questions.

    Without the embedding model, only labels that are the same word for word count as one.
    """
    if not any(question.plan for question in inputs.history.questions):
        return inputs
    from misstep.llm import embeddings
    from misstep.llm.auto.merging import merge_labels

    if not (may_download or embeddings.is_on_this_machine()):
        return inputs
    merged = merge_labels({question.plan for question in inputs.all_questions if question.plan})
    return inputs.replanned(lambda question: merged.get(question.plan, ""))


def _unexplained(question: Question, counts: Mapping[str, int], reasoner: Reasoner) -> list[str]:
    problem = read_problem(question)
    if problem.fault:
        return []
    identities = zip(counts, map(problem.marker.identity, counts), strict=True)
    wrong = [
        text for text, identity in identities if verdict_of(identity) is Verdict.WRONG or is_in_other_words(identity)
    ]
    if not problem.is_understood:
        return wrong
    total = sum(counts.values())
    least = 1 if problem.readings[0].reader == "plan" else min(SHARED_BY, total)
    shared = [response for response in wrong if counts[response] >= max(least, SHARE * total)]
    if not shared:
        return []
    paths = reasoner.past_paths(question, list(counts)).paths
    reached = {RIGHT, *(path.identity for path in paths if path.misconceptions)}
    return [response for response in shared if problem.marker.identity(response) not in reached]
