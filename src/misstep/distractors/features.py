"""What the ranker knows of an option: the way to it, and how it looks beside the key. Each feature is a number."""

import math
import re
from collections.abc import Collection
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from misstep.engine.registry import Rule
from misstep.engine.tree import State
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.problems import Problem
from misstep.problems.forms import power_of_ten
from misstep.problems.plan import Turn


class Way(NamedTuple):
    """An option comes from a path through the rules, from a turn of the library's plan, or from a near miss."""

    path: float = 0
    rarity: float = 0  # the logarithm of how much less likely the path is than the correct one
    further_mistakes: float = 0
    slips: float = 0
    in_another_topic: float = 0  # how many of its mistakes lie outside the topic of the question's main step
    at_the_main_step: float = 0
    like_its_example: float = 0  # how much the stem looks like the example of the path's first misconception
    path_in_a_story: float = 0
    path_beside_a_plan: float = 0
    guessed_path: float = 0
    turn: float = 0
    likelihood: float = 0  # the logarithm of the turn's
    guessed_turn: float = 0
    near_miss: float = 0
    near_miss_in_a_story: float = 0
    near_miss_beside_a_guess: float = 0


class Look(NamedTuple):
    another_kind: float = 0  # such as a fraction for a whole number
    whole_for_a_part: float = 0
    untidy_fraction: float = 0
    impossible: float = 0  # in the story
    keeps_the_total: float = 0  # as shares of an amount should, or the key would be the only option that does
    in_the_stem: float = 0
    zero: float = 0
    larger: float = 0
    opposite_sign: float = 0
    opposite_sign_among_negatives: float = 0
    very_near: float = 0
    near: float = 0
    within_double: float = 0
    within_ten_times: float = 0
    far: float = 0
    near_in_a_story: float = 0
    far_in_a_story: float = 0
    above_the_story: float = 0  # larger than any of its numbers, where the key is not
    below_the_story: float = 0  # no larger than its largest number, where the key is
    a_given_in_a_story: float = 0
    near_a_single_digit: float = 0
    extra_digits: float = 0
    same_digits: float = 0
    same_digits_as_a_decimal: float = 0
    same_denominator: float = 0
    as_round: float = 0
    less_round: float = 0
    algebra: float = 0


def way_of_a_path(end: State, correct: State, share: float, problem: Problem) -> Way:
    """`share` is the path's weight beside that of the `correct` one.

    Each rule counts at the first guess at its odds: those fitted to children are not what teachers expect.
    """
    rules = list(dict.fromkeys(move.rule for move in end.moves if move.rule))
    leading = [move.fork.method for move in correct.moves[:2] if not move.fork.method.minor]
    fitted = sum(math.log(rule.misconception.odds / rule.prior_odds) for rule in rules)
    return Way(
        path=1,
        rarity=fitted - math.log(share),
        further_mistakes=len(rules) - 1,
        slips=sum(rule.misconception.slip for rule in rules),
        in_another_topic=sum(not leading or rule.topic != leading[-1].topic for rule in rules),
        at_the_main_step=any(rules[0] in method.rules for method in leading),
        like_its_example=_likeness(rules[0], problem.question.stem),
        path_in_a_story=problem.instruction.is_story,
        path_beside_a_plan=problem.readings[0].reader == "library",
        guessed_path=not problem.is_understood,
    )


def way_of_a_turn(turn: Turn, problem: Problem) -> Way:
    return Way(turn=1, likelihood=math.log(turn.likelihood), guessed_turn=not problem.is_understood)


def way_of_a_near_miss(problem: Problem) -> Way:
    is_a_guess = bool(problem.readings) and not problem.is_understood
    return Way(near_miss=1, near_miss_in_a_story=problem.instruction.is_story, near_miss_beside_a_guess=is_a_guess)


