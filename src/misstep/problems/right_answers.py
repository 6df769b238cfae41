"""The set of a question's right answers. Each kind of set judges an answer whose value is not the key's."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from typing import Protocol

from misstep.maths import Term, fingerprint, number
from misstep.maths import terms as t
from misstep.maths.values import is_rational, numeric_value, round_half_up, runs_past
from misstep.maths.whole_numbers import written_length
from misstep.problems.conditions import Condition, all_met
from misstep.records import Verdict

PI_TOLERANCE = Fraction(11, 10_000)
"""How far an answer moves, as a share of itself, when π is taken as 3.14 or 22/7."""


class RightAnswers(Protocol):
    def judge(self, answer: Term, key: Term) -> Verdict:
        """The verdict on an answer that has the key's shape and unit, but another value."""


@dataclass(frozen=True, kw_only=True)
class OneValue:
    """The key and its fair roundings. A region, a point or an expression is one value too.

    `exact` is what the question comes to before any rounding, where a reading shows that. An answer that meets one of
    the `doubts` may be right as well, as -7 may be for "the square root of 49".
    """

    exact: Fraction | None = None
    allows_rounding: bool = True
    rests_on_pi: bool = False
    doubts: tuple[Condition, ...] = ()

    def judge(self, answer: Term, key: Term) -> Verdict:
        verdict = self._judge_number(answer, key)
        if verdict is Verdict.WRONG and any(doubt.is_met_by(answer) for doubt in self.doubts):
            return Verdict.UNSURE
        return verdict

    def _judge_number(self, answer: Term, key: Term) -> Verdict:
        given, right = numeric_value(answer), numeric_value(key)
        if given is None or not right:
            return Verdict.WRONG
        if self.rests_on_pi and abs(given / right - 1) < PI_TOLERANCE and (self.allows_rounding or is_rational(key)):
            return Verdict.RIGHT
        if not self.allows_rounding:
            return Verdict.WRONG
        exact = right if self.exact is None else self.exact
        if _is_endless(exact) and given == exact:
            return Verdict.RIGHT
        if _is_endless(exact) and _is_rounded_from(answer, exact):
            places, figures = _accuracy(answer)
            if figures >= 3 or (figures == 2 and places >= 2):
                return Verdict.UNSURE if key.head == "recurring" else Verdict.RIGHT
            key_is_rounded_too = not is_rational(key) or exact != right
            return Verdict.UNSURE if figures == 2 and places and key_is_rounded_too else Verdict.WRONG
        # The key may itself have been rounded from what the student gives.
        places, figures = _accuracy(key)
        if self.exact is None and places and figures >= 2 and _is_rounded_from(key, given):
            return Verdict.RIGHT if _is_endless(given) and figures >= 3 else Verdict.UNSURE
        return Verdict.WRONG


@dataclass(frozen=True, kw_only=True)
class WithinTolerance:
    """Any number that is no further from the key than the teacher allows."""

    tolerance: Fraction

    def judge(self, answer: Term, key: Term) -> Verdict:
        given, right = numeric_value(answer), numeric_value(key)
        if given is not None and right is not None and abs(given - right) <= self.tolerance:
            return Verdict.RIGHT
        return Verdict.WRONG


