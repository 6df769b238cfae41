"""Fractions and percentages of amounts."""

from collections.abc import Iterator

from misstep.engine.notes import calculated, noted
from misstep.engine.registry import Number, Op, head_of, method, misconception
from misstep.engine.rules.families import (
    ADDITIVE,
    BORROWED_PROCEDURE,
    PLACE_VALUE,
    REVERSED,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.engine.rules.number.converting import as_percentage
from misstep.engine.rules.number.lowest_terms import simplify_fraction
from misstep.maths import value
from misstep.maths.terms import Add, Call, Frac, Num, Percent, Sub, Term, Whole, as_decimal


@method(concept="fractions of amounts")
def fraction_of(fraction: Frac, amount: Number) -> Term:
    """Divide by the denominator, and multiply by the numerator."""
    if isinstance(amount, Frac):
        return noted(amount * fraction, "To find a fraction of a fraction, multiply")
    return calculated(amount / fraction.bottom) * fraction.top


_THREE_QUARTERS = "What is 3/4 of 24?"


@misconception(fraction_of, (_THREE_QUARTERS, "6"), odds=0.35, family=STOPS_EARLY)
def finds_only_the_unit_fraction(fraction: Frac, amount: Number) -> Term:
    """Divides by the denominator, and forgets the numerator.

    Reteach: draw a bar in quarters, and shade three of them.
    """
    return calculated(amount / fraction.bottom)


@misconception(fraction_of, (_THREE_QUARTERS, "32"), odds=0.3, family=REVERSED)
def divides_by_the_numerator(fraction: Frac, amount: Number) -> Term:
    """Divides by the numerator, and multiplies by the denominator.

    Reteach: the denominator says how many parts to cut. A part of 24 is less than 24.
    """
    return calculated(amount / fraction.top * fraction.bottom)


@misconception(fraction_of, ("What is 1/6 of 24?", "18"), odds=0.1, family=ADDITIVE)
def subtracts_the_denominator(fraction: Frac, amount: Number) -> Term:
    """Takes the denominator away from the amount.

    Reteach: share counters into that many equal groups.
    """
    return amount - fraction.bottom


@misconception(fraction_of, ("What is 1/6 of 24?", "144"), odds=0.15, family=WRONG_OPERATION)
def multiplies_by_one_part_of_the_fraction(fraction: Frac, amount: Num) -> Iterator[Term]:
    """Multiplies the amount by the numerator or the denominator, and does not divide.

    Reteach: a proper fraction of an amount is less than the amount.
    """
    return (calculated(amount * part) for part in fraction.parts if value(part) > 1)


@misconception(fraction_of, ("What is 3/5 of 40?", "16"), odds=0.15, family=REVERSED)
def finds_what_is_left_of_the_amount(fraction: Frac, amount: Num) -> Term:
    """Finds what is left when the fraction is taken away.

    Reteach: shade the part that the question asks about.
    """
    return calculated(amount - calculated(amount / fraction.bottom * fraction.top))


@method(concept="percentages of amounts")
def percent_of(share: Percent, amount: Number) -> Term:
    """Divide by 100 to find 1%, and multiply by the percentage."""
    tens = value(share.rate) / 10
    if tens == 1:
        return calculated(amount / 10, "To find {}, divide by 10", share)
    if tens.denominator == 1 and 1 < tens < 10:
        return calculated(calculated(amount / 10) * tens, "Divide by 10 to find 10%, then multiply by {}", tens)
    return calculated(
        calculated(amount / 100) * share.rate, "Divide by 100 to find 1%, then multiply by {}", share.rate
    )


_TWENTY_PER_CENT = "What is 20% of 140?"


@misconception(percent_of, (_TWENTY_PER_CENT, "280"), odds=0.3, family=PLACE_VALUE)
def takes_per_cent_as_tenths(share: Percent, amount: Number) -> Iterator[Term]:
    """Finds a percentage that is ten times too large, or too small.

    Reteach: find 10% and 1% first, and build from those.
    """
    return (calculated(amount / whole * share.rate, "Divided by {} instead of 100", whole) for whole in (10, 1000))


@misconception(percent_of, (_TWENTY_PER_CENT, "7"), odds=0.25, family=BORROWED_PROCEDURE)
def divides_by_the_percentage(share: Percent, amount: Number) -> Term:
    """Divides by the percentage, as works for 10%.

    Reteach: 50% is not a fiftieth. Ask how many of that percentage make 100%.
    """
    return calculated(amount / share.rate)


@misconception(percent_of, (_TWENTY_PER_CENT, "20"), odds=0.3, family=ADDITIVE)
def takes_the_percentage_as_an_amount(share: Percent, amount: Number) -> Term:
    """Treats the percentage as an amount in itself.

    Reteach: compare 20% of £10 with 20% of £1,000.
    """
    return noted(share.rate, by=Call("of", share, amount))


@misconception(percent_of, (_TWENTY_PER_CENT, "14"), odds=0.15, family=STOPS_EARLY)
def stops_at_ten_per_cent(share: Percent, amount: Number) -> Term:
    """Finds 10% and stops.

    Reteach: write the percentage beside each amount on the way.
    """
    return calculated(amount / 10)


@misconception(percent_of, (_TWENTY_PER_CENT, "120"), odds=0.2, family=ADDITIVE)
def combines_the_percentage_with_the_amount(share: Percent, amount: Number) -> Iterator[Term]:
    """Takes the percentage's number from the amount, or adds it on.

    Reteach: a percentage is a part of the amount. Mark it on a bar.
    """
    return (calculated(operation(amount, share.rate)) for operation in (Sub, Add))


@method(concept="reverse percentages")
def whole_from_part(share: Percent | Frac, part: Number) -> Term:
    """Scale the part up to the whole."""
    parts, whole = (share.rate, Whole(100)) if isinstance(share, Percent) else share.parts
    one = Percent(1) if isinstance(share, Percent) else Frac(1, whole)
    return calculated(
        calculated(part / parts) * whole, "Divide by {} to find {}, then multiply by {}", parts, one, whole
    )


@misconception(
    whole_from_part, ("20% of a number is 30. What is the number?", "6"), key="150", odds=0.8, family=REVERSED
)
def takes_the_part_for_the_whole(share: Percent | Frac, part: Number) -> Term:
    """Finds the fraction or percentage of the part that was given.

    Reteach: draw a bar, and write the given amount on the part.
    """
    return noted(as_decimal(value(part * share)), by=Call("of", share, part))


@method(concept="one amount as a share of another")
def percentage_of_whole(part: Number, out_of: Number) -> Term:
    """Write the part over the whole, and convert."""
    return as_percentage(Frac(part, out_of))


@method(concept="one amount as a share of another")
def fraction_of_whole(part: Number, out_of: Number) -> Term:
    """Write the part over the whole."""
    return simplify_fraction(Frac(part, out_of))


@misconception((percentage_of_whole, fraction_of_whole), ("What is 5 out of 20 as a percentage?", "75%"), odds=0.1)
def finds_the_other_share(op: Op, part: Number, whole: Number) -> Term | None:
    """Finds the share of what is left.

    Reteach: underline what the question asks about.
    """
    rest = Frac(whole - part, whole)
    return (as_percentage if "percent" in head_of(op) else simplify_fraction)(rest) if value(whole - part) > 0 else None


@misconception(
    whole_from_part, ("3/7 of a number is 21. What is the number?", "7"), key="49", odds=0.6, family=STOPS_EARLY
)
def undoes_one_part_of_the_fraction(share: Frac, part: Number) -> Iterator[Term]:
    """Only divides by the numerator, or only multiplies by the denominator, to get back to the whole.

    Reteach: draw the bar, and write what each section is worth.
    """
    return map(calculated, (part / share.top, part * share.bottom, part / share.bottom))
