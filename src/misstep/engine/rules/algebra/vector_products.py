"""The dot product, the cross product and the length of a vector."""

from collections.abc import Iterator
from functools import reduce

from misstep.engine.polynomials import total
from misstep.engine.radicals import in_radical_form
from misstep.engine.registry import method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE, SIGNS, STOPS_EARLY, WRONG_OPERATION
from misstep.maths import value
from misstep.maths.terms import Add, Mul, Point, Root, Sub, Sym, Term, as_term

TOPIC = "vectors"
UNIT_VECTORS = tuple(map(Sym, "ijk"))


@method(concept="vectors", minor=True)
def in_unit_vectors(vector: Point) -> Term | None:
    """Write the components with i, j and k."""
    return total(map(Mul, vector.parts, UNIT_VECTORS)) if len(vector.parts) <= len(UNIT_VECTORS) else None


@method(concept="the dot product")
def dot_product(first: Point, second: Point) -> Term | None:
    """Multiply matching components, and add."""
    return total(map(Mul, first.parts, second.parts)) if len(first.parts) == len(second.parts) else None


@misconception(
    dot_product, ("Find the dot product of (2, 3) and (4, 5)", "22"), key="23", odds=0.6, family=WRONG_OPERATION
)
def combines_the_wrong_components(first: Point, second: Point) -> Iterator[Term]:
    """Multiplies crosswise, subtracts the products, or adds the components and then multiplies.

    Reteach: write one vector under the other, multiply down each column, and add.
    """
    yield total(map(Mul, first.parts, second.parts[::-1]))
    pairs = list(zip(first.parts, second.parts, strict=True))
    yield reduce(Sub, [a * b for a, b in pairs])
    yield reduce(Mul, [a + b for a, b in pairs])


def _cross(first: Term, second: Term, join: type[Add | Sub] = Sub) -> list[Term]:
    a, b = first.parts, second.parts
    return [join(a[i] * b[j], a[j] * b[i]) for i, j in ((1, 2), (2, 0), (0, 1))]


@method(concept="the cross product")
def cross_product(first: Point, second: Point) -> Term | None:
    """For each component, take the determinant of the other two, in cyclic order."""
    return Point(*_cross(first, second)) if len(first.parts) == len(second.parts) == 3 else None


_CROSS = "Find the cross product of (1, 2, 3) and (4, 5, 6)"


@misconception(cross_product, (_CROSS, "(-3, -6, -3)"), key="(-3, 6, -3)", odds=0.8, family=SIGNS)
def gets_the_signs_of_a_cross_product_wrong(first: Point, second: Point) -> Iterator[Term]:
    """Does not change the sign of the middle component, takes the vectors in the other order, or adds the products.

    Reteach: check that the answer's dot product with each vector is zero.
    """
    forwards, backwards = _cross(first, second), _cross(second, first)
    yield from (Point(forwards[0], backwards[1], forwards[2]), Point(*backwards), Point(*_cross(first, second, Add)))


@misconception(cross_product, (_CROSS, "(4, 10, 18)"), key="(-3, 6, -3)", odds=0.3, family=BORROWED_PROCEDURE)
def multiplies_matching_components(first: Point, second: Point) -> Term:
    """Multiplies matching components to find a cross product.

    Reteach: each component of the answer uses only the other two.
    """
    return Point(*map(Mul, first.parts, second.parts))


@method(concept="vectors")
def vector_length(vector: Point) -> Term:
    """Add the squares of the components, and take the square root."""
    return in_radical_form(Root(value(total(part**2 for part in vector.parts)), 2))


@misconception(vector_length, ("Find the magnitude of 2i - 3j + 6k", "49"), key="7", odds=0.8, family=STOPS_EARLY)
def leaves_a_step_out_of_a_length(vector: Point) -> Iterator[Term]:
    """Takes no root, adds the components without squaring them, or keeps a minus sign on a square.

    Reteach: it is Pythagoras' theorem, and every square is positive.
    """
    amounts = list(map(value, vector.parts))
    yield as_term(sum(amount**2 for amount in amounts))
    yield as_term(sum(map(abs, amounts)))
    yield in_radical_form(Root(abs(value(total(amount * abs(amount) for amount in amounts))), 2))
