"""A question whose numbers can be replaced, and the checks that new numbers must pass."""

import math
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise
from random import Random

from misstep.engine.plans.shapes import shape_code
from misstep.engine.tree import part_at, replaced, result_of
from misstep.maths import MathsError, Term, fingerprint, number, show, value
from misstep.maths import terms as t
from misstep.maths.stem_numbers import figures_in
from misstep.maths.values import is_empty_range, is_rational
from misstep.problems import Problem, Reading
from misstep.problems.instruction import Subject
from misstep.quizzes.writing.analysis import Solution
from misstep.quizzes.writing.key_style import KeyStyle
from misstep.quizzes.writing.new_numbers import with_new_numbers
from misstep.quizzes.writing.number_sampling import Digits, is_alike, proposals
from misstep.quizzes.writing.slots import CannotVaryError, Slot, parameter_names, slots_of
from misstep.quizzes.writing.story_facts import shortcuts, triangle_facts
from misstep.reading import read_problem
from misstep.reading.clues import Clues
from misstep.reading.plan_text import plan_for
from misstep.reading.problem import unread_problem, with_right_answers
from misstep.reading.spellings import spellings_of
from misstep.records import Question

PROPOSALS_PER_TRY = 8
"""Most proposals fail the check on their size, which is very cheap. Only those that pass it count as tries."""


