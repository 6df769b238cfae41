"""Writes a variant's key in the style of the original key, provided that it is the same kind of answer."""

import re
from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.maths.values import is_rational, round_half_up
from misstep.problems import Problem
from misstep.problems.rewriting import as_mixed
from misstep.quizzes.writing.new_numbers import SUPERSCRIPTS
from misstep.quizzes.writing.slots import CannotVaryError
from misstep.quizzes.writing.term_numbers import decimal_places, digits_in, sizes_in

MAX_GROWTH = 6
"""The largest number in a new key may be this many times larger or smaller than that in the old key."""


class KeyStyle:
    """The kind of answer that a key is, such as a whole number, a rounded decimal, a mixed number or two brackets.

    Raises `CannotVaryError` if the key is not simply the question's `result`, as when it names the step to do first.
    """

    def __init__(self, problem: Problem, result: Term) -> None:
        marker = problem.marker
        self._problem = problem
        self._key = marker.bare(marker.key.term)
        self._is_rounded = number(result) not in (None, number(self._key))
        self._key_is_result = result == self._key  # The result of rounding to two places is 4.70, with its zero.
        self._old_result = self._styled(result)
        self.digits = digits_in(self._old_result)
        read_back = marker.bare(marker.read(self._text(self._old_result)).term)
        if _node_counts(read_back) != _node_counts(self._key):
            raise CannotVaryError("its key is not in the form that working it out gives")

    def write(self, result: Term, *, loosely: bool = False) -> str | None:
        """The key for a result, or None if it is a different kind of answer or is much harder to reach."""
        new, old = self._styled(result), self._old_result
        if _kind(new) != _kind(old) or decimal_places(new) > max(decimal_places(old), decimal_places(self._key)):
            return None
        low, high = sorted((_largest_number(old), _largest_number(new)))
        both_are_small = low >= 1 and high <= 20
        if high > low * (MAX_GROWTH**2 if loosely else MAX_GROWTH) and not both_are_small:
            return None
        text = self._text(new)
        gains_a_zero = " 0 " in text and " 0 " not in self._problem.question.key  # "3 hours and 0 minutes" is odd.
        return None if gains_a_zero else text

    def _styled(self, result: Term) -> Term:
        """A numeric result as a percentage, a decimal, a fraction or a mixed number, whichever the old key is."""
        key, amount = self._key, number(result)
        if amount is None:
            return result
        if isinstance(key, t.Percent) and isinstance(key.rate, t.Num):
            return t.Percent(self._decimal(amount * 100, key.rate))
        if isinstance(key, t.Num) and not (self._key_is_result and isinstance(result, t.Num)):
            return self._decimal(amount, key)
        if isinstance(key, t.Frac | t.Mixed) and t.is_number(key) and is_rational(result):
            reduced = t.as_term(amount)
            return as_mixed(reduced) if isinstance(key, t.Mixed) and isinstance(reduced, t.Frac) else reduced
        return result

    def _decimal(self, amount: Fraction, old: t.Num) -> Term:
        if self._is_rounded:
            return t.point_at(int(round_half_up(amount * 10**old.places)), old.places)
        return t.as_decimal(amount)

    def _text(self, key: Term) -> str:
        old_text = self._problem.question.key
        text = self._problem.notation(key)
        if old_text.startswith("–"):
            text = text.replace("-", "–")
        uses_superscripts = re.search("[⁰¹²³⁴-⁹]", old_text) and "\\" not in old_text
        return with_superscripts(text) if uses_superscripts else text


def with_superscripts(text: str) -> str:
    """Plain text with x² in place of x^2."""
    whole_exponent = r"\^(?:(-?\d+)|\((-\d+)\))(?![./]?\d)"
    return re.sub(whole_exponent, lambda match: (match[1] or match[2]).translate(SUPERSCRIPTS), text)


def _node_counts(term: Term) -> Counter[str]:
    """How many nodes of each type an answer has. The order and the signs of its parts make no difference."""
    same = {"-": "+", t.Index.HEAD: "^", t.Dec.HEAD: t.Whole.HEAD, "<": ">", "≤": "≥", t.Items.HEAD: t.Either.HEAD}
    return Counter(same.get(node.head, node.head) for node in term.walk() if not isinstance(node, t.Neg))


def _kind(term: Term) -> Hashable:
    """A value that is equal for answers of the same kind, which have the same parts with the same signs.

    Each of -1, 0 and 1 is a kind of its own, and an improper fraction is not of a proper fraction's kind.
    """
    if term.head == "clock":
        return term.head
    if (amount := number(term)) in (-1, 0, 1):
        return amount
    parts = Counter((node.head, _sign(node)) for node in term.walk())
    is_improper = isinstance(term, t.Frac) and amount is not None and abs(amount) > 1
    return frozenset(parts.items()), is_improper


def _sign(node: Term) -> int:
    return min(max(node.digits, -1), 1) if isinstance(node, t.Num) else 0


def _largest_number(term: Term) -> Fraction:
    return max(sizes_in(term), default=Fraction(0)) or Fraction(1)
