"""Writing a logarithm in another base, or as a statement about a power."""

from collections.abc import Iterator

from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.logarithms import argument_and_base, is_logarithm, logarithm
from misstep.engine.rules.families import INVERTING, REVERSED
from misstep.maths import MathsError
from misstep.maths.terms import Call, Frac, Index, Pow, Rel, Term

TOPIC = "logarithms"


@method(concept="changing the base of a logarithm", quoting=True, written=lambda log, base: log)
def change_base(log: Call, base: Term) -> Term:
    """Divide the logarithm of the number by the logarithm of the old base."""
    return Frac(*(logarithm(part, base) for part in argument_and_base(log)))


@misconception(
    change_base, ("Write log₃ 20 with natural logarithms.", "ln 3/ln 20"), key="ln 20/ln 3", odds=0.8, family=INVERTING
)
def misremembers_the_change_of_base(log: Call, base: Term) -> Iterator[Term]:
    """Changes the base by dividing the wrong way up, dividing inside the logarithm, or multiplying.

    Reteach: write the logarithm as a power equation, and take logarithms of both sides.
    """
    argument, old_base = argument_and_base(log)
    yield Frac(logarithm(old_base, base), logarithm(argument, base))
    yield logarithm(Frac(argument, old_base), base)
    yield logarithm(argument, base) * logarithm(old_base, base)


def _restated(statement: Rel, order: tuple[int, int, int]) -> Term:
    """A statement in its other form. `order` picks which of its base, exponent and power take those three roles."""
    for side, other in (statement.parts, statement.parts[::-1]) if statement.head == "=" else ():
        if is_logarithm(side):
            base, exponent, power = ((argument_and_base(side)[1], other, side.parts[0])[i] for i in order)
            return Rel(Index(base, exponent), "=", power)
        if isinstance(side, Pow):
            base, exponent, power = ((*side.parts, other)[i] for i in order)
            return Rel(logarithm(power, base), "=", exponent)
    raise MathsError("it is not a statement about a power")


@method(concept="logarithmic and exponential form", quoting=True, written=as_given)
def restate_a_power(statement: Rel) -> Term:
    """The base stays the base, and the logarithm is the exponent."""
    return _restated(statement, (0, 1, 2))


@misconception(
    restate_a_power, ("Write log₅ y = x in exponential form.", "5^y = x"), key="5^x = y", odds=1.0, family=REVERSED
)
def mixes_up_base_exponent_and_power(statement: Rel) -> list[Term]:
    """Puts the base, the exponent and the power in one another's places.

    Reteach: keep one known pair beside the work, such as 10² = 100 and log 100 = 2.
    """
    return [_restated(statement, order) for order in ((0, 2, 1), (1, 0, 2), (2, 1, 0))]