class Template:
    """Makes variants of a question. Raises `CannotVaryError` if the question has no trusted reading.

    If it has one, but its numbers cannot safely change, there are no variants and `why_fixed` gives the reason.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._reading = _trusted_reading(problem)
        self.question = problem.question
        self.solution = Solution(self._reading.term)
        try:
            self._key_style, self._slots = self._key_style_and_slots()
            self.why_fixed = ""
        except CannotVaryError as reason:
            self._slots, self.why_fixed = (), str(reason)
        self._carried_plan = plan_for(self.question, self.question.plan) if problem.has_a_trusted_plan else ""
        self._result_can_cancel = isinstance(self.solution.result, t.Ratio | t.Frac)
        self._features = features_of(self._reading.term, result_can_cancel=self._result_can_cancel)
        self._result_is_in_stem = self.solution.result in [slot.number for slot in self._slots]
        # In a story, the sizes have a meaning: a price rises, and fewer people play both games than play either.
        self._keep_order = self._reading.reader != "mathematics"

    def variants(self, random: Random, tries: int, *, loosely: bool = False) -> Iterator[tuple[Question, Solution]]:
        """Distinct questions of the same kind, from at most `tries` sets of numbers.

        Check a variant with `reads_back` before using it. With `loosely`, numbers may be further from their old sizes.
        """
        if not self._slots:
            return
        seen = {tuple(slot.number.digits for slot in self._slots)}
        proposed = proposals(self._slots, self._key_style.digits, random, keep_order=self._keep_order)
        for digits in islice(proposed, tries * PROPOSALS_PER_TRY):
            if digits in seen:
                continue
            seen.add(digits)
            if not is_alike(self._slots, digits, keep_order=self._keep_order, loosely=loosely):
                continue
            try:
                variant = self._variant(digits, loosely=loosely)
            except MathsError:
                variant = None
            if variant and self._keeps_its_facts(variant[0].stem, variant[0].key):
                yield variant
            tries -= 1
            if tries == 0:
                return

    def keep(self, numbers: Collection[Fraction]) -> None:
        """Leaves these numbers as they are in every variant."""
        self._slots = tuple(slot for slot in self._slots if number(slot.number) not in numbers)

    def as_meant(self, question: Question, solution: Solution) -> Problem:
        """A variant's problem, on the trust that it `reads_back`. No reader runs, so it is several times quicker."""
        if self._problem.plan or len(self._problem.readings) > 1:
            return read_problem(question)
        stem, key = next(spellings_of(question.stem, question.key))
        clues, readings = Clues.of(stem, key), (self._reading._replace(term=solution.term),)
        return with_right_answers(replace(unread_problem(question, clues, key), readings=readings), clues)

    def reads_back(self, question: Question, solution: Solution) -> bool:
        """Whether a variant's stem is read as the task that its key came from, and as surely as the original was."""
        problem = read_problem(question)
        if problem.fault or not 0 < len(problem.readings) <= len(self._problem.readings):
            return False
        reading = problem.readings[0]
        is_as_sure = reading.is_trusted and reading.literal >= self._reading.literal
        return reading.term == solution.term and is_as_sure

    def key_for(self, stem: str) -> str | None:
        """The key of this question with other numbers in its stem, if it can be worked out as the old key was."""
        old, new = figures_in(self.question.stem), figures_in(stem)
        if not self._slots or len(old) != len(new):
            return None
        changes = dict(zip(map(Fraction, old), new, strict=True))
        numbers = []
        for slot in self._slots:
            whole, _, decimals = changes.get(number(slot.number) or Fraction(), show(slot.number)).partition(".")
            numbers.append(t.point_at(int(whole + decimals), len(decimals)))
        if self._stem_with(numbers) != stem or (result := self._result_with(numbers)) is None:
            return None
        key = self._key_style.write(result, loosely=True)
        return key if key and self._keeps_its_facts(stem, key) else None

    def _keeps_its_facts(self, stem: str, key: str) -> bool:
        return self._facts(stem, key) >= self._facts(self.question.stem, self.question.key)

    def _facts(self, stem: str, key: str) -> set[str]:
        """A story of two numbers must still be answered by each single operation that answered it before.

        Its reading may have reached the old key by chance, as the remainder of 2350 ÷ 1475 equals their difference.
        """
        is_certain = self._reading.literal or self._reading.reader == "mathematics"
        return triangle_facts(stem, key) | (set() if is_certain else shortcuts(stem, key))

    def _result_with(self, numbers: Sequence[t.Num]) -> Term | None:
        result = Solution(self._term_with(numbers)).result
        return result if result is not None and self._other_readings_agree(numbers, result) else None

    def _key_style_and_slots(self) -> tuple[KeyStyle, tuple[Slot, ...]]:
        return KeyStyle(self._problem, self._checked_result()), slots_of(self.question.stem, self._reading)

    def _variant(self, digits: Digits, *, loosely: bool) -> tuple[Question, Solution] | None:
        """The question with these numbers, or None if they make it a different kind of question."""
        numbers = self._numbers_from(digits)
        term = self._term_with(numbers)
        if features_of(term, result_can_cancel=self._result_can_cancel) != self._features:
            return None
        solution = Solution(term)
        if solution.result is None or solution.kind != self.solution.kind:
            return None
        if not self._other_readings_agree(numbers, solution.result):
            return None
        # The answer must not be there to copy, as it is in "the lowest common multiple of 3 and 6".
        if solution.result in numbers and not self._result_is_in_stem:
            return None
        if (key := self._key_style.write(solution.result, loosely=loosely)) is None:
            return None
        expression = self.question.expression and show(term.parts[0] if term.head == "work_out" else term)
        stem = self._stem_with(numbers)
        variant = Question(stem, key, concept=self.question.concept, expression=expression)
        if self._carried_plan and shape_code(variant) == shape_code(self.question):
            variant = replace(variant, plan=self._carried_plan)
        return variant, solution

    def _numbers_from(self, digits: Digits) -> list[t.Num]:
        return [t.point_at(new, slot.number.places) for slot, new in zip(self._slots, digits, strict=True)]

    def _stem_with(self, numbers: Sequence[t.Num]) -> str:
        changes = {
            occurrence: new
            for slot, new in zip(self._slots, numbers, strict=True)
            for occurrence in slot.occurrences
            if new != slot.number
        }
        return with_new_numbers(self.question.stem, changes)

    def _term_with(self, numbers: Sequence[t.Num]) -> Term:
        """The reading's term with a new number in each slot. A negative number stays negative."""
        term = self._reading.term
        for slot, new in zip(self._slots, numbers, strict=True):
            for place in slot.places:
                is_negative = part_at(term, place)[1] < 0
                term = replaced(term, place, -new if is_negative else new)
        return term

    def _other_readings_agree(self, numbers: Sequence[t.Num], result: Term) -> bool:
        """Whether every reading gives this result with the new numbers.

        Unless the best reading is literal, it may have reached the old key by chance, and another may be the true one.
        """
        if self._reading.literal:
            return True
        changes: dict[Term, Term] = {slot.number: new for slot, new in zip(self._slots, numbers, strict=True)}
        changes |= {-old: -new for old, new in changes.items()}
        for reading in self._problem.readings[1:]:
            other_result = result_of(reading.term.rewrite(lambda node: changes.get(node, node)))
            if not other_result or fingerprint(other_result) != fingerprint(result):
                return False
        return True

    def _checked_result(self) -> Term:
        """The reading's result. Raises `CannotVaryError` if the reading does not cover the whole question."""
        problem, result = self._problem, self.solution.result
        if self.question.pictures:
            raise CannotVaryError("its picture may show the old numbers")
        if Subject.ESTIMATE in problem.instruction.subjects and self._reading.term.head != "estimate":
            raise CannotVaryError("it asks for an estimate, and was read as an exact calculation")
        # "Which is 6/9 in its simplest form?" asks for the result. "Which is equal to 6/9?", keyed 8/12, does not.
        key_is_result = self._reading.confidence == 1 and problem.marker.bare(problem.marker.key.term) == result
        if result is None or not problem.has_one_answer or (problem.instruction.picks and not key_is_result):
            raise CannotVaryError("it picks among its options, or has many right answers")
        return result


