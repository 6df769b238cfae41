"""A question with its numbers lifted out, and the checks that new numbers must pass."""

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise
from random import Random

from misstep.engine.tree import part_at, replaced, result_of
from misstep.maths import MathsError, Term, fingerprint, number, show
from misstep.maths import terms as t
from misstep.maths.values import is_rational
from misstep.problems import Problem, Reading
from misstep.quizzes.writing.analysis import Solution
from misstep.quizzes.writing.key_style import KeyStyle
from misstep.quizzes.writing.number_sampling import Digits, draws, is_alike
from misstep.quizzes.writing.slots import Fixed, parameters, slots_of
from misstep.quizzes.writing.stem_numbers import rewritten
from misstep.reading import read_problem
from misstep.reading.problem import has_many_answers
from misstep.records import Question
from misstep.records.reasoning import TRUSTED

DRAWS_A_TRY = 8
"""Most draws fail a glance at their size, which costs next to nothing. Only those that pass are tries."""


def trusted_reading(found: Problem) -> Reading:
    """A question's best reading. Raises `Fixed` if there is none to rely on."""
    if found.fault:
        raise Fixed(found.fault[0].lower() + found.fault[1:].removesuffix("."))
    if not found.readings or found.readings[0].confidence < TRUSTED:
        raise Fixed("Misstep is not sure what it asks. An expression column would say")
    return found.readings[0]


class Template:
    """Makes questions like one that has been read. Raises `Fixed` if it has no trusted reading.

    Where its numbers cannot safely change, `fixed` says why, and it has no variants.
    """

    def __init__(self, found: Problem) -> None:
        self._found, self._reading = found, trusted_reading(found)
        self.question, self.solution = found.question, Solution(self._reading.term)
        try:
            self._style = KeyStyle(found, self._result())
            self._slots, self.fixed = slots_of(self.question.stem, self._reading), ""
        except Fixed as reason:
            self._slots, self.fixed = (), str(reason)
        self._cancels = isinstance(self.solution.result, t.Ratio | t.Frac)
        self._build = _build(self._reading.term, cancels=self._cancels)
        self._is_copied = self.solution.result in [slot.number for slot in self._slots]
        # In a story, sizes carry meaning: a price rises, and fewer play both games than play either.
        self._in_order = self._reading.reader != "mathematics"

    def variants(self, random: Random, tries: int, *, loosely: bool = False) -> Iterator[tuple[Question, Solution]]:
        """Different questions of the same kind, from so many tries. Each has still to pass `reads_back`.

        `loosely` lets numbers stray further from their old sizes.
        """
        if not self._slots:
            return
        seen = {tuple(slot.number.digits for slot in self._slots)}
        proposals = draws(self._slots, self._style.digits, random, in_order=self._in_order)
        for digits in islice(proposals, tries * DRAWS_A_TRY):
            if digits in seen:
                continue
            seen.add(digits)
            if not is_alike(self._slots, digits, in_order=self._in_order, loosely=loosely):
                continue
            try:
                if variant := self._filled(digits, loosely):
                    yield variant
            except MathsError:
                pass
            if not (tries := tries - 1):
                return

    def reads_back(self, question: Question, solution: Solution) -> bool:
        """Whether a variant's own text, read afresh, sets the task that its key was worked out from, and as plainly."""
        found = read_problem(question)
        return (
            not found.fault
            and len(found.readings) <= len(self._found.readings)
            and any(
                each.term == solution.term
                and each.confidence >= self._reading.confidence
                and each.literal >= self._reading.literal
                for each in found.readings[:1]
            )
        )

    def _filled(self, digits: Digits, loosely: bool) -> tuple[Question, Solution] | None:
        new = [t.point_at(each, slot.number.places) for slot, each in zip(self._slots, digits, strict=True)]
        term = self._reading.term
        for slot, amount in zip(self._slots, new, strict=True):
            for place in slot.places:
                term = replaced(term, place, -amount if part_at(term, place)[1] < 0 else amount)
        if _build(term, cancels=self._cancels) != self._build:
            return None
        solution = Solution(term)
        if solution.result is None or solution.kind != self.solution.kind or not self._rivals_agree(new, solution):
            return None
        if solution.result in new and not self._is_copied:  # as the lowest common multiple of 3 and 6 could be
            return None
        if (key := self._style.write(solution.result, loosely=loosely)) is None:
            return None
        changes = {
            numeral: amount
            for slot, amount in zip(self._slots, new, strict=True)
            for numeral in slot.numerals
            if amount != slot.number
        }
        expression = self.question.expression and show(term.parts[0] if term.head == "work_out" else term)
        stem = rewritten(self.question.stem, changes)
        return Question(stem, key, concept=self.question.concept, expression=expression), solution

    def _rivals_agree(self, new: list[t.Num], solution: Solution) -> bool:
        """If words left the task open, the old key may fit one reading by chance. All must then give the new key."""
        if self._reading.literal:
            return True
        changes: dict[Term, Term] = {slot.number: amount for slot, amount in zip(self._slots, new, strict=True)}
        changes |= {-old: -amount for old, amount in changes.items()}
        rivals = (each.term.rewrite(lambda node: changes.get(node, node)) for each in self._found.readings[1:])
        assert solution.result is not None
        return all((got := result_of(each)) and fingerprint(got) == fingerprint(solution.result) for each in rivals)

    def _result(self) -> Term:
        """What the reading comes to. Raises `Fixed` if there is more to the question than its reading."""
        found, result = self._found, self.solution.result
        if self.question.pictures:
            raise Fixed("its picture may show the old numbers")
        if found.clues and found.clues.has("estimate") and self._reading.term.head != "estimate":
            raise Fixed("it asks for an estimate, and was read as an exact calculation")
        # "Which is 6/9 in its simplest form?" asks for the result. "Which is equal to 6/9?", keyed 8/12, does not.
        is_result = self._reading.confidence == 1 and found.marker.bare(found.marker.key.term) == result
        if result is None or (has_many_answers(self.question.stem) and not is_result):
            raise Fixed("it picks among its options, or has many right answers")
        return result


