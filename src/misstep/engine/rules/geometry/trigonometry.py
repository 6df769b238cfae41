"""The sine, cosine and tangent of the angles whose values are known exactly."""

from misstep.engine.polynomials import ONE, ZERO
from misstep.engine.registry import Op, head_of, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE
from misstep.maths.terms import Frac, Root, Term

_SINES: dict[int, Term] = {0: ZERO, 30: Frac(1, 2), 45: Frac(Root(2, 2), 2), 60: Frac(Root(3, 2), 2), 90: ONE}
_TANGENTS: dict[int, Term] = {0: ZERO, 30: Frac(1, Root(3, 2)), 45: ONE, 60: Root(3, 2)}


@method(concept="exact trigonometric values", cues="sine")
def sine(angle: int) -> Term | None:
    """Recall the sine from a half-square or a half equilateral triangle."""
    return _SINES.get(angle)


@method(concept="exact trigonometric values", cues="cosine")
def cosine(angle: int) -> Term | None:
    """Recall the cosine from a half-square or a half equilateral triangle."""
    return _SINES.get(90 - angle)


@method(concept="exact trigonometric values", cues="tangent")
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
