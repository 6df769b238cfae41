"""One number in another form: fractions, decimals and percentages."""

from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.notes import calculated, noted
from misstep.engine.registry import Number, Op, as_given, head_of, method, misconception
from misstep.engine.rules.digits import side_by_side, split_at_the_point
from misstep.engine.rules.families import ONE_PART_ONLY, PLACE_VALUE, REMAINDERS, REVERSED, SEPARATE_PARTS, STOPS_EARLY
from misstep.maths import value
from misstep.maths.terms import Call, Dec, Div, Frac, Mixed, Num, Percent, Term, as_decimal, as_term
from misstep.maths.whole_numbers import lcm, written_length
from misstep.problems.rewriting import as_mixed


def whole_parts(term: Term) -> list[int]:
    """The parts of a fraction or a ratio, scaled until they are whole."""
    scale = lcm(*(value(part).denominator for part in term.parts))
    return [(value(part) * scale).numerator for part in term.parts]


@method(concept="converting mixed numbers", written=as_given)
def as_mixed_number(number: Frac | Dec) -> Term | None:
    """Take out the wholes, and keep the rest as a fraction."""
    if isinstance(number, Dec):
        whole, rest = divmod(value(number), 1)
        return Mixed(whole, as_fraction(as_decimal(rest))) if whole > 0 else as_fraction(number)
    if not value(number.bottom):
        return None
    top, bottom = whole_parts(number)
    return noted(
        as_mixed(Frac(top, bottom)), "{} is {} with {} left over", Div(abs(top), bottom), *divmod(abs(top), bottom)
    )


