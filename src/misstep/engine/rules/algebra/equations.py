"""Equations, inequalities and rearranging, one inverse operation at a time."""

from collections.abc import Iterator

from misstep.engine.notes import noted
from misstep.engine.polynomials import ONE, addends, is_negative, monomials, product, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.collecting import collect
from misstep.engine.rules.algebra.quadratics import quadratic_in, solve_quadratic
from misstep.engine.rules.algebra.simplifying import simplify
from misstep.engine.rules.families import ADDITIVE, ONE_PART_ONLY, REVERSED, SIGNS, STOPS_EARLY, WRONG_OPERATION
from misstep.maths import MathsError, value
from misstep.maths import terms as t
from misstep.maths.caching import term_cache
from misstep.maths.terms import MIRROR, Add, Div, Frac, Mul, Pow, Rel, Root, Sub, Sym, Term, is_number, letters

INVERSES: dict[type[Term], type[Term]] = {Add: Sub, Sub: Add, Mul: Div, Div: Mul, Frac: Mul, Pow: Root, Root: Pow}


@term_cache(1 << 10)
def _symbols(term: Term) -> list[Sym]:
    return [node for node in term.walk() if isinstance(node, Sym)]


def _count(letter: Sym, term: Term) -> int:
    return _symbols(term).count(letter)


def _solve_next(statement: Rel, left: Term, right: Term, letter: Sym, *, flip: bool = False) -> Term:
    """The task of solving the next line, which has these sides. `flip` turns an inequality round."""
    return solve(Rel(left, MIRROR[statement.head] if flip else statement.head, right), letter)


def _operands(side: Term) -> tuple[Term, Term]:
    if len(side.parts) != 2:
        raise MathsError("it is not an operation on two operands")
    return side.parts[0], side.parts[1]


def _unknown_and_other(side: Term, letter: Sym) -> tuple[Term, Term]:
    """The operand that holds the unknown, then the other operand."""
    first, second = _operands(side)
    return (first, second) if _count(letter, first) else (second, first)


def _is_quadratic(statement: Rel) -> bool:
    try:
        return statement.head == "=" and bool(quadratic_in(statement.left - statement.right))
    except MathsError:
        return False


def _has_bracket_to_expand(side: Term, letter: Sym) -> bool:
    return letters(side) == (letter,) and any(
        isinstance(addend, Mul | t.Neg) and isinstance(addend.parts[-1], Add | Sub) for addend in addends(side)
    )


@method(concept="solving equations", minor=True, written=as_given)
def solve(statement: Rel, letter: Sym) -> Term | None:
    """Choose what to undo next."""
    left, right = statement.parts
    if isinstance(left, Rel) or not _count(letter, statement):
        return None
    if statement.head != "=" and _is_quadratic(Rel(left, "=", right)):
        return t.Call("solve_quadratic_inequality", statement, letter)
    if _count(letter, statement) > 1 and _is_quadratic(statement):
        return solve_quadratic(left - right)
    if any(_has_bracket_to_expand(side, letter) for side in (left, right)):
        return _solve_next(statement, simplify(left), simplify(right), letter)
    if _count(letter, statement) > 1:
        return (clear_fractions if isinstance(left, Frac) or isinstance(right, Frac) else gather)(statement, letter)
    if not _count(letter, left):
        return swap_sides(statement, letter)
    if left == letter:
        return right if statement.head == "=" else statement
    undo = {Add: undo_adding, Sub: undo_adding, Mul: undo_multiplying, Div: undo_dividing, Frac: undo_dividing}
    if isinstance(left, t.Neg):
        return undo_multiplying(statement.with_parts(Mul(-1, left.operand), right), letter)
    if isinstance(left, t.Percent):
        return _solve_next(statement, left.rate, right * 100, letter)
    return undo.get(type(left), undo_a_power)(statement, letter)


@method(concept="solving equations", minor=True, written=as_given)
def swap_sides(statement: Rel, letter: Sym) -> Term:
    """Bring the unknown to the left."""
    return noted(solve(statement.mirrored(), letter), "Swap the sides")


@misconception(swap_sides, ("Solve 9 < x + 2", "x < 7"), odds=0.4, family=REVERSED, concept="inequalities")
def swaps_sides_and_keeps_the_sign(statement: Rel, letter: Sym) -> Term:
    """Swaps the sides of an inequality without turning the sign round.

    Reteach: the wide end must stay with the larger side. Test a value.
    """
    return _solve_next(statement, statement.right, statement.left, letter)


@method(concept="solving equations", written=as_given)
def undo_adding(statement: Rel, letter: Sym) -> Term:
    """Do the inverse to both sides."""
    inner, other = _unknown_and_other(statement.left, letter)
    if isinstance(statement.left, Sub) and inner == statement.left.right:
        inner = -inner
    elif isinstance(statement.left, Sub):
        return noted(_solve_next(statement, inner, statement.right + other, letter), "Add {} to both sides", other)
    sentence, amount = ("Add {} to both sides", -other) if is_negative(other) else ("Take {} from both sides", other)
    return noted(_solve_next(statement, inner, statement.right - other, letter), sentence, amount)


