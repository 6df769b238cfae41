"""Formulas of logic: reading them, writing them, and telling whether two differ in meaning."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from misstep.compiled import lazy_regex
from misstep.maths.terms import MathsError

MAX_LENGTH = 200
MAX_FACTS = 10
"""The most basic facts whose every combination of truth values is tried."""

NOT, AND, OR, IMPLIES, IFF, ALL, SOME = "¬∧∨→↔∀∃"
_MEANINGS: dict[str, Callable[[bool, bool], bool]] = {
    IFF: operator.eq,
    IMPLIES: operator.le,
    OR: operator.or_,
    AND: operator.and_,
}
"""The binary connectives, from the one that binds most loosely."""
_SPELLINGS = {
    "": r"\\[()]|\$|\\left(?![a-z])|\\right(?![a-z])|[{}]",
    " ": r"\\[,;: ]",
    IFF: r"<[-=]>|[⇔⟺]|\\(?:[Ll]eftrightarrow|iff)",
    IMPLIES: r"[-=]>|[⇒⟹]|\\(?:[Rr]ightarrow|implies|to)(?![a-z])",
    NOT: r"[~∼]|\\(?:neg|lnot|sim)(?![a-z])",
    AND: r"&&?|\\(?:land|wedge)",
    OR: r"\\(?:lor|vee)",
    ALL: r"\\forall",
    SOME: r"\\exists",
}
_TOKEN = lazy_regex(r"[∀∃] ?[a-z],?|[A-Z]\([a-z](?:, ?[a-z])*\)|\S")
_RUN = lazy_regex(r"(?:[∀∃] ?[a-z]|[¬∧∨→↔(), ]|(?<![^\W\d_])[A-Za-z](?![^\W\d_])|[A-Z](?=\())+")


class Formula(NamedTuple):
    """A connective or a quantifier over its `parts`, or else a name. `variables` are those that it binds or takes."""

    head: str
    parts: tuple["Formula", ...] = ()
    variables: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not self.parts:
            return self.head + (f"({', '.join(self.variables)})" if self.variables else "")
        is_a_chain = self.head in (AND, OR)
        parts = [
            f"({part})" if part.head in _MEANINGS and not (is_a_chain and part.head == self.head) else str(part)
            for part in self.parts
        ]
        if self.head in _MEANINGS:
            return f" {self.head} ".join(parts)
        return self.head + "".join(f"{variable} " for variable in self.variables) + parts[0]

    def walk(self) -> Iterator["Formula"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def _respelt(text: str) -> str:
    for sign, pattern in _SPELLINGS.items():
        text = re.sub(pattern, sign, text)
    return text


@lru_cache(maxsize=1 << 10)
def read_formula(text: str) -> Formula | None:
    """The formula that a text is, provided that it has a connective or a quantifier in it."""
    tokens = _TOKEN.findall(_respelt(text).strip(" ."))[::-1] if len(text) <= MAX_LENGTH else []
    try:
        formula = _binary(tokens, 0)
    except MathsError:
        return None
    return formula if formula.parts and not tokens else None


def formulas_in(text: str) -> list[Formula]:
    """The formulas among a stem's words."""
    return list(filter(None, (read_formula(run.strip(" ,")) for run in _RUN.findall(_respelt(text)))))


def _binary(tokens: list[str], level: int) -> Formula:
    """Reads from the end of `tokens`, which are in reverse."""
    if level == len(_MEANINGS):
        return _unary(tokens)
    sign, left = list(_MEANINGS)[level], _binary(tokens, level + 1)
    return Formula(tokens.pop(), (left, _binary(tokens, level))) if tokens[-1:] == [sign] else left


def _unary(tokens: list[str]) -> Formula:
    token = tokens.pop() if tokens else " "
    variables = tuple(re.findall("[a-z]", token[1:]))
    if token == NOT or (token[0] in (ALL, SOME) and variables):
        return Formula(token[0], (_unary(tokens),), variables)
    if token[0].isascii() and token[0].isalpha():
        return Formula(token[0], (), variables)
    if token == "(" and (inner := _binary(tokens, 0)) and tokens[-1:] == [")"]:
        tokens.pop()
        return inner
    raise MathsError("it is not a formula of logic")


def names_in(formula: Formula) -> set[tuple[str, int]]:
    """Each proposition or predicate, with how many variables it takes."""
    return {(node.head, len(node.variables)) for node in formula.walk() if not node.parts}


def truth_values(formula: Formula, names: set[tuple[str, int]]) -> list[bool]:
    """The formula's value in every world of two things. Without quantifiers, that is its column of a truth table."""
    facts = [(name, things) for name, count in sorted(names) for things in product((0, 1), repeat=count)]
    if len(facts) > MAX_FACTS or sum(node.head in (ALL, SOME) for node in formula.walk()) > MAX_FACTS // 2:
        raise MathsError("it has too many names")
    worlds = product((True, False), repeat=len(facts))
    return [_is_true(formula, dict(zip(facts, world, strict=True)), {}) for world in worlds]


def _is_true(formula: Formula, world: Mapping[tuple[str, tuple[int, ...]], bool], bound: Mapping[str, int]) -> bool:
    head, parts, variables = formula
    if not parts:
        if not bound.keys() >= set(variables):
            raise MathsError("it has a variable that no quantifier binds")
        return world[head, tuple(bound[variable] for variable in variables)]
    if head in (ALL, SOME):
        cases = (_is_true(parts[0], world, {**bound, variables[0]: thing}) for thing in (0, 1))
        return all(cases) if head == ALL else any(cases)
    values = [_is_true(part, world, bound) for part in parts]
    return not values[0] if head == NOT else _MEANINGS[head](*values)


def surely_differ(first: Formula, second: Formula) -> bool:
    """Whether some world makes one true and the other false. Formulas in other letters may mean the same."""
    try:
        names = names_in(first)
        return names == names_in(second) and truth_values(first, names) != truth_values(second, names)
    except MathsError:
        return False


def in_standard_order(formula: Formula) -> Formula:
    """A formula with the parts of each "and" and "or" sorted, since their order says nothing."""
    parts = tuple(map(in_standard_order, formula.parts))
    if formula.head in (AND, OR):
        parts = tuple(
            sorted(inner for part in parts for inner in (part.parts if part.head == formula.head else [part]))
        )
    return formula._replace(parts=parts)
