"""How much an option appeals to teachers: a small log-linear model over its route and its look beside the key.

`scripts/fit_appeal.py` refits the weights. None belongs to any one question.
"""

import json
import math
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from misstep.exact.handbook import RULES
from misstep.maths import number
from misstep.maths.terms import Frac, Mixed, Num, Term, is_number, letters

WEIGHTS = Path(__file__).with_name("appeal.json")
Features = dict[str, float]

STARTING = {"rarity": -1.0, "near miss": -4.5}
"""Weights before any fitting: a path is as likely as its odds say, and a near miss is a last resort."""


@cache
def weights() -> Mapping[str, float]:
    fitted: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return STARTING | fitted


def score(features: Features) -> float:
    """The logarithm of how often teachers write such an option."""
    fitted = weights()
    return sum(fitted.get(name, 0.0) * amount for name, amount in features.items())


def of_a_path(misconceptions: tuple[str, ...], share: float, *, trusted: bool) -> Features:
    """`share` is the path's weight beside the correct path's. Each rule counts at its first guess at its odds."""
    rules = [RULES[id_] for id_ in misconceptions]
    fitted = sum(math.log(rule.misconception.odds / rule.prior_odds) for rule in rules)
    features = {"rarity": fitted - math.log(share), "further mistakes": len(rules) - 1.0, "trusted": float(trusted)}
    for rule in rules:
        features |= {f"rule: {rule.id}": 1.0, f"family: {rule.misconception.family}": 1.0, f"topic: {rule.topic}": 1.0}
    return features


def of_a_near_miss(kind: str, key: Term, reader: str) -> Features:
    names = (
        "near miss",
        f"edit: {kind}",
        f"edit: {kind}, of {_kind(key)}",
        f"edit: {kind}, {reader}",
        f"edit, {reader}",
    )
    return dict.fromkeys(names, 1.0)


def of_the_look(option: Term, key: Term) -> Features:
    """How an option sits beside the key."""
    features = dict.fromkeys(_contrasts(option, key), 1.0)
    if (amount := number(option)) and (right := number(key)):
        distance = abs(
            math.log10(abs(amount.numerator * right.denominator))
            - math.log10(abs(amount.denominator * right.numerator))
        )
        features |= {"distance": min(distance, 3), "far": max(min(distance, 6) - 1.05, 0)}
        features["extra digits"] = min(max(_digits(option) - _digits(key), 0), 5)
    return features


def _contrasts(option: Term, key: Term) -> Iterator[str]:
    if _kind(option) != _kind(key):
        yield from ("another kind", f"{_kind(option)} for {_kind(key)}")
    amount, right = number(option), number(key)
    if amount is not None and right is not None:
        if amount < 0 <= right:
            yield "negative for positive"
        yield "zero" if not amount else "larger" if amount > right else "smaller"
    elif is_number(option) and amount is None:
        yield "undefined"


def _kind(term: Term) -> str:
    if isinstance(term, Num):
        return term.head
    return "fraction" if isinstance(term, Frac | Mixed) and is_number(term) else "algebra" if letters(term) else "form"


def _digits(term: Term) -> int:
    return sum(len(str(abs(node.digits)).strip("0")) for node in term.walk() if isinstance(node, Num))