@misconception(undo_adding, ("Solve x + 3 = 10", "13"), odds=0.5, family=WRONG_OPERATION)
def moves_a_term_without_changing_its_sign(statement: Rel, letter: Sym) -> Term:
    """Moves a term to the other side without changing its sign.

    Reteach: nothing moves. The same inverse is done to both sides.
    """
    inner, other = _unknown_and_other(statement.left, letter)
    if isinstance(statement.left, Sub) and inner == statement.left.right:
        return _solve_next(statement, -inner, statement.right + other, letter)
    return _solve_next(statement, inner, statement.left.with_parts(statement.right, other), letter)


@misconception(undo_adding, ("Solve 10 - x = 3", "-7"), odds=0.4, family=SIGNS)
def drops_the_minus_before_the_unknown(statement: Rel, letter: Sym) -> Iterator[Term]:
    """Loses the minus sign in front of the unknown.

    Reteach: box each term with its sign, or add the unknown to both sides first.
    """
    inner, other = _unknown_and_other(statement.left, letter)
    if isinstance(statement.left, Sub) and inner == statement.left.right:
        yield from (_solve_next(statement, inner, kind(statement.right, other), letter) for kind in (Sub, Add))


@misconception(undo_adding, ("Solve 2x + 4 = 20", "6"), odds=0.15, family=ONE_PART_ONLY)
def undoes_in_the_wrong_order(statement: Rel, letter: Sym) -> Term | None:
    """Divides before undoing the addition, and not every term.

    Reteach: draw the function machine, and run it backwards.
    """
    inner, other = _unknown_and_other(statement.left, letter)
    if not isinstance(inner, Mul) or statement.left.parts[0] != inner:
        return None
    core, factor = _unknown_and_other(inner, letter)
    return _solve_next(statement, statement.left.with_parts(core, other), statement.right / factor, letter)


def _about_turning(statement: Rel, factor: Term) -> str:
    return ". It is negative, so turn the sign round" if statement.head in "<>≤≥" and is_negative(factor) else ""


@method(concept="solving equations", written=as_given)
def undo_multiplying(statement: Rel, letter: Sym) -> Term:
    """Divide both sides, and turn an inequality round if the divisor is negative."""
    inner, factor = _unknown_and_other(statement.left, letter)
    divided = _solve_next(statement, inner, statement.right / factor, letter, flip=is_negative(factor))
    return noted(divided, "Divide both sides by {}" + _about_turning(statement, factor), factor)


@misconception(undo_multiplying, ("Solve -2x + 3 > 9", "x > -3"), odds=0.9, family=SIGNS, concept="inequalities")
def does_not_reverse_the_inequality(statement: Rel, letter: Sym) -> Term:
    """Keeps the direction of an inequality when dividing by a negative.

    Reteach: 2 < 3, but −2 > −3. Test a value from the answer.
    """
    inner, factor = _unknown_and_other(statement.left, letter)
    return _solve_next(statement, inner, statement.right / factor, letter)


@misconception(undo_multiplying, ("Solve 2x > 8", "x < 4"), odds=0.3, family=REVERSED, concept="inequalities")
def reverses_the_inequality_needlessly(statement: Rel, letter: Sym) -> Term:
    """Turns an inequality round when dividing by a positive.

    Reteach: only a negative multiplier changes the order of two numbers.
    """
    inner, factor = _unknown_and_other(statement.left, letter)
    return _solve_next(statement, inner, statement.right / factor, letter, flip=True)


@misconception(undo_multiplying, ("Solve 3x = 12", "36"), odds=0.3, family=WRONG_OPERATION)
def multiplies_to_undo_multiplying(statement: Rel, letter: Sym) -> Term:
    """Multiplies by the coefficient instead of dividing.

    Reteach: three xs make 12, so one x is less.
    """
    inner, factor = _unknown_and_other(statement.left, letter)
    return _solve_next(statement, inner, factor * statement.right, letter, flip=is_negative(factor))


@misconception(undo_multiplying, ("Solve 3x = 12", "9"), odds=0.2, family=ADDITIVE)
def subtracts_the_coefficient(statement: Rel, letter: Sym) -> Term:
    """Subtracts the coefficient instead of dividing by it.

    Reteach: write 3x as 3 × x.
    """
    inner, factor = _unknown_and_other(statement.left, letter)
    return _solve_next(statement, inner, statement.right - factor, letter)


