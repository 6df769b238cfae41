"""Reading a written calculation: which operations it asks for, and in what order."""

from collections.abc import Iterator, Sequence

from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import PRIORITY, SIGNS
from misstep.maths.terms import Add, Div, Frac, Mul, Neg, Pow, Root, Sub, Term, each_changed, is_number

_PRECEDENCE = {"+": 1, "-": 1, "×": 2, "÷": 2}
Row = list[Term]
"""A calculation as it lies on the page: operands, with a node for each operation between them."""


def _row(term: Term, *, through_brackets: bool = False) -> Row:
    """A calculation laid out flat. A part that is written in brackets stays whole, unless `through_brackets`."""
    if term.head not in _PRECEDENCE:
        return [term]
    left, right = term.parts
    precedence = _PRECEDENCE[term.head]
    left_is_open = through_brackets or _PRECEDENCE.get(left.head, 0) >= precedence
    right_is_open = through_brackets or _PRECEDENCE.get(right.head, 0) > precedence
    return [
        *(_row(left, through_brackets=through_brackets) if left_is_open else [left]),
        term,
        *(_row(right, through_brackets=through_brackets) if right_is_open else [right]),
    ]


def grouped(row: Row, order: Sequence[str]) -> Term:
    """A row made into one term, in passes. Each string of `order` has the signs that one pass does, left to right."""
    for signs in order:
        shorter = row[:1]
        for operation, operand in zip(row[1::2], row[2::2], strict=True):
            if operation.head in signs:
                shorter[-1] = operation.with_parts(shorter[-1], operand)
            else:
                shorter += [operation, operand]
        row = shorter
    return row[0]


def _reordered(term: Term, *order: str) -> Term:
    """The calculation as it is read by someone who does the operations in this order, and respects brackets."""
    if term.head not in _PRECEDENCE:
        return term.with_parts(*(_reordered(part, *order) for part in term.parts)) if term.parts else term
    row = _row(term)
    row[::2] = [_reordered(operand, *order) for operand in row[::2]]
    return grouped(row, order)


def _as_division(node: Term) -> Term:
    return Div(*node.parts) if isinstance(node, Frac) and not all(map(is_number, node.parts)) else node


def without_brackets(calculation: Term) -> Term:
    """The calculation that is left on the page when its brackets are rubbed out."""
    return grouped(_row(calculation.rewrite(_as_division), through_brackets=True), ("×÷", "+-"))


@method(
    concept="order of operations",
    shape=lambda calculation: calculation.head,
    written=as_given,
    minor=True,
    quoting=True,
)
def work_out(calculation: Term) -> Term:
    """Do the calculation as it is written."""
    return calculation.rewrite(_as_division)


@misconception(work_out, ("2 + 3 × 4", "20"), odds=0.5, family=PRIORITY)
def works_from_left_to_right(calculation: Term) -> Term:
    """Works from left to right, whatever the operations.

    Reteach: underline each product and quotient first. Each is a single quantity.
    """
    return _reordered(calculation, "+-×÷").rewrite(_as_division)


@misconception(work_out, ("2 × 3 + 4", "14"), odds=0.15, family=PRIORITY)
def adds_before_multiplying(calculation: Term) -> Term:
    """Adds and subtracts before multiplying and dividing.

    Reteach: price two coffees at £3 and a cake at £4.
    """
    return _reordered(calculation, "+-", "×÷").rewrite(_as_division)


@misconception(work_out, ("20 - 6 - 4", "18"), odds=0.12, family=PRIORITY)
def works_from_right_to_left(calculation: Term) -> Term:
    """Starts a calculation from its end.

    Reteach: operations of equal rank go from left to right.
    """
    *row, result = _row(calculation)
    for operand, operation in reversed(list(zip(row[::2], row[1::2], strict=True))):
        result = operation.with_parts(operand, result)
    return result.rewrite(_as_division)


@misconception(work_out, ("10 - 3 + 2", "5"), odds=0.3, family=PRIORITY)
def follows_the_mnemonic_letter_by_letter(calculation: Term) -> Term:
    """Always adds before subtracting, and multiplies before dividing.

    Reteach: addition and subtraction rank equally, as do multiplication and division, and go from left to right.
    """
    return _reordered(calculation, "×", "÷", "+", "-").rewrite(_as_division)


@misconception(work_out, ("3 × (4 + 2)", "14"), odds=0.2, family=PRIORITY)
def ignores_brackets(calculation: Term) -> Term:
    """Works as if the brackets were not there.

    Reteach: replace each bracket by its value before doing anything else.
    """
    return without_brackets(calculation)


@misconception(work_out, ("2 × 3^2", "36"), odds=0.25, family=PRIORITY)
def raises_to_the_power_last(calculation: Term) -> Iterator[Term]:
    """Multiplies or adds first, and applies the power to the result.

    Reteach: a power belongs only to the number or bracket that it touches.
    """

    def power_last(node: Term) -> Term | None:
        match node:
            case Mul(left, Pow(base, exponent)) | Add(left, Pow(base, exponent)):
                return node.with_parts(left, base) ** exponent
        return None

    return each_changed(calculation, power_last)


@misconception(work_out, ("-3^2", "9"), odds=0.6, family=SIGNS)
def includes_the_minus_in_the_power(calculation: Term) -> Term:
    """Reads −3² as (−3)².

    Reteach: without brackets, the power comes first and the minus sign after.
    """

    def inside(node: Term) -> Term:
        match node:
            case Neg(Pow(base, exponent)):
                return (-base) ** exponent
        return _as_division(node)

    return calculation.rewrite(inside)


@misconception(work_out, ("√(9 + 16)", "7"), odds=0.6, family=PRIORITY)
def spreads_a_power_over_a_sum(calculation: Term) -> Iterator[Term]:
    """Applies a power or a root to each number of a sum.

    Reteach: work out the bracket first, and compare the two answers.
    """

    def spread(node: Term) -> Term | None:
        if not (isinstance(node, Pow | Root) and isinstance(inside := node.parts[0], Add | Sub)):
            return None
        return inside.with_parts(*(node.with_parts(part, node.parts[1]) for part in inside.parts))

    return each_changed(calculation, spread)
