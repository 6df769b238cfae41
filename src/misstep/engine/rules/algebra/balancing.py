"""Keeping two sides equal: a gap in a calculation or a fraction, and one step done to both sides."""

from collections.abc import Iterator

from misstep.engine.notes import calculated, calculated_fraction, noted
from misstep.engine.registry import Number, as_given, method, misconception
from misstep.engine.rules.algebra.equations import INVERSES, solve
from misstep.engine.rules.algebra.simplifying import simplify_if_algebraic
from misstep.engine.rules.families import ADDITIVE, CONFUSED_TERMS, ONE_PART_ONLY, REVERSED, WRONG_OPERATION
from misstep.maths import value
from misstep.maths.terms import (
    Add,
    Binary,
    Div,
    Frac,
    Mixed,
    Mul,
    Rel,
    Sub,
    Sym,
    Term,
    as_term,
    is_number,
    letters,
)

TOPIC = "equations"


@method(
    concept="equivalent fractions",
    minor=True,
    written=lambda pattern, result: Rel(Add(*pattern.parts) if isinstance(pattern, Mul) else pattern, "=", result),
)
def fill_in(pattern: Term, result: Number) -> Term | None:
    """Write the result in the form given."""
    if isinstance(pattern, Mul):  # A mixed number with a blank in its fraction is read as a product.
        return fill_in(pattern.right, value(result - pattern.left))
    if is_number(pattern):
        return result
    return solve(Rel(pattern, "=", result), letters(pattern)[0]) if letters(pattern) else None


@misconception(fill_in, ("2/3 = □/12", "11"), odds=0.4, family=ADDITIVE)
def completes_a_fraction_by_adding(pattern: Term, result: Frac) -> Term | None:
    """Adds the same amount to the top and the bottom to complete an equal fraction.

    Reteach: cut each piece of a drawn fraction into smaller ones.
    """
    if not isinstance(pattern, Frac):
        return None
    known = 0 if is_number(pattern.top) else 1
    return calculated_fraction(result.parts[1 - known] + (pattern.parts[known] - result.parts[known]))


@misconception(fill_in, ("2/3 = □/12", "2"), odds=0.4, family=ONE_PART_ONLY)
def copies_a_part_without_scaling(pattern: Term, result: Frac | Mixed) -> Term | None:
    """Copies the numerator or the denominator across without scaling it.

    Reteach: the other part has changed, so this one must change in step.
    """
    gaps = pattern.right if isinstance(pattern, Mul) else pattern
    fraction = result.fraction if isinstance(result, Mixed) else result
    return fraction.parts[1 if is_number(gaps.parts[0]) else 0] if isinstance(gaps, Frac) else None


@misconception(fill_in, ("Find the missing number: 12/30 = 2/□", "180"), key="5", odds=0.15, family=REVERSED)
def misuses_the_scale_factor(pattern: Term, result: Frac) -> Iterator[Term]:
    """Scales the other part the wrong way, or gives the scale factor itself.

    Reteach: draw an arrow above and below, with the same operation on each.
    """
    if len(pattern.parts) != 2:
        return
    known = 0 if is_number(pattern.parts[0]) else 1
    if factor := value(pattern.parts[known] / result.parts[known]):
        other, scale = result.parts[1 - known], max(factor, 1 / factor)
        wrong_way = other / scale if factor == scale else other * scale
        yield calculated_fraction(wrong_way, "Scaled by {} in the wrong direction", scale)
        yield noted(as_term(scale), "Gave the scale factor itself")


@method(concept="the equals sign", minor=True, quoting=True, written=as_given)
def balance(statement: Rel, blank: Sym) -> Term:
    """Make both sides come to the same."""
    return solve(statement, blank)


_BALANCE = "Find the missing number: 47 + 38 = 50 + □"


@misconception(balance, (_BALANCE, "85"), key="35", odds=0.3, family=CONFUSED_TERMS)
def takes_equals_as_and_the_answer_is(statement: Rel, blank: Sym) -> Term:
    """Writes the result of the first calculation in the gap.

    Reteach: read the equals sign as "is the same as".
    """
    return statement.left


@misconception(balance, (_BALANCE, "41"), key="35", odds=0.6, family=REVERSED)
def compensates_the_wrong_way(statement: Rel, blank: Sym) -> Iterator[Term]:
    """Adjusts the second number in the wrong direction, or by adding where it should be scaled.

    Reteach: try it with small numbers, and see whether the result stays the same.
    """
    left, right = statement.parts
    if left.head != right.head or len(left.parts) != 2 or len(right.parts) != 2:
        return
    new = right.parts[1] if right.parts[0] == blank else right.parts[0]
    old, other = left.parts if right.parts[0] == new else reversed(left.parts)
    guesses = [other + (new - old), other - (new - old), other]
    if isinstance(left, Mul | Div):
        guesses += [other * new / old, other * old / new]
    yield from map(calculated, guesses)


@method(concept="doing the same to both sides", quoting=True, written=as_given)
def do_to_both_sides(statement: Rel, machine: Binary) -> Term:
    """Do the same to the whole of each side."""
    return statement.with_parts(*(_applied_to(machine, side) for side in statement.parts))


def _applied_to(machine: Term, side: Term) -> Term:
    """One side of an equation, after the machine's operation is done to it."""
    operand = machine.parts[1]
    if isinstance(machine, Mul) and isinstance(side, Frac) and side.bottom == operand:
        return side.top
    return simplify_if_algebraic(machine.with_parts(side, operand))


_STEP = "What is the next line of working for 3x + 4 = 19?"


@misconception(do_to_both_sides, (_STEP, "3x = 23"), key="3x = 15", odds=0.7, family=WRONG_OPERATION)
def does_the_inverse_to_the_other_side(statement: Rel, machine: Add | Sub | Mul | Div) -> Term:
    """Removes something from one side, and does the opposite operation to the other.

    Reteach: write the operation under both sides before working either out.
    """
    opposite = INVERSES[type(machine)](*machine.parts)
    return statement.with_parts(_applied_to(machine, statement.left), _applied_to(opposite, statement.right))


@misconception(do_to_both_sides, (_STEP, "3x = 19"), key="3x = 15", odds=0.4, family=ONE_PART_ONLY)
def changes_one_side_only(statement: Rel, machine: Binary) -> Term:
    """Does an operation to one side of an equation, and leaves the other.

    Reteach: act it out on a balance.
    """
    return statement.with_parts(_applied_to(machine, statement.left), statement.right)


@misconception(
    do_to_both_sides,
    ("What is the next line of working for 4x + 8 = 20?", "x + 8 = 5"),
    key="x + 2 = 5",
    odds=0.5,
    family=ONE_PART_ONLY,
)
def scales_one_term_of_a_side(statement: Rel, machine: Mul | Div) -> Iterator[Term]:
    """Multiplies or divides one term of a side, and not the rest.

    Reteach: put the whole side in brackets first.
    """
    sides = [_applied_to(machine, side) for side in statement.parts]
    for place, side in enumerate(statement.parts):
        if isinstance(side, Add | Sub):
            partly = side.with_parts(_applied_to(machine, side.left), side.right)
            yield statement.with_parts(*sides[:place], partly, *sides[place + 1 :])