@misconception(undo_multiplying, ("Solve 8x = 2", "4"), odds=0.2, family=REVERSED)
def divides_the_coefficient_by_the_number(statement: Rel, letter: Sym) -> Term:
    """Divides the wrong way round to find the unknown.

    Reteach: write the division under both sides.
    """
    inner, factor = _unknown_and_other(statement.left, letter)
    return _solve_next(statement, inner, factor / statement.right, letter, flip=is_negative(factor))


@misconception(undo_multiplying, ("Solve 3x + 2 = 14", "12"), odds=0.1, family=STOPS_EARLY)
def stops_at_a_multiple_of_the_unknown(statement: Rel, letter: Sym) -> Term:
    """Gives the value of a multiple of the unknown.

    Reteach: the last line must have the letter on its own.
    """
    return _solve_next(statement, _unknown_and_other(statement.left, letter)[0], statement.right, letter)


@misconception(undo_multiplying, ("Make x the subject of y = 3x - 5", "y + 5/3"), odds=0.35, family=ONE_PART_ONLY)
def divides_one_term_of_the_other_side(statement: Rel, letter: Sym) -> Iterator[Term]:
    """Divides only one term of the other side.

    Reteach: put the whole side over the divisor.
    """
    inner, factor = _unknown_and_other(statement.left, letter)
    if isinstance(side := statement.right, Add | Sub):
        for new in (
            side.with_parts(side.left, Frac(side.right, factor)),
            side.with_parts(side.left / factor, side.right),
        ):
            yield _solve_next(statement, inner, new, letter)


@method(concept="solving equations", written=as_given)
def undo_dividing(statement: Rel, letter: Sym) -> Term | None:
    """Multiply both sides by the divisor."""
    top, bottom = _operands(statement.left)
    if _count(letter, top):
        multiplied = _solve_next(statement, top, bottom * statement.right, letter, flip=is_negative(bottom))
        return noted(multiplied, "Multiply both sides by {}" + _about_turning(statement, bottom), bottom)
    if statement.head != "=":
        return None
    swapped = _solve_next(statement, bottom, top / statement.right, letter)
    return noted(swapped, "Multiply both sides by {}, and divide them by {}", bottom, statement.right)


@misconception(undo_dividing, ("Solve x/4 = 8", "2"), odds=0.6, family=WRONG_OPERATION)
def uses_the_wrong_inverse_of_dividing(statement: Rel, letter: Sym) -> Iterator[Term]:
    """Divides again to undo a division, or treats an unknown divisor as if it were on top.

    Reteach: put the answer back in, and see whether it works.
    """
    inner, other = _unknown_and_other(statement.left, letter)
    yield from (
        _solve_next(statement, inner, side, letter) for side in (statement.right / other, other * statement.right)
    )


@misconception(undo_dividing, ("Solve x/4 = 8", "12"), odds=0.15, family=ADDITIVE)
def adds_the_divisor(statement: Rel, letter: Sym) -> Term:
    """Adds the divisor instead of multiplying by it.

    Reteach: the fraction bar means divide, and its inverse is multiply.
    """
    inner, other = _unknown_and_other(statement.left, letter)
    return _solve_next(statement, inner, statement.right + other, letter)


@method(concept="solving equations", written=as_given)
def undo_a_power(statement: Rel, letter: Sym) -> Term | None:
    """Take the root, or raise to the power."""
    if statement.head != "=" or not isinstance(statement.left, Pow | Root) or _count(letter, statement.left.parts[1]):
        return None
    inner, degree = statement.left.parts
    if isinstance(statement.left, Root):
        sentence = "Square both sides" if degree == t.Whole(2) else "Raise both sides to the power {}"
        return noted(_solve_next(statement, inner, statement.right**degree, letter), sentence, degree)
    root = Root(statement.right, degree)
    if is_number(statement.right) and value(degree) % 2 == 0:
        both = t.Either(*(_solve_next(statement, inner, signed_root, letter) for signed_root in (root, -root)))
        return noted(both, "Take the root of both sides. It can be positive or negative")
    return noted(_solve_next(statement, inner, root, letter), "Take the root of both sides")


@misconception(undo_a_power, ("Solve x² = 25", "5"), odds=0.7, family=STOPS_EARLY)
def forgets_the_negative_root(statement: Rel, letter: Sym) -> Term | None:
    """Gives only the positive square root.

    Reteach: what else squares to the same number?
    """
    inner, degree = statement.left.parts
    return (
        _solve_next(statement, inner, Root(statement.right, degree), letter)
        if isinstance(statement.left, Pow)
        else None
    )


@misconception(undo_a_power, ("Solve x² = 36", "18"), odds=0.3, family=WRONG_OPERATION)
def undoes_a_power_by_dividing(statement: Rel, letter: Sym) -> Term:
    """Halves to undo a square, or doubles to undo a square root.

    Reteach: x² is x times x, not two xs.
    """
    inner, degree = statement.left.parts
    return _solve_next(
        statement, inner, (Div if isinstance(statement.left, Pow) else Mul)(statement.right, degree), letter
    )