def _trusted_reading(problem: Problem) -> Reading:
    if problem.fault:
        raise CannotVaryError(problem.fault[0].lower() + problem.fault[1:].removesuffix("."))
    if not problem.is_understood:
        raise CannotVaryError("Misstep is not sure what it asks. A plan or an expression column would say")
    return problem.readings[0]


def features_of(term: Term, *, result_can_cancel: bool) -> list[Hashable]:
    """The facts about a term that a variant must share, node by node.

    They say which fractions are proper, which fractions and results cancel, which parts come out whole or negative,
    which ranges are empty, and which numbers form a sequence. If the result is a fraction or a ratio, the operands of
    a task are treated as a quotient too.
    """
    features: list[Hashable] = []
    for node in term.walk():
        is_quotient = isinstance(node, t.Frac | t.Ratio) or (result_can_cancel and isinstance(node, t.Call))
        if is_quotient and all(isinstance(part, t.Whole) for part in node.parts):
            sizes = [abs(part[1]) for part in node.parts]
            features.append((math.gcd(*sizes) == 1, sizes[0] < sizes[-1], sizes[0] == sizes[-1]))
        if isinstance(node, t.Add | t.Sub) and len(denominators := _denominators(node)) == 2:
            features.append((math.gcd(*denominators) == 1, math.lcm(*denominators) in denominators))
        if isinstance(node, t.Add | t.Sub | t.Mul) and is_rational(node) and (denominators := _denominators(node)):
            uncancelled = math.prod(denominators) if isinstance(node, t.Mul) else math.lcm(*denominators)
            features.append(value(node).denominator == uncancelled)
        if node.parts and (amount := number(node)) is not None:
            features.append((amount > 0, amount < 0, amount.denominator == 1, is_rational(node)))
        if isinstance(node, t.Rel):
            features.append(is_empty_range(node))
        if isinstance(node, t.Root) and isinstance(node.radicand, t.Whole):
            has_square_factor = any(node.radicand.digits % (n * n) == 0 for n in range(2, 13))
            features.append(has_square_factor)
        if "digit" in parameter_names(node):  # "The digit 3 in 4393" would have two answers.
            features.append(show(node.parts[-1]).count(show(node.parts[0])))
        if "terms" in parameter_names(node):  # The first operand may be a position, not a term of the sequence.
            features += [_progression(node.parts), _progression(node.parts[1:])]
    return features


def _denominators(term: Term) -> list[int]:
    return [node.bottom.digits for node in term.walk() if isinstance(node, t.Frac) and isinstance(node.bottom, t.Whole)]


def _progression(terms: Sequence[Term]) -> tuple[bool, bool]:
    """Whether three or more numbers form an arithmetic progression, and whether they form a geometric one."""
    amounts = [amount for term in terms if (amount := number(term))]
    if len(amounts) < max(len(terms), 3):
        return False, False
    return len({b - a for a, b in pairwise(amounts)}) == 1, len({b / a for a, b in pairwise(amounts)}) == 1
