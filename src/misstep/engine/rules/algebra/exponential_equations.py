"""Equations with the unknown in an exponent or inside a logarithm."""

from misstep.engine.exact import at, depends_on, expanded, real_value, tidied
from misstep.engine.polynomials import ONE, ZERO, addends, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.exact_answers import alternatives, one_or_several, solve_exactly
from misstep.engine.rules.algebra.logarithms import argument_and_base, condense_logarithms, is_logarithm, logarithm
from misstep.engine.rules.families import INVERTING, PRIORITY, REVERSED, STOPS_EARLY, WRONG_OPERATION
from misstep.maths import MathsError
from misstep.maths.terms import Add, Div, E, Frac, Mul, Neg, Pow, Rel, Root, Sub, Sym, Term, is_number
from misstep.maths.values import numeric_value

TOPIC = "logarithms"
CONCEPT = "exponential and logarithmic equations"

_INVERSES = {Add: Sub, Sub: Add, Mul: Frac, Div: Mul, Frac: Mul}
_POWER = Sym("u")
"""Stands for the power in an equation that is a quadratic in that power."""


def _sides(equation: Rel, x: Sym) -> tuple[Term, Term]:
    """The one side that has the unknown, and the other side."""
    left, right = equation.parts if depends_on(equation.left, x) else equation.parts[::-1]
    if equation.head != "=" or depends_on(right, x) or not depends_on(left, x):
        raise MathsError("the unknown is not on just one side")
    return left, right


def _then(left: Term, right: Term, x: Sym) -> Term:
    return isolate(Rel(left, "=", tidied(right)), x)


def _exponent_of(power: Term, base: Term) -> Term:
    """The exponent that takes a base to a power, with natural logarithms if it is no simple number."""
    exponent = tidied(logarithm(power, base))
    return (
        Frac(logarithm(power, E), logarithm(base, E))
        if len(exponent.parts) == 2 and is_logarithm(exponent)
        else exponent
    )


@method(concept=CONCEPT, minor=True, quoting=True, written=as_given)
def isolate(equation: Rel, x: Sym) -> Term | None:
    """The unknown stands alone."""
    left, right = _sides(equation, x)
    return right if left == x else None


def _outer_operation(equation: Rel, x: Sym) -> tuple[Term, Term, Term, Term]:
    """The last operation on the unknown's side, its operand with the unknown, its other operand, and the other side."""
    left, right = _sides(equation, x)
    left = Mul(-1, left.operand) if isinstance(left, Neg) else left
    if type(left) not in _INVERSES or all(depends_on(part, x) for part in left.parts):
        raise MathsError("no one operation can be undone")
    unknown, known = left.parts if depends_on(left.parts[0], x) else left.parts[::-1]
    return left, unknown, known, right


@method("isolate", concept=CONCEPT)
def undo_the_outer_operation(equation: Rel, x: Sym) -> Term:
    """Do the inverse operation to both sides."""
    operation, unknown, known, right = _outer_operation(equation, x)
    if isinstance(operation, Sub | Div | Frac) and unknown == operation.parts[1]:
        return _then(unknown, operation.with_parts(known, right), x)
    return _then(unknown, _INVERSES[type(operation)](right, known), x)


@misconception(
    undo_the_outer_operation, ("Solve e^x + 2 = 9.", "ln 11"), key="x = ln 7", odds=0.15, family=WRONG_OPERATION
)
def repeats_the_operation_around_a_power(equation: Rel, x: Sym) -> Term | None:
    """Moves a number to the other side without inverting its operation.

    Reteach: write what is done to both sides.
    """
    operation, unknown, known, right = _outer_operation(equation, x)
    can_be_moved = isinstance(operation, Add | Mul) or unknown == operation.parts[0]
    return _then(unknown, operation.with_parts(right, known), x) if can_be_moved else None


@misconception(undo_the_outer_operation, ("Solve 2 × 3^x = 36.", "2"), key="x = ln 18/ln 3", odds=0.3, family=PRIORITY)
def multiplies_the_coefficient_into_the_base(equation: Rel, x: Sym) -> Term | None:
    """Multiplies the base by the number in front of the power.

    Reteach: the power is worked out first, so divide by the coefficient before anything else.
    """
    match _outer_operation(equation, x):
        case Mul(), Pow(base, exponent), known, right if is_number(base):
            return _then(tidied(known * base) ** exponent, right, x)
    return None


def _exponential(equation: Rel, x: Sym) -> tuple[Term, Term, Term]:
    """The base, the exponent and the value of a power that has the unknown in its exponent."""
    left, right = _sides(equation, x)
    if not isinstance(left, Pow) or depends_on(left.left, x):
        raise MathsError("it is not an exponential equation")
    return left.left, left.right, right