@misconception(as_mixed_number, ("Write 17/5 as a mixed number", "2 3/5"), odds=0.3, family=REVERSED)
def swaps_quotient_and_remainder(fraction: Frac) -> Term:
    """Swaps the whole number and the remainder.

    Reteach: draw the pieces, and ring each full whole.
    """
    top, bottom = whole_parts(fraction)
    return Mixed(top % bottom, Frac(top // bottom, bottom))


@misconception(as_mixed_number, ("Write 17/5 as a mixed number", "3 2/17"), odds=0.25, family=REMAINDERS)
def puts_the_remainder_over_the_numerator(fraction: Frac) -> Term:
    """Writes the remainder over the old numerator.

    Reteach: the pieces left over are still fifths.
    """
    top, bottom = whole_parts(fraction)
    return Mixed(top // bottom, Frac(top % bottom, top))


def _over_a_power_of_ten(number: Num | Percent) -> Term | None:
    shown, scale = (number.rate, 100) if isinstance(number, Percent) else (number, 1)
    return Frac(shown.digits, 10**shown.places * scale) if isinstance(shown, Num) else None


@method(concept="fractions and decimals", written=as_given)
def as_fraction(number: Num | Percent) -> Term:
    """Write it over a power of ten, and simplify."""
    return noted(as_term(value(number)), by=_over_a_power_of_ten(number))


@misconception(as_fraction, ("Write 0.4 as a fraction", "1/4"), odds=0.45, family=SEPARATE_PARTS)
def reads_the_digits_as_a_denominator(number: Num | Percent) -> Term | None:
    """Uses the digits of a decimal or a percentage as the denominator.

    Reteach: say it by place value: four tenths, not a quarter.
    """
    shown = number.rate if isinstance(number, Percent) else number
    whole, after = split_at_the_point(shown) if isinstance(shown, Dec) else (0, int(value(shown)))
    return Frac(whole or 1, after) if after > 1 else None


@misconception(as_fraction, ("Write 0.07 as a fraction", "7/10"), odds=0.5, family=PLACE_VALUE)
def uses_the_wrong_power_of_ten(number: Num | Percent) -> Iterator[Fraction]:
    """Writes the digits over the wrong power of ten.

    Reteach: the last digit's column names the denominator, and per cent means hundredths.
    """
    written = _over_a_power_of_ten(number)
    for scale in (Fraction(10), Fraction(1, 10)):
        misread = written and Frac(written.parts[0], value(written.parts[1]) / scale)
        yield noted(value(number) * scale, by=misread)


@method(concept="fractions and decimals", written=as_given)
def as_decimal_number(number: Frac | Mixed | Percent) -> Term:
    """Divide."""
    if isinstance(number, Mixed):
        return number.whole + as_decimal_number(number.fraction) if value(number) > 0 else as_decimal(value(number))
    if isinstance(number, Percent):
        return calculated(number.rate / 100, "Per cent means out of 100, so divide by 100")
    return calculated(number.top / number.bottom, "Divide the numerator by the denominator")


@method(concept="percentages as numbers", written=as_given)
def as_percentage(number: Number) -> Term:
    """Multiply by 100 to make a percentage."""
    return noted(Percent(as_decimal(value(number) * 100)), by=number * Percent(100))


def _as_asked(op: Op, amount: Fraction) -> Term:
    """An amount as a percentage or as a decimal, whichever the task asks for."""
    return Percent(as_decimal(amount * 100)) if head_of(op) == as_percentage.name else as_decimal(amount)


_TO_DIGITS = (as_decimal_number, as_percentage)


@misconception(_TO_DIGITS, ("Write 3/8 as a decimal", "0.38"), odds=0.35, family=SEPARATE_PARTS)
def writes_the_digits_side_by_side(op: Op, fraction: Frac) -> Iterator[Term]:
    """Writes the numerator and the denominator side by side.

    Reteach: the fraction bar means divide. Compare with a half first.
    """
    top, bottom = map(abs, whole_parts(fraction))
    joined = side_by_side(top, bottom)
    if head_of(op) == as_percentage.name:
        sentence = "Wrote the numbers side by side as {}, and kept the first two digits"
        yield noted(Percent(int(str(joined)[:2])), sentence, joined) if joined > 100 else Percent(joined)
    else:
        yield as_decimal(Fraction(joined, 10 ** written_length(joined)))
        yield Dec(joined, written_length(bottom))


@misconception(_TO_DIGITS, ("Write 3/8 as a decimal", "0.3"), odds=0.4, family=ONE_PART_ONLY)
def converts_one_part_of_a_fraction(op: Op, fraction: Frac) -> Iterator[Term]:
    """Uses the numerator alone, or the denominator alone.

    Reteach: find an equal fraction in tenths or hundredths first.
    """
    for part in map(abs, whole_parts(fraction)):
        yield (
            Percent(part)
            if head_of(op) == as_percentage.name
            else as_decimal(Fraction(part, 10 ** written_length(part)))
        )


@misconception(_TO_DIGITS, ("Write 2/5 as a decimal", "2.5"), odds=0.12, family=REVERSED)
def divides_denominator_by_numerator(op: Op, fraction: Frac) -> Term | None:
    """Divides the denominator by the numerator.

    Reteach: a proper fraction is less than one whole.
    """
    if not value(fraction):
        return None
    return noted(_as_asked(op, 1 / value(fraction)), by=fraction.bottom / fraction.top)


@misconception(as_percentage, ("Write 7/20 as a percentage", "14%"), odds=0.2)
def scales_by_the_wrong_number(fraction: Frac) -> Iterator[Term]:
    """Scales the numerator by a number that does not take the denominator to 100.

    Reteach: write the new denominator too, and check that it is 100.
    """
    return (Percent(fraction.top * scale) for scale in (2, 4, 5) if value(fraction.bottom) * scale != 100)


@misconception(_TO_DIGITS, ("Write 6% as a decimal", "0.6"), odds=0.6, family=PLACE_VALUE)
def scales_by_ten_for_per_cent(op: Op, number: Num | Percent) -> Iterator[Term]:
    """Moves the digits one place, or three, between a decimal and a percentage.

    Reteach: per cent means hundredths, which is two places.
    """
    one_place, three_places = (Fraction(10), Fraction(1, 10))[:: 1 if isinstance(number, Percent) else -1]
    places = {one_place: "one place", three_places: "three places"}
    for scale in (Fraction(10), Fraction(1, 10)):
        yield noted(_as_asked(op, value(number) * scale), "Moved the digits {} instead of two", places[scale])


@misconception(_TO_DIGITS, ("Write 6% as a decimal", "6"), odds=0.25, family=PLACE_VALUE)
def adds_or_drops_the_per_cent_sign(number: Num | Percent) -> Term:
    """Writes or removes the per cent sign, and changes nothing else.

    Reteach: 100% is one whole.
    """
    return number.rate if isinstance(number, Percent) else Percent(number)


@method("+", "-", "×", "÷", concept="percentages as numbers", minor=True)
def with_a_percentage(op: Op, a: Number | Percent, b: Number | Percent) -> Term | None:
    """Write each percentage as a decimal."""
    if not (isinstance(a, Percent) or isinstance(b, Percent)):
        return None
    return op(*(as_decimal(value(operand)) if isinstance(operand, Percent) else operand for operand in (a, b)))


@method("as_fraction", concept="recurring decimals")
def recurring_as_fraction(number: Call) -> Term:
    """Multiply by a power of ten, and subtract to remove the recurring digits."""
    return as_term(value(number))


@misconception(recurring_as_fraction, (r"Write \(0.\dot{4}\) as a fraction", "4/10"), odds=0.9, family=PLACE_VALUE)
def treats_a_recurring_decimal_as_ending(number: Call) -> Iterator[Term]:
    """Converts a recurring decimal as if it stopped, or uses the wrong number of nines.

    Reteach: divide the answer out, and compare it with the question.
    """
    if isinstance(written := number.parts[0], Dec):
        bottoms = (10**written.places, 10**written.places - 1, 10 ** (written.places + 1) - 1)
        yield from (Frac(written.digits, bottom) for bottom in bottoms)


@misconception(as_fraction, ("Write 0.35 as a fraction in its simplest form", "35/100"), odds=0.25, family=STOPS_EARLY)
def leaves_a_power_of_ten_below(number: Num | Percent) -> Term | None:
    """Writes the digits over a power of ten, and does not simplify.

    Reteach: ask whether 2 or 5 goes into both parts.
    """
    return _over_a_power_of_ten(number)


@misconception(as_fraction, ("Write 0.35 as a fraction", "3/5"), odds=0.15, family=SEPARATE_PARTS)
def writes_one_digit_over_the_next(number: Num | Percent) -> Term | None:
    """Makes a fraction from two digits that stand side by side.

    Reteach: read the decimal aloud as tenths or hundredths.
    """
    shown = number.rate if isinstance(number, Percent) else number
    digits = str(shown.digits).rstrip("0") if isinstance(shown, Num) else ""
    return Frac(int(digits[0]), int(digits[1])) if len(digits) == 2 and digits.isdigit() else None
