"""Writing ratios, and sharing in them."""

from collections.abc import Iterator

from misstep.engine.notes import calculated, calculated_fraction, noted
from misstep.engine.polynomials import ONE, total
from misstep.engine.registry import Number, Op, as_given, head_of, method, misconception
from misstep.engine.rules.families import ADDITIVE, CONFUSED_TERMS, ONE_PART_ONLY, REVERSED, STOPS_EARLY
from misstep.engine.rules.number.lowest_terms import simplify_fraction, simplify_ratio
from misstep.engine.rules.number.rates import scale_up
from misstep.maths import value
from misstep.maths.terms import Frac, Items, Percent, Ratio, Term, Whole, letters


def _sides(op: Op, ratio: Ratio) -> tuple[Term, Term]:
    """The part of a ratio that a task asks about, then the other."""
    first, last = ratio.parts[0], ratio.parts[-1]
    return (first, last) if head_of(op).startswith("first") else (last, first)


@method(concept="sharing in a ratio")
def first_share(amount: Number, ratio: Ratio) -> Term:
    """Divide by the total of the parts, then multiply by the parts in this share."""
    return calculated(amount / total(ratio.parts)) * ratio.parts[0]


@method(concept="sharing in a ratio")
def last_share(amount: Number, ratio: Ratio) -> Term:
    """Divide by the total of the parts, then multiply by the parts in this share."""
    return calculated(amount / total(ratio.parts)) * ratio.parts[-1]


@method(concept="sharing in a ratio")
def all_shares(amount: Number, ratio: Ratio) -> Term:
    """Divide by the total of the parts, then multiply by the parts in each share."""
    return Items(*(calculated(amount / total(ratio.parts)) * part for part in ratio.parts))


_SHARING = "£60 is shared in the ratio 2 : 3. How much is the first share?"


@misconception((first_share, last_share, all_shares), (_SHARING, "£30"), key="£24", odds=0.5, family=ONE_PART_ONLY)
def divides_by_each_part(op: Op, amount: Number, ratio: Ratio) -> Term:
    """Divides the amount by a number of the ratio instead of by their total.

    Reteach: draw a box for every part, and share the amount among all the boxes.
    """
    shares = [calculated(amount / part) for part in ratio.parts]
    return Items(*shares) if head_of(op) == all_shares.name else calculated(amount / _sides(op, ratio)[0])


@misconception((first_share, last_share), (_SHARING, "£36"), key="£24", odds=0.4, family=REVERSED)
def gives_the_other_share(op: Op, amount: Number, ratio: Ratio) -> Term:
    """Gives the other share.

    Reteach: write the names above the parts, in the order of the question.
    """
    return calculated(amount / total(ratio.parts)) * _sides(op, ratio)[1]


@misconception((first_share, last_share), (_SHARING, "£12"), key="£24", odds=0.3, family=STOPS_EARLY)
def gives_the_value_of_one_part(amount: Number, ratio: Ratio) -> Term:
    """Gives the value of a single part.

    Reteach: count how many boxes of the bar belong to the share.
    """
    return calculated(amount / total(ratio.parts))


@method(concept="finding a part from another")
def first_from_last(known: Number, ratio: Ratio) -> Term:
    """Find what one part is worth, and multiply."""
    return scale_up(ratio.parts[-1], known, ratio.parts[0])


@method(concept="finding a part from another")
def last_from_first(known: Number, ratio: Ratio) -> Term:
    """Find what one part is worth, and multiply."""
    return scale_up(ratio.parts[0], known, ratio.parts[-1])


_KNOWN_PART = "Red and blue beads are in the ratio 3 : 2. There are 30 red beads. How many are blue?"


@misconception((first_from_last, last_from_first), (_KNOWN_PART, "12"), key="20", odds=0.5, family=CONFUSED_TERMS)
def takes_a_part_for_the_total(op: Op, known: Number, ratio: Ratio) -> Iterator[Term]:
    """Shares out the known part as if it were the total.

    Reteach: draw both bars, and write the known amount on its own bar.
    """
    wanted, other = (known / total(ratio.parts) * part for part in _sides(op, ratio))
    yield calculated(wanted)
    yield calculated(other, "Shared out {} as if it were the total, and took the other share", known)