@method("isolate", concept=CONCEPT)
def take_logarithms(equation: Rel, x: Sym) -> Term:
    """Take logarithms to find the exponent."""
    base, exponent, power = _exponential(equation, x)
    return _then(exponent, _exponent_of(power, base), x)


_EXPONENTIAL, _EXPONENTIAL_KEY = "Solve 5^x = 40.", "x = ln 40/ln 5"


@misconception(take_logarithms, (_EXPONENTIAL, "8"), key=_EXPONENTIAL_KEY, odds=0.35, family=WRONG_OPERATION)
def divides_by_the_base_for_an_exponent(equation: Rel, x: Sym) -> Term:
    """Divides by the base to find an exponent.

    Reteach: put the answer back into the power.
    """
    base, exponent, power = _exponential(equation, x)
    return _then(exponent, Frac(power, base), x)


@misconception(take_logarithms, (_EXPONENTIAL, "ln 5/ln 40"), key=_EXPONENTIAL_KEY, odds=0.25, family=INVERTING)
def divides_the_logarithms_the_wrong_way(equation: Rel, x: Sym) -> Term:
    """Divides the logarithm of the base by the logarithm of the power.

    Reteach: estimate first, from the whole powers on either side.
    """
    base, exponent, power = _exponential(equation, x)
    return _then(exponent, Frac(1, _exponent_of(power, base)), x)


@misconception(take_logarithms, (_EXPONENTIAL, "ln 8"), key=_EXPONENTIAL_KEY, odds=0.2, family=PRIORITY)
def divides_inside_the_logarithm(equation: Rel, x: Sym) -> Term | None:
    """Takes the logarithm of a quotient for a quotient of logarithms.

    Reteach: work out each logarithm by itself, and then divide.
    """
    base, exponent, power = _exponential(equation, x)
    if base != E:
        return _then(exponent, logarithm(tidied(Frac(power, base)), E), x)
    match exponent:
        case Mul(multiple, letter) if letter == x:
            return logarithm(tidied(Frac(power, multiple)), E)
    return None


def _logarithmic(equation: Rel, x: Sym) -> tuple[Term, Term, Term]:
    """The argument, the base and the value of a logarithm that has the unknown in it."""
    left, right = _sides(equation, x)
    return *argument_and_base(left), right


def _as_a_power(argument: Term, base: Term, exponent: Term, x: Sym) -> Term:
    return _then(base**exponent, argument, x) if depends_on(base, x) else _then(argument, base**exponent, x)


@method("isolate", concept=CONCEPT)
def undo_a_logarithm(equation: Rel, x: Sym) -> Term:
    """Write the equation in exponential form."""
    return _as_a_power(*_logarithmic(equation, x), x)


_LOGARITHMIC = "Solve log₂(x + 1) = 5."


@misconception(undo_a_logarithm, (_LOGARITHMIC, "9"), key="x = 31", odds=0.35, family=WRONG_OPERATION)
def multiplies_by_the_base(equation: Rel, x: Sym) -> Term:
    """Undoes a logarithm by multiplying by its base.

    Reteach: a logarithm is an exponent, so it is undone by a power.
    """
    argument, base, exponent = _logarithmic(equation, x)
    return isolate(Rel(argument, "=", base * exponent), x)


@misconception(undo_a_logarithm, (_LOGARITHMIC, "24"), key="x = 31", odds=0.3, family=REVERSED)
def raises_the_value_to_the_base(equation: Rel, x: Sym) -> Term | None:
    """Swaps the base and the exponent when undoing a logarithm.

    Reteach: the base of the logarithm is the base of the power.
    """
    argument, base, exponent = _logarithmic(equation, x)
    return None if base == E else isolate(Rel(argument, "=", exponent**base), x)


@misconception(undo_a_logarithm, (_LOGARITHMIC, "4"), key="x = 31", odds=0.2, family=STOPS_EARLY)
def drops_the_logarithm(equation: Rel, x: Sym) -> Term:
    """Removes the logarithm from one side, and does nothing to the other.

    Reteach: write each side as an exponent of the base.
    """
    argument, _, exponent = _logarithmic(equation, x)
    return _then(argument, exponent, x)


@method("isolate", concept=CONCEPT)
def undo_a_fixed_power(equation: Rel, x: Sym) -> Term | None:
    """Take the root, or raise to the power."""
    left, right = _sides(equation, x)
    if not isinstance(left, Pow | Root) or depends_on(left.parts[1], x):
        return None
    return _then(left.parts[0], (Root if isinstance(left, Pow) else Pow)(right, left.parts[1]), x)


def _two_powers(equation: Rel, x: Sym) -> tuple[Term, Term, Term, Term]:
    match equation:
        case Rel(Pow(base, exponent), Pow(other_base, other_exponent)) if not depends_on(base * other_base, x):
            return base, exponent, other_base, other_exponent
    raise MathsError("its sides are not both powers")


