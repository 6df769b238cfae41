"""A question with its numbers lifted out, and the checks that new numbers must pass."""

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise
from random import Random

from misstep.exact import has_many_answers, interpret, result_of
from misstep.exact.interpretation import Interpretation
from misstep.exact.readers import Reading
from misstep.exact.tree import replaced
from misstep.maths import MathsError, Term, fingerprint, number, show
from misstep.maths import terms as t
from misstep.maths.values import is_rational
from misstep.quizzes.writing.drawing import Digits, draws, is_alike
from misstep.quizzes.writing.keys import KeyStyle
from misstep.quizzes.writing.numerals import rewritten
from misstep.quizzes.writing.probing import Solution, part_at
from misstep.quizzes.writing.slots import Fixed, slots_of
from misstep.records import Question
from misstep.records.reasoning import TRUSTED

DRAWS_A_TRY = 8
"""Most draws fail a glance at their size, which costs next to nothing. Only those that pass are tries."""


def trusted_reading(found: Interpretation) -> Reading:
    """A question's best reading. Raises `Fixed` if there is none to rely on."""
    if found.fault:
        raise Fixed(found.fault[0].lower() + found.fault[1:].removesuffix("."))
    if not found.readings or found.readings[0].confidence < TRUSTED:
        raise Fixed("Misstep is not sure what it asks. An expression column would say")
    return found.readings[0]


class Template:
    """Makes questions like one that has been read. Raises `Fixed` for one whose numbers cannot safely change."""

    def __init__(self, found: Interpretation) -> None:
        self._found, self._reading = found, trusted_reading(found)
        self.question, self.solution = found.question, Solution(self._reading.term)
        if self.question.pictures:
            raise Fixed("its picture may show the old numbers")
        if self.solution.result is None or (has_many_answers(self.question.stem) and not self._asks_for_its_result()):
            raise Fixed("it picks among its options, or has many right answers")
        self.slots = slots_of(self.question.stem, self._reading)
        self._style = KeyStyle(found, self.solution.result)
        self._build = _build(self._reading.term)
        # In a story, sizes carry meaning: a price rises, and fewer play both games than play either.
        self._in_order = self._reading.reader != "mathematics"

    def variants(self, random: Random, tries: int, *, loosely: bool = False) -> Iterator[tuple[Question, Solution]]:
        """Different questions of the same kind, from so many tries. Each has still to pass `reads_back`."""
        if not self.slots:
            return
        seen = {tuple(slot.number.digits for slot in self.slots)}
        proposals = draws(self.slots, self._style.digits, random, in_order=self._in_order)
        for digits in islice(proposals, tries * DRAWS_A_TRY):
            if digits in seen:
                continue
            seen.add(digits)
            if not is_alike(self.slots, digits, in_order=self._in_order, loosely=loosely):
                continue
            try:
                if variant := self._filled(digits):
                    yield variant
            except MathsError:
                pass
            if not (tries := tries - 1):
                return

    def reads_back(self, question: Question, solution: Solution) -> bool:
        """Whether a variant's own text, read afresh, sets the task that its key was worked out from, and as plainly."""
        found = interpret(question)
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

    def _filled(self, digits: Digits) -> tuple[Question, Solution] | None:
        new = [t.point_at(each, slot.number.places) for slot, each in zip(self.slots, digits, strict=True)]
        term = self._reading.term
        for slot, amount in zip(self.slots, new, strict=True):
            for place in slot.places:
                term = replaced(term, place, -amount if part_at(term, place)[1] < 0 else amount)
        if _build(term) != self._build:
            return None
        solution = Solution(term)
        if solution.result is None or solution.kind != self.solution.kind or not self._rivals_agree(new, solution):
            return None
        if _repeats_a_number(solution) > _repeats_a_number(self.solution):
            return None
        if (key := self._style.write(solution.result)) is None:
            return None
        changes = {
            numeral: amount
            for slot, amount in zip(self.slots, new, strict=True)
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
        changes: dict[Term, Term] = {slot.number: amount for slot, amount in zip(self.slots, new, strict=True)}
        changes |= {-old: -amount for old, amount in changes.items()}
        rivals = (each.term.rewrite(lambda node: changes.get(node, node)) for each in self._found.readings[1:])
        assert solution.result is not None
        return all((got := result_of(each)) and fingerprint(got) == fingerprint(solution.result) for each in rivals)

    def _asks_for_its_result(self) -> bool:
        """As "Which is the simplest form of 6/9?" does, and "Which is equal to 6/9?", with the key 8/12, does not."""
        marker = self._found.marker
        return self._reading.confidence == 1 and marker.bare(marker.key.term) == self.solution.result


def _build(term: Term) -> list[Hashable]:
    """How a question is built, node by node: what is proper, cancels, comes out whole or negative, or is a sequence."""
    facts: list[Hashable] = []
    for node in term.walk():
        if isinstance(node, t.Frac | t.Ratio) and all(isinstance(part, t.Whole) for part in node.parts):
            sizes = [abs(part[1]) for part in node.parts]
            facts.append((math.gcd(*sizes) == 1, sizes[0] < sizes[-1], sizes[0] == sizes[-1]))
        if node.parts and (amount := number(node)) is not None:
            facts.append((amount > 0, amount < 0, amount.denominator == 1, is_rational(node)))
        if isinstance(node, t.Call) and len(node.parts) > 2:
            facts += [_progression(node.parts[first:]) for first in (0, 1)]
    return facts


def _progression(terms: Sequence[Term]) -> tuple[bool, bool]:
    """Whether three numbers or more go up by equal steps, and whether by equal factors."""
    amounts = [amount for each in terms if (amount := number(each))]
    if len(amounts) < max(len(terms), 3):
        return False, False
    return len({b - a for a, b in pairwise(amounts)}) == 1, len({b / a for a, b in pairwise(amounts)}) == 1


def _repeats_a_number(solution: Solution) -> bool:
    """Whether the key could be copied from the question, as the lowest common multiple of 3 and 6 could."""
    return isinstance(solution.result, t.Num) and solution.result in solution.term.walk()
