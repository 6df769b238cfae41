"""Mixed numbers."""

from misstep.engine.notes import noted
from misstep.engine.registry import Number, Op, as_given, method, misconception
from misstep.engine.rules.digits import side_by_side
from misstep.engine.rules.families import (
    INVERTING,
    ONE_PART_ONLY,
    REGROUPING,
    SEPARATE_PARTS,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.maths import value
from misstep.maths.terms import Add, Div, Frac, Mixed, Mul, Sub, Term, Whole, as_term
from misstep.problems.rewriting import as_mixed

WholeOrFraction = Whole | Frac | Mixed


def _split(number: Term) -> tuple[Term | None, Frac | None]:
    """A number's whole part and fraction part, where it has them."""
    whole = number.whole if isinstance(number, Mixed) else number if isinstance(number, Whole) else None
    fraction = number.fraction if isinstance(number, Mixed) else number
    return whole, fraction if isinstance(fraction, Frac) else None


def _by_parts(op: Op, a: Term, b: Term) -> Term:
    """The operation done on the whole parts and on the fraction parts separately."""
    wholes, fractions = (
        [part for part in parts if part is not None] for parts in zip(_split(a), _split(b), strict=True)
    )
    return Mixed(*(op(*parts) if len(parts) == 2 else parts[0] for parts in (wholes, fractions)))


def _needs_exchange(a: Term, b: Term) -> bool:
    return value(a) % 1 < value(b) % 1


def _goes_by_parts(op: Op, a: Term, b: Term) -> bool:
    """Whether it is sound to work on the wholes and the fractions separately."""
    if any(isinstance(operand, Frac) and value(operand) >= 1 for operand in (a, b)):
        return False
    takes_away = isinstance(op(a, b), Sub) and isinstance(a, Mixed) and value(a) > value(b)
    return isinstance(op(a, b), Add) or (takes_away and not _needs_exchange(a, b))


def _as_improper(op: Op, a: Term, b: Term) -> Term:
    return op(*(improper(operand) if isinstance(operand, Mixed) else operand for operand in (a, b)))


def _mixed_case(a: Term, b: Term) -> str:
    return "two mixed numbers" if type(a) is type(b) else "one mixed number"


@method(Mixed, concept="mixed numbers", minor=True)
def settle_mixed(whole: Number, fraction: Number) -> Term | None:
    """Carry any whole ones out of the fraction."""
    if whole == Whole(0):
        return fraction
    if isinstance(whole, Whole) and isinstance(fraction, Frac) and 0 < value(fraction) < 1:
        return (
            None if all(isinstance(part, Whole) for part in fraction.parts) else as_term(value(Mixed(whole, fraction)))
        )
    total = as_term(value(Mixed(whole, fraction)))
    return as_mixed(total) if isinstance(total, Frac) else total


@misconception(settle_mixed, ("1 4/5 + 2 3/5", "3 2/5"), odds=0.05, family=REGROUPING)
def loses_the_carried_whole(whole: Whole, fraction: Frac) -> Term | None:
    """Takes a whole out of an improper fraction, and does not add it to the whole number.

    Reteach: seven fifths are a whole and two fifths. Draw where the whole goes.
    """
    regrouped = as_mixed(fraction)
    return Mixed(whole, regrouped.fraction) if isinstance(regrouped, Mixed) and value(fraction) > 1 else None


@method(concept="converting mixed numbers", written=as_given)
def improper(number: Mixed) -> Term:
    """Multiply the whole number by the denominator, and add the numerator."""
    top, bottom = number.fraction.parts
    return Frac(number.whole * bottom + (top if value(number) > 0 else -top), bottom)


@misconception(improper, ("2 3/5 × 1/2", "5/10"), odds=0.06, family=WRONG_OPERATION)
def adds_the_whole_to_the_numerator(number: Mixed) -> Term:
    """Makes an improper fraction by adding the whole number to the numerator.

    Reteach: draw the wholes cut into fifths, and count.
    """
    top, bottom = number.fraction.parts
    return Frac(number.whole + top, bottom)


@misconception(improper, ("2 3/5 × 1/2", "23/10"), odds=0.06, family=SEPARATE_PARTS)
def writes_the_whole_beside_the_numerator(number: Mixed) -> Term:
    """Makes an improper fraction by writing the whole number in front of the numerator.

    Reteach: a whole is five fifths, not ten.
    """
    top, bottom = number.fraction.parts
    return Frac(side_by_side(int(value(number.whole)), int(value(top))), bottom)


@misconception(improper, ("2 3/5 × 1/2", "10/10"), odds=0.06, family=STOPS_EARLY)
def leaves_out_the_numerator(number: Mixed) -> Term:
    """Converts the whole number, and forgets to add the numerator.

    Reteach: convert back to check.
    """
    bottom = number.fraction.parts[1]
    return Frac(number.whole * bottom, bottom)


@misconception(improper, ("2 3/5 × 1/2", "11/10"), odds=0.06)
def multiplies_the_whole_by_the_numerator(number: Mixed) -> Term:
    """Multiplies the whole number by the numerator, and adds the denominator.

    Reteach: the denominator says how many pieces each whole holds.
    """
    top, bottom = number.fraction.parts
    return Frac(number.whole * top + bottom, bottom)


@method(Add, Sub, Mul, Div, concept="calculating with mixed numbers", shape=_mixed_case)
def mixed_arithmetic(op: Op, a: WholeOrFraction, b: WholeOrFraction) -> Term | None:
    """Take wholes and fractions in turn where that is safe, and otherwise use improper fractions."""
    if not (isinstance(a, Mixed) or isinstance(b, Mixed)):
        return None
    if _goes_by_parts(op, a, b):
        return noted(_by_parts(op, a, b), "Work with the whole numbers and the fractions separately")
    return noted(_as_improper(op, a, b), "Change to improper fractions")


@misconception(mixed_arithmetic, ("2 1/2 + 1 1/3", "9/5"), odds=0.35, slip=True)
def converts_to_improper_fractions_first(op: Op, a: WholeOrFraction, b: WholeOrFraction) -> Term | None:
    """Turns mixed numbers into improper fractions before adding or subtracting.

    Reteach: the method is sound, though the numbers grow.
    """
    return _as_improper(op, a, b) if _goes_by_parts(op, a, b) else None


@misconception(mixed_arithmetic, ("2 1/2 × 3 1/4", "6 1/8"), odds=0.6, family=SEPARATE_PARTS)
def multiplies_wholes_and_fractions_separately(op: Op, a: WholeOrFraction, b: WholeOrFraction) -> Term | None:
    """Multiplies or divides the whole numbers and the fractions separately.

    Reteach: draw the rectangle. It has four regions, not two.
    """
    return _by_parts(op, a, b) if isinstance(op(a, b), Mul | Div) else None


@misconception(mixed_arithmetic, ("4 1/5 - 1 3/5", "3 2/5"), odds=0.35, family=REGROUPING)
def takes_smaller_fraction_from_larger(op: Op, a: WholeOrFraction, b: WholeOrFraction) -> Term | None:
    """Takes the smaller fraction from the larger instead of exchanging a whole.

    Reteach: break one whole into fifths before subtracting.
    """
    if not (isinstance(op(a, b), Sub) and _needs_exchange(a, b)):
        return None
    (whole, first), (taken, second) = _split(a), _split(b)
    if whole is None or second is None:
        return None
    return Mixed(whole - taken if taken else whole, second - first if first else second)


@misconception(mixed_arithmetic, ("4 1/5 - 1 3/5", "3 3/5"), odds=0.07, family=REGROUPING)
def exchanges_a_whole_and_keeps_it(op: Op, a: Whole | Mixed, b: Frac | Mixed) -> Term | None:
    """Adds a whole's worth of pieces to the fraction, and does not take one from the whole number.

    Reteach: cross out and rewrite the whole number first, then check by adding.
    """
    exchanges = isinstance(op(a, b), Sub) and value(a) > value(b) and _needs_exchange(a, b)
    return Mixed(*divmod(value(a - b) + 1, 1)) if exchanges else None


@misconception(mixed_arithmetic, ("1/2 ÷ 2 1/3", "2 1/2"), odds=0.04, family=INVERTING)
def inverts_only_the_fraction_part(op: Op, a: WholeOrFraction, b: Mixed) -> Term | None:
    """Inverts a mixed number by inverting its fraction and keeping its whole number.

    Reteach: a number times its reciprocal is 1. Make an improper fraction first.
    """
    return a * Mixed(b.whole, Frac(*reversed(b.fraction.parts))) if isinstance(op(a, b), Div) else None


@misconception(mixed_arithmetic, ("4 1/7 - 1 3/7", "3 1/7"), odds=0.05, family=REGROUPING)
def exchanges_a_whole_for_ten(op: Op, a: Mixed, b: Frac | Mixed) -> Term | None:
    """Exchanges a whole for ten pieces, whatever the denominator.

    Reteach: a whole is as many pieces as the denominator says.
    """
    top, bottom = a.fraction.parts
    exchanged = Mixed(a.whole - 1, Frac(top + 10, bottom))
    return _by_parts(op, exchanged, b) if isinstance(op(a, b), Sub) and _needs_exchange(a, b) else None


@misconception(mixed_arithmetic, ("2 1/5 + 1 3/5", "4/5"), odds=0.03, family=ONE_PART_ONLY)
def ignores_the_whole_numbers(op: Op, a: Frac | Mixed, b: Frac | Mixed) -> Term:
    """Works with the fractions and leaves out the whole numbers.

    Reteach: estimate from the whole numbers first.
    """
    return op(*(operand.fraction if isinstance(operand, Mixed) else operand for operand in (a, b)))
