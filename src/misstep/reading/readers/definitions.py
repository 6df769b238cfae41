"""The functions that a stem defines, and the values that it gives their variables."""

from collections.abc import Iterator
from typing import NamedTuple

from misstep.engine.exact import variables
from misstep.engine.polynomials import X, Y
from misstep.maths import terms as t
from misstep.maths.calculus_notation import CALCULUS_NOTATIONS
from misstep.maths.functions import FUNCTIONS
from misstep.maths.terms import Sym, Term
from misstep.maths.values import numeric_value
from misstep.reading.clues import Clues

MOST_FUNCTIONS = 4


class Function(NamedTuple):
    """`f(x) = 2x + 1` or `y = 2x + 1`. An expression that stands alone has no name."""

    name: Sym | None
    variable: Sym
    body: Term


def pieces_of(clues: Clues) -> list[Term]:
    """The stem's mathematics, with each list as its members."""
    return [part for term in clues.terms for part in (term.parts if isinstance(term, t.Items) else [term])]


def functions_in(clues: Clues) -> list[Function]:
    """The functions that have a name, or failing those, the expressions."""
    pieces = [piece for piece in pieces_of(clues) if not any(node.head in CALCULUS_NOTATIONS for node in piece.walk())]
    named = [function for piece in pieces for function in _defined_by(piece)]
    unnamed = (
        Function(None, variable, piece)
        for piece in pieces
        if piece.parts and not isinstance(piece, t.Rel | t.Point | t.Interval)
        for variable in likely_variables(piece)
    )
    return (named or list(unnamed))[:MOST_FUNCTIONS]


def likely_variables(expression: Term) -> list[Sym]:
    """The letter x if the expression has it, and otherwise each of its letters."""
    return [X] if X in variables(expression) else variables(expression)


def _defined_by(statement: Term) -> Iterator[Function]:
    if statement.head != "=":
        return
    *names, body = t.links(statement)
    match names[-1]:
        case t.Mul(Sym() as name, Sym() as variable) if variable in variables(body) and name not in variables(body):
            yield Function(name, variable, body)
        case Sym() as name if name not in variables(body):
            yield from (Function(name, variable, body) for variable in likely_variables(body))


def is_constant(term: Term) -> bool:
    return numeric_value(term) is not None


def is_transcendental(term: Term, x: Sym) -> bool:
    """Whether a letter stands in an exponent, or inside a logarithm or a trigonometric function."""
    insides = (
        node.right if isinstance(node, t.Pow) else node
        for node in term.walk()
        if isinstance(node, t.Pow) or node.head in FUNCTIONS
    )
    return any(x in variables(inside) for inside in insides)


def given_values(clues: Clues) -> list[Term]:
    """The numbers that a variable may take: those of `x = 2`, of `(2, 5)` and of "at 2"."""
    values = []
    for piece in pieces_of(clues):
        if piece.head == "=" and isinstance(piece.parts[0], Sym):
            values.append(piece.parts[1])
        elif isinstance(piece, t.Point):
            values.append(piece.parts[0])
    values += [term for places in clues.wording.matches("at_a_value") for term in clues.wording.operands(places)]
    return list(dict.fromkeys(filter(is_constant, values)))


def given_points(clues: Clues) -> Iterator[tuple[Term, Term]]:
    """The coordinates of `(2, 5)`, of `f(2) = 5`, and of "y = 5 when x = 2"."""
    pieces = pieces_of(clues)
    for piece in pieces:
        match piece:
            case t.Point(parts=(place, height)) | t.Rel(t.Mul(Sym(), place), height) if is_constant(place + height):
                yield place, height
    named = {piece.parts[0]: piece.parts[1] for piece in pieces if piece.head == "=" and is_constant(piece.parts[1])}
    if X in named and Y in named:
        yield named[X], named[Y]


def given_intervals(clues: Clues) -> Iterator[tuple[Term, Term]]:
    """The ends of `[1, 3]`, of `1 ≤ x ≤ 3`, of "from 1 to 3", and of two given values."""
    for piece in pieces_of(clues):
        if isinstance(piece, t.Point | t.Interval) and len(piece.parts) == 2:
            yield piece.parts[0], piece.parts[1]
        elif piece.head in ("<", "≤") and len(sides := t.links(piece)) == 3:
            yield sides[0], sides[2]
    pairs = [clues.wording.operands(places) for places in clues.wording.matches("from_one_value_to_another")]
    for pair in [*pairs, given_values(clues)]:
        if len(pair) == 2:
            yield t.links(pair[0])[-1], t.links(pair[1])[-1]
