"""The record of what one question asks. It is made once, by `misstep.reading.read_problem`."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from misstep.maths import Term
from misstep.problems.fixed_options import goes_last, stays_in_place
from misstep.problems.identities import WrongForm, verdict_of
from misstep.problems.instruction import Instruction
from misstep.problems.key import Key, Kind
from misstep.problems.marking import Marker
from misstep.problems.notation import Notation
from misstep.problems.plan import Plan
from misstep.problems.right_answers import AnyThatMeets, OneValue, RightAnswers, Unknown
from misstep.records import Question, Verdict
from misstep.records.reasoning import TRUSTED, UNCONFIRMED


class Reading(NamedTuple):
    """A term that a stem may be asking for.

    `weight` ranks it among its reader's other readings. `confidence` is the trust that it earns by reaching the key.
    A `literal` reading accounts for every word of the stem, so it can supply a missing key or contradict a given one.
    `plan` is the plan that the term was made from, if there is one.
    """

    term: Term
    reader: str
    weight: float = 1.0
    confidence: float = 1.0
    literal: bool = False
    plan: Plan | None = None

    @property
    def is_trusted(self) -> bool:
        """Whether it can support a diagnosis."""
        return self.confidence >= TRUSTED

    @property
    def is_learned(self) -> bool:
        """Whether it was found by a fitted model."""
        return self.reader in ("vocabulary", "library", "quantities")


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    """A question, with its key worked out if it had none.

    `readings` reach the key, best first, and their weights add to 1. `withheld` holds what the stem comes to where that
    is not the key: if the key is mistaken, one of those may be the right answer, so none is offered. A `rival_key`
    is one of them that the stem's words make far likelier than the key. `other_results` come from readings that a
    trusted one ruled out, and so answer questions that were not asked. `choices` are the values that the stem lists,
    if it asks the student to choose one. A `fault` says why the question cannot be used.

    `plan` is the question's plan, if that reaches the key, and `plan_fault` says why one could not be read or run.
    `remarks` are what the teacher should know of it.
    """

    question: Question
    instruction: Instruction
    key: Key
    right_answers: RightAnswers = field(default_factory=OneValue)
    readings: tuple[Reading, ...] = ()
    choices: tuple[Term, ...] = ()
    withheld: tuple[Term, ...] = ()
    rival_key: Term | None = None
    other_results: tuple[Term, ...] = ()
    plan: Plan | None = None
    plan_fault: str = ""
    remarks: tuple[str, ...] = ()
    fault: str = ""
    note: str = ""

    @property
    def is_understood(self) -> bool:
        """Whether its best reading can support a diagnosis."""
        return bool(self.readings) and self.readings[0].is_trusted

    @property
    def has_a_trusted_plan(self) -> bool:
        return self.plan is not None and self.plan.is_trusted

    def confidence_in(self, reading: Reading) -> float:
        """The trust in one of its readings. None is trusted unless the best one is."""
        return reading.confidence if self.is_understood else min(reading.confidence, self.readings[0].confidence)

    @property
    def has_one_answer(self) -> bool:
        return not isinstance(self.right_answers, Unknown | AnyThatMeets)

    @property
    def need_for_options(self) -> str:
        """Why the question means nothing without the teacher's options. It is empty if the question stands alone."""
        if self.key.kind is Kind.LETTER:
            return "its options are only letters."
        if stays_in_place(self.question) or goes_last(self.question.key):
            return "its options speak of each other."
        if self.instruction.picks or not self.has_one_answer:
            return "its stem picks among its options, or has many right answers."
        return ""

    @property
    def checks(self) -> tuple[str, ...]:
        """The reasons for the teacher to look at this question before printing it."""
        if self.fault:
            return (self.fault,)
        checks = [*filter(None, [self.note]), *self.remarks]
        if self.rival_key is not None:
            rival, key = self.notation(self.rival_key), self.question.key.rstrip(".")
            checks.append(f"It could be read as coming to {rival}, but its key is {key}. Check the key.")
        if isinstance(self.right_answers, Unknown):
            checks.append(
                "It may have right answers besides the key, and Misstep cannot check them, so it wrote no new options."
            )
        elif not self.is_understood and self.rival_key is None:
            checks.append(UNCONFIRMED)
        right = (text for text in self.question.distractors if self.marker.is_right(text))
        return (*checks, *(f'Your option "{text}" is a right answer, so it was left out.' for text in right))

    def is_safe_to_offer(self, identity: Hashable) -> bool:
        """Whether an answer with this identity is shown to be wrong. Only then may Misstep write it as an option."""
        if isinstance(identity, WrongForm):  # 12 + 9 is no answer to "Work out 12 + 9", but neither is it a distractor.
            return identity.is_asked_for
        return verdict_of(identity) is Verdict.WRONG and identity not in self._withheld_identities

    def is_surely_wrong(self, option: Term) -> bool:
        return self.is_safe_to_offer(self.marker.identity(option))

    @cached_property
    def _withheld_identities(self) -> set[Hashable]:
        return set(map(self.marker.identity, self.withheld))

    @cached_property
    def marker(self) -> Marker:
        planned = self.plan.wrong_words if self.plan else ()
        return Marker(self.question, self.instruction, self.key, self.right_answers, planned)

    @cached_property
    def notation(self) -> Notation:
        stated = self.instruction
        return Notation(
            self.key,
            has_decimal_commas=stated.has_decimal_commas,
            value_for_pi=stated.value_for_pi,
            rounding=stated.rounding,
            mentions_a_bearing="bearing" in stated.words,
        )