def _build(term: Term, *, cancels: bool) -> list[Hashable]:
    """How a question is built, node by node: what is proper, cancels, comes out whole or negative, or is a sequence.

    The operands of a task whose result `cancels` are taken as a quotient too.
    """
    facts: list[Hashable] = []
    for node in term.walk():
        is_quotient = isinstance(node, t.Frac | t.Ratio) or (cancels and isinstance(node, t.Call))
        if is_quotient and all(isinstance(part, t.Whole) for part in node.parts):
            sizes = [abs(part[1]) for part in node.parts]
            facts.append((math.gcd(*sizes) == 1, sizes[0] < sizes[-1], sizes[0] == sizes[-1]))
        if isinstance(node, t.Add | t.Sub) and len(bottoms := _denominators(node)) == 2:
            facts.append((math.gcd(*bottoms) == 1, math.lcm(*bottoms) in bottoms))
        if node.parts and (amount := number(node)) is not None:
            facts.append((amount > 0, amount < 0, amount.denominator == 1, is_rational(node)))
        if isinstance(node, t.Root) and isinstance(node.radicand, t.Whole):
            facts.append(any(node.radicand.digits % (n * n) == 0 for n in range(2, 13)))
        if "digit" in parameters(node):  # "the digit 3 in 4393" would have two answers
            facts.append(show(node.parts[-1]).count(show(node.parts[0])))
        if "terms" in parameters(node):
            facts += [_progression(node.parts[first:]) for first in (0, 1)]
    return facts


def _denominators(term: Term) -> list[int]:
    return [node.bottom.digits for node in term.walk() if isinstance(node, t.Frac) and isinstance(node.bottom, t.Whole)]


def _progression(terms: Sequence[Term]) -> tuple[bool, bool]:
    """Whether three numbers or more go up by equal steps, and whether by equal factors."""
    amounts = [amount for each in terms if (amount := number(each))]
    if len(amounts) < max(len(terms), 3):
        return False, False
    return len({b - a for a, b in pairwise(amounts)}) == 1, len({b / a for a, b in pairwise(amounts)}) == 1
