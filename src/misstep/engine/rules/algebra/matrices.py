"""Matrices. Entries are left as calculations where they are few, so they inherit mistakes with signs."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import cycle

from misstep.engine.polynomials import total
from misstep.engine.registry import Number, Op, method, misconception
from misstep.engine.rules.families import (
    BORROWED_PROCEDURE,
    CONFUSED_TERMS,
    ONE_PART_ONLY,
    REVERSED,
    SIGNS,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Call, Matrix, Mul, Neg, Operand, Point, Pow, Sub, Term, Word, as_term

MAX_ORDER = 5
MAX_POWER = 5
UNDEFINED = Word("Undefined")

Rows = list[list[Term]]


def _rows(matrix: Term) -> Rows:
    rows = [list(row.parts) for row in matrix.parts]
    if len(set(map(len, rows))) != 1 or not 0 < len(rows[0]) <= MAX_ORDER or len(rows) > MAX_ORDER:
        raise MathsError("it is not a small rectangular matrix")
    return rows


def _square(matrix: Term) -> Rows:
    if len(rows := _rows(matrix)) != len(rows[0]) or len(rows) < 2:
        raise MathsError("it is not square")
    return rows


def _matrix(rows: Iterable[Iterable[Operand]]) -> Term:
    return Matrix(*(Point(*row) for row in rows))


def _columns(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _entry_by_entry(op: Op, first: Term, second: Term) -> Term:
    a, b = _rows(first), _rows(second)
    if (len(a), len(a[0])) != (len(b), len(b[0])):
        raise MathsError("they are of different sizes")
    return _matrix(map(op, *pair) for pair in zip(a, b, strict=True))


@method(Add, Sub, concept="matrices")
def add_matrices(op: Op, first: Matrix, second: Matrix) -> Term:
    """Work on the entries in matching places, which needs matrices of one size."""
    a, b = _rows(first), _rows(second)
    return _entry_by_entry(op, first, second) if (len(a), len(a[0])) == (len(b), len(b[0])) else UNDEFINED


_PAIR = "[[1, 2], [3, 4]] {} [[0, 1], [5, 2]]"


@misconception(add_matrices, ("Work out " + _PAIR.format("+"), "[[1, 7], [4, 6]]"), odds=0.15, family=REVERSED)
def pairs_rows_with_columns_to_add(op: Op, first: Matrix, second: Matrix) -> Term:
    """Adds or subtracts a row and a column, as if multiplying.

    Reteach: only entries in the same place are combined.
    """
    return _entry_by_entry(op, first, _matrix(_columns(_rows(second))))


@misconception(add_matrices, ("Work out " + _PAIR.format("-"), "[[1, 3], [8, 6]]"), odds=0.2, family=WRONG_OPERATION)
def uses_another_operation_on_the_entries(op: Op, first: Matrix, second: Matrix) -> Iterator[Term]:
    """Adds, subtracts or multiplies matching entries when another of these is asked for.

    Reteach: write each entry's calculation in its place before doing any.
    """
    return (_entry_by_entry(other, first, second) for other in (Add, Sub, Mul) if op().head != other.HEAD)


@method(Mul, concept="matrices")
def scale_matrix(factor: Number, matrix: Matrix) -> Term:
    """Multiply every entry."""
    return _matrix([factor * entry for entry in row] for row in _rows(matrix))


@method(Neg, concept="matrices", minor=True)
def negate_array(array: Matrix | Point) -> Term:
    """Multiply by −1."""
    return Mul(-1, array)


@misconception(scale_matrix, ("Work out 3[[1, 2], [5, 4]]", "[[3, 6], [5, 4]]"), odds=0.4, family=ONE_PART_ONLY)
def scales_part_of_a_matrix(factor: Number, matrix: Matrix) -> Iterator[Term]:
    """Multiplies only the first row, the first column or the diagonal.

    Reteach: 3A is A + A + A, so every entry is multiplied.
    """
    rows = _rows(matrix)
    for part in range(3):
        yield _matrix(
            [factor * entry if (i == 0, j == 0, i == j)[part] else entry for j, entry in enumerate(row)]
            for i, row in enumerate(rows)
        )


def _dot(first: Sequence[Term], second: Sequence[Term]) -> Term:
    if len(first) != len(second):
        raise MathsError("they are of different lengths")
    return total(map(Mul, first, second))


def _product(rows: Rows, columns: Rows, second: Term) -> Term:
    """Every row times every column. It is a vector if the second factor is."""
    entries = [[_dot(row, column) for column in columns] for row in rows]
    return Point(*(row[0] for row in entries)) if isinstance(second, Point) else _matrix(entries)


def _columns_of(second: Term) -> Rows:
    return [list(second.parts)] if isinstance(second, Point) else _columns(_rows(second))


@method(Mul, concept="multiplying matrices")
def multiply_matrices(first: Matrix, second: Matrix | Point) -> Term:
    """Multiply each row of the first by each column of the second, which must be as long."""
    rows, columns = _rows(first), _columns_of(second)
    return _product(rows, columns, second) if len(rows[0]) == len(columns[0]) else UNDEFINED


_PRODUCT = "Work out " + _PAIR.format("×")


@misconception(multiply_matrices, (_PRODUCT, "[[0, 2], [15, 8]]"), odds=0.6, family=BORROWED_PROCEDURE)
def multiplies_matching_entries(first: Matrix, second: Matrix) -> Term:
    """Multiplies the entries in matching places, as for a sum.

    Reteach: run one finger along a row and another down a column.
    """
    return _entry_by_entry(Mul, first, second)


@misconception(multiply_matrices, (_PRODUCT, "[[3, 4], [11, 18]]"), odds=0.3, family=REVERSED)
def multiplies_matrices_in_the_other_order(first: Matrix, second: Matrix) -> Term:
    """Works out BA for AB.

    Reteach: rows come from the matrix on the left. The order matters.
    """
    return _product(_rows(second), _columns_of(first), first)


@misconception(multiply_matrices, (_PRODUCT, "[[2, 9], [4, 23]]"), odds=0.3, family=CONFUSED_TERMS)
def confuses_rows_with_columns(first: Matrix, second: Matrix | Point) -> Iterator[Term]:
    """Multiplies rows by rows, or columns by columns.

    Reteach: each entry is a row of the first times a column of the second.
    """
    if isinstance(second, Matrix) and len(_rows(first)[0]) == len(_rows(second)[0]):
        yield _product(_rows(first), _rows(second), second)
    if len(_rows(first)) == len(_columns_of(second)[0]):
        yield _product(_columns_of(first), _columns_of(second), second)


@method(Pow, concept="multiplying matrices", minor=True)
def matrix_power(matrix: Matrix, exponent: int) -> Term | None:
    """Multiply the matrix by itself."""
    if exponent == -1:
        return invert_matrix(matrix)
    factors: list[Term] = [matrix] * min(exponent, MAX_POWER) if exponent > 0 else []
    return reduce(Mul, factors) if 0 < exponent <= MAX_POWER else None


@method(concept="matrices")
def transpose(matrix: Matrix) -> Term:
    """Write each row as a column."""
    return _matrix(_columns(_rows(matrix)))


@misconception(
    transpose,
    ("Find the transpose of [[1, 2], [3, 4]]", "[[3, 1], [4, 2]]"),
    key="[[1, 3], [2, 4]]",
    odds=0.8,
    family=REVERSED,
)
def turns_a_matrix_to_transpose_it(matrix: Matrix) -> Iterator[Term]:
    """Turns the matrix, reflects it in the other diagonal, or swaps its rows.

    Reteach: the first row becomes the first column, in the same order.
    """
    rows = _rows(matrix)
    yield from map(_matrix, (_columns(rows[::-1]), _columns(rows[::-1])[::-1], rows[::-1]))


def _without(rows: Rows, row: int, column: int) -> Rows:
    return [entries[:column] + entries[column + 1 :] for place, entries in enumerate(rows) if place != row]


def _determinant(rows: Rows) -> Fraction:
    if len(rows) == 1:
        return value(rows[0][0])
    return sum(
        ((-1) ** j * value(entry) * _determinant(_without(rows, 0, j)) for j, entry in enumerate(rows[0])), Fraction(0)
    )


def _expansion(rows: Rows, joins: Sequence[Op]) -> Term:
    """The expansion along the first row, with its terms joined by these operations in turn."""
    minors = [_without(rows, 0, column) for column in range(len(rows))]
    result, *terms = (
        entry
        * (minor[0][0] if len(minor) == 1 else determinant(_matrix(minor)) if len(minor) == 2 else _determinant(minor))
        for entry, minor in zip(rows[0], minors, strict=True)
    )
    for join, term in zip(cycle(joins), terms):
        result = join(result, term)
    return result


def _between_bars(matrix: Term) -> Term:
    return Call("abs", matrix)


@method(concept="determinants", written=_between_bars)
def determinant(matrix: Matrix) -> Term:
    """Multiply each entry of the first row by its minor, and alternate the signs."""
    return _expansion(_square(matrix), (Sub, Add))


_DETERMINANT = "Find the determinant of [[5, 2], [6, 3]]"


@misconception(determinant, (_DETERMINANT, "27"), key="3", odds=0.5, family=SIGNS)
def adds_the_products_of_a_determinant(matrix: Matrix) -> Term:
    """Adds all the products of a determinant, without alternating their signs.

    Reteach: write the pattern of signs above the row first.
    """
    return _expansion(_square(matrix), (Add,))


@misconception(determinant, (_DETERMINANT, "-3"), key="3", odds=0.4, family=REVERSED)
def pairs_the_wrong_entries_of_a_determinant(matrix: Matrix) -> Iterator[Term]:
    """Subtracts the diagonals the wrong way round, or multiplies along the rows.

    Reteach: start with the leading diagonal, from the top left: ad − bc.
    """
    if len(rows := _square(matrix)) == 2:
        (a, b), (c, d) = rows
        yield from (b * c - a * d, a * b - c * d)


@method(concept="determinants")
def minor_of(matrix: Matrix, row: int, column: int) -> Term | None:
    """Cross out the entry's row and column, and take the determinant of what is left."""
    rows = _square(matrix)
    is_an_entry = 0 < row <= len(rows) and 0 < column <= len(rows)
    return determinant(_matrix(_without(rows, row - 1, column - 1))) if is_an_entry else None


