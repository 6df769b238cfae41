"""Putting words into algebra. The key is the expression, and each mistake is another way to write the words down."""

from collections.abc import Iterable, Iterator
from functools import partial

from misstep.engine.notes import noted, what_changed
from misstep.engine.polynomials import ONE, monomial, product
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.simplifying import simplify
from misstep.engine.rules.families import CONFUSED_TERMS, PRIORITY, REVERSED, WRONG_OPERATION
from misstep.engine.rules.number.order_of_operations import without_brackets
from misstep.engine.tree import result_of
from misstep.maths import value
from misstep.maths.terms import Add, Div, Frac, Mul, Pow, Rel, Sub, Term, Whole, each_changed, letters

_LESS = "Write an expression for 5 less than n"


def _tidied(expression: Term) -> Term:
    """The expression as a student would leave it. n + 2 + 4 is simplified, but a bracket or a fraction stays."""
    if isinstance(expression, Rel):
        return expression.with_parts(*map(_tidied, expression.parts))
    has_brackets = any(
        isinstance(part, Add | Sub) for node in expression.walk() if isinstance(node, Mul) for part in node.parts
    )
    is_polynomial = all(isinstance(node, Add | Sub | Mul) or not node.parts for node in expression.walk())
    return (result_of(simplify(expression)) if is_polynomial and not has_brackets else None) or expression


@method(concept="writing expressions", quoting=True)
def write_expression(expression: Term) -> Term:
    """Turn the words into symbols, one operation at a time."""
    return expression


def _in_place_of(expression: Term, miswritten: Iterable[Term]) -> Iterator[Term]:
    return (noted(term, "Wrote {} where the words mean {}", *what_changed(term, expression)) for term in miswritten)


@misconception(write_expression, (_LESS, "5 - n"), key="n - 5", odds=0.7, family=REVERSED)
def writes_in_the_order_of_the_words(expression: Term) -> Iterator[Term]:
    """Writes a subtraction or a division in the order of the words.

    Reteach: try the sentence with a number in place of the letter.
    """

    def swapped(node: Term) -> Term | None:
        return node.with_parts(*node.parts[::-1]) if isinstance(node, Sub | Div | Frac) else None

    return _in_place_of(expression, each_changed(expression, swapped))


@misconception(write_expression, (_LESS, "n + 5"), key="n - 5", odds=0.7, family=WRONG_OPERATION)
def writes_another_operation(expression: Term) -> Iterator[Term]:
    """Turns the words into the wrong operation.

    Reteach: try the sentence with a number in place of the letter, and note what you did.
    """
    others: dict[type[Term], tuple[type[Term], ...]] = {Add: (Mul, Sub), Sub: (Add, Mul), Mul: (Add,), Frac: (Mul, Sub)}

    def changed(node: Term, choice: int) -> Term | None:
        operations = others.get(type(node), ())
        if choice >= len(operations):
            return None
        operation = operations[choice]
        # The letter is written last in a product, and first in a sum or a difference.
        return operation(*sorted(node.parts, key=lambda part: bool(letters(part)) == (operation is Mul)))

    for choice in (0, 1):
        yield from _in_place_of(expression, map(_tidied, each_changed(expression, partial(changed, choice=choice))))


@misconception(
    write_expression,
    ("Write an expression for the sum of n and 3, doubled", "2n + 3"),
    key="2(n + 3)",
    odds=0.8,
    family=PRIORITY,
)
def leaves_out_the_brackets(expression: Term) -> Term:
    """Leaves out the brackets that show what is done first.

    Reteach: put each finished step in brackets before doing the next.
    """
    divided = expression.rewrite(lambda node: Div(*node.parts) if isinstance(node, Frac) and letters(node) else node)
    return without_brackets(divided)


@misconception(
    write_expression,
    ("Write an expression for n multiplied by itself", "2n"),
    key="n²",
    odds=0.6,
    family=CONFUSED_TERMS,
)
def confuses_powers_with_multiples(expression: Term) -> Iterator[Term]:
    """Writes a multiple for a power, or a power for a multiple.

    Reteach: n + n is 2n, and n × n is n². Try both with 5.
    """

    def swapped(node: Term) -> Term | None:
        match node:
            case Pow(base, Whole(n)):
                return Mul(n, base)
            case Mul(Whole(n), base) if 1 < n < 6 and not base.parts:
                return Pow(base, n)
        return None

    return _in_place_of(expression, each_changed(expression, swapped))


@misconception(
    write_expression,
    ("A taxi costs £3, and £2 a mile. Write an expression for the cost of m miles.", "3m + 2"),
    key="2m + 3",
    odds=0.4,
    family=REVERSED,
)
def attaches_the_numbers_to_the_wrong_things(expression: Term) -> Iterator[Term]:
    """Swaps two of the numbers, or adds them into one coefficient.

    Reteach: work it out for 1, 2 and 3 first, and see which number repeats.
    """
    for node in expression.walk():
        terms = list(filter(None, map(monomial, node.parts))) if isinstance(node, Add) else []
        if len(terms) == 2 and ONE not in (terms[0].coefficient, terms[1].coefficient):
            (a, a_powers), (b, b_powers) = terms
            yield _with_node_replaced(expression, node, product(b, a_powers) + product(a, b_powers))
            yield _with_node_replaced(expression, node, product(value(a + b), a_powers + b_powers))


def _with_node_replaced(expression: Term, old: Term, new: Term) -> Term:
    return noted(
        expression.rewrite(lambda node: new if node == old else node), "Wrote {} where the words mean {}", new, old
    )
