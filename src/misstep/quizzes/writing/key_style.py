"""A new result, written as the old key was, if it is the same sort of answer."""

import re
from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

from misstep.maths import Term, number, value
from misstep.maths import terms as t
from misstep.maths.values import is_rational, round_half_up
from misstep.problems import Problem
from misstep.problems.notation import as_mixed
from misstep.quizzes.writing.slots import Fixed
from misstep.quizzes.writing.stem_numbers import SUPERSCRIPTS

GROWTH = 6
"""How many times larger or smaller than the old key's largest number a new key's may be."""


class KeyStyle:
    """The sort of answer that a key is: whole, rounded, a mixed number, two brackets. Raises `Fixed` for a key that
    is not simply its question's `result`, such as the step to do first."""

    def __init__(self, found: Problem, result: Term) -> None:
        self._found, self._key = found, found.marker.bare(found.marker.key.term)
        self._is_rounded = number(result) not in (None, number(self._key))
        self._is_as_written = result == self._key  # as 4.70 is, when it was rounded to two places
        self._model = self._shaped(result)
        self.digits = [abs(node.digits) for node in self._model.walk() if isinstance(node, t.Num)]
        written = found.marker.read(self._text(self._model)).term
        if _outline(found.marker.bare(written)) != _outline(self._key):
            raise Fixed("its key is not in the form that working it out gives")

    def write(self, result: Term, *, loosely: bool = False) -> str | None:
        """The key for a result, or None if it is a different sort of answer or much harder to reach."""
        new, old = self._shaped(result), self._model
        if _sort(new) != _sort(old) or _places(new) > max(_places(old), _places(self._key)):
            return None
        low, high = sorted((_size(old), _size(new)))
        if high > low * GROWTH ** (1 + loosely) and not (low >= 1 and high <= 20):
            return None
        text = self._text(new)
        return None if " 0 " in text and " 0 " not in self._found.question.key else text  # 3 hours and 0 minutes

    def _shaped(self, result: Term) -> Term:
        key, amount = self._key, number(result)
        if amount is None:
            return result
        if isinstance(key, t.Percent) and isinstance(key.rate, t.Num):
            return t.Percent(self._decimal(amount * 100, key.rate))
        if isinstance(key, t.Num) and not (self._is_as_written and isinstance(result, t.Num)):
            return self._decimal(amount, key)
        if isinstance(key, t.Frac | t.Mixed) and t.is_number(key) and is_rational(result):
            reduced = t.as_term(amount)
            return as_mixed(reduced) if isinstance(key, t.Mixed) and isinstance(reduced, t.Frac) else reduced
        return result

    def _decimal(self, amount: Fraction, like: t.Num) -> Term:
        if self._is_rounded:
            return t.point_at(int(round_half_up(amount * 10**like.places)), like.places)
        return t.as_decimal(amount)

    def _text(self, key: Term) -> str:
        old = self._found.question.key
        text = self._found.notation(key).replace("-", "–" if old.startswith("–") else "-")
        return with_superscripts(text) if re.search("[⁰¹²³⁴-⁹]", old) and "\\" not in old else text


def with_superscripts(text: str) -> str:
    """Plain text with x² for x^2."""
    return re.sub(r"\^(?:(-?\d+)|\((-\d+)\))(?![./]?\d)", lambda m: (m[1] or m[2]).translate(SUPERSCRIPTS), text)


def _outline(term: Term) -> Counter[str]:
    """What an answer is made of, whatever the order and the signs of its parts."""
    same = {"-": "+", t.Index.HEAD: "^", t.Dec.HEAD: t.Whole.HEAD, "<": ">", "≤": "≥", t.Items.HEAD: t.Either.HEAD}
    return Counter(same.get(node.head, node.head) for node in term.walk() if not isinstance(node, t.Neg))


def _sort(term: Term) -> Hashable:
    """An answer's parts with their signs. 0 and 1 are sorts of their own, and so is an improper fraction."""
    if term.head == "clock":
        return term.head
    if (amount := number(term)) in (-1, 0, 1):
        return amount
    parts = Counter((node.head, isinstance(node, t.Num) and min(max(node.digits, -1), 1)) for node in term.walk())
    return frozenset(parts.items()), isinstance(term, t.Frac) and amount is not None and abs(amount) > 1


def _places(term: Term) -> int:
    return max((node.places for node in term.walk() if isinstance(node, t.Num)), default=0)


def _size(term: Term) -> Fraction:
    sizes = (abs(value(node)) for node in term.walk() if isinstance(node, t.Num))
    return max(sizes, default=Fraction(0)) or Fraction(1)
