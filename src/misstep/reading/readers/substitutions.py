"""Formulae and functions in a stem, with values for their letters."""

from collections.abc import Iterator

from misstep.engine import rules
from misstep.engine.polynomials import X, Y
from misstep.engine.rules.algebra import equations, functions
from misstep.maths import number
from misstep.maths import terms as t
from misstep.maths.terms import Term, is_number, letters
from misstep.problems import Reading
from misstep.reading.clues import Clues
from misstep.reading.mentions import cell_term


def substitution_readings(terms: list[Term], clues: Clues) -> Iterator[Reading]:
    """A formula, with values for its letters from the stem or a table."""
    given = {
        term.left: term.right
        for term in terms
        if isinstance(term, t.Rel)
        and term.head == "="
        and isinstance(term.left, t.Sym)
        and (number(term.right) is not None or (isinstance(term.right, t.Point) and not letters(term.right)))
    }
    yield from _iterations(terms)
    yield from _from_an_equation(terms, clues)
    for formula in (term for term in terms if letters(term) and not (isinstance(term, t.Rel) and term.left in given)):
        body = formula.right if isinstance(formula, t.Rel) and functions.is_name(formula.left) else formula
        if isinstance(body, t.Items | t.Point) or functions.is_name(body):
            continue
        for values, trust in _assignments(body, formula, given, terms, clues):
            pairs = [term for pair in values.items() for term in pair]
            unknown = [letter for letter in letters(body) if letter not in values]
            literal = trust == 1 and clues.accounted_for(clues.terms, "substitute")
            if not unknown and not isinstance(body, t.Rel):
                yield Reading(functions.substitute(body, *pairs), "mathematics", trust, trust, literal)
            elif (
                len(unknown) == 1 and isinstance(formula, t.Rel) and set(letters(formula)) - set(values) == set(unknown)
            ):
                equation = functions.with_values(formula, values)
                yield Reading(equations.solve(equation, unknown[0]), "mathematics", trust, trust, literal)


def _assignments(
    body: Term, formula: Term, given: dict[t.Sym, Term], terms: list[Term], clues: Clues
) -> Iterator[tuple[dict[t.Sym, Term], float]]:
    """Values for a formula's letters, each set with the trust that it deserves."""
    own = {letter: amount for letter, amount in given.items() if letter in letters(formula)}
    if own:
        yield own, 1.0
        return
    for point in (term for term in terms if isinstance(term, t.Point)):
        named = zip((X, Y), point.parts, strict=False)
        if known := {name: each for name, each in named if is_number(each)}:
            yield known, 0.8
    for table in clues.tables:
        for line in (*table, *zip(*table, strict=False)):
            name, *cells = map(cell_term, line)
            if isinstance(name, t.Sym) and name in letters(formula):
                yield from (({name: cell}, 0.8) for cell in cells if cell is not None and is_number(cell))
    if len(letters(body)) == 1 and not isinstance(body, t.Rel):
        # "f(3)", "the 15th term", "when x is 4"
        applied = [
            term.right
            for term in terms
            if functions.is_name(term) and isinstance(term, t.Mul) and is_number(term.right)
        ]
        amounts = applied or [quantity.term for quantity in clues.numbers][:4]
        yield from (({letters(body)[0]: amount}, 1.0 if applied else 0.8) for amount in amounts)


def _iterations(terms: list[Term]) -> Iterator[Reading]:
    """A later term of a recurrence such as `u_{n+1} = 2u_n - 3`, given one such as `u_1 = 5`."""
    named = [
        term for term in terms if term.head == "=" and isinstance(term.parts[0], t.Sym) and "_" in term.parts[0][1]
    ]
    for rule in (term.parts[1] for term in named if len(letters(term.parts[1])) == 1):
        for first in (term.parts[1] for term in named if is_number(term.parts[1])):
            yield from (
                Reading(rules.function_machines.term_by_rule(rule, first, position), "mathematics", 2, 0.9)
                for position in range(2, 6)
            )


def _from_an_equation(terms: list[Term], clues: Clues) -> Iterator[Reading]:
    """An expression's value, given an equation in its letter; or the position at which a sequence has some value."""
    for expression in [term for term in terms if len(letters(term)) == 1 and isinstance(term, t.Binary | t.Frac)][:4]:
        (letter,) = letters(expression)
        if isinstance(expression, t.Rel):
            continue
        for equation in (
            term for term in terms if term.head == "=" and letters(term) == (letter,) and term.parts[0] != letter
        ):
            yield Reading(functions.with_solution(expression, letter, equations.solve(equation, letter)), "mathematics")
        for quantity in clues.numbers[:4] if clues.has("sequence") else ():
            yield Reading(equations.solve(t.Rel(expression, "=", quantity.term), letter), "mathematics", 0.5, 0.8)
