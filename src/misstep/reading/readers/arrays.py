"""Calculations with matrices and vectors, whether they are written out or named."""

import re
from collections.abc import Iterator
from types import UnionType

from misstep.engine import rules
from misstep.engine.polynomials import is_collected, monomials
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths import MathsError, Term
from misstep.maths import terms as t
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.readers.named_values import asked_terms, named_values, with_named_values
from misstep.reading.wording import Wording

_TRANSPOSED = t.Sym("T")
_ON_A_MATRIX = {"determinant": "determinant", "inverse": "invert_matrix", "transpose": "transpose"}
"""The task that each rule of the grammar asks for."""
_ON_TWO_VECTORS = ("dot_product", "cross_product")


def array_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    wording, key = clues.wording, problem.key.value
    axes = _axes(clues)
    named = {name: _as_a_vector(amount, axes) for name, amount in named_values(clues).items()}
    values = {name: amount for name, amount in named.items() if isinstance(amount, t.Matrix | t.Point)}
    asked = [with_named_values(_as_a_vector(term, axes), values) for term in asked_terms(clues, values)]
    operands = [term for term in asked if _has(term, t.Matrix | t.Point) and not isinstance(term, t.Rel)] or list(
        values.values()
    )
    tasks: list[Term] = []
    for operand in operands:
        if _has(operand, t.Matrix):
            tasks += _matrix_tasks(operand.rewrite(_as_a_matrix_task), clues)
        else:
            tasks += _vector_tasks(operand, wording, has_unit_vectors=bool(axes))
    tasks += [t.Call(task, *operands) for task in _ON_TWO_VECTORS if len(operands) == 2 and wording.has(task)]
    uses_unit_vectors = bool(t.letters(key)) and set(t.letters(key)) <= set(rules.vector_products.UNIT_VECTORS)
    return (
        Reading(rules.vector_products.in_unit_vectors(task) if uses_unit_vectors else task, "mathematics")
        for task in tasks
    )


def _has(term: Term, kind: type[Term] | UnionType) -> bool:
    return any(isinstance(node, kind) for node in term.walk())


def _axes(clues: Clues) -> tuple[t.Sym, ...]:
    """The unit vectors that the stem's vectors are written with. Without j or k, the letter i is no vector."""
    used = {letter for term in clues.terms for letter in t.letters(term)}
    if len(used & set(rules.vector_products.UNIT_VECTORS)) < 2:
        return ()
    return (
        rules.vector_products.UNIT_VECTORS
        if rules.vector_products.UNIT_VECTORS[2] in used
        else rules.vector_products.UNIT_VECTORS[:2]
    )


def _as_a_vector(term: Term, axes: tuple[t.Sym, ...]) -> Term:
    """A term in which each sum such as 2i − 3j is a pair or a triple."""
    if not t.letters(term) or not axes:
        return term
    if set(t.letters(term)) <= set(axes):
        try:
            coefficients = {simple.powers: simple.coefficient for simple in monomials(term)}
        except MathsError:
            coefficients = {}
        if coefficients and is_collected(term) and coefficients.keys() <= {((axis, 1),) for axis in axes}:
            return t.Point(*(coefficients.get(((axis, 1),), 0) for axis in axes))
    return term.with_parts(*(_as_a_vector(part, axes) for part in term.parts)) if term.parts else term


def _as_a_matrix_task(node: Term) -> Term:
    if isinstance(node, t.Pow) and node.right == _TRANSPOSED:
        return rules.matrices.transpose(node.left)
    return rules.matrices.determinant(*node.parts) if node.head == "abs" and _has(node, t.Matrix) else node


def _matrix_tasks(operand: Term, clues: Clues) -> Iterator[Term]:
    if clues.wording.has("minor"):
        yield from (rules.matrices.minor_of(operand, *place) for place in _entries_named(clues))
    if asked := [t.Call(task, operand) for rule, task in _ON_A_MATRIX.items() if clues.wording.has(rule)]:
        yield from asked
    elif not isinstance(operand, t.Matrix):
        yield work_out(operand)


def _entries_named(clues: Clues) -> Iterator[tuple[int, int]]:
    """The row and the column of an entry such as M₂₃, or of b₃, whose letter names its column."""
    for letter in (letter for term in clues.terms for letter in t.letters(term)):
        if entry := re.fullmatch(r"\w_(\d)(\d)", letter.name):
            yield int(entry[1]), int(entry[2])
        elif entry := re.fullmatch(r"([a-d])_(\d)", letter.name):
            yield int(entry[2]), "abcd".index(entry[1]) + 1


def _vector_tasks(operand: Term, wording: Wording, *, has_unit_vectors: bool) -> Iterator[Term]:
    """Other readers take plain sums and lengths of pairs, so those are offered only for vectors with i and j."""
    if isinstance(operand, t.Mul) and all(_has(part, t.Point) for part in operand.parts):
        yield from (t.Call(task, *operand.parts) for task in _ON_TWO_VECTORS)
    elif operand.head == "abs":
        yield rules.vector_products.vector_length(*operand.parts)
    elif wording.has("modulus"):
        if has_unit_vectors or len(operand.parts) != 2:
            yield rules.vector_products.vector_length(operand)
    elif has_unit_vectors and not isinstance(operand, t.Point):
        yield work_out(operand)
