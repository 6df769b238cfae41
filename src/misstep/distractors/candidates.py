"""The wrong answers to a new question: its paths, then near misses, each with its appeal to teachers."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from misstep.distractors import ranker
from misstep.distractors.form_edits import Edit
from misstep.distractors.near_misses import near_misses, of_an_angle, of_another_option
from misstep.distractors.other_answers import other_answers
from misstep.engine.paths import as_path, as_reasoning, listing_of
from misstep.engine.polynomials import is_collected
from misstep.engine.tree import State, finish, result_of
from misstep.maths import MathsError, Term, number
from misstep.maths import terms as t
from misstep.maths.terms import is_number, letters
from misstep.maths.values import holds
from misstep.problems import RIGHT, Problem
from misstep.reading.clues import Clues
from misstep.reading.conditions import condition_of
from misstep.records import Path, Reasoning
from misstep.records.reasoning import NEAR_MISS

NEAR_MISS_WEIGHT = 1e-5
"""A near miss's weight as a student's answer: well below that of any path that is listed."""
MOST_NEAR_MISSES = 50
MOST_DIGITS = 9
"""How many more digits than the key an option may have."""

_MEASURES = "area|perimeter|volume|length|distance|radius|side|angle|probability|speed|range|elements|how_many|symmetry"


class Route(NamedTuple):
    """A way to a wrong option, with what the model of appeal knows about it. A near miss has no path."""

    option: Term
    features: ranker.Features
    path: Path | None = None


def foresee(problem: Problem) -> Reasoning:
    """The paths through a new question, from which its distractors are drawn."""
    right, routes = routes_to_options(problem)
    scale = sum(path.weight for path in right) or 1.0
    paths: list[Path] = []
    edits: dict[Term, float] = {}
    for option, features, path in routes:
        chance = scale * math.exp(ranker.score(features))
        if path:
            paths.append(path._replace(teacher_prior=chance / path.weight))
        else:
            edits[option] = edits.get(option, 0) + chance
    for option in sorted(edits, key=edits.__getitem__, reverse=True)[:MOST_NEAR_MISSES]:
        identity, liking = problem.marker.identity(option), edits[option] / NEAR_MISS_WEIGHT
        paths.append(Path(problem.notation(option), (), NEAR_MISS_WEIGHT, (), 0.0, NEAR_MISS, identity, liking))
    return as_reasoning(problem, right + paths)


def routes_to_options(problem: Problem) -> tuple[list[Path], list[Route]]:
    """The paths to the key, and every route to an option that is wrong, and not absurd for its question."""
    if problem.fault or not problem.clues:
        return [], []
    setting = _Setting(problem, problem.clues)
    right, routes = [], []
    for reading in problem.readings:
        ends = listing_of(reading).ends
        topic = next((move.fork.method.topic for move in reversed(ends[0].moves[:2]) if not move.fork.method.minor), "")
        for end in ends:
            path = as_path(problem, reading, end, "listing")
            if path.identity == RIGHT:
                right.append(path)
            elif (
                path.misconceptions
                and not problem.may_be_open
                and (look := setting.look_of(option := problem.notation.shaped(end.result)))
            ):
                share = path.weight / ends[0].weight
                routes.append(
                    Route(option, ranker.of_a_path(path.misconceptions, share, topic, setting.style) | look, path)
                )
    with suppress(MathsError):
        for kind, edited in setting.edits([route.option for route in routes]):
            if look := setting.look_of(option := problem.notation.shaped(edited)):
                features = ranker.of_a_near_miss(kind, setting.key, setting.style, signed=setting.signed)
                routes.append(Route(option, features | look | ranker.of_an_edits_look(look)))
    return right, routes


class _Setting:
    """What a question allows of its options."""

    def __init__(self, problem: Problem, clues: Clues) -> None:
        self._problem, self._clues, marker = problem, clues, problem.marker
        self.key = marker.bare(marker.key.term)
        self._amount = number(self.key)
        self._unsafe = {RIGHT, *map(marker.identity, problem.avoid)}
        self._other_answers = list(other_answers(problem, clues))
        self._looks: dict[Term, ranker.Features | None] = {}
        written = [node for term in clues.terms for node in _numbers_in(term)]
        plain = [each.term for each in clues.numbers if not each.spare]
        self._given = list(dict.fromkeys([*plain, *written])) or [each.term for each in clues.numbers]
        self._amounts = {amount for each in written if (amount := number(each)) is not None}
        self.signed = any(amount < 0 for amount in (*self._amounts, self._amount or 0))
        wordy = sum(token.text.isalpha() for token in clues.tokens) > 14
        self.style = (
            ("story" if wordy else "read") if problem.is_trusted else "searched" if problem.readings else "unread"
        )
        unit = marker.key.unit
        self._measured = (unit is not None and unit.kind not in ("°c", "°f")) or clues.has(_MEASURES)
        self._is_a_count = isinstance(self.key, t.Whole) and clues.has("how_many")
        self._is_calculation = not letters(self.key) and result_of(self.key) not in (self.key, None)

    def look_of(self, option: Term) -> ranker.Features | None:
        """How an option looks beside the key, or None if it may not be offered."""
        if option not in self._looks:
            allowed = self._is_possible(option) and self._problem.marker.identity(option) not in self._unsafe
            look = ranker.of_the_look(option, self.key, self._amounts, self.style) if allowed else None
            if look and self._is_a_count and not isinstance(option, t.Whole):
                look["part of a count"] = 1.0
            self._looks[option] = look
        return self._looks[option]

    def _is_possible(self, option: Term) -> bool:
        """An option is like the key, is surely wrong, and is no negative length, price or count."""
        is_another_line = isinstance(option, t.Rel) and is_number(option.right) and self._problem.marker.subject
        if isinstance(option, t.Word) or is_another_line:
            return True
        if not self._is_like_the_key(option) or self._may_be_right(option):
            return False
        amount = number(option)
        if amount is None or self._amount is None or amount > 0 or self._amount < 0 or not self._measured:
            return True
        return amount == 0 and (self._problem.marker.key.unit is None or bool(self._problem.readings))

    def _is_like_the_key(self, option: Term) -> bool:
        key = self.key
        if _length(option) > 2 * _length(key) + MOST_DIGITS or (
            isinstance(key, t.Point) and not isinstance(option, t.Point)
        ):
            return False
        if is_number(option):
            return not self._is_calculation or isinstance(key, t.Pow | t.Root)
        if is_number(key) and sum(isinstance(node, t.Root) or node == t.PI for node in option.walk()) > 1:
            return False
        is_uncollected = is_collected(key) and isinstance(option, t.Add | t.Sub) and not is_collected(option)
        return bool(letters(option)) == bool(letters(key)) and not is_uncollected

    def _may_be_right(self, option: Term) -> bool:
        if isinstance(option, t.Rel):
            return not letters(option) and holds(option, {})
        if isinstance(option, t.Either | t.Items) and not self._problem.is_trusted:  # two numbers with a given product
            return _product(option) == _product(self.key) is not None
        amount = number(option)
        return amount is not None and amount != self._amount and any(accepts(amount) for accepts in self._other_answers)

    def edits(self, reached: list[Term]) -> Iterator[Edit]:
        """The near misses that are surely wrong. `reached` is what the paths come to, likeliest first."""
        problem, clues = self._problem, self._clues
        if isinstance(self.key, t.Word) or problem.marker.is_numeral:
            return
        if not problem.may_be_open:
            edits = (edit for edit in self._all_edits(reached) if self._is_fair(number(edit[1])))
            # An edit that keeps the value, as 4² does for 2⁴, may be as good as the key.
            yield from (
                each
                for each in edits
                if each[0] == "another form" or not self._amount or number(each[1]) != self._amount
            )
        # Another answer may be right too, so an option must be shown to fail the question's condition.
        elif (
            self._amount is not None
            and not problem.question.distractors
            and (meets := condition_of(clues, self._amount))
        ):
            for kind, term in near_misses(self.key, self._given):
                if isinstance(term, t.Whole) and term.digits > 0 and not meets(Fraction(term.digits)):
                    yield kind, term

    def _all_edits(self, reached: list[Term]) -> Iterator[Edit]:
        yield from near_misses(self.key, self._given)
        for option in list(dict.fromkeys(reached))[:3]:
            yield from of_another_option(option)
        yield from (("another reading", each) for each in self._problem.others)
        if not is_number(self.key) or self._amount is None:
            return
        if (unit := self._problem.marker.key.unit) and unit.kind == "angle":
            yield from of_an_angle(self._amount)
        for reading in self._problem.readings[:1]:
            results = dict.fromkeys(move.result for move in finish(State(reading.term)).moves if is_number(move.result))
            yield from (("a result on the way", each) for each in results)

    def _is_fair(self, edited: Fraction | None) -> bool:
        """Whether an edit of a number is both believable and surely wrong."""
        right, clues = self._amount, self._clues
        if edited is None or not right:
            return True
        if clues.has("probability") and 0 < right <= 1 < edited:
            return False
        if clues.has("estimate") and not self._problem.readings and abs(edited / right - 1) < Fraction(3, 10):
            return False
        if self._is_a_count and edited.denominator > 1:
            return False
        ends = not isinstance(self.key, t.Num) or isinstance(t.as_decimal(edited), t.Num)
        return ends and edited.denominator <= max(10_000, 100 * right.denominator)


def _numbers_in(term: Term) -> Iterator[Term]:
    """Each number in a term, with the sign that stands before it."""
    if is_number(term):
        yield term
    for place, part in enumerate(() if is_number(term) else term.parts):
        found = list(_numbers_in(part))
        if isinstance(term, t.Sub) and place and found and letters(term):
            found[0] = -found[0]
        yield from found


def _product(pair: Term) -> Fraction | None:
    return number(t.Mul(*pair.parts)) if len(pair.parts) == 2 else None


def _length(term: Term) -> int:
    return sum(node.digits.bit_length() * 3 // 10 + 1 for node in term.walk() if isinstance(node, t.Num))