@method("isolate", concept=CONCEPT)
def equate_the_exponents(equation: Rel, x: Sym) -> Term:
    """Write both sides as powers of one base, and equate the exponents."""
    base, exponent, other_base, other_exponent = _two_powers(equation, x)
    return solve_exactly(Rel(exponent, "=", tidied(_exponent_of(other_base, base) * other_exponent)), x)


_TWO_BASES = "Solve 2^(x + 4) = 8^(x - 2)."


@misconception(equate_the_exponents, (_TWO_BASES, "4"), key="x = 5", odds=0.4, family=WRONG_OPERATION)
def scales_the_exponent_by_the_ratio_of_bases(equation: Rel, x: Sym) -> Term:
    """Changes a base by multiplying the exponent by the ratio of the bases.

    Reteach: write the larger base as a power of the smaller first.
    """
    base, exponent, other_base, other_exponent = _two_powers(equation, x)
    return solve_exactly(Rel(exponent, "=", tidied(Frac(other_base, base) * other_exponent)), x)


@misconception(equate_the_exponents, ("Solve 3^(4x) = 9^(x + 3).", "1"), key="x = 3", odds=0.4, family=STOPS_EARLY)
def equates_exponents_of_different_bases(equation: Rel, x: Sym) -> Term:
    """Equates the exponents although the bases differ.

    Reteach: 2³ is not 8³. Make the bases match first.
    """
    _, exponent, _, other_exponent = _two_powers(equation, x)
    return solve_exactly(Rel(exponent, "=", other_exponent), x)


@method("isolate", concept=CONCEPT)
def combine_the_logarithms(equation: Rel, x: Sym) -> Term | None:
    """Bring the logarithms to one side."""
    terms = [*addends(equation.left), *(-term for term in addends(equation.right))]
    logs = [term for term in terms if any(map(is_logarithm, term.walk()))]
    others = tidied(-total(term for term in terms if term not in logs))
    if not logs or depends_on(others, x):
        return None
    return allowed_roots(solve_one_logarithm(Rel(condense_logarithms(total(logs)), "=", others), x), x, equation)


@method(concept=CONCEPT, written=as_given)
def solve_one_logarithm(equation: Rel, x: Sym) -> Term:
    """Write the equation in exponential form."""
    argument, base, exponent = _logarithmic(equation, x)
    return solve_exactly(Rel(argument, "=", tidied(base**exponent)), x)


@method(concept=CONCEPT)
def allowed_roots(roots: Term, x: Sym, equation: Rel) -> Term:
    """Reject any root that needs the logarithm of a number that is not positive."""
    sides = equation.left - equation.right
    return one_or_several([root for root in alternatives(roots) if numeric_value(at(sides, x, root)) is not None])


@misconception(allowed_roots, ("Solve log₂ x + log₂(x - 2) = 3.", "4 or -2"), key="x = 4", odds=0.6, family=STOPS_EARLY)
def keeps_a_root_outside_the_domain(roots: Term, x: Sym, equation: Rel) -> Term:
    """Keeps a root that would need the logarithm of a negative number.

    Reteach: put every root back into the original equation.
    """
    return roots


@method("isolate", concept=CONCEPT)
def substitute_for_the_power(equation: Rel, x: Sym) -> Term | None:
    """Write u for the power, and solve for u."""
    powers = [node for node in equation.walk() if isinstance(node, Pow) and depends_on(node.right, x)]
    if not powers or depends_on(equation, _POWER):
        return None
    base = min((tidied(at(power, x, ONE) / at(power, x, ZERO)) for power in powers), key=real_value)

    def in_u(node: Term) -> Term:
        if node not in powers:
            return node
        start = at(node, x, ZERO)
        return tidied(start * _POWER ** _exponent_of(at(node, x, ONE) / start, base))

    rewritten = equation.rewrite(in_u)
    is_linear = not any(depends_on(expanded(at(power.right, x, x + 1) - power.right), x) for power in powers)
    return exponents_for(solve_exactly(rewritten, _POWER), base) if is_linear and not depends_on(rewritten, x) else None


@method(concept=CONCEPT)
def exponents_for(powers: Term, base: Term) -> Term:
    """Find the exponent that gives each positive value of u."""
    return one_or_several([_exponent_of(power, base) for power in alternatives(powers) if real_value(power) > 0])


@misconception(
    exponents_for, ("Solve 4^x - 10 × 2^x + 16 = 0.", "2 or 8"), key="x = 1 or x = 3", odds=0.6, family=STOPS_EARLY
)
def gives_the_values_of_the_power(powers: Term, base: Term) -> Term:
    """Solves the quadratic in the power, and does not go on to the exponent.

    Reteach: write the substitution at the top of the page, and return to it.
    """
    return powers