@method(concept="ratios as fractions")
def first_as_fraction(ratio: Ratio) -> Term:
    """Write the part over the total of the parts."""
    return Frac(ratio.parts[0], total(ratio.parts))


@method(concept="ratios as fractions")
def last_as_fraction(ratio: Ratio) -> Term:
    """Write the part over the total of the parts."""
    return Frac(ratio.parts[-1], total(ratio.parts))


_SQUASH = "Juice and water are mixed in the ratio 2 : 5. What fraction is juice?"


@misconception((first_as_fraction, last_as_fraction), (_SQUASH, "2/5"), key="2/7", odds=0.9, family=CONFUSED_TERMS)
def writes_one_part_over_the_other(op: Op, ratio: Ratio) -> Term:
    """Writes one part of the ratio over the other.

    Reteach: a fraction's denominator counts all the parts.
    """
    return noted(Frac(*_sides(op, ratio)), by=ratio)


@misconception((first_as_fraction, last_as_fraction), (_SQUASH, "5/7"), key="2/7", odds=0.5, family=REVERSED)
def gives_the_other_parts_fraction(op: Op, ratio: Ratio) -> Term:
    """Gives the fraction for the other part.

    Reteach: write the names above the parts, in the order of the question.
    """
    return Frac(_sides(op, ratio)[1], total(ratio.parts))


@method(concept="ratios as fractions", written=as_given)
def fraction_as_ratio(fraction: Frac | Percent) -> Term:
    """Compare the part with the rest."""
    top, bottom = (fraction.rate, Whole(100)) if isinstance(fraction, Percent) else fraction.parts
    return simplify_ratio(top, bottom - top)


@method(concept="finding a part from another")
def first_from_difference(difference: Number, ratio: Ratio) -> Term:
    """The difference between the shares matches the difference between their parts."""
    return scale_up(abs(value(ratio.parts[0] - ratio.parts[-1])), difference, ratio.parts[0])


@method(concept="finding a part from another")
def last_from_difference(difference: Number, ratio: Ratio) -> Term:
    """The difference between the shares matches the difference between their parts."""
    return scale_up(abs(value(ratio.parts[0] - ratio.parts[-1])), difference, ratio.parts[-1])


@misconception(
    (first_from_difference, last_from_difference),
    ("Kay and Lee share money in the ratio 3 : 7. Lee gets £20 more than Kay. How much does Kay get?", "£6"),
    key="£15",
    odds=0.8,
    family=CONFUSED_TERMS,
)
def takes_a_difference_as_a_share(op: Op, difference: Number, ratio: Ratio) -> Iterator[Term]:
    """Takes a difference between shares as one of the shares, or as the total.

    Reteach: draw the bars one above the other, and label the overhang.
    """
    wanted, other = _sides(op, ratio)
    yield from (calculated(difference / parts) * wanted for parts in (other, total(ratio.parts)))


@method(concept="finding a part from another")
def whole_from_first(known: Number, ratio: Ratio) -> Term:
    """Find what one part is worth, and multiply by all the parts."""
    return scale_up(ratio.parts[0], known, total(ratio.parts))


@method(concept="finding a part from another")
def whole_from_last(known: Number, ratio: Ratio) -> Term:
    """Find what one part is worth, and multiply by all the parts."""
    return scale_up(ratio.parts[-1], known, total(ratio.parts))


@misconception(
    fraction_as_ratio,
    ("2/7 of the beads are red and the rest are blue. Write the ratio of red to blue.", "2 : 7"),
    key="2 : 5",
    odds=1.0,
    family=CONFUSED_TERMS,
)
def copies_a_fraction_as_a_ratio(fraction: Frac | Percent) -> Iterator[Term]:
    """Writes a fraction's numerator and denominator as the two parts of a ratio.

    Reteach: draw the bar, and count the sections of each colour.
    """
    top, bottom = value(fraction).as_integer_ratio()
    yield from (Ratio(top, bottom), Ratio(bottom, top))


