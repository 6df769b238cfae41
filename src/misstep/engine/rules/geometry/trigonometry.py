"""The trigonometric ratios of the angles whose values are known exactly, and their inverses."""

from collections.abc import Callable
from fractions import Fraction

from misstep.engine.exact import real_value, tidied
from misstep.engine.polynomials import ONE, ZERO
from misstep.engine.registry import Op, as_given, head_of, method, misconception
from misstep.engine.rules.families import ADDITIVE, CONFUSED_TERMS, INVERTING, OFF_BY_ONE, SIGNS
from misstep.maths import MathsError
from misstep.maths.functions import TRIGONOMETRIC
from misstep.maths.terms import PI, Add, Call, Frac, Root, Sub, Term, Whole

CONCEPT = "exact trigonometric values"
_SINES: dict[int, Term] = {0: ZERO, 30: Frac(1, 2), 45: Frac(Root(2, 2), 2), 60: Frac(Root(3, 2), 2), 90: ONE}
_TANGENTS: dict[int, Term] = {0: ZERO, 30: Frac(1, Root(3, 2)), 45: ONE, 60: Root(3, 2)}


def _written(name: str) -> Callable[[Term], Term]:
    return lambda angle: Call(name, Call("degrees", angle))


@method(concept=CONCEPT, written=_written("sin"))
def sine(angle: int) -> Term | None:
    """Recall the sine from a half-square or a half equilateral triangle."""
    return _SINES.get(angle)


@method(concept=CONCEPT, written=_written("cos"))
def cosine(angle: int) -> Term | None:
    """Recall the cosine from a half-square or a half equilateral triangle."""
    return _SINES.get(90 - angle)


@method(concept=CONCEPT, written=_written("tan"))
def tangent(angle: int) -> Term | None:
    """Recall the tangent from a half-square or a half equilateral triangle."""
    return _TANGENTS.get(angle)


_RATIOS = (sine, cosine, tangent)
_SINE = "What is the exact value of sin 30°?"


@misconception(_RATIOS, (_SINE, "√3/2"), key="1/2", odds=1.2, family=CONFUSED_TERMS)
def confuses_the_trigonometric_ratios(angle: int) -> list[Term]:
    """Gives the sine, cosine or tangent when another of the three is asked for.

    Reteach: label the sides before choosing a ratio.
    """
    return list(filter(None, (_SINES[angle], _SINES[90 - angle], _TANGENTS.get(angle))))


@misconception(_RATIOS, (_SINE, "√2/2"), key="1/2", odds=0.6, family=OFF_BY_ONE)
def recalls_the_value_of_another_angle(op: Op, angle: int) -> list[Term]:
    """Gives the exact value that belongs to another angle.

    Reteach: sketch the triangle, instead of recalling the table.
    """
    values = _TANGENTS if head_of(op) == tangent.name else _SINES
    return list(values.values())


_TASKS = {"sin": sine, "cos": cosine, "tan": tangent}
_RECIPROCALS = {"csc": "sin", "sec": "cos", "cot": "tan"}
_HALF_TURN = 180


def _in_degrees(ratio: Term) -> int:
    """The angle of a term such as sin(5π/6). Raises `MathsError` unless its ratios are known exactly."""
    if ratio.head not in TRIGONOMETRIC or len(ratio.parts) != 1:
        raise MathsError("it is not a trigonometric ratio")
    angle = real_value(ratio.parts[0] * _HALF_TURN / PI)
    if angle % 30 and angle % 45:
        raise MathsError("it is not a standard angle")
    return int(angle)


def _angle(degrees: int, *, in_radians: bool) -> Term:
    return tidied(Frac(degrees, _HALF_TURN) * PI) if in_radians else Call("degrees", degrees)


def _at_angle(ratio: Term, degrees: int) -> Term:
    """The task of finding the same ratio of another angle, which is in the same unit."""
    return exact_ratio(ratio.with_parts(_angle(degrees, in_radians=ratio.parts[0].head != "degrees")))


