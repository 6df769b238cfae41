"""Derivatives, integrals, limits and sums, whether a stem asks for them in notation or in words."""

from collections.abc import Iterator

from misstep.engine import rules
from misstep.engine.exact import at, variables
from misstep.engine.polynomials import X, Y, coefficients
from misstep.engine.rules.algebra.exact_answers import tidy_up, value_at
from misstep.engine.rules.algebra.simplifying import simplified
from misstep.maths import MathsError
from misstep.maths import terms as t
from misstep.maths.terms import Sym, Term
from misstep.reading.clues import Clues
from misstep.reading.readers.definitions import (
    Function,
    functions_in,
    given_intervals,
    given_points,
    given_values,
    likely_variables,
    pieces_of,
)


def calculus_tasks(clues: Clues, key: Term) -> Iterator[Term]:
    """The tasks that the stem may be setting."""
    functions = functions_in(clues)
    yield from map(tidy_up, _derivatives(clues, functions))
    yield from map(tidy_up, _implicit_derivatives(clues))
    yield from map(tidy_up, _uses_of_derivatives(clues, functions, key))
    yield from _integrals(clues, functions, key)
    yield from map(tidy_up, _limits_and_sums(clues, functions))


def _notations(clues: Clues, head: str) -> list[Term]:
    """The stem's pieces in one notation. Each stands alone, or on one side of an equation."""
    return [side for piece in pieces_of(clues) for side in t.links(piece) if side.head == head and side.parts]


def _differentiated(term: Term) -> tuple[Term, int]:
    """What stands inside a derivative, and how many times it is differentiated."""
    if term.head != "derivative" or not term.parts:
        return term, 0
    inner, order = _differentiated(term.parts[0])
    return inner, order + 1


def _derivatives(clues: Clues, functions: list[Function]) -> Iterator[Term]:
    places = given_values(clues)
    for piece in pieces_of(clues):
        notation, *argument = piece.parts if isinstance(piece, t.Mul) else [piece]
        subject, order = _differentiated(notation)
        if not order:
            continue
        meant = [function for function in functions if function.name == subject] or functions
        if subject.parts and isinstance(variable := notation.parts[-1], Sym):
            meant = [Function(None, variable, subject), *functions]
        for function in meant:
            yield from _derivative(
                function, order, [*(place for place in argument if place != function.variable), *places]
            )
    wording = clues.wording
    for function in functions:
        if wording.has("second_derivative"):
            yield from _derivative(function, 2, places)
        elif wording.has("derivative") or (wording.has("steepness") and not _has_degree(function, 1)):
            yield from _derivative(function, 1, places)


def _implicit_derivatives(clues: Clues) -> Iterator[Term]:
    if not _notations(clues, "derivative") and not any(map(clues.wording.has, ("derivative", "steepness"))):
        return
    for piece in pieces_of(clues):
        is_a_curve = piece.head == "=" and set(variables(piece)) == {X, Y} and piece.parts[0] != Y
        if is_a_curve and not _has_degree(Function(None, X, at(piece.parts[0] - piece.parts[1], Y, X + 1)), 1):
            yield (slope := rules.tangents.differentiate_implicitly(piece, X, Y))
            yield from (value_at(value_at(slope, X, place), Y, height) for place, height in given_points(clues))


def _derivative(function: Function, order: int, places: list[Term]) -> Iterator[Term]:
    """A first or a second derivative, as a function and at each place."""
    _, x, body = function
    if order == 1:
        yield rules.differentiation.differentiate(body, x)
        yield from (rules.tangents.gradient_at(body, x, place) for place in places)
    elif order == 2:
        yield (second := rules.tangents.differentiate_twice(body, x))
        yield from (value_at(tidy_up(second), x, place) for place in places)


def _has_degree(function: Function, degree: int) -> bool:
    """Lines and parabolas have methods of their own, which need no calculus."""
    try:
        coefficients(simplified(function.body), function.variable, degree)
    except MathsError:
        return False
    return True


def _uses_of_derivatives(clues: Clues, functions: list[Function], key: Term) -> Iterator[Term]:
    wording = clues.wording
    for function in functions:
        _, x, body = function
        for place in given_values(clues):
            if wording.has("normal_line"):
                yield rules.tangents.normal_at(body, x, place)
                yield rules.tangents.normal_gradient(rules.tangents.gradient_at(body, x, place))
            elif wording.has("tangent_line"):
                yield rules.tangents.tangent_at(body, x, place)
        if wording.has("stationary_point") or (wording.has("turning_point") and not _has_degree(function, 2)):
            places = rules.tangents.stationary_places(body, x)
            has_points = any(isinstance(node, t.Point) for node in key.walk())
            yield rules.tangents.points_on(body, x, places) if has_points else places


def _integrals(clues: Clues, functions: list[Function], key: Term) -> Iterator[Term]:
    integrands = [notation.parts for notation in _notations(clues, "integral")]
    if not integrands and clues.wording.has("integral"):
        integrands = [(body, x) for _, x, body in functions]
    for piece in pieces_of(clues):  # A gradient function is given, and the curve is wanted.
        if piece.head == "=" and any(node.head == "derivative" for node in piece.parts[0].walk()):
            for letter in likely_variables(gradient := piece.parts[1]):
                integrands.append((gradient, letter))
                curve = tidy_up(rules.integration.integrate(gradient, letter))
                yield from (
                    tidy_up(rules.integration.curve_through(curve, letter, *point)) for point in given_points(clues)
                )
    for body, x, *limits in (operands for operands in integrands if len(operands) in (2, 4)):
        antiderivative = tidy_up(rules.integration.integrate(body, x))
        for low, high in [limits] if limits else given_intervals(clues):
            yield tidy_up(rules.integration.between_limits(antiderivative, x, low, high))
        if not limits:
            constants = [letter for letter in variables(key) if letter != x and letter not in variables(body)]
            yield rules.integration.with_a_constant(antiderivative, constants[0]) if constants else antiderivative


def _limits_and_sums(clues: Clues, functions: list[Function]) -> Iterator[Term]:
    yield from (rules.limits_and_sums.add_the_terms(*notation.parts) for notation in _notations(clues, "sigma"))
    for notation in _notations(clues, "limit"):
        yield rules.limits_and_sums.find_limit(*notation.parts)
        names = {function.name * function.variable: function.body for function in functions if function.name}
        if notation.parts[0] in names:
            yield rules.limits_and_sums.find_limit(names[notation.parts[0]], *notation.parts[1:])
    wording = clues.wording
    targets = [term for places in wording.matches("tends_to_a_value") for term in wording.operands(places)]
    for target in [t.INFINITY] if wording.has("tends_to_infinity") else targets:
        yield from (rules.limits_and_sums.find_limit(body, x, target) for _, x, body in functions)
