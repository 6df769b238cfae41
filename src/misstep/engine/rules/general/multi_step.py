"""Mistakes that any task of several steps invites, whatever its topic."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from misstep.engine.notes import is_taking_notes, noted, what_changed
from misstep.engine.polynomials import ZERO, Monomial, addends, monomial, tidy
from misstep.engine.registry import ANY_TASK, as_given, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, ONE_PART_ONLY, PRIORITY, REMAINDERS, SIGNS, STOPS_EARLY
from misstep.maths import number, show
from misstep.maths import terms as t
from misstep.maths.terms import Add, Call, Div, Mul, Pow, Root, Sub, Term, as_decimal, each_changed, letters

_OPERATIONS = (Add, Sub, Mul, Div, Pow, Root)
_PROBLEM = "A class has 4 tables with 6 pens on each, and 5 pens are lost. How many pens are left?"


@misconception(ANY_TASK, ("Find the mean of 2, 3, 7", "12"), odds=0.3, family=STOPS_EARLY)
def stops_early(plan: Term) -> Iterator[Term]:
    """Stops before the last step, and gives a result from along the way.

    Reteach: label each result with what it is, and reread the question before answering.
    """
    if isinstance(plan, _OPERATIONS) and (isinstance(plan, Pow) or not letters(plan)):
        is_plain = is_taking_notes() and not any(isinstance(node, Call) for node in plan.walk())
        for part in plan.parts:
            if isinstance(part, (*_OPERATIONS, Call)):
                yield noted(part, "Gave only one part of {}", plan) if is_plain else part


@method(concept="word problems", shape=lambda calculation: calculation.head, quoting=True)
def word_problem(calculation: Term) -> Term:
    """Write the calculation that the question describes."""
    for node in calculation.walk() if is_taking_notes() else ():
        match node:
            case Mul(_, Add(t.Whole(1), t.Whole() as times) as lots) | Mul(
                Add(t.Whole(1), t.Whole() as times) as lots, _
            ):
                sentence = "Write the calculation. In it, {} counts one lot of an amount and {} more lots of it"
                return noted(calculation, sentence, lots, times)
    return calculation


def _with_what_is_missing(shorter: Term, calculation: Term) -> Term:
    match what_changed(shorter, calculation):
        case kept, Add(t.Whole(1), extra) if kept == extra:
            return noted(shorter, "Found {} times the amount, but did not add on the amount itself", extra)
        case kept, Sub(t.Whole(1), share) if kept == share:
            return noted(shorter, "Found {} of the amount, but the question needs what is left", share)
        case _, Add(t.Whole(1), share) | Sub(t.Whole(1), share):
            return noted(shorter, "Left out the step with {}", share)
    return noted(shorter, "Used just {} where the question needs {}", *what_changed(shorter, calculation))


@misconception(word_problem, (_PROBLEM, "1"), key="19", odds=0.15, family=ONE_PART_ONLY)
def leaves_out_a_quantity(calculation: Term) -> Iterator[Term]:
    """Leaves one of the problem's quantities out of the calculation.

    Reteach: draw a bar model, and tick off each number as it goes in.
    """

    def operand_alone(node: Term, index: int) -> Term | None:
        return node.parts[index] if isinstance(node, _OPERATIONS) else None

    for index in (0, 1):
        for shorter in each_changed(calculation, partial(operand_alone, index=index)):
            if isinstance(shorter, _OPERATIONS) and shorter not in calculation.parts:
                yield _with_what_is_missing(shorter, calculation) if is_taking_notes() else shorter


@misconception(word_problem, (_PROBLEM, "4"), key="19", odds=0.08, family=PRIORITY)
def groups_the_steps_wrongly(calculation: Term) -> Iterator[Term]:
    """Applies a step to one quantity when it belongs to the total, or the other way about.

    Reteach: write each step on its own line, with a word for what it finds.
    """
    if not isinstance(calculation, t.Binary):
        return
    left, right = calculation.parts
    regrouped: list[Term] = []
    if isinstance(left, t.Binary):
        regrouped += (left.with_parts(a, calculation.with_parts(b, right)) for a, b in (left.parts, left.parts[::-1]))
    if isinstance(right, t.Binary):
        regrouped += (right.with_parts(calculation.with_parts(left, a), b) for a, b in (right.parts, right.parts[::-1]))
    yield from (noted(term, "Grouped the numbers differently from {}", calculation) for term in regrouped)


def _with_remainder(amount: Fraction, group: Fraction) -> Term | None:
    groups, rest = divmod(amount, group)
    return t.Remainder(groups, as_decimal(rest)) if rest else None


@method(concept="remainders in word problems", written=Div)
def full_groups(amount: Fraction, group: Fraction) -> int | None:
    """Divide, and count only the full groups."""
    return noted(math.floor(amount / group), by=_with_remainder(amount, group)) if group else None


@method(concept="remainders in word problems", written=Div)
def groups_needed(amount: Fraction, group: Fraction) -> int | None:
    """Divide, and allow one more group for what is left."""
    return noted(math.ceil(amount / group), by=_with_remainder(amount, group)) if group else None


_BUSES = "Each bus holds 40 people. How many buses are needed for 130 people?"


@misconception((full_groups, groups_needed), (_BUSES, "3"), key="4", odds=0.8, family=REMAINDERS)
def rounds_against_the_story(amount: Fraction, group: Fraction) -> Iterator[int]:
    """Rounds a quotient the way that the story does not allow.

    Reteach: ask what happens to those left over.
    """
    quotient = _with_remainder(amount, group)
    yield noted(math.floor(amount / group), "Rounded down, and ignored what is left over", by=quotient)
    yield noted(math.ceil(amount / group), "Rounded up, though what is left over is not enough", by=quotient)


@misconception((full_groups, groups_needed), (_BUSES, "3.25"), key="4", odds=0.05, family=REMAINDERS)
def gives_part_of_a_group(amount: Fraction, group: Fraction) -> Term:
    """Answers with a fraction of something that comes only in wholes.

    Reteach: read the answer back as a sentence.
    """
    return as_decimal(amount / group)


def _label_of(simple: Monomial) -> str:
    """A label that like terms share, whatever their coefficients."""
    return f"/{show(simple._replace(coefficient=ZERO).term)}"


def slots(result: Term, label: str = "") -> Iterator[tuple[str, Term]]:
    """The numbers in a result, each with a label for its role, such as being the coefficient of x²."""
    if isinstance(result, t.Rel):
        yield from slots(result.right, label)
    elif isinstance(result, Add | Sub) or (letters(result) and monomial(result)):
        for addend in addends(result):
            if simple := monomial(addend):
                yield label + _label_of(simple), simple.coefficient
            else:
                yield from slots(addend, label + "+")
    elif result.parts and not (label and t.is_number(result)):
        for place, part in enumerate(result.parts):
            yield from slots(part, f"{label}{place}")
    elif number(result) is not None:
        yield label, result


@method(concept="reading off a part of a result", minor=True, written=as_given)
def part_of(result: Term, label: str) -> Term | None:
    """Read off the part that is asked for."""
    part = dict(slots(tidy(result))).get(label, ZERO if label.startswith("/") else None)
    if part is None or part == result or isinstance(result, Call):
        return part
    return noted(part, "Read off the part that is asked for")


_BLANKS = "(x + 2)(x - 7) = x² + □x + △. What is the value of □?"


@misconception(part_of, (_BLANKS, "-14"), key="-5", odds=0.08, family=CONFUSED_TERMS)
def reads_off_another_part(result: Term, label: str) -> Iterator[Term]:
    """Gives another part of the result than the one asked for.

    Reteach: write the result directly under the pattern, term beneath term.
    """
    others = (part for part_label, part in slots(tidy(result)) if part_label != label and part != t.Whole(1))
    return (noted(part, "Gave the {}, but the question asks for another part of the result", part) for part in others)


@misconception(part_of, (_BLANKS, "5"), key="-5", odds=0.2, family=SIGNS)
def reads_a_part_with_the_wrong_sign(result: Term, label: str) -> Iterator[Term]:
    """Gives the part that is asked for with the opposite sign.

    Reteach: a term includes the sign in front of it.
    """
    return (-part for part_label, part in slots(tidy(result)) if part_label == label)


def terms_in(result: Term) -> list[tuple[str, Term]]:
    """The terms of a sum or the factors of a product, labelled as `slots` labels their numbers."""
    if isinstance(result, Mul) and not monomial(result):
        return [(str(place), part) for place, part in enumerate(result.parts)]
    terms = filter(None, map(monomial, addends(result))) if isinstance(result, Add | Sub) else ()
    return [(_label_of(simple), simple.term) for simple in terms]


@method(concept="reading off a part of a result", minor=True, written=as_given)
def term_of(result: Term, label: str) -> Term | None:
    """Read off the term that is asked for."""
    terms = terms_in(tidy(result))
    return dict(terms).get(label, terms[0][1] if terms and label.endswith(("^2", "^3")) else None)


@misconception(
    term_of, ("Expand (x + 5)(x + 3). What is the x term?", "15x"), key="8x", odds=0.3, family=CONFUSED_TERMS
)
def gives_a_term_anothers_coefficient(result: Term, label: str) -> Iterator[Term]:
    """Gives a term the number that belongs to another, such as the product where the sum is needed.

    Reteach: write all the products in a grid before collecting any.
    """
    terms = dict(terms_in(tidy(result)))
    if label in terms and (wanted := monomial(terms[label])):
        yield from (wanted._replace(coefficient=part).term for _, part in slots(tidy(result)) if part != t.Whole(1))