class Setting:
    """What the options of one question are seen beside: its key, and the numbers that are `given` in its stem."""

    def __init__(self, problem: Problem, given: Collection[Fraction]) -> None:
        self._key, self._given, self._is_a_story = problem.key.value, given, problem.instruction.is_story
        self._key_kind, self._key_digits = _kind(self._key), _digits(self._key)
        # Beside a key such as 5.2 × 10^-4, an option is judged by its parts, and not by its size.
        self._right = right = number(self._key) if power_of_ten(self._key) is None else None
        if right:
            self._has_negatives, self._largest = min([right, *given]) < 0, max(given, default=right)
            self._key_is_above_the_story = right > self._largest
            self._is_a_single_digit = isinstance(self._key, t.Whole) and abs(right) < 10

    def look_of(self, option: Term, *, impossible: bool, keeps_the_total: bool) -> Look:
        amount = number(option)
        is_given = amount in self._given
        has_odd_parts = isinstance(option, t.Frac) and (option.bottom == t.Whole(1) or t.Dec in map(type, option.parts))
        return Look(
            another_kind=_kind(option) != self._key_kind,
            whole_for_a_part=isinstance(option, t.Whole) and self._key_kind in ("decimal", "fraction"),
            untidy_fraction=has_odd_parts or (t.is_number(option) and amount is None),
            impossible=impossible,
            keeps_the_total=keeps_the_total,
            in_the_stem=is_given,
            zero=amount is not None and not amount,
            algebra=amount is None,
            **(self._by_size(option, amount, self._right, is_given=is_given) if amount and self._right else {}),
        )

    def _by_size(self, option: Term, amount: Fraction, right: Fraction, *, is_given: bool) -> dict[str, float]:
        digits, is_a_story = _digits(option), self._is_a_story
        # Each question has a hundred options to look at, and whole numbers are far quicker to compare than fractions.
        size, key_size = amount.numerator * right.denominator, right.numerator * amount.denominator
        distance = min(abs(math.log10(abs(size)) - math.log10(abs(key_size))), 6)
        is_opposite, has_the_keys_digits = size * key_size < 0, digits == self._key_digits
        is_above_the_story = is_a_story and amount > self._largest
        return {
            "larger": size > key_size,
            "opposite_sign": is_opposite and not self._has_negatives,
            "opposite_sign_among_negatives": is_opposite and self._has_negatives,
            "very_near": distance < 0.01,
            "near": 0.01 <= distance < 0.1,
            "within_double": 0.1 <= distance < 0.35,
            "within_ten_times": 0.35 <= distance < 0.95,
            "far": max(distance - 1.05, 0),
            "near_in_a_story": is_a_story and distance < 0.35,
            "far_in_a_story": is_a_story and distance >= 0.95,
            "above_the_story": is_above_the_story and not self._key_is_above_the_story,
            "below_the_story": is_a_story and not is_above_the_story and self._key_is_above_the_story,
            "a_given_in_a_story": is_a_story and is_given,
            "near_a_single_digit": distance < 0.35 and self._is_a_single_digit,
            "extra_digits": min(max(len(digits) - len(self._key_digits), 0), 5),
            "same_digits": has_the_keys_digits,
            "same_digits_as_a_decimal": has_the_keys_digits and (isinstance(self._key, t.Dec) or right % 100 == 0),
            "same_denominator": amount.denominator == right.denominator > 1,
            "as_round": _is_round(right) and _is_round(amount),
            "less_round": _is_round(right) and not _is_round(amount),
        }


def _is_round(amount: Fraction) -> bool:
    return amount.denominator == 1 and amount.numerator % 5 == 0


def _kind(term: Term) -> str:
    if isinstance(term, t.Num):
        return term.head
    return "fraction" if t.is_number(term) else "algebra" if t.letters(term) else "form"


@lru_cache(maxsize=1 << 12)
def _digits(term: Term) -> str:
    return "".join(str(abs(node.digits)).strip("0") for node in term.walk() if isinstance(node, t.Num))


def _likeness(rule: Rule, stem: str) -> float:
    """The share of the words and signs of a rule's example that a stem has too."""
    example = _example_marks(rule)
    return len(example & _marks(stem)) / max(len(example), 1)


@cache
def _example_marks(rule: Rule) -> frozenset[str]:
    return _marks(rule.example[0])


@lru_cache(maxsize=16)
def _marks(stem: str) -> frozenset[str]:
    for command, sign in (("frac", "/"), ("times", "×"), ("div", "÷"), ("sqrt", "√")):
        stem = stem.replace(f"\\{command}", sign)
    return frozenset(re.findall(r"[a-z]{4,}|(?<=\d)\.(?=\d)|[-+×÷/^%√=:]", stem.lower().replace("−", "-")))
