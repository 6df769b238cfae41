"""Increases and decreases, their reverse, and interest."""

from collections.abc import Iterator

from misstep.engine.notes import calculated, noted
from misstep.engine.registry import Number, Op, head_of, method, misconception
from misstep.engine.rules.families import ADDITIVE, CONFUSED_TERMS, REVERSED, STOPS_EARLY, WRONG_OPERATION
from misstep.engine.rules.number.converting import as_decimal_number, as_percentage
from misstep.engine.rules.number.percentages import fraction_of, percent_of
from misstep.maths import value
from misstep.maths.terms import Add, Dec, Frac, Percent, Sub, Term, as_decimal

TOPIC = "percentages"


def _share_of(share: Percent | Frac, amount: Number) -> Term:
    return (percent_of if isinstance(share, Percent) else fraction_of)(share, amount)


def _direction(op: Op) -> type[Add | Sub]:
    return Add if "increase" in head_of(op) else Sub


@method(concept="percentage change")
def increase_by(amount: Number, share: Percent | Frac) -> Term:
    """Find the percentage, and add it on."""
    return noted(amount + _share_of(share, amount), "Find {} of {}, and add it on.", share, amount)


@method(concept="percentage change")
def decrease_by(amount: Number, share: Percent | Frac) -> Term:
    """Find the percentage, and take it off."""
    return noted(amount - _share_of(share, amount), "Find {} of {}, and take it off.", share, amount)


@misconception((increase_by, decrease_by), ("Increase 80 by 15%", "68"), odds=0.2, family=WRONG_OPERATION)
def changes_in_the_wrong_direction(amount: Number, share: Percent | Frac) -> Iterator[Term]:
    """Decreases instead of increasing, or the reverse.

    Reteach: decide first whether the answer is more or less than the start.
    """
    yield noted(amount + _share_of(share, amount), "Added the change on instead of taking it off")
    yield noted(amount - _share_of(share, amount), "Took the change off instead of adding it on")


@method(concept="percentage multipliers")
def multiplier_to_increase(share: Percent) -> Term:
    """Add the percentage to one whole."""
    return 1 + as_decimal_number(share)


@method(concept="percentage multipliers")
def multiplier_to_decrease(share: Percent) -> Term:
    """Take the percentage from one whole."""
    return 1 - as_decimal_number(share)


@method(concept="reverse percentages")
def before_increase(amount: Number, share: Percent) -> Term:
    """Divide by the multiplier."""
    multiplier = as_decimal(value(1 + share))
    return calculated(
        amount / multiplier, "A {} increase multiplies by {}, so divide by that to go back", share, multiplier
    )


@method(concept="reverse percentages")
def before_decrease(amount: Number, share: Percent) -> Term:
    """Divide by the multiplier."""
    multiplier = as_decimal(value(1 - share))
    return calculated(
        amount / multiplier, "A {} decrease multiplies by {}, so divide by that to go back", share, multiplier
    )


_SALE = "After a 20% discount a coat costs £48. What was the original price?"


@misconception((before_increase, before_decrease), (_SALE, "£57.60"), key="£60", odds=0.9, family=REVERSED)
def undoes_a_change_with_the_same_percentage(op: Op, amount: Number, share: Percent) -> Term:
    """Finds the percentage of the new amount to get back to the original.

    Reteach: draw a bar. The percentage was of the original, which is the 100%.
    """
    return (Sub if _direction(op) is Add else Add)(amount, percent_of(share, amount))


@misconception((before_increase, before_decrease), (_SALE, "£38.40"), key="£60", odds=0.35, family=WRONG_OPERATION)
def applies_the_change_again(op: Op, amount: Number, share: Percent) -> Term:
    """Applies the change again instead of undoing it.

    Reteach: write "original × multiplier = new", and fill in what is known.
    """
    return _direction(op)(amount, percent_of(share, amount))


@method(concept="percentage change")
def percentage_change(original: Number, new: Number) -> Term:
    """Write the change over the original, and convert."""
    change = calculated(max(original, new, key=value) - min(original, new, key=value))
    return as_percentage(Frac(change, original))