@method(concept="sharing in a ratio")
def middle_share(amount: Number, ratio: Ratio) -> Term | None:
    """Find the value of one part, and multiply."""
    return first_share(amount, Ratio(ratio.parts[1], ratio.parts[0], ratio.parts[2])) if len(ratio.parts) == 3 else None


@method(concept="sharing in a ratio")
def difference_of_shares(amount: Number, ratio: Ratio) -> Term:
    """Find both shares, and subtract."""
    larger_first = Ratio(*sorted(ratio.parts, key=value, reverse=True))
    return first_share(amount, larger_first) - last_share(amount, larger_first)


@method(concept="simplifying ratios", quoting=True, written=as_given)
def unit_ratio(ratio: Ratio, form: Ratio) -> Term | None:
    """Divide both parts by the one that is to be 1."""
    is_unit_form = letters(form) and ONE in form.parts[: len(ratio.parts)]
    return _scaled_to_one(ratio, form.parts.index(ONE)) if is_unit_form else None


def _scaled_to_one(ratio: Ratio, place: int) -> Term:
    return Ratio(*(calculated(part / ratio.parts[place]) for part in ratio.parts))


_UNIT_FORM = "Write the ratio 4 : 10 in the form 1 : n"


@misconception(unit_ratio, (_UNIT_FORM, "1 : 7"), key="1 : 2.5", odds=0.6, family=ADDITIVE)
def subtracts_to_make_a_unit_ratio(ratio: Ratio, form: Ratio) -> Iterator[Term]:
    """Makes one part 1 by subtracting from both parts, or changes that part alone.

    Reteach: a ratio is kept only by multiplying or dividing.
    """
    place = form.parts.index(ONE)
    yield Ratio(*(calculated(part - ratio.parts[place] + 1) for part in ratio.parts))
    yield Ratio(*(ONE if index == place else part for index, part in enumerate(ratio.parts)))


@misconception(unit_ratio, (_UNIT_FORM, "1 : 0.4"), key="1 : 2.5", odds=0.6, family=REVERSED)
def divides_by_the_other_part(ratio: Ratio, form: Ratio) -> Iterator[Term]:
    """Divides by the part that was not to become 1.

    Reteach: write the 1 underneath first, and ask what division gives it.
    """
    other = _scaled_to_one(ratio, 1 - form.parts.index(ONE))
    yield from (Ratio(*reversed(other.parts)), simplify_ratio(*ratio.parts))


@method(concept="writing ratios")
def part_to_rest(part: Number, whole: Number) -> Term | None:
    """Take the part from the whole to find the other part."""
    return simplify_ratio(part, whole - part) if value(whole - part) > 0 else None


@misconception(
    part_to_rest,
    ("12 of 30 students are boys. What is the ratio of boys to girls?", "2 : 5"),
    key="2 : 3",
    odds=0.8,
    family=CONFUSED_TERMS,
)
def takes_the_total_as_the_other_part(part: Number, whole: Number) -> Term:
    """Compares a part with the total, when it should be compared with the rest.

    Reteach: write what each number in the ratio counts above it.
    """
    return simplify_ratio(part, whole)


@method(concept="writing ratios")
def ratio_as_quotient(first: Number, second: Number) -> Term:
    """Write the first amount over the second, and simplify."""
    return simplify_fraction(Frac(first, second))


@misconception(
    ratio_as_quotient,
    ("Write the ratio of 14 cats to 35 dogs as a fraction in simplest form", "5/2"),
    key="2/5",
    odds=0.8,
    family=REVERSED,
)
def compares_the_wrong_pair(first: Number, second: Number) -> Iterator[Term]:
    """Writes a ratio upside down, or compares the first amount with the total.

    Reteach: write the two words as a fraction before the numbers.
    """
    yield calculated_fraction(Frac(second, first), "Wrote the amounts the wrong way round")
    yield calculated_fraction(Frac(first, first + second), "Compared the first amount with the total")
