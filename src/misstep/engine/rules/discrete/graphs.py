"""Graphs and trees."""

from collections.abc import Iterator

from misstep.engine.polynomials import total
from misstep.engine.registry import Count, Op, head_of, method, misconception
from misstep.engine.rules.families import OFF_BY_ONE, ONE_PART_ONLY, REVERSED, SIGNS
from misstep.maths.terms import Mul, Term


@method(concept="the handshake lemma")
def edges_from_ends(ends: Term) -> Term:
    """Every edge has two ends."""
    return ends / 2


@method(concept="the handshake lemma")
def edges_from_degrees(*degrees: int) -> Term:
    """Add the degrees, which counts the ends of the edges."""
    return edges_from_ends(total(degrees))


@method(concept="the handshake lemma")
def degree_sum(edges: Count) -> Term:
    """Every edge adds two to the degrees."""
    return Mul(2, edges)


_PARTY = "6 people all shake hands with each other. How many handshakes are there?"


@misconception((edges_from_ends, degree_sum), (_PARTY, "30"), key="15", odds=0.7, family=ONE_PART_ONLY)
def forgets_that_an_edge_has_two_ends(count: Term) -> Term:
    """Takes the number of edges and the sum of the degrees to be equal.

    Reteach: draw one edge, and count it from each end.
    """
    return count


@misconception((edges_from_ends, degree_sum), (_PARTY, "60"), key="15", odds=0.15, family=REVERSED)
def uses_the_handshake_lemma_backwards(count: Term) -> Iterator[Term]:
    """Doubles where the handshake lemma halves, or halves where it doubles.

    Reteach: there are more ends than edges.
    """
    yield from (Mul(2, count), count / 2)


def _euler(name: str, a: Term, b: Term, constant: int) -> Term:
    """V − E + F = constant, solved for the quantity that `name` asks for."""
    if name == "euler_edges":
        return a + b - constant
    return b + constant - a if constant else b - a


@method(concept="Euler's formula")
def euler_faces(vertices: Count, edges: Count) -> Term:
    """Use V − E + F = 2."""
    return _euler("euler_faces", vertices, edges, 2)


@method(concept="Euler's formula")
def euler_vertices(faces: Count, edges: Count) -> Term:
    """Use V − E + F = 2."""
    return _euler("euler_vertices", faces, edges, 2)


@method(concept="Euler's formula")
def euler_edges(vertices: Count, faces: Count) -> Term:
    """Use V − E + F = 2."""
    return _euler("euler_edges", vertices, faces, 2)


_EULER = (euler_faces, euler_vertices, euler_edges)
_PLANAR = "A connected planar graph has 15 vertices and 18 edges. How many faces does it have?"


@misconception(_EULER, (_PLANAR, "4"), key="5", odds=0.6, family=OFF_BY_ONE)
def leaves_out_the_outer_face(op: Op, a: Count, b: Count) -> Term:
    """Does not count the outer face in Euler's formula.

    Reteach: draw the graph on a ball, where the outside is a face like any other.
    """
    return _euler(head_of(op), a, b, 1)


@misconception(_EULER, (_PLANAR, "3"), key="5", odds=0.45, family=ONE_PART_ONLY)
def drops_the_two_from_eulers_formula(op: Op, a: Count, b: Count) -> Term:
    """Leaves the 2 out of Euler's formula.

    Reteach: test the formula on a triangle first.
    """
    return _euler(head_of(op), a, b, 0)


@misconception(_EULER, (_PLANAR, "1"), key="5", odds=0.25, family=SIGNS)
def rearranges_eulers_formula_wrongly(op: Op, a: Count, b: Count) -> Term:
    """Gives the 2 of Euler's formula the wrong sign.

    Reteach: substitute into V − E + F = 2 before rearranging.
    """
    return _euler(head_of(op), a, b, -2)