_RISE = "A price rises from 40 to 50. What is the percentage increase?"


@misconception(percentage_change, (_RISE, "20%"), key="25%", odds=0.7, family=REVERSED)
def compares_with_the_new_amount(original: Number, new: Number) -> Term:
    """Divides the change by the new amount.

    Reteach: a change is measured against where it started.
    """
    share = Frac(as_decimal(abs(value(new - original))), new)
    return noted(Percent(as_decimal(abs(value(share)) * 100)), by=share)


@misconception(percentage_change, (_RISE, "125%"), key="25%", odds=0.35, family=STOPS_EARLY)
def gives_the_new_amount_as_a_percentage(original: Number, new: Number) -> Term:
    """Gives the new amount as a percentage of the old, rather than the change.

    Reteach: the original is 100%. How far from that is the new amount?
    """
    return noted(Percent(as_decimal(value(new / original) * 100)), by=Frac(new, original))


@method(concept="interest")
def compound_amount(amount: Number, share: Percent, years: int) -> Term | None:
    """Apply the multiplier once for each year."""
    multiplier = as_decimal(value(1 + share))
    sentence = "Multiply by {} once for each of the {} years"
    return calculated(amount * multiplier**years, sentence, multiplier, years) if 1 < years <= 100 else None


@method(concept="interest")
def simple_interest(amount: Number, share: Percent, years: int) -> Term:
    """Find one year's interest, and multiply by the years."""
    return percent_of(share, amount) * years


_SAVINGS = "£200 is invested at 10% compound interest for 2 years. How much is there then?"


@misconception(compound_amount, (_SAVINGS, "£240"), key="£242", odds=0.8, family=ADDITIVE)
def adds_the_same_interest_each_year(amount: Number, share: Percent, years: int) -> Term:
    """Uses simple interest for compound interest.

    Reteach: make a table, and start each year from the last year's total.
    """
    return amount + simple_interest(amount, share, years)


@misconception(compound_amount, (_SAVINGS, "£220"), key="£242", odds=0.3, family=STOPS_EARLY)
def adds_one_year_of_interest(amount: Number, share: Percent, years: int) -> Term:
    """Adds the interest for one year only.

    Reteach: make a table with a row for each year.
    """
    return increase_by(amount, share)


@misconception(
    (multiplier_to_increase, multiplier_to_decrease),
    ("What multiplier gives an increase of 7%?", "0.07"),
    key="1.07",
    odds=0.9,
    family=STOPS_EARLY,
)
def takes_the_change_for_the_multiplier(share: Percent) -> Iterator[Term]:
    """Gives the multiplier that finds the change, or the one for the opposite change.

    Reteach: start from 100%, which is a multiplier of 1.
    """
    return map(calculated, (share, Percent(100) + share, Percent(100) - share))


@method(concept="percentage multipliers")
def change_from_multiplier(multiplier: Dec) -> Term:
    """Find how far the multiplier is from 1."""
    return as_percentage(calculated(multiplier - 1 if value(multiplier) > 1 else 1 - multiplier))


@misconception(
    change_from_multiplier,
    ("A price is multiplied by 0.82. What is the percentage decrease?", "82%"),
    key="18%",
    odds=0.9,
    family=STOPS_EARLY,
)
def takes_the_multiplier_for_the_change(multiplier: Dec) -> Term:
    """Reads a multiplier as the percentage change itself.

    Reteach: the multiplier says what there is afterwards, so compare it with 100%.
    """
    return as_percentage(multiplier)


@method(concept="interest")
def depreciated_amount(amount: Number, share: Percent, years: int) -> Term | None:
    """Take the percentage off each year's amount in turn."""
    return compound_amount(amount, -share, years) if 1 < years <= 100 else None


@misconception(
    simple_interest,
    ("Find the simple interest on £500 at 4% for 3 years", "£560"),
    key="£60",
    odds=0.5,
    family=CONFUSED_TERMS,
)
def gives_the_balance_for_the_interest(amount: Number, share: Percent, years: int) -> Term:
    """Adds the interest to the amount, when only the interest is asked for.

    Reteach: label each result: interest, or total.
    """
    return amount + percent_of(share, amount) * years
