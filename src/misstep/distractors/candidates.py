"""The wrong answers to a new question: the ends of its paths, then near misses, each scored by the ranker."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from misstep.distractors import ranker
from misstep.distractors.blend import blended
from misstep.distractors.form_edits import Edit
from misstep.distractors.near_misses import near_misses, of_an_angle, of_an_order, of_another_option, of_shares
from misstep.distractors.validity import OptionCheck
from misstep.engine.errors import names_the_question_on_error
from misstep.engine.paths import as_path, as_reasoning, listing_of
from misstep.engine.plans.turns import with_turns, worked_turns
from misstep.engine.tree import State, finish
from misstep.maths import MathsError, Term, number
from misstep.maths import terms as t
from misstep.problems import RIGHT, Problem
from misstep.problems.key import Kind
from misstep.problems.right_answers import Unknown
from misstep.records import Path, Reasoning
from misstep.records.reasoning import NEAR_MISS, TRUSTED

NEAR_MISS_WEIGHT = 1e-5
"""A near miss's weight as a student's answer. It is well below that of any path that is listed."""
MOST_NEAR_MISSES = 50
OPTIONS_EDITED = 3
"""Near misses are also made from this many of the likeliest wrong answers."""


class Derivation(NamedTuple):
    """One way to a wrong option, with what the ranker knows about it. A near miss has no path."""

    option: Term
    features: ranker.Features
    path: Path | None = None


@names_the_question_on_error
def foresee(problem: Problem) -> Reasoning:
    """The paths through a new question, from which its distractors are drawn."""
    turns = list(worked_turns(problem))
    reasoning = with_turns(problem, ranked_by_rules(problem), turns)
    return blended(problem, reasoning, turns) if turns else reasoning


def ranked_by_rules(problem: Problem) -> Reasoning:
    """The rules' paths and the near misses, each with the ranker's prior."""
    right, derivations = derive_options(problem)
    scale = sum(path.weight for path in right) or 1.0
    paths: list[Path] = []
    edits: dict[Term, float] = {}
    for option, features, path in derivations:
        chance = scale * math.exp(ranker.score(features))
        if path:
            paths.append(_without_a_guess_at_working(path)._replace(teacher_prior=chance / path.weight))
        else:
            edits[option] = edits.get(option, 0) + chance
    for option in sorted(edits, key=edits.__getitem__, reverse=True)[:MOST_NEAR_MISSES]:
        paths.append(
            Path(
                problem.notation(option),
                choices=(),
                weight=NEAR_MISS_WEIGHT,
                confidence=0.0,
                found_by=NEAR_MISS,
                identity=problem.marker.identity(option),
                teacher_prior=edits[option] / NEAR_MISS_WEIGHT,
            )
        )
    return as_reasoning(problem, right + paths)


def derive_options(problem: Problem) -> tuple[list[Path], list[Derivation]]:
    """The paths to the key, and every way to an option that may be offered."""
    if problem.fault:
        return [], []
    looks = _Looks(problem)
    right, derivations = [], []
    for reading in problem.readings:
        ends = listing_of(reading).ends
        topic = next((move.fork.method.topic for move in reversed(ends[0].moves[:2]) if not move.fork.method.minor), "")
        for end in ends:
            path = as_path(problem, reading, end, "listing")
            if path.identity == RIGHT:
                right.append(path)
            elif path.misconceptions and (look := looks.of(option := problem.notation.shaped(end.result))):
                features = ranker.of_a_path(path.misconceptions, path.weight / ends[0].weight, topic, looks.style)
                derivations.append(Derivation(option, features | look, path))
    with suppress(MathsError):
        for kind, edited in _edits(problem, [derivation.option for derivation in derivations]):
            if looks.check.allows_edit(edited, kind) and (look := looks.of(option := problem.notation.shaped(edited))):
                features = ranker.of_a_near_miss(kind, problem.key.value, looks.style, signed=looks.has_negatives)
                derivations.append(Derivation(option, features | look | ranker.of_an_edits_look(look)))
    return right, derivations


def _without_a_guess_at_working(path: Path) -> Path:
    """A reading that only happens to reach the key may suggest an option, but it is no account of a mistake."""
    return path if path.confidence >= TRUSTED else path._replace(steps=(), choices=())


class _Looks:
    """How each option of one question looks to the ranker."""

    def __init__(self, problem: Problem) -> None:
        self.check, self._key = OptionCheck(problem), problem.key.value
        self._amounts = {amount for term in _written_numbers(problem) if (amount := number(term)) is not None}
        self._total = _total_shared_out(problem)
        self._features: dict[Term, ranker.Features | None] = {}
        self.has_negatives = any(amount < 0 for amount in (*self._amounts, number(self._key) or 0))
        if problem.is_understood:
            self.style = "story" if problem.instruction.is_story else "read"
        else:
            self.style = "searched" if problem.readings else "unread"

    def of(self, option: Term) -> ranker.Features | None:
        """An option's features, or None if it may not be offered."""
        if option not in self._features:
            is_allowed = self.check.allows(option)
            look = ranker.of_the_look(option, self._key, self._amounts, self.style) if is_allowed else None
            if look and self.check.is_a_count and not isinstance(option, t.Whole):
                look["part of a count"] = 1.0
            if look and self._total is not None and _total(option) == self._total:
                look["keeps the total"] = 1.0
            self._features[option] = look
        return self._features[option]


