"""Averages and range."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import multimode

from misstep.engine.notes import calculated, calculated_fraction, note_a_step, noted
from misstep.engine.polynomials import total
from misstep.engine.registry import Amount, Number, Op, head_of, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, ONE_PART_ONLY, SIGNS, STOPS_EARLY, WRONG_OPERATION
from misstep.maths import MathsError, value
from misstep.maths.terms import Call, Items, Point, Sub, Term, as_decimal

MAX_FREQUENCY = 10_000


def _middle(values: Sequence[Term]) -> Term:
    half = len(values) // 2
    return values[half] if len(values) % 2 else (values[half - 1] + values[half]) / 2


def _commonest(values: Sequence[Term]) -> Term | None:
    """The value that occurs most often, or None if there is a tie."""
    modes = multimode(map(value, values))
    return next(term for term in values if value(term) == modes[0]) if len(modes) == 1 else None


def _summaries(values: Sequence[Term]) -> dict[str, Term | None]:
    """The three averages and the range, each under the name of its method."""
    ordered = sorted(values, key=value)
    commonest = _commonest(values)
    return {
        "mean": calculated(total(values) / len(values)),
        "median": noted(_middle(ordered), by=Items(*ordered)),
        "mode": commonest and noted(commonest, by=Items(*ordered)),
        "range_of": ordered[-1] - ordered[0],
    }


@method(concept="the mean")
def mean(*values: Amount) -> Term | None:
    """Add the values, and divide by how many there are."""
    return total(values) / len(values) if len(values) > 1 else None


@method(concept="the median")
def median(*values: Number) -> Term | None:
    """Put the values in order, and take the middle."""
    if len(values) <= 2:
        return None
    ordered = sorted(values, key=value)
    middle = "take the middle one" if len(values) % 2 else "go halfway between the middle two"
    return noted(_middle(ordered), "Put the values in order, and " + middle, by=Items(*ordered))


@method(concept="the mode")
def mode(*values: Number) -> Term | None:
    """Take the value that occurs most often."""
    commonest = _commonest(values) if len(values) > 2 else None
    return commonest and noted(commonest, by=Items(*values))


@method(concept="the range")
def range_of(*values: Number) -> Term | None:
    """Take the smallest value from the largest."""
    return max(reversed(values), key=value) - min(values, key=value) if len(values) > 1 else None


@misconception(
    (mean, median, mode, range_of),
    ("Find the mean of 2, 2, 3, 5, 13", "3"),
    odds=0.8,
    family=CONFUSED_TERMS,
    concept="averages",
)
def confuses_the_averages(op: Op, *values: Number) -> Iterator[Term]:
    """Gives one of the mean, median, mode and range for another.

    Reteach: find all four for one list, and say what each tells you.
    """
    asked = head_of(op)
    for name, summary in _summaries(values).items():
        if name != asked and summary is not None and (name != "range_of" or len(values) > 2):
            yield noted(summary, "Found the {} instead of the {}", name.removesuffix("_of"), asked.removesuffix("_of"))


@misconception(mean, ("Find the mean of 6, 0, 4, 2", "4"), odds=0.25, family=OFF_BY_ONE)
def miscounts_the_values(*values: Number) -> Term | None:
    """Leaves out a zero when counting the values, or divides by one too few.

    Reteach: number the values before adding. A zero is a result too.
    """
    return total(values) / (len(values) - 1) if len(values) > 2 else None


@misconception(median, ("Find the median of 9, 2, 12, 4, 5", "12"), odds=0.6, family=STOPS_EARLY)
def takes_the_middle_without_ordering(*values: Number) -> Term:
    """Takes the middle of the list as it stands.

    Reteach: line the values up by size first.
    """
    return noted(_middle(values), by=Items(*values))


@misconception(median, ("Find the median of 2, 4, 8, 9", "4"), odds=0.5, family=ONE_PART_ONLY)
def picks_one_of_the_middle_pair(*values: Number) -> Sequence[Term]:
    """Picks one of the two middle values.

    Reteach: the median lies halfway between them.
    """
    ordered = sorted(values, key=value)
    pair = [] if len(values) % 2 else ordered[len(values) // 2 - 1 :][:2]
    return [noted(picked, by=Items(*ordered)) for picked in pair]


@misconception(median, ("Find the median of 2, 3, 4, 10, 12", "7"), odds=0.2, family=CONFUSED_TERMS)
def takes_the_middle_of_the_range(*values: Number) -> Term:
    """Goes halfway between the smallest and the largest value.

    Reteach: the median has as many values above it as below.
    """
    return (min(values, key=value) + max(values, key=value)) / 2


@misconception(mode, ("Find the mode of 7, 4, 7, 9, 7", "3"), odds=0.3, family=CONFUSED_TERMS)
def gives_the_frequency_for_the_mode(*values: Number) -> int:
    """Gives how often the commonest value occurs.

    Reteach: the mode is one of the values.
    """
    commonest, times = Counter(map(value, values)).most_common(1)[0]
    return noted(times, "Counted how many times {} appears", as_decimal(commonest), by=Items(*values))


@misconception(range_of, ("Find the range of 5, 12, 3, 9", "4"), odds=0.45, family=STOPS_EARLY)
def subtracts_the_ends_of_the_list(*values: Number) -> Term:
    """Subtracts the first and last values as they stand.

    Reteach: ring the largest and the smallest first.
    """
    return calculated(Sub(*sorted((values[0], values[-1]), key=value, reverse=True)))


@misconception(range_of, ("Find the range of 5, 12, 3, 9", "12"), odds=0.2, family=ONE_PART_ONLY)
def gives_the_largest_value(*values: Number) -> Term:
    """Gives the largest value for the range.

    Reteach: the range is a distance, from the smallest to the largest.
    """
    return noted(max(values, key=value), by=Items(*values))


@misconception(range_of, ("Find the range of 4, -6, 9", "5"), odds=0.3, family=SIGNS)
def orders_without_the_signs(*values: Number) -> Term:
    """Ignores minus signs when picking out the smallest and the largest.

    Reteach: plot the values on a number line.
    """
    sizes = [abs(value(term)) for term in values]
    return (
        calculated(as_decimal(max(sizes)) - as_decimal(min(sizes)))
        if min(map(value, values)) < 0
        else Call("range_of", *values)
    )


@method(concept="the mean")
def missing_value(mean: Number, *known: Number) -> Term:
    """Find the total that the mean needs, and take away the known values."""
    return mean * (len(known) + 1) - total(known)


_MISSING = "The mean of four numbers is 6. Three of them are 3, 5, 7. Find the other."


@misconception(missing_value, (_MISSING, "3"), key="9", odds=0.4, family=OFF_BY_ONE)
def leaves_the_missing_value_uncounted(mean: Number, *known: Number) -> Term:
    """Counts only the known values when finding the total.

    Reteach: draw a box for every value, the missing one too.
    """
    return mean * len(known) - total(known)


def _written_out(rows: Sequence[Point]) -> list[Term]:
    """A frequency table as a plain list. Each row is a value and its frequency."""
    counts = [value(row.parts[1]) for row in rows]
    if (
        len(rows) < 2
        or any(count.denominator > 1 or count < 0 for count in counts)
        or not 0 < sum(counts) <= MAX_FREQUENCY
    ):
        raise MathsError("it is not a frequency table")
    return [row.parts[0] for row, count in zip(rows, counts, strict=True) for _ in range(int(count))]


@method(concept="frequency tables")
def table_mean(*rows: Point) -> Term:
    """Multiply each value by its frequency, add, and divide by the total frequency."""
    return total(row.parts[0] * row.parts[1] for row in rows) / len(_written_out(rows))


@method(concept="frequency tables")
def table_median(*rows: Point) -> Term:
    """Count through the frequencies to the middle."""
    return _middle(sorted(_written_out(rows), key=value))


@method(concept="frequency tables")
def table_mode(*rows: Point) -> Term | None:
    """Take the value with the highest frequency."""
    return _commonest(_written_out(rows))


@method(concept="frequency tables")
def table_range(*rows: Point) -> Term:
    """Take the smallest value from the largest."""
    return max(_written_out(rows), key=value) - min(_written_out(rows), key=value)


_TABLES = (table_mean, table_median, table_mode, table_range)
_TABLE = "Find the mean score.\n| Score | Frequency |\n| 2 | 5 |\n| 4 | 8 |\n| 9 | 7 |"


def _of_a_column(op: Op, rows: Sequence[Point], column: int) -> Term | None:
    """The summary that a task asks for, taken of one column as if it were a plain list."""
    name = head_of(op).removeprefix("table_").replace("range", "range_of")
    return _summaries([row.parts[column] for row in rows])[name]


@misconception(_TABLES, (_TABLE, "6.67"), key="5.25", odds=0.6, family=CONFUSED_TERMS)
def averages_the_frequencies(op: Op, *rows: Point) -> Iterator[Term]:
    """Works on the frequencies instead of the values.

    Reteach: write the table out as a list.
    """
    yield from filter(None, [_of_a_column(op, rows, 1)])
    if head_of(op) == table_mode.name:
        yield max((row.parts[1] for row in rows), key=value)


@misconception(_TABLES, (_TABLE, "5"), key="5.25", odds=0.5, family=ONE_PART_ONLY)
def ignores_the_frequencies(op: Op, *rows: Point) -> Term | None:
    """Counts each row of a frequency table once.

    Reteach: write the table out as a list.
    """
    return _of_a_column(op, rows, 0) or _middle([row.parts[0] for row in rows])


@misconception(table_mean, (_TABLE, "35"), key="5.25", odds=0.5, family=WRONG_OPERATION)
def divides_by_the_number_of_rows(*rows: Point) -> Term:
    """Divides the total by the number of rows.

    Reteach: ask how many people or things the table counts.
    """
    return calculated_fraction(total(row.parts[0] * row.parts[1] for row in rows) / len(rows))


@method(concept="the range")
def interquartile_range(*values: Number) -> Term | None:
    """Take the median of the lower half from that of the upper half."""
    ordered, half = sorted(values, key=value), len(values) // 2
    note_a_step(Items(*ordered), "Put the values in order")
    return _middle(ordered[-half:]) - _middle(ordered[:half]) if half > 1 else None


_SPREAD = "Find the interquartile range of 1, 3, 4, 7, 9, 12, 15"


@misconception(interquartile_range, (_SPREAD, "14"), key="9", odds=1.0, family=CONFUSED_TERMS)
def gives_another_summary_for_the_quartiles(*values: Number) -> Iterator[Term]:
    """Gives the range, the median or one quartile for the interquartile range.

    Reteach: mark all five numbers on a box plot. The answer is the width of the box.
    """
    ordered = sorted(values, key=value)
    yield from (ordered[-1] - ordered[0], _middle(ordered), _middle(ordered[-(len(values) // 2) :]))


@method(concept="frequency tables")
def table_count(*rows: Point) -> int:
    """Add the frequencies."""
    return noted(len(_written_out(rows)), by=total(row.parts[1] for row in rows))


@method(concept="frequency tables")
def table_total(*rows: Point) -> Term:
    """Multiply each value by its frequency, and add."""
    added = as_decimal(sum(map(value, _written_out(rows)), Fraction(0)))
    return noted(added, by=total(row.parts[0] * row.parts[1] for row in rows))


@misconception(
    (table_count, table_total),
    (_TABLE.replace("Find the mean score.", "How many scores are there?"), "15"),
    key="20",
    odds=1.2,
    family=CONFUSED_TERMS,
)
def totals_the_wrong_column(*rows: Point) -> Iterator[Term]:
    """Adds the values, the frequencies or their products, when another of these totals is asked for.

    Reteach: write the first two rows out as a plain list.
    """
    values, counts = zip(*([value(part) for part in row.parts[:2]] for row in rows), strict=True)
    columns = (values, counts, map(value, _written_out(rows)), [Fraction(len(rows))])
    return (as_decimal(sum(column, Fraction(0))) for column in columns)
