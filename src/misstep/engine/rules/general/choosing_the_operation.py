"""Taking one operation for another, in a written calculation or a word problem."""

from collections.abc import Iterator

from misstep.engine.registry import misconception
from misstep.engine.rules.families import REVERSED, WRONG_OPERATION
from misstep.engine.rules.general.multi_step import word_problem
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths.terms import Add, Binary, Div, Mul, Sub, Term, each_changed

_CHOOSING = (work_out, word_problem)


def _swapping(term: Term, old: type[Binary], new: type[Binary]) -> Iterator[Term]:
    return each_changed(term, lambda node: new(*node.parts) if isinstance(node, old) else None)


@misconception(_CHOOSING, ("9 - 4", "13"), odds=0.04, family=WRONG_OPERATION, concept="choosing the operation")
def adds_instead_of_subtracting(calculation: Term) -> Iterator[Term]:
    """Adds instead of subtracting.

    Reteach: say the calculation aloud, and ask whether the answer should be larger or smaller.
    """
    return _swapping(calculation, Sub, Add)


@misconception(_CHOOSING, ("9 + 4", "5"), odds=0.015, family=WRONG_OPERATION, concept="choosing the operation")
def subtracts_instead_of_adding(calculation: Term) -> Iterator[Term]:
    """Subtracts instead of adding.

    Reteach: draw a bar model, and mark which amount is the whole.
    """
    return _swapping(calculation, Add, Sub)


@misconception(_CHOOSING, ("9 × 4", "13"), odds=0.06, family=WRONG_OPERATION, concept="choosing the operation")
def adds_instead_of_multiplying(calculation: Term) -> Iterator[Term]:
    """Adds instead of multiplying.

    Reteach: draw the equal groups, or the array.
    """
    return _swapping(calculation, Mul, Add)


@misconception(_CHOOSING, ("9 + 4", "36"), odds=0.015, family=WRONG_OPERATION, concept="choosing the operation")
def multiplies_instead_of_adding(calculation: Term) -> Iterator[Term]:
    """Multiplies instead of adding.

    Reteach: mix the operations in practice, and circle the sign before starting.
    """
    return _swapping(calculation, Add, Mul)


@misconception(_CHOOSING, ("12 ÷ 4", "48"), odds=0.1, family=WRONG_OPERATION, concept="choosing the operation")
def multiplies_instead_of_dividing(calculation: Term) -> Iterator[Term]:
    """Multiplies instead of dividing.

    Reteach: ask "how many of these fit into that?", and check by multiplying back.
    """
    return _swapping(calculation, Div, Mul)


@misconception(_CHOOSING, ("12 × 4", "3"), odds=0.02, family=WRONG_OPERATION, concept="choosing the operation")
def divides_instead_of_multiplying(calculation: Term) -> Iterator[Term]:
    """Divides instead of multiplying.

    Reteach: draw the equal groups, and mark whether the total is known.
    """
    return _swapping(calculation, Mul, Div)


@misconception(_CHOOSING, ("12 ÷ 4", "8"), odds=0.04, family=WRONG_OPERATION, concept="choosing the operation")
def subtracts_instead_of_dividing(calculation: Term) -> Iterator[Term]:
    """Subtracts instead of dividing.

    Reteach: dividing takes the same amount away again and again, and counts the times.
    """
    return _swapping(calculation, Div, Sub)


@misconception(_CHOOSING, ("12 ÷ 4", "1/3"), odds=0.03, family=REVERSED, concept="choosing the operation")
def divides_the_wrong_way_round(calculation: Term) -> Iterator[Term]:
    """Divides the second number by the first.

    Reteach: name what is being shared, and what it is shared among.
    """
    return each_changed(calculation, lambda node: Div(node.right, node.left) if isinstance(node, Div) else None)