def _acute(ratio: Term) -> int:
    """The angle between the ratio's angle and the x-axis."""
    angle = _in_degrees(ratio) % _HALF_TURN
    return min(angle, _HALF_TURN - angle)


@method(concept=CONCEPT, minor=True, written=as_given)
def exact_ratio(ratio: Call) -> Term | None:
    """Use the table for an acute angle."""
    angle = _in_degrees(ratio)
    return _TASKS[ratio.head](angle) if ratio.head in _TASKS and 0 <= angle <= 90 else None


@method("exact_ratio", concept="angles in any quadrant")
def use_the_acute_angle(ratio: Call) -> Term | None:
    """Use the acute angle with the x-axis, and take the sign from the quadrant."""
    return _signed(_at_angle(ratio, _acute(ratio)), real_value(ratio)) if ratio.head in _TASKS else None


def _signed(size: Term, sign: Fraction) -> Term:
    return -size if sign < 0 else size


_OBTUSE = "Find the exact value of cos 150°."


@misconception(use_the_acute_angle, (_OBTUSE, "√3/2"), key="-√3/2", odds=0.9, family=SIGNS)
def takes_the_wrong_sign_for_the_quadrant(ratio: Call) -> Term:
    """Gives a ratio the wrong sign for its quadrant.

    Reteach: mark the angle on a unit circle, and read the signs of its coordinates.
    """
    return _signed(_at_angle(ratio, _acute(ratio)), -real_value(ratio))


@misconception(use_the_acute_angle, (_OBTUSE, "-1/2"), key="-√3/2", odds=0.3, family=CONFUSED_TERMS)
def measures_the_acute_angle_from_the_y_axis(ratio: Call) -> Term:
    """Uses the acute angle with the y-axis, and not with the x-axis.

    Reteach: always drop the triangle onto the x-axis.
    """
    return _signed(_at_angle(ratio, 90 - _acute(ratio)), real_value(ratio))


@method("exact_ratio", concept="reciprocal trigonometric ratios")
def use_the_reciprocal(ratio: Call) -> Term | None:
    """Write it with sine, cosine or tangent."""
    if ratio.head not in _RECIPROCALS:
        return None
    if (ratio.head, _acute(ratio)) == ("cot", 90):
        return Frac(exact_ratio(Call("cos", *ratio.parts)), exact_ratio(Call("sin", *ratio.parts)))
    return Frac(1, exact_ratio(Call(_RECIPROCALS[ratio.head], *ratio.parts)))


_SECANT = "Find the exact value of sec(π/3)."


@misconception(use_the_reciprocal, (_SECANT, "2/√3"), key="2", odds=0.6, family=CONFUSED_TERMS)
def pairs_the_reciprocal_ratios_wrongly(ratio: Call) -> Term | None:
    """Takes the secant for one over the sine, and the cosecant for one over the cosine.

    Reteach: the third letter names the partner: seC and cosine, coSec and sine.
    """
    partner = {"sec": "sin", "csc": "cos"}.get(ratio.head)
    return Frac(1, exact_ratio(Call(partner, *ratio.parts))) if partner else None


@misconception(use_the_reciprocal, (_SECANT, "1/2"), key="2", odds=0.5, family=INVERTING)
def does_not_invert_the_ratio(ratio: Call) -> Term:
    """Finds the sine, cosine or tangent, and does not take its reciprocal.

    Reteach: a secant or a cosecant is never between -1 and 1.
    """
    return exact_ratio(Call(_RECIPROCALS[ratio.head], *ratio.parts))


def _two_standard_angles(ratio: Term) -> tuple[int, int]:
    """An odd multiple of 15°, as 45° more than a multiple of 30°."""
    if ratio.head not in _TASKS or len(ratio.parts) != 1:
        raise MathsError("it is not a sine, cosine or tangent")
    angle = real_value(ratio.parts[0] * _HALF_TURN / PI)
    if angle % 30 != 15:
        raise MathsError("it is not a sum of standard angles")
    return int(angle) - 45, 45


