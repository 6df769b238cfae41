"""Numbers in a stem that state a fact about the world, and would make the stem false if they changed."""

import re

from misstep.maths import respell, value
from misstep.maths.stem_numbers import StemNumber
from misstep.maths.units import known_unit

_MONEY = ("note", "notes", "bill", "bills", "coin", "coins")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_SIDES_OF_A_DIE = re.compile(r"[- ]sided (?:die|dice)\b")
_NAMED_POLYGON = re.compile(r"\b(?:quadrilateral|(?:pent|hex|hept|oct|non|dec|dodec)agon)", re.IGNORECASE)
_PARTS_OF_A_POLYGON = ("sides", "edges", "angles", "vertices", "corners")
_CONVERSION = re.compile(r"[\d.]+ ?([^\W\d]{2,}) ?[=≈] ?[\d.]+ ?([^\W\d]{2,})")
_ONE_UNIT_IS = re.compile(
    r"(?<![\d.])\b(?:1|[Oo]ne) +[^\W\d]{2,} *(?:[=≈]|is|equals)(?: about| approximately)? *[£$€]?$"
)


def is_a_fact(number: StemNumber, stem: str) -> bool:
    """Whether a number is like the 5 of "a £5 note", a position that a table shows, or the sides of a die."""
    return (
        number.next_word in _MONEY
        or (number.next_word in _ORDINAL_ENDINGS and "tabular" in stem)
        or bool(_SIDES_OF_A_DIE.match(stem, number.span[1]))
        or _follows_from_a_polygons_name(number, stem)
        or _is_in_a_conversion(number, stem)
    )


def _follows_from_a_polygons_name(number: StemNumber, stem: str) -> bool:
    """A hexagon has 6 sides, and its angles add up to 720°."""
    is_an_angle_sum = number.next_word in ("°", "degrees", r"\circ", r"\degree") and value(number.number) % 180 == 0
    return (is_an_angle_sum or number.next_word in _PARTS_OF_A_POLYGON) and bool(_NAMED_POLYGON.search(stem))


def _is_in_a_conversion(number: StemNumber, stem: str) -> bool:
    """Whether it is the 0.6 of "one km is about 0.6 miles", or either number of "5 miles = 8 km"."""
    start = number.span[0]
    if _ONE_UNIT_IS.search(respell(stem[max(start - 60, 0) : start])):
        return True
    return any(
        match.start() <= start < match.end() and all(map(known_unit, match.groups()))
        for match in _CONVERSION.finditer(stem)
    )