def _cofactors(rows: Rows, *, sign: int = -1) -> Rows:
    places = range(len(rows))
    return [[as_term(sign ** (i + j) * _determinant(_without(rows, i, j))) for j in places] for i in places]


def _divided(rows: Rows, divisor: Fraction) -> Term:
    return _matrix([value(entry / divisor) for entry in row] for row in rows)


@method(concept="inverse matrices", written=lambda matrix: matrix**-1)
def invert_matrix(matrix: Matrix) -> Term:
    """Transpose the matrix of cofactors, and divide by the determinant."""
    rows = _square(matrix)
    return _divided(_columns(_cofactors(rows)), _determinant(rows)) if _determinant(rows) else Word("No inverse")


_INVERSE = "Find the inverse of [[3, 1], [4, 2]]"
_INVERTED = "[[1, -1/2], [-2, 3/2]]"


@misconception(invert_matrix, (_INVERSE, "[[2, -1], [-4, 3]]"), key=_INVERTED, odds=0.4, family=STOPS_EARLY)
def does_not_divide_by_the_determinant(matrix: Matrix) -> Term:
    """Rearranges the entries, and does not divide by the determinant.

    Reteach: multiply the answer by the matrix. It must give the identity.
    """
    return _matrix(_columns(_cofactors(_square(matrix))))


@misconception(invert_matrix, (_INVERSE, "[[1, 1/2], [2, 3/2]]"), key=_INVERTED, odds=0.6, family=SIGNS)
def misplaces_the_cofactors(matrix: Matrix) -> Iterator[Term]:
    """Leaves out the cofactors' signs, or does not transpose them.

    Reteach: for two rows, swap the leading diagonal and change the signs of the other.
    """
    rows = _square(matrix)
    yield from (_divided(wrong, _determinant(rows)) for wrong in (_columns(_cofactors(rows, sign=1)), _cofactors(rows)))


@misconception(invert_matrix, (_INVERSE, "[[1/3, 1], [1/4, 1/2]]"), key=_INVERTED, odds=0.15, family=BORROWED_PROCEDURE)
def inverts_each_entry(matrix: Matrix) -> Term:
    """Takes the reciprocal of each entry.

    Reteach: the inverse undoes multiplication by the whole matrix. Multiply to check.
    """
    return _matrix([value(1 / entry) for entry in row] for row in _square(matrix))