@method(concept="solving equations", written=as_given)
def clear_fractions(statement: Rel, letter: Sym) -> Term | None:
    """Multiply both sides by the denominators."""
    (a, b), (c, d) = (side.parts if isinstance(side, Frac) else (side, ONE) for side in statement.parts)
    keeps_the_direction = statement.head == "=" or all(
        is_number(denominator) and value(denominator) > 0 for denominator in (b, d)
    )
    return _solve_next(statement, simplify(d * a), simplify(b * c), letter) if keeps_the_direction else None


def _linear_parts(side: Term, letter: Sym) -> tuple[Term, Term]:
    """The a and b of a side that comes to ax + b, each still to be added up."""
    with_letter: list[Term] = []
    without_letter: list[Term] = []
    for coefficient, powers in monomials(side):
        other_powers = dict(powers)
        power = other_powers.pop(letter, 0)
        if power not in (0, 1):
            raise MathsError("it is not linear")
        term = product(coefficient, other_powers.items())
        (with_letter if power else without_letter).append(term)
    return _collected(with_letter), _collected(without_letter)


def _collected(terms: list[Term]) -> Term:
    return collect(total(terms)) if len(terms) > 1 else total(terms)


def _gathered(statement: Rel, letter: Sym, *, unknowns: type[Add | Sub], numbers: type[Add | Sub]) -> Term:
    """ax + b = cx + d, with its unknowns and its numbers each brought to one side by the operation given for them."""
    (a, b), (c, d) = (_linear_parts(side, letter) for side in statement.parts)
    if is_number(a) and is_number(c) and value(a) < value(c):  # Students collect unknowns on the side that has more.
        return _gathered(statement.mirrored(), letter, unknowns=unknowns, numbers=numbers)
    return undo_multiplying(statement.with_parts(Mul(unknowns(a, c), letter), numbers(d, b)), letter)


@method(concept="unknowns on both sides", written=as_given)
def gather(statement: Rel, letter: Sym) -> Term:
    """Collect the letter terms on one side and the rest on the other."""
    return _gathered(statement, letter, unknowns=Sub, numbers=Sub)


@misconception(gather, ("Solve 7x + 2 = 3x + 22", "2"), odds=0.4, family=WRONG_OPERATION)
def adds_the_unknowns_across(statement: Rel, letter: Sym) -> Term:
    """Adds the unknowns from the two sides instead of subtracting.

    Reteach: use a balance, and take the same from both pans.
    """
    return _gathered(statement, letter, unknowns=Add, numbers=Sub)


@misconception(gather, ("Solve 7x + 2 = 3x + 22", "6"), odds=0.5, family=WRONG_OPERATION)
def adds_the_numbers_across(statement: Rel, letter: Sym) -> Term:
    """Moves the number to the other side without changing its sign, when the unknown is on both sides.

    Reteach: write the inverse under both sides, one step to a line.
    """
    return _gathered(statement, letter, unknowns=Sub, numbers=Add)


@misconception(
    undo_adding, ("Make b the subject of a = b - 7", "b = 7 - a"), key="b = a + 7", odds=0.06, family=REVERSED
)
def subtracts_the_sides_the_wrong_way_round(statement: Rel, letter: Sym) -> Term:
    """Takes the other side from the term that is moved.

    Reteach: write the same operation after both sides, before simplifying.
    """
    inner, other = _unknown_and_other(statement.left, letter)
    return _solve_next(statement, inner, other - statement.right, letter)


@misconception(
    undo_a_power, ("Make r the subject of A = 3r²", "r = √A/3"), key="r = √(A/3)", odds=0.3, family=ONE_PART_ONLY
)
def undoes_a_power_on_one_term(statement: Rel, letter: Sym) -> Term | None:
    """Squares, or takes the root of, only one part of the other side.

    Reteach: put the whole side in brackets first.
    """
    (inner, degree), side = statement.left.parts, statement.right
    if not (letters(side) and isinstance(side, Add | Sub | Div | Frac | Mul)):
        return None
    undo = INVERSES[type(statement.left)]
    first, second = side.parts
    parts = (undo(first, degree), second) if letters(first) else (first, undo(second, degree))
    return _solve_next(statement, inner, side.with_parts(*parts), letter)


@misconception(undo_a_power, ("Solve √x = 9", "3"), key="81", odds=0.25, family=WRONG_OPERATION)
def repeats_a_power_to_undo_it(statement: Rel, letter: Sym) -> Term:
    """Squares to undo a square, or takes a root to undo a root.

    Reteach: name the operation, then its inverse.
    """
    inner, degree = statement.left.parts
    return _solve_next(statement, inner, statement.left.with_parts(statement.right, degree), letter)
