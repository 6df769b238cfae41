"""Linear equations in two or three unknowns."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import is_taking_notes, note_a_step, noted
from misstep.engine.polynomials import Powers, is_collected, monomials
from misstep.engine.registry import Number, Op, head_of, method, misconception
from misstep.engine.rules.algebra.simplifying import simplified, simplify
from misstep.engine.rules.families import ONE_PART_ONLY, REVERSED, SIGNS, WRONG_OPERATION
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Both, Either, Matrix, Mul, Operand, Point, Rel, Sub, Sym, Term, as_term, letters

Row = tuple[Fraction, Fraction, Fraction]
"""The a, b and c of ax + by = c."""


def _rows(first: Rel, second: Rel) -> tuple[list[Sym], Row, Row]:
    """The unknowns, and each equation as a row."""
    unknowns = sorted(letters(first + second))
    if len(unknowns) != 2:
        raise MathsError("the equations do not have two unknowns")

    (a, b, c), (d, e, f) = linear_row(first, unknowns), linear_row(second, unknowns)
    return unknowns, (a, b, c), (d, e, f)


def linear_row(equation: Rel, unknowns: list[Sym]) -> list[Fraction]:
    """The coefficient of each unknown, and then the constant on the right."""
    totals: dict[Powers, Fraction] = dict.fromkeys([*(((letter, 1),) for letter in unknowns), ()], Fraction(0))
    for side, sign in zip(equation.parts, (1, -1), strict=True):
        for coefficient, powers in monomials(side if is_collected(side) else simplified(side)):
            if powers not in totals:
                raise MathsError("the equations are not linear")
            totals[powers] += sign * value(coefficient)
    *left, constant = totals.values()
    return [*left, -constant]


def _solution(unknowns: list[Sym], *values: Operand) -> Term:
    return Either(*(Rel(letter, "=", amount) for letter, amount in zip(unknowns, values, strict=True)))


def _solved(first: Row, second: Row) -> tuple[Fraction, Fraction]:
    (a, b, c), (d, e, f) = first, second
    if not (determinant := a * e - b * d):
        raise MathsError("the equations have no single solution")
    return (c * e - b * f) / determinant, (a * f - c * d) / determinant


def _note_the_elimination(unknowns: list[Sym], first: Row, second: Row) -> None:
    """Have working show the second unknown being eliminated, and then found from the first."""
    (x, y), (a, b, c), (_, e, _), (found, other) = unknowns, first, second, _solved(first, second)
    if not (b and e):
        return
    scales = abs((e / b).numerator), (e / b).denominator
    rows = [[scale * number for number in row] for scale, row in zip(scales, (first, second), strict=True)]
    if scales != (1, 1):
        scaled = Both(*(Rel(Mul(p, x) + Mul(q, y), "=", r) for p, q, r in rows))
        note_a_step(scaled, "Multiply the equations by {} and {}, so that the {} terms are the same size", *scales, y)
    sign, verb = (-1, "Subtract one equation from the other") if b * e > 0 else (1, "Add the equations")
    left, _, right = (p + sign * q for p, q in zip(*rows, strict=True))
    remaining = Rel(Mul(abs(left), x), "=", right if left > 0 else -right)
    note_a_step(Rel(x, "=", found), "{}, to get rid of {}", verb, y, by=remaining)
    put_back = Rel(Mul(a, found) + Mul(b, y), "=", c)
    note_a_step(Rel(y, "=", other), "Put that into the first equation", by=put_back)


@method(concept="simultaneous equations", written=Both)
def solve_together(first: Rel, second: Rel) -> Term:
    """Eliminate one unknown, then substitute to find the other."""
    unknowns, *rows = _rows(first, second)
    if is_taking_notes():
        _note_the_elimination(unknowns, *rows)
    return noted(_solution(unknowns, *_solved(*rows)), "Solve them together")


_PAIR = "Solve 3x + 2y = 16 and x + 2y = 8"


@misconception(solve_together, (_PAIR, "x = 12, y = -10"), odds=0.4, family=WRONG_OPERATION)
def adds_one_side_and_subtracts_the_other(first: Rel, second: Rel) -> Term | None:
    """Subtracts the left sides and adds the right sides, or the reverse.

    Reteach: write the operation beside the whole equation, and go column by column.
    """
    unknowns, (a, b, c), (d, e, f) = _rows(first, second)
    x = (c * e + b * f) / (a * e - b * d)
    return _solution(unknowns, x, (c - a * x) / b) if b else None


@misconception(solve_together, (_PAIR, "x = 4, y = 14"), odds=0.35, family=SIGNS)
def substitutes_back_with_the_wrong_sign(first: Rel, second: Rel) -> Iterator[Term]:
    """Finds one unknown, then gets a sign wrong in finding the other.

    Reteach: check the pair in the equation that you did not use.
    """
    unknowns, (a, b, c), other = _rows(first, second)
    x, y = _solved((a, b, c), other)
    if b:
        yield _solution(unknowns, x, (c + a * x) / b)
    yield from (_solution(unknowns, x, -y), _solution(unknowns, -x, y))


@misconception(solve_together, (_PAIR, "x = 4, y = 4"), odds=0.3, family=ONE_PART_ONLY)
def forgets_the_last_division(first: Rel, second: Rel) -> Term:
    """Finds one unknown, then gives a multiple of the other.

    Reteach: check the pair in both equations.
    """
    unknowns, row, other = _rows(first, second)
    x, y = _solved(row, other)
    return _solution(unknowns, x, y * row[1])


@misconception(solve_together, (_PAIR, "x = 2, y = 4"), odds=0.3, family=REVERSED)
def swaps_the_two_unknowns(first: Rel, second: Rel) -> Term:
    """Gives each unknown the other's value.

    Reteach: keep the letter beside its value on every line.
    """
    unknowns, *rows = _rows(first, second)
    return _solution(unknowns, *reversed(_solved(*rows)))


def _combined(first: Rel, second: Rel, *operations: type[Add | Sub]) -> Term:
    """The equations combined column by column, each column by its own operation."""
    (x, y), *rows = _rows(first, second)
    a, b, c = (operation(*pair) for operation, *pair in zip(operations, *rows, strict=True))
    return Rel(Mul(a, x) + Mul(b, y), "=", c)


@method(concept="simultaneous equations")
def add_equations(first: Rel, second: Rel) -> Term:
    """Add the equations column by column."""
    return _combined(first, second, Add, Add, Add)


@method(concept="simultaneous equations")
def subtract_equations(first: Rel, second: Rel) -> Term:
    """Subtract the equations column by column."""
    return _combined(first, second, Sub, Sub, Sub)


_SUBTRACTING = "Subtract the equation x + 2y = 8 from 3x + 2y = 16"


@misconception(
    (add_equations, subtract_equations), (_SUBTRACTING, "2x = 24"), key="2x = 8", odds=1.0, family=WRONG_OPERATION
)
def mixes_the_operations_between_columns(op: Op, first: Rel, second: Rel) -> Iterator[Term]:
    """Adds one column of the equations and subtracts another.

    Reteach: write the operation beside the whole equation, and go column by column.
    """
    right, wrong = (Add, Sub) if head_of(op) == add_equations.name else (Sub, Add)
    for operations in ((wrong, right, right), (right, wrong, right), (right, right, wrong)):
        yield _combined(first, second, *operations)


@method(concept="simultaneous equations", quoting=True)
def scale_equation(equation: Rel, factor: Number) -> Term:
    """Multiply every term on both sides."""
    return equation.with_parts(*(simplify(factor * side) for side in equation.parts))


@misconception(
    scale_equation,
    ("Multiply the equation 2x - 3y = 7 by 4", "8x - 12y = 7"),
    key="8x - 12y = 28",
    odds=0.7,
    family=ONE_PART_ONLY,
)
def scales_one_side_of_an_equation(equation: Rel, factor: Number) -> Term:
    """Multiplies the left side of an equation and leaves the right as it was.

    Reteach: write the factor in front of both sides, in brackets.
    """
    return equation.with_parts(simplify(factor * equation.left), equation.right)


def _eliminated(equations: tuple[Rel, ...], combine: type[Add | Sub]) -> Term:
    """The task of solving the pair that is left when one unknown is eliminated. `combine` joins their constants."""
    unknowns = sorted(letters(Either(*equations)))
    if len(unknowns) != 3:
        raise MathsError("the equations do not have three unknowns")
    rows = [linear_row(equation, unknowns) for equation in equations]
    pivot, *others = sorted(rows, key=lambda row: (not row[0], abs(row[0])))
    pair = []
    for row in others:
        b, c = (pivot[0] * row[place] - row[0] * pivot[place] for place in (1, 2))
        constant = value(combine(pivot[0] * row[3], row[0] * pivot[3]))
        pair.append(Rel(Mul(b, unknowns[1]) + Mul(c, unknowns[2]), "=", constant))
    return substitute_back(solve_together(*pair), equations[rows.index(pivot)], unknowns[0])


@method(concept="simultaneous equations")
def solve_three(*equations: Rel) -> Term | None:
    """Eliminate one unknown, to leave two equations in the other two."""
    return _eliminated(equations, Sub) if len(equations) == 3 else None


@misconception(
    solve_three,
    ("Solve x + y + z = 6, x + 2y + z = 8, x + y + 2z = 9", "x = -23, y = 14, z = 15"),
    key="x = 1, y = 2, z = 3",
    odds=0.3,
    family=WRONG_OPERATION,
)
def adds_the_constants_when_eliminating(*equations: Rel) -> Term:
    """Subtracts the left sides to eliminate an unknown, and adds the right sides.

    Reteach: write the operation beside the whole equation, and go column by column.
    """
    return _eliminated(equations, Add)


@method(concept="simultaneous equations")
def substitute_back(known: Either, equation: Rel, letter: Sym) -> Term | None:
    """Put these values into one of the first equations, to find the last unknown."""
    if not all(part.head == "=" and isinstance(part.parts[0], Sym) for part in known.parts):
        return None
    lead, *others, constant = linear_row(equation, [letter, *letters(known)])
    rest = sum(coefficient * value(part.parts[1]) for coefficient, part in zip(others, known.parts, strict=False))
    return Either(Rel(letter, "=", value(as_term(constant - rest) / lead)), *known.parts)


@method(concept="matrices")
def augmented_matrix(*equations: Rel) -> Term:
    """Put the unknowns in order on the left and the constant on the right, and write each equation as a row."""
    unknowns = sorted(letters(Either(*equations)))
    return Matrix(*(Point(*linear_row(equation, unknowns)) for equation in equations))


@misconception(
    augmented_matrix,
    ("Write 3x + 8y = 1, 2x = 5y - 3 as an augmented matrix", "[[3, 8, 1], [2, 5, -3]]"),
    key="[[3, 8, 1], [2, -5, -3]]",
    odds=0.8,
    family=SIGNS,
)
def copies_a_system_into_a_matrix_wrongly(*equations: Rel) -> Iterator[Term]:
    """Drops the coefficients' signs, moves the constants to the left, or writes the equations as columns.

    Reteach: rearrange each equation into standard form first, with each sign beside its number.
    """
    rows = [linear_row(equation, sorted(letters(Either(*equations)))) for equation in equations]
    yield Matrix(*(Point(*map(abs, row[:-1]), row[-1]) for row in rows))
    yield Matrix(*(Point(*row[:-1], -row[-1]) for row in rows))
    yield Matrix(*(Point(*column) for column in zip(*rows, strict=True)))
