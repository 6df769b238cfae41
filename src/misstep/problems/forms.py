"""When the form of an answer matters: 6/8 is a right answer to 1/4 + 1/2, and a wrong one to "Simplify 6/8"."""

import math
import re
from collections.abc import Callable
from functools import lru_cache

from misstep.maths import terms as t
from misstep.maths.terms import Term
from misstep.maths.values import number

Requirement = Callable[[Term, Term], bool]
"""Given a response and the key, which are equal in value, says whether the response is in the form asked for."""


@lru_cache(maxsize=64)
def requirements(stem: str) -> tuple[Requirement, ...]:
    """What a stem asks of an answer's form."""
    return tuple(requirement for words, requirement in _ASKED if words.search(stem))


def _as_simple(response: Term, key: Term) -> bool:
    if t.is_number(response):
        return _is_reduced(response) or not _is_reduced(key)
    return _is_reduced(response) >= _is_reduced(key) and _bulk(response) <= _bulk(key)


def _same_kind(response: Term, key: Term) -> bool:
    return _kind(response) == _kind(key)


def _same_parts(response: Term, key: Term) -> bool:
    return not isinstance(key, t.Ratio) or list(map(number, response.parts)) == list(map(number, key.parts))


def _as_many_places(response: Term, key: Term) -> bool:
    return not (isinstance(key, t.Dec) and isinstance(response, t.Num)) or response.places >= key.places


def _same_powers(response: Term, key: Term) -> bool:
    def exponents(term: Term) -> list[Term]:
        return sorted((node.right for node in term.walk() if isinstance(node, t.Pow | t.Index)), key=repr)

    return exponents(response) == exponents(key)


def _as_factorised(response: Term, key: Term) -> bool:
    return _factors(response) >= _factors(key)


def _as_expanded(response: Term, key: Term) -> bool:
    return _has_brackets(response) <= _has_brackets(key)


def _is_reduced(term: Term) -> bool:
    def whole_parts(node: Term) -> list[int]:
        return [part.digits for part in node.parts if isinstance(part, t.Whole)]

    return all(
        math.gcd(*whole_parts(node)) == 1 and not (isinstance(node, t.Frac) and node.bottom == t.Whole(1))
        for node in term.walk()
        if isinstance(node, t.Frac | t.Ratio) and len(whole_parts(node)) == len(node.parts)
    )


def _bulk(term: Term) -> tuple[int, int]:
    """How many terms and unknowns are written, and then how much stands under root signs and in fractions."""
    nodes = list(term.walk())
    under = [node.parts[0] if isinstance(node, t.Root) else node for node in nodes if isinstance(node, t.Root | t.Frac)]
    size = sum(abs(leaf.digits) for node in under for leaf in node.walk() if isinstance(leaf, t.Whole))
    return sum(isinstance(node, t.Add | t.Sub | t.Sym) for node in nodes), size if under else 0


def _kind(term: Term) -> str:
    return "number" if isinstance(term, t.Num) else t.Pow.HEAD if isinstance(term, t.Index) else term.head


def _factors(term: Term) -> tuple[int, int]:
    """How many factors a product has, and the size of its coefficient."""
    match term:
        case t.Mul(left, right):
            (first, a), (second, b) = _factors(left), _factors(right)
            return first + second, a * b
        case t.Pow(base, t.Whole(n)) | t.Index(base, t.Whole(n)) if 0 < n < 100:
            count, size = _factors(base)
            return count * n, size**n
        case t.Neg(operand):
            return _factors(operand)
    return 1, abs(term.digits) if isinstance(term, t.Whole) else 1


def _has_brackets(term: Term) -> bool:
    return any(
        isinstance(node, t.Mul | t.Pow | t.Neg) and any(isinstance(part, t.Add | t.Sub) for part in node.parts)
        for node in term.walk()
    )


_ASKED: list[tuple[re.Pattern[str], Requirement]] = [
    (re.compile(words, re.IGNORECASE), requirement)
    for words, requirement in [
        (r"simpl(if|est|y as)|lowest terms|\breduce |vereinfach|kürze|irréductible|化简|约分|最简", _as_simple),
        (
            r"\b(as|to|into) an? (\w+ )?(fraction|decimal|percent|percentage|mixed number)\b(?! (of|place|or))"
            r"|(en|als|como) (fracci|fraction|bruch|d[eé][cz]imal|po[u]?rcent|prozent)|化[成为]",
            _same_kind,
        ),
        (r"\bround.{0,80}(decimal place|significant|\b[ds]\.? ?[pf]\b)", _as_many_places),
        (r"\b(share|divide|split)\b[^?]{0,200} ratio|form (1 ?: ?[a-z]|[a-z] ?: ?1)\b", _same_parts),
        (r"standard (index )?form|scientific notation|single power|index form|using exponents|科学记数", _same_powers),
        (r"factori[sz]|faktorisier|prime factors|^factor\b|因式分解|分解因式", _as_factorised),
        (r"expand(?!ed form)|multiply out|desarroll|développ|ausmultipliz|展开", _as_expanded),
    ]
]
