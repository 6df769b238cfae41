"""Circles, their parts, and cylinders."""

from collections.abc import Iterator

from misstep.engine.registry import Amount, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, ONE_PART_ONLY, STOPS_EARLY
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths.terms import PI, Term

TOPIC = "area and volume"


@method(concept="circles")
def circle_area(radius: Amount) -> Term:
    """Multiply π by the square of the radius."""
    return radius**2 * PI


@method(concept="circles")
def circumference(radius: Amount) -> Term:
    """Multiply π by the diameter."""
    return radius * 2 * PI


@method(concept="circles")
def circle_area_across(diameter: Amount) -> Term:
    """Halve the diameter to get the radius."""
    return circle_area(diameter / 2)


@method(concept="circles")
def circumference_across(diameter: Amount) -> Term:
    """Halve the diameter to get the radius."""
    return circumference(diameter / 2)


_CIRCLE = "Find the area of a circle of radius 7"


@misconception((circle_area, circumference), (_CIRCLE, "14π"), odds=0.6, family=CONFUSED_TERMS)
def swaps_the_circle_formulae(radius: Amount) -> Iterator[Term]:
    """Confuses the formulae for a circle's area and its circumference.

    Reteach: an area is in square units, so it needs the square.
    """
    yield from (radius**2 * PI, radius * 2 * PI)


@misconception((circle_area, circumference), (_CIRCLE, "7π"), odds=0.3, family=ONE_PART_ONLY)
def multiplies_the_radius_by_pi(radius: Amount) -> Term:
    """Multiplies the radius by π, without squaring or doubling.

    Reteach: about three diameters go round a circle, and about three radius squares fill it.
    """
    return radius * PI


@misconception(circle_area, (_CIRCLE, "196π"), odds=0.3, family=CONFUSED_TERMS)
def squares_the_diameter(radius: Amount) -> Term:
    """Uses the diameter where the radius belongs.

    Reteach: mark the radius on a sketch before using a formula.
    """
    return (radius * 2) ** 2 * PI


@method(concept="volume")
def cylinder_volume(radius: Amount, height: Amount) -> Term:
    """Multiply the area of the circle by the height."""
    return radius**2 * height * PI


@misconception(
    cylinder_volume, ("Find the volume of a cylinder of radius 3 and height 10", "60π"), odds=0.7, family=STOPS_EARLY
)
def does_not_square_a_cylinders_radius(radius: Amount, height: Amount) -> Iterator[Term]:
    """Doubles a cylinder's radius, or leaves it, instead of squaring.

    Reteach: find the area of the end first.
    """
    yield from (radius * 2 * height * PI, radius * height * PI)


@method(concept="circles")
def radius_from(diameter: Amount) -> Term:
    """Halve the diameter."""
    return work_out(diameter / 2)


@method(concept="circles")
def diameter_from(radius: Amount) -> Term:
    """Double the radius."""
    return work_out(radius * 2)


@method(concept="circles")
def semicircle_area(radius: Amount) -> Term:
    """Halve the area of the whole circle."""
    return circle_area(radius) / 2


@method(concept="circles")
def sector_area(radius: Amount, angle: Amount) -> Term:
    """Take the angle's share of the whole circle's area."""
    return circle_area(radius) / (360 / angle)


@method(concept="circles")
def arc_length(radius: Amount, angle: Amount) -> Term:
    """Take the angle's share of the circumference."""
    return circumference(radius) / (360 / angle)
