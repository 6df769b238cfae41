"""Reading a written calculation: which operations it asks for, and in what order."""

from collections.abc import Callable, Iterator, Sequence

from misstep.exact.handbook import is_number, method, misconception
from misstep.exact.rules.families import PRIORITY, REVERSED, SIGNS, WRONG_OPERATION
from misstep.maths.terms import Add, Binary, Div, Frac, Mul, Neg, Pow, Sub, Term

_STRENGTH = {"+": 1, "-": 1, "×": 2, "÷": 2}
Row = list[Term]
"""A calculation as it lies on the page: operands, with a node for each operation between them."""


def _row(term: Term, *, through_brackets: bool = False) -> Row:
    if term.head not in _STRENGTH:
        return [term]
    left, right = (
        _row(part, through_brackets=through_brackets)
        if through_brackets or _STRENGTH.get(part.head, 3) >= _STRENGTH[term.head] + side
        else [part]
        for side, part in enumerate(term.parts)
    )
    return [*left, term, *right]


def _grouped(row: Row, order: Sequence[str]) -> Term:
    """A row worked out in turns: each turn does the operations that it names, from left to right."""
    for turn in order:
        done = row[:1]
        for operation, operand in zip(row[1::2], row[2::2], strict=True):
            done[-1:] = (
                [operation.with_parts(done[-1], operand)] if operation.head in turn else [done[-1], operation, operand]
            )
        row = done
    return row[0]


def _reordered(term: Term, *order: str) -> Term:
    if term.head not in _STRENGTH:
        return term.with_parts(*(_reordered(part, *order) for part in term.parts)) if term.parts else term
    return _grouped([each if place % 2 else _reordered(each, *order) for place, each in enumerate(_row(term))], order)


def each_changed(term: Term, change: Callable[[Term], Term | None]) -> Iterator[Term]:
    """Every term that differs from this one by one change at one node."""
    if (changed := change(term)) is not None:
        yield changed
    if not is_number(term):
        for place, part in enumerate(term.parts):
            for new in each_changed(part, change):
                yield term.with_parts(*term.parts[:place], new, *term.parts[place + 1 :])


def _swapping(term: Term, old: type[Binary], new: type[Binary]) -> Iterator[Term]:
    return each_changed(term, lambda node: new(*node.parts) if isinstance(node, old) else None)


def _as_division(node: Term) -> Term:
    return Div(*node.parts) if isinstance(node, Frac) and not all(map(is_number, node.parts)) else node


@method(concept="order of operations", shape=lambda calculation: calculation.head, minor=True, quoting=True)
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
    return _grouped(_row(calculation, through_brackets=True), ("×÷", "+-")).rewrite(_as_division)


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


_CHOOSING = "choosing the operation"


@misconception(work_out, ("9 - 4", "13"), odds=0.04, family=WRONG_OPERATION, concept=_CHOOSING)
def adds_instead_of_subtracting(calculation: Term) -> Iterator[Term]:
    """Adds instead of subtracting.

    Reteach: say the calculation aloud, and ask whether the answer should be larger or smaller.
    """
    return _swapping(calculation, Sub, Add)


@misconception(work_out, ("9 + 4", "5"), odds=0.015, family=WRONG_OPERATION, concept=_CHOOSING)
def subtracts_instead_of_adding(calculation: Term) -> Iterator[Term]:
    """Subtracts instead of adding.

    Reteach: draw a bar model, and mark which amount is the whole.
    """
    return _swapping(calculation, Add, Sub)


@misconception(work_out, ("9 × 4", "13"), odds=0.06, family=WRONG_OPERATION, concept=_CHOOSING)
def adds_instead_of_multiplying(calculation: Term) -> Iterator[Term]:
    """Adds instead of multiplying.

    Reteach: draw the equal groups, or the array.
    """
    return _swapping(calculation, Mul, Add)


@misconception(work_out, ("9 + 4", "36"), odds=0.015, family=WRONG_OPERATION, concept=_CHOOSING)
def multiplies_instead_of_adding(calculation: Term) -> Iterator[Term]:
    """Multiplies instead of adding.

    Reteach: mix the operations in practice, and circle the sign before starting.
    """
    return _swapping(calculation, Add, Mul)


@misconception(work_out, ("12 ÷ 4", "48"), odds=0.1, family=WRONG_OPERATION, concept=_CHOOSING)
def multiplies_instead_of_dividing(calculation: Term) -> Iterator[Term]:
    """Multiplies instead of dividing.

    Reteach: ask "how many of these fit into that?", and check by multiplying back.
    """
    return _swapping(calculation, Div, Mul)


@misconception(work_out, ("12 × 4", "3"), odds=0.02, family=WRONG_OPERATION, concept=_CHOOSING)
def divides_instead_of_multiplying(calculation: Term) -> Iterator[Term]:
    """Divides instead of multiplying.

    Reteach: draw the equal groups, and mark whether the total is known.
    """
    return _swapping(calculation, Mul, Div)


@misconception(work_out, ("12 ÷ 4", "8"), odds=0.04, family=WRONG_OPERATION, concept=_CHOOSING)
def subtracts_instead_of_dividing(calculation: Term) -> Iterator[Term]:
    """Subtracts instead of dividing.

    Reteach: dividing takes the same amount away again and again, and counts the times.
    """
    return _swapping(calculation, Div, Sub)


@misconception(work_out, ("12 ÷ 4", "1/3"), odds=0.03, family=REVERSED, concept=_CHOOSING)
def divides_the_wrong_way_round(calculation: Term) -> Iterator[Term]:
    """Divides the second number by the first.

    Reteach: name what is being shared, and what it is shared among.
    """
    return each_changed(calculation, lambda node: Div(node.right, node.left) if isinstance(node, Div) else None)
