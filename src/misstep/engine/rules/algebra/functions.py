"""Substituting into expressions, formulae and functions."""

from collections.abc import Callable, Iterator, Mapping

from misstep.engine.exact import at, variables
from misstep.engine.notes import noted
from misstep.engine.registry import Number, as_given, method, misconception
from misstep.engine.rules.algebra.equations import solve
from misstep.engine.rules.algebra.exact_answers import solve_exactly, tidy_up
from misstep.engine.rules.algebra.exponential_equations import isolate
from misstep.engine.rules.algebra.simplifying import simplify, simplify_if_algebraic
from misstep.engine.rules.digits import side_by_side
from misstep.engine.rules.families import (
    CONFUSED_TERMS,
    PRIORITY,
    REVERSED,
    SEPARATE_PARTS,
    SIGNS,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.engine.rules.number.negative_numbers import size
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.tree import result_of
from misstep.maths.terms import (
    Add,
    E,
    Frac,
    Mul,
    Neg,
    Pow,
    Rel,
    Sub,
    Sym,
    Term,
    Whole,
    each_changed,
    is_number,
    letters,
)

Values = dict[Term, Term]
INPUT = Sym("□")
"""Stands for what goes into a function or a machine."""
_FUNCTIONS = (Sym("f"), Sym("g"), Sym("h"))


def is_name(term: Term) -> bool:
    """Whether a term only names what a formula gives, as `y`, `u_n` and `f(x)` do."""
    return isinstance(term, Sym) or (isinstance(term, Mul) and term.left in _FUNCTIONS and not term.right.parts)


def with_values(formula: Term, values: Mapping[Sym, Term]) -> Term:
    """The formula with each of these letters replaced. Nothing is worked out."""
    return formula.rewrite(lambda node: values.get(node, node) if isinstance(node, Sym) else node)


def _substituted(expression: Term, pairs: tuple[Term, ...], misread: Callable[[Term, Values], Term | None]) -> Term:
    """The expression with its values put in. `misread` gives a wrong reading of a node, or None to read it rightly."""
    values = dict(zip(pairs[::2], pairs[1::2], strict=False))

    def change(node: Term) -> Term:
        if (other := misread(node, values)) is not None:
            return other
        given = next((amount for name, amount in values.items() if name == node), None)
        return given or (node.with_parts(*map(change, node.parts)) if node.parts else node)

    filled = change(expression)
    return simplify(filled) if letters(filled) else work_out(filled)


@method(concept="substitution", quoting=True, written=as_given)
def substitute(expression: Term, *letters_and_values: Term) -> Term:
    """Put each value in place of its letter."""
    return _substituted(expression, letters_and_values, lambda node, values: None)


@misconception(substitute, ("Find the value of 4x + 9 when x = 3", "52"), odds=0.3, family=SEPARATE_PARTS)
def writes_the_value_beside_the_coefficient(expression: Term, *pairs: Term) -> Term:
    """Reads 4x as a two-digit number when substituting.

    Reteach: write in the multiplication sign before substituting.
    """

    def joined(node: Term, values: Values) -> Term | None:
        if not isinstance(node, Mul):
            return None
        match values.get(node.left, node.left), values.get(node.right):
            case Whole(first), Whole(second) if 0 <= second < 100:
                return Whole(side_by_side(first, second))
        return None

    return _substituted(expression, pairs, joined)


@misconception(substitute, ("Find the value of 4x + 9 when x = 3", "16"), odds=0.25, family=WRONG_OPERATION)
def adds_the_coefficient(expression: Term, *pairs: Term) -> Term:
    """Reads 4x as 4 + x when substituting.

    Reteach: 4x is four lots of x.
    """

    def added(node: Term, values: Values) -> Term | None:
        if not isinstance(node, Mul) or node.right not in values:
            return None
        coefficient = values.get(node.left, node.left)
        return coefficient + values[node.right] if is_number(coefficient) else None

    return _substituted(expression, pairs, added)


@misconception(substitute, ("Find the value of x² + 4 when x = -3", "-5"), odds=0.6, family=SIGNS)
def substitutes_a_negative_without_brackets(expression: Term, *pairs: Term) -> Term:
    """Substitutes a negative number into a power without brackets.

    Reteach: put every substituted value in brackets.
    """

    def unbracketed(node: Term, values: Values) -> Term | None:
        base = values.get(node.left) if isinstance(node, Pow) else None
        return Neg(size(base) ** node.parts[1]) if base is not None and size(base) != base else None

    return _substituted(expression, pairs, unbracketed)


@misconception(substitute, ("Find the value of 10 - x when x = -3", "7"), odds=0.3, family=SIGNS)
def substitutes_without_the_sign(expression: Term, *pairs: Term) -> Iterator[Term]:
    """Leaves the minus sign off a negative value when substituting.

    Reteach: put every substituted value in brackets, sign and all.
    """
    yield _substituted(expression, pairs, lambda node, values: size(values[node]) if node in values else None)


def _applied(body: Term, amount: Term) -> Term:
    """A function's formula, with the amount in place of its letter."""
    return with_values(body, dict.fromkeys(variables(body) or letters(body), amount))


def _first_that_works(*tasks: Term) -> Term:
    """The usual steps of algebra come first, since they bring their own misconceptions."""
    return next((task for task in tasks[:-1] if result_of(task) is not None), tasks[-1])


def worked_out(expression: Term) -> Term:
    """The task of working out an expression that a function has given."""
    return _first_that_works(simplify_if_algebraic(expression), tidy_up(expression))


@method(concept="composite functions", quoting=True)
def compose(outer: Term, inner: Term, amount: Term) -> Term:
    """Apply the inner function first."""
    return worked_out(_applied(outer, _applied(inner, amount)))


_COMPOSITE = "f(x) = 2x + 1 and g(x) = x². Find fg(3)."


@misconception(compose, (_COMPOSITE, "49"), key="19", odds=0.7, family=REVERSED)
def composes_in_reading_order(outer: Term, inner: Term, amount: Term) -> Term:
    """Applies composed functions from left to right.

    Reteach: write fg(3) as f(g(3)), and work from the inside.
    """
    return worked_out(_applied(inner, _applied(outer, amount)))


@misconception(compose, (_COMPOSITE, "63"), key="19", odds=0.5, family=WRONG_OPERATION)
def multiplies_the_functions(outer: Term, inner: Term, amount: Term) -> Term:
    """Reads fg as f times g.

    Reteach: draw the two machines, with one feeding the other.
    """
    return worked_out(_applied(outer, amount) * _applied(inner, amount))


@method(concept="inverse functions", quoting=True, written=as_given)
def inverse_of(function: Rel) -> Term | None:
    """Undo the function's steps, the last one first."""
    if not is_name(function.left) or len(unknowns := variables(function.right)) != 1:
        return None
    equation = Rel(_applied(function.right, INPUT), "=", unknowns[0])
    solving = _first_that_works(
        solve(equation, INPUT), tidy_up(isolate(equation, INPUT)), solve_exactly(equation, INPUT)
    )
    return noted(solving, "Call the input {} and the output {}, then find the input", INPUT, unknowns[0])


@misconception(
    inverse_of,
    ("f(x) = 2x + 7. Find the inverse function.", "1/(2x + 7)"),
    key="(x - 7)/2",
    odds=0.3,
    family=CONFUSED_TERMS,
)
def takes_the_reciprocal_for_the_inverse(function: Rel) -> Term:
    """Writes one over the function for its inverse.

    Reteach: put a number through the function, and ask what would bring it back.
    """
    return Frac(*function.right.parts[::-1]) if isinstance(function.right, Frac) else Frac(1, function.right)


@method(concept="substitution", minor=True)
def with_solution(expression: Term, letter: Sym, solution: Number) -> Term:
    """Put the solution into the expression."""
    return substitute(expression, letter, solution)


@misconception(
    with_solution, ("If 2x + 5 = 17, what is the value of 3x + 8?", "6"), key="26", odds=0.4, family=STOPS_EARLY
)
def gives_the_unknown_for_the_expression(expression: Term, letter: Sym, solution: Number) -> Term:
    """Solves for the letter and stops, when an expression in it is asked for.

    Reteach: underline what is asked for before starting.
    """
    return solution


@method(concept="function notation")
def function_at(body: Term, letter: Sym, amount: Term) -> Term:
    """Put the input, in brackets, wherever the letter stands."""
    if E in letters(body):  # The usual steps would take e for an unknown.
        return tidy_up(at(body, letter, amount))
    return _first_that_works(substitute(body, letter, amount), tidy_up(at(body, letter, amount)))


_SHIFTED = "f(x) = x² + 3x. Find f(x + 2)."
_SHIFTED_KEY = "x² + 7x + 10"


@misconception(function_at, (_SHIFTED, "x² + 3x + 2"), key=_SHIFTED_KEY, odds=0.4, family=PRIORITY)
def changes_the_output_and_not_the_input(body: Term, letter: Sym, amount: Term) -> Term | None:
    """Does to a function's result what should be done to its input, so that f(x + 2) becomes f(x) + 2.

    Reteach: write the function with empty brackets, and fill each one with the whole input.
    """
    if len(variables(amount)) == 1 or letter in letters(amount):
        inner = letter if letter in letters(amount) else variables(amount)[0]
        return worked_out(at(amount, inner, at(body, letter, inner)))
    return None


@misconception(function_at, (_SHIFTED, "x² + 3x + 10"), key=_SHIFTED_KEY, odds=0.25, family=SEPARATE_PARTS)
def applies_the_function_to_each_term(body: Term, letter: Sym, amount: Add | Sub) -> Term:
    """Takes f(a + b) to be f(a) + f(b).

    Reteach: test it with f(x) = x², on 3 + 4.
    """
    return worked_out(amount.with_parts(*(at(body, letter, part) for part in amount.parts)))


@misconception(function_at, (_SHIFTED, "x³ + 5x² + 6x"), key=_SHIFTED_KEY, odds=0.1, family=WRONG_OPERATION)
def multiplies_the_function_by_its_input(body: Term, letter: Sym, amount: Term) -> Term | None:
    """Reads the brackets of function notation as a multiplication.

    Reteach: read f(x) aloud as "f of x".
    """
    return worked_out(body * amount) if variables(amount) else None


@misconception(function_at, ("f(x) = 3e^x. Find f(2).", "9e²"), key="3e²", odds=0.4, family=PRIORITY)
def misreads_a_power_of_e(body: Term, letter: Sym, amount: Term) -> Iterator[Term]:
    """Raises the coefficient to the power along with e, or multiplies e by its exponent.

    Reteach: work out the exponent, then the power of e, and multiply last.
    """

    def with_the_coefficient(node: Term) -> Term | None:
        match node:
            case Mul(coefficient, Pow(base, exponent)) if base == E:
                return (coefficient * E) ** exponent
        return None

    def as_a_product(node: Term) -> Term | None:
        return node.right * E if isinstance(node, Pow) and node.left == E else None

    for misread in (with_the_coefficient, as_a_product):
        yield from map(tidy_up, each_changed(at(body, letter, amount), misread))