def _compound(ratio: Term, *, swaps_the_sign: bool = False) -> Term:
    def of(name: str, angle: int) -> Term:
        return _at_angle(Call(name, *ratio.parts), angle)

    a, b = _two_standard_angles(ratio)
    plus, minus = (Sub, Add) if swaps_the_sign else (Add, Sub)
    if ratio.head == "sin":
        return plus(of("sin", a) * of("cos", b), of("cos", a) * of("sin", b))
    if ratio.head == "cos":
        return minus(of("cos", a) * of("cos", b), of("sin", a) * of("sin", b))
    return Frac(plus(of("tan", a), of("tan", b)), minus(1, of("tan", a) * of("tan", b)))


@method("exact_ratio", concept="compound angles")
def use_the_addition_formula(ratio: Call) -> Term:
    """Write the angle as a sum of two standard angles, and use the addition formula."""
    return _compound(ratio)


_COMPOUND, _COMPOUND_KEY = "Find the exact value of cos 75°.", "(√6 - √2)/4"


@misconception(use_the_addition_formula, (_COMPOUND, "(√3 + √2)/2"), key=_COMPOUND_KEY, odds=0.6, family=ADDITIVE)
def adds_the_ratios_of_the_two_angles(ratio: Call) -> Term:
    """Takes cos(A + B) to be cos A + cos B, and likewise for the sine and the tangent.

    Reteach: test it on 45° + 45°.
    """
    return Add(*(_at_angle(ratio, angle) for angle in _two_standard_angles(ratio)))


@misconception(use_the_addition_formula, (_COMPOUND, "(√6 + √2)/4"), key=_COMPOUND_KEY, odds=0.6, family=SIGNS)
def takes_the_wrong_sign_in_an_addition_formula(ratio: Call) -> Term:
    """Uses the formula for a difference of angles on their sum.

    Reteach: test the formula on 45° + 45°.
    """
    return _compound(ratio, swaps_the_sign=True)


def _principal_angle(inverse: Term) -> int:
    if inverse.head not in ("arcsin", "arccos", "arctan"):
        raise MathsError("it is not an inverse ratio")
    return _in_degrees(Call("sin", inverse))


def _answer(degrees: int, unit: str) -> Term:
    return _angle(degrees, in_radians=True) if unit == "radians" else Whole(degrees)


@method(concept="inverse trigonometric functions", written=as_given)
def exact_angle(inverse: Call, unit: str) -> Term:
    """Find the angle in the principal range that has this ratio."""
    return _answer(_principal_angle(inverse), unit)


_INVERSE = "Find the exact value of arccos(-1/2)."


@misconception(exact_angle, (_INVERSE, "-π/3"), key="2π/3", odds=0.8, family=SIGNS)
def gives_an_angle_in_the_wrong_quadrant(inverse: Call, unit: str) -> list[Term]:
    """Finds the right acute angle, but puts it in the wrong quadrant.

    Reteach: sketch the part of the graph that the inverse function uses.
    """
    acute = _acute(Call("sin", inverse))
    return [_answer(angle, unit) for angle in (acute, -acute, _HALF_TURN - acute)]


@misconception(exact_angle, (_INVERSE, "5π/6"), key="2π/3", odds=0.8, family=CONFUSED_TERMS)
def recalls_the_angle_of_another_value(inverse: Call, unit: str) -> list[Term]:
    """Gives the standard angle that belongs to another value.

    Reteach: sketch the triangle, instead of recalling the table.
    """
    angle = _principal_angle(inverse)
    others = (_HALF_TURN - acute if angle > 90 else -acute if angle < 0 else acute for acute in (30, 45, 60))
    return [_answer(other, unit) for other in others]
