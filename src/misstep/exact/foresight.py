"""The wrong answers to a new question: its paths, then near misses, each with its appeal to teachers."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from misstep.exact import appeal
from misstep.exact.interpretation import Interpretation, interpret
from misstep.exact.near_misses import near_misses
from misstep.exact.readers.conditions import condition_of
from misstep.exact.reasoner import as_reasoning, paths_through
from misstep.maths import RIGHT, MathsError, Term, number
from misstep.maths import terms as t
from misstep.records import Path, Question, Reasoning
from misstep.records.reasoning import NEAR_MISS

NEAR_MISS_WEIGHT = 1e-5
"""A near miss's weight as a student's answer: well below that of any path that is listed."""
MOST_DIGITS = 12
"""How many more characters than the key an option may have."""

_MEASURES = "area|perimeter|volume|length|distance|radius|side|angle|probability|speed|range|elements"


class Route(NamedTuple):
    """A way to a wrong option, with what the model of appeal knows about it."""

    path: Path
    features: appeal.Features


def foresee(question: Question) -> Reasoning:
    """The paths through a new question, from which its distractors are drawn."""
    found = interpret(question)
    paths = paths_through(found)
    right = [path for path in paths if path.identity == RIGHT]
    scale = sum(path.weight for path in right) or 1.0
    wrong = [
        path._replace(appeal=scale * math.exp(appeal.score(features)) / path.weight)
        for path, features in routes_to_options(found, paths)
    ]
    return as_reasoning(found, right + wrong)


def routes_to_options(found: Interpretation, paths: list[Path]) -> Iterator[Route]:
    """Every route to an option that is wrong, and not absurd for its question."""
    if found.fault or not found.clues:
        return
    marker = found.marker
    key = marker.bare(marker.key.term)
    unsafe = {RIGHT, *map(marker.identity, found.avoid)}
    correct = sum(path.weight for path in paths if not path.misconceptions)
    looks: dict[str, appeal.Features | None] = {}
    routes = [
        Route(path, appeal.of_a_path(path.misconceptions, path.weight / correct, trusted=path.confidence >= 0.5))
        for path in paths
        if path.misconceptions
    ]
    for path, features in (*routes, *_near_misses(found, key)):
        if path.identity not in unsafe:
            if path.answer not in looks:
                option = marker.bare(marker.read(path.answer).term)
                sensible = len(path.answer) <= 2 * len(found.question.key) + 2 * MOST_DIGITS and _is_possible(
                    option, key, found
                )
                looks[path.answer] = appeal.of_the_look(option, key) if sensible else None
            if (look := looks[path.answer]) is not None:
                yield Route(path, features | look)


def _is_possible(option: Term, key: Term, found: Interpretation) -> bool:
    """No length, price or count is negative."""
    amount, right = number(option), number(key)
    if amount is None or right is None or amount > 0 or right < 0 or not found.clues:
        return True
    unit = found.marker.key.unit
    measured = (unit is not None and unit.kind not in ("°c", "°f")) or found.clues.has(f"{_MEASURES}|how_many")
    return not measured or (amount == 0 and (unit is None or bool(found.readings)))


def _near_misses(found: Interpretation, key: Term) -> Iterator[Route]:
    clues, amount = found.clues, number(key)
    if not clues or isinstance(key, t.Word) or found.marker.is_numeral:
        return
    is_right = None
    if not found.readings and clues.has("open"):
        # Another answer may be right too, so an option must be shown to fail the question's condition.
        is_right = None if amount is None or found.question.distractors else condition_of(clues, amount)
        if is_right is None:
            return
    given = [each.term for each in clues.numbers if not each.spare] or [
        node for term in clues.terms for node in term.walk() if isinstance(node, t.Num)
    ]
    reader = found.readings[0].reader if found.readings else "unread"
    try:
        edits = list(near_misses(key, given))
    except MathsError:
        return
    for kind, term in edits:
        edited = number(term)
        if edited is not None and amount and not _is_fair(edited, amount, key, found):
            continue
        if not (is_right and (edited is None or edited.denominator > 1 or is_right(edited))):
            identity = found.marker.identity(found.notation.shaped(term))
            path = Path(found.notation(term), (), NEAR_MISS_WEIGHT, (), 0.0, NEAR_MISS, identity)
            yield Route(
                path, appeal.of_a_near_miss(kind, key, "read" if reader in ("mathematics", "vocabulary") else reader)
            )


def _is_fair(edited: Fraction, right: Fraction, key: Term, found: Interpretation) -> bool:
    """Whether an edit of a number is both believable and surely wrong."""
    assert found.clues
    if found.clues.has("probability") and 0 < right <= 1 < edited:
        return False
    if found.clues.has("estimate") and abs(edited / right - 1) < Fraction(3, 10):
        return False
    if isinstance(key, t.Whole) and found.clues.has("how_many") and edited.denominator > 1:
        return False
    return edited.denominator <= max(10_000, 100 * right.denominator) and (
        not isinstance(key, t.Num) or isinstance(t.as_decimal(edited), t.Num)
    )
