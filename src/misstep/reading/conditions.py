"""Questions with many right answers, such as "Give a factor of 12". A wrong option fails the condition."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from misstep.engine.rules.number.factors_and_multiples import prime_factors_of
from misstep.maths import number
from misstep.maths.terms import Rel, letters
from misstep.maths.values import holds
from misstep.reading.clues import Clues

Condition = Callable[[Fraction], bool]

_ALONE: dict[str, Condition] = {
    "prime": lambda x: x.denominator == 1 and x > 1 and len(prime_factors_of(x.numerator)) == 1,
    "even": lambda x: x % 2 == 0,
    "odd": lambda x: x % 2 == 1,
    "square": lambda x: x >= 0 and math.isqrt(int(x)) ** 2 == x,
}
_AGAINST: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "factor": lambda n, x: x != 0 and x.denominator == 1 and n % x == 0,
    "multiple": lambda n, x: n != 0 and x % n == 0,
    "greater": lambda n, x: x > n,
    "less": lambda n, x: x < n,
}


def condition_of(clues: Clues, key: Fraction) -> Condition | None:
    """What every right answer must meet, where the stem says so in words that leave no doubt and the key bears out."""
    if (satisfies := statement_of(clues, key)) and len(clues.terms) == 1:
        return satisfies
    conditions = list(_conditions(clues))
    if not conditions or not clues.accounted_for(clues.numbers, " ".join(["open", *_ALONE, *_AGAINST])):
        return None
    return (lambda x: all(meets(x) for meets in conditions)) if all(meets(key) for meets in conditions) else None


def statement_of(clues: Clues, key: Fraction) -> Condition | None:
    """Satisfying the stem's one equation or inequality, if the key does. "The least" or "how many" asks for more."""
    statements = [term for term in clues.terms if isinstance(term, Rel)]
    if len(statements) != 1 or len(unknowns := letters(statements[0])) != 1 or clues.has("lower|upper|how_many"):
        return None

    def satisfies(amount: Fraction) -> bool:
        return holds(statements[0], {unknowns[0].name: amount})

    return satisfies if satisfies(key) else None


def _conditions(clues: Clues) -> Iterator[Condition]:
    yield from (meets for cue, meets in _ALONE.items() if clues.has(cue))
    for cue, relates in _AGAINST.items():
        for places in clues.cues.get(cue, ()):
            if (after := clues.number_after(places)) and (amount := number(after.term)) is not None:
                yield partial(relates, amount)