@dataclass(frozen=True, kw_only=True)
class Collection:
    """Several values. `is_ordered` is None where the question does not say whether their order matters."""

    is_ordered: bool | None
    allows_rounding: bool = True

    def judge(self, answer: Term, key: Term) -> Verdict:
        if answer.head != key.head or len(answer.parts) != len(key.parts):
            return Verdict.WRONG
        members, right = (list(term.parts) if self.is_ordered else _by_value(term) for term in (answer, key))
        each_value = OneValue(allows_rounding=self.allows_rounding)
        verdicts = {
            each_value.judge(member, other)
            for member, other in zip(members, right, strict=True)
            if fingerprint(member) != fingerprint(other)
        }
        if Verdict.WRONG in verdicts:
            return Verdict.WRONG
        return Verdict.UNSURE if Verdict.UNSURE in verdicts or self.is_ordered is None else Verdict.RIGHT


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Anything from `low` to `high` may be a fair estimate, depending on how it was reached."""

    low: Fraction
    high: Fraction

    def judge(self, answer: Term, key: Term) -> Verdict:
        amount = number(answer)
        return Verdict.UNSURE if amount is not None and self.low <= amount <= self.high else Verdict.WRONG


@dataclass(frozen=True, kw_only=True)
class AnyThatMeets:
    """Every answer that meets all the conditions."""

    conditions: tuple[Condition, ...]

    def judge(self, answer: Term, key: Term) -> Verdict:
        names = {condition.name for condition in self.conditions}
        if isinstance(key, t.Items) and {"+": "has_sum", "×": "has_product"}.get(answer.head) in names:  # 17 + 19
            answer = t.Items(*_operands(answer, answer.head))
        if isinstance(key, t.Items) and (answer.head != key.head or len(answer.parts) != len(key.parts)):
            return Verdict.WRONG if isinstance(answer, t.Items) else Verdict.UNSURE
        is_met = all_met([condition.is_met_by(answer) for condition in self.conditions])
        return Verdict.UNSURE if is_met is None else Verdict.RIGHT if is_met else Verdict.WRONG


@dataclass(frozen=True, kw_only=True)
class Antiderivatives:
    """The key with any number added to its `constant` of integration, and with any letter for that constant.

    If the key leaves its constant out, a student may still write one.
    """

    constant: t.Sym

    def judge(self, answer: Term, key: Term) -> Verdict:
        key = key if self.constant in t.letters(key) else key + self.constant
        constants = [letter for letter in t.letters(answer) if letter == self.constant or letter not in t.letters(key)]
        if len(constants) != 1:
            return Verdict.WRONG
        renamed = answer.rewrite(lambda node: self.constant if node == constants[0] else node)
        if fingerprint(renamed) == fingerprint(key):
            return Verdict.RIGHT
        if any(node.head == "abs" for node in key.walk()) > any(node.head == "abs" for node in answer.walk()):
            return Verdict.WRONG
        # The constant is fixed, since -C and 2C are as good as C. A difference of nearly zero has no digits to
        # compare, so it is moved away from zero.
        difference = _with(renamed - key, {self.constant: t.Frac(97, 13)}) + 1_000
        return Verdict.RIGHT if isinstance(fingerprint(difference), Fraction) else Verdict.WRONG


@dataclass(frozen=True, kw_only=True)
class GeneralSolution:
    """The key with any letters for its arbitrary `constants`."""

    constants: tuple[t.Sym, ...]

    def judge(self, answer: Term, key: Term) -> Verdict:
        variables = [letter for letter in t.letters(key) if letter not in (*self.constants, t.E)]
        own_constants = [letter for letter in t.letters(answer) if letter not in (*variables, t.E)]
        if isinstance(answer, t.Rel) or len(own_constants) > len(self.constants):
            return Verdict.UNSURE
        if len(own_constants) < len(self.constants):
            return Verdict.WRONG
        for constants in permutations(self.constants):
            if fingerprint(_with(answer, dict(zip(own_constants, constants, strict=True)))) == fingerprint(key):
                return Verdict.RIGHT
        return Verdict.WRONG if self._is_outside_the_family(answer, key, variables) else Verdict.UNSURE

    def _is_outside_the_family(self, answer: Term, key: Term, variables: list[t.Sym]) -> bool:
        """For a key f + A·g, whether the A that would give the answer depends on a variable. False for other keys."""
        constant, *others = self.constants
        base, with_one = (_with(key, {constant: t.Whole(amount)}) for amount in (0, 1))
        if others or fingerprint(base + constant * (with_one - base)) != fingerprint(key):
            return False
        needed = (answer - base) / (with_one - base)
        return fingerprint(needed) != fingerprint(_with(needed, dict.fromkeys(variables, t.Frac(1, 2))))


@dataclass(frozen=True)
class Unknown:
    """There may be right answers besides the key, and they cannot be checked."""

    def judge(self, answer: Term, key: Term) -> Verdict:
        return Verdict.UNSURE


def _with(term: Term, replacements: Mapping[t.Sym, Term]) -> Term:
    return term.rewrite(lambda node: replacements.get(node, node) if isinstance(node, t.Sym) else node)


def _operands(term: Term, head: str) -> list[Term]:
    return [operand for part in term.parts for operand in _operands(part, head)] if term.head == head else [term]


def _by_value(listed: Term) -> list[Term]:
    return sorted(listed.parts, key=lambda member: (numeric_value(member) or 0, repr(fingerprint(member))))


def _is_endless(amount: Fraction) -> bool:
    """Whether a number's decimal goes on for ever."""
    return runs_past(amount, 20)


def _accuracy(written: Term) -> tuple[int, int]:
    """The decimal places and the significant figures of a decimal or a percentage. Any other term has none."""
    written = written.rate if isinstance(written, t.Percent) else written
    return (written.places, written_length(abs(written.digits))) if isinstance(written, t.Num) else (0, 0)


def _is_rounded_from(written: Term, exact: Fraction) -> bool:
    places, figures = _accuracy(written)
    unit = Fraction(1, 10 ** (places + 2 * isinstance(written, t.Percent)))
    return figures > 0 and round_half_up(exact, unit) == number(written)