def _edits(problem: Problem, reached: list[Term]) -> Iterator[Edit]:
    """Near misses, not yet checked. `reached` is what the wrong paths come to, likeliest first."""
    key = problem.key
    if key.kind in (Kind.WORDS, Kind.NUMERAL, Kind.LETTER) or isinstance(problem.right_answers, Unknown):
        return
    if problem.question.distractors and not problem.has_one_answer:
        return
    yield from (("a given number", choice) for choice in problem.choices)
    yield from near_misses(key.value, _quantities(problem))
    if isinstance(key.value, t.Items):
        yield from of_an_order(key.value)
    if _total_shared_out(problem) is not None:
        yield from of_shares(key.value)
    for option in list(dict.fromkeys(reached))[:OPTIONS_EDITED]:
        yield from of_another_option(option)
    yield from (("another reading", result) for result in problem.other_results)
    if not t.is_number(key.value) or (amount := number(key.value)) is None:
        return
    if key.unit and key.unit.kind == "angle":
        yield from of_an_angle(amount)
    for reading in problem.readings[:1]:
        results = dict.fromkeys(move.result for move in finish(State(reading.term)).moves if t.is_number(move.result))
        yield from (("a result on the way", result) for result in results)


def _total_shared_out(problem: Problem) -> Fraction | None:
    """The amount in the stem that the key's two numbers add up to, if there is one."""
    total = _total(problem.key.value) if problem.key.kind is Kind.LIST else None
    return total if total and any(number(given.term) == total for given in problem.instruction.givens) else None


def _total(pair: Term) -> Fraction | None:
    is_a_pair = isinstance(pair, t.Items | t.Either | t.Ratio) and len(pair.parts) == 2
    return number(t.Add(*pair.parts)) if is_a_pair else None


def _quantities(problem: Problem) -> list[Term]:
    """The numbers in the stem's figures, or failing those the ones that its words imply."""
    givens = [
        given for given in problem.instruction.givens if t.is_number(given.term) or isinstance(given.term, t.Percent)
    ]
    written = [*(given.term for given in givens if not given.spare), *_written_numbers(problem)]
    return list(dict.fromkeys(written)) or [given.term for given in givens]


def _written_numbers(problem: Problem) -> list[Term]:
    return [term for piece in problem.instruction.mathematics for term in _numbers_in(piece)]


def _numbers_in(term: Term) -> Iterator[Term]:
    """Each number in a term, with the sign that stands before it."""
    if t.is_number(term):
        yield term
        return
    for place, part in enumerate(term.parts):
        numbers = list(_numbers_in(part))
        if isinstance(term, t.Sub) and place and numbers and t.letters(term):
            numbers[0] = -numbers[0]
        yield from numbers
