"""How much an option appeals to teachers: a small log-linear model over its route and its look beside the key.

`scripts/fit_ranker.py` refits the weights. None belongs to any one question.
"""

import json
import math
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path

from misstep.engine.registry import RULES
from misstep.maths import number
from misstep.maths.terms import Frac, Mixed, Num, Term, is_number, letters

WEIGHTS = Path(__file__).with_name("ranker_weights.json")
Features = dict[str, float]

STARTING = {"rarity": -1.0, "near miss": -4.5, "keeps the total": 3.0}
"""Weights before any fitting: a path is as likely as its odds say, and a near miss is a last resort. Shares that
add up are favoured, or the key would be the only option that does."""


@cache
def weights() -> Mapping[str, float]:
    fitted: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return STARTING | fitted


def score(features: Features) -> float:
    """The logarithm of how often teachers write such an option."""
    fitted = weights()
    return sum(fitted.get(name, 0.0) * amount for name, amount in features.items())


def of_a_path(misconceptions: tuple[str, ...], share: float, topic: str, style: str) -> Features:
    """`share` is the path's weight beside the correct path's, and `topic` is that of the question's main step.

    Each rule counts at the first guess at its odds: those fitted to children are not what teachers expect.
    """
    rules = [RULES[id_] for id_ in misconceptions]
    fitted = sum(math.log(rule.misconception.odds / rule.prior_odds) for rule in rules)
    features = {"rarity": fitted - math.log(share), "further mistakes": len(rules) - 1.0, f"path, {style}": 1.0}
    features["mistakes in another topic"] = sum(rule.topic != topic for rule in rules)
    for rule in rules:
        features |= {f"rule: {rule.id}": 1.0, f"family: {rule.misconception.family}": 1.0, f"topic: {rule.topic}": 1.0}
    return features


def of_a_near_miss(kind: str, key: Term, style: str, *, signed: bool) -> Features:
    """`signed` says whether the question has any negative number in it."""
    beside = ["", f", of {_kind(key)}", f", of {_size(key)}", f", {style}", *[", with negatives"] * signed]
    return dict.fromkeys(["near miss", *(f"edit: {kind}{each}" for each in beside)], 1.0)


def of_an_edits_look(look: Features) -> Features:
    """Looks count for more in a near miss, which has nothing else to recommend it."""
    return {f"looks: {name}": amount for name, amount in look.items() if ":" not in name and " for " not in name}


def of_the_look(option: Term, key: Term, given: Collection[Fraction], style: str) -> Features:
    """How an option sits beside the key and the numbers `given` in the stem."""
    features = dict.fromkeys(["any option", *_contrasts(option, key)], 1.0)
    amount, right = number(option), number(key)
    if amount is not None and amount in given:
        features["in the stem"] = 1.0
    if amount and right:
        ratio = abs(amount / right)
        distance = min(abs(math.log10(ratio.numerator) - math.log10(ratio.denominator)), 6)
        band = next(name for limit, name in _BANDS if distance < limit)
        features |= {"far": max(distance - 1.05, 0), band: 1.0, f"band: {band}, {style}": 1.0}
        features[f"band: {band}, {_kind(key)} of {_size(key)}"] = 1.0
        features["extra digits"] = min(max(len(_digits(option)) - len(_digits(key)), 0), 5)
        features["same digits"] = float(_digits(option) == _digits(key))
        features["same denominator"] = float(amount.denominator == right.denominator)
        features["as round"] = float(right % 5 == 0 and amount % 5 == 0)
    return features


_BANDS = ((0.01, "very near"), (0.1, "near"), (0.35, "within double"), (0.95, "within ten times"), (math.inf, "beyond"))


def _contrasts(option: Term, key: Term) -> Iterator[str]:
    if _kind(option) != _kind(key):
        yield from ("another kind", f"{_kind(option)} for {_kind(key)}")
    if isinstance(option, Frac) and any(
        isinstance(part, Num) and (part.places or (part.digits == 1 and part is option.bottom)) for part in option.parts
    ):
        yield "untidy fraction"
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


def _size(key: Term) -> str:
    return f"{min(len(_digits(key)), 3)} digits"


@lru_cache(maxsize=1 << 12)
def _digits(term: Term) -> str:
    return "".join(str(abs(node.digits)).strip("0") for node in term.walk() if isinstance(node, Num))
