"""Arithmetic for which Python needs one plain number, in a form that also works on a column of them.

Rules use these in place of `math.gcd`, `Fraction(a, b)` and `len(str(n))`. A rule that does not is still right, but it
has to be run once for each variant of a question. `misstep.variants.columns` has the other half of each function.
"""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any


def gcd(*numbers: Any) -> int:
    """The highest common factor of some whole numbers."""
    common: Any = 0
    for number in numbers:
        if isinstance(number, int):
            common = math.gcd(common, number) if isinstance(common, int) else common.gcd(number)
        else:
            common = number.gcd(common)
    return common  # type: ignore[no-any-return]


def lcm(*numbers: int) -> int:
    """The lowest common multiple of some whole numbers."""
    multiple = 1
    for number in numbers:
        multiple = abs(multiple * number) // (gcd(multiple, number) or 1)
    return multiple


def quotient(top: Any, bottom: Any) -> Fraction:
    """One whole number divided exactly by another."""
    return _fraction(top, bottom) if isinstance(top, int) and isinstance(bottom, int) else top / bottom


_fraction = lru_cache(maxsize=1 << 14)(Fraction)


def written_length(number: Any) -> int:
    """How many characters a whole number is written with, counting any minus sign."""
    return len(str(number)) if isinstance(number, int) else number.written_length()
