"""Settling a question's set of right answers, from its instruction, its key's type and its readings."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from misstep.engine.rules.number.estimating import about, estimate
from misstep.engine.rules.number.ordering import pick_largest, pick_smallest
from misstep.engine.tree import result_of
from misstep.maths import Term, fingerprint, number
from misstep.maths import terms as t
from misstep.maths.functions import TRIGONOMETRIC
from misstep.maths.values import numeric_value
from misstep.problems import Problem
from misstep.problems.conditions import Condition
from misstep.problems.instruction import Form, Subject
from misstep.problems.key import Kind
from misstep.problems.right_answers import (
    Antiderivatives,
    AnyThatMeets,
    Collection,
    Estimate,
    GeneralSolution,
    OneValue,
    RightAnswers,
    Unknown,
    WithinTolerance,
)
from misstep.problems.shapes import members_of
from misstep.problems.words import synonym_of
from misstep.reading.clues import Clues
from misstep.reading.conditions import conditions_in, is_one_solution_of_many, statement_in

FAIR_ESTIMATE = Fraction(1, 10)
"""An estimate within this share of the exact result may be a good one, however it was reached."""
FAIR_BLIND_ESTIMATE = Fraction(3, 10)
"""The same, as a share of the key, where the exact result is not known."""

MOST_CONSTANTS = 4

_CONSTANTS_OF_INTEGRATION = tuple(map(t.Sym, "CcKk"))
_FORBID_ROUNDING = {Form.ROUNDED, Form.EXACT, Form.SIMPLEST, Form.RATIONALISED}


def right_answers_of(problem: Problem, clues: Clues) -> RightAnswers:
    key, instruction = problem.key, problem.instruction
    if key.kind is Kind.LETTER or synonym_of(key.text) in ("yes", "no"):
        return OneValue()
    if problem.question.tolerance and key.kind is Kind.NUMBER:
        return WithinTolerance(tolerance=Fraction(problem.question.tolerance))
    if _may_have_other_answers(problem, clues):
        if conditions := conditions_in(clues.wording, key):
            return AnyThatMeets(conditions=conditions)
        if (
            instruction.is_open
            or key.is_example
            or _plan_says_open(problem)
            or not _is_settled_by_a_reading(problem, clues)
        ):
            return Unknown()
    allows_rounding = instruction.forms.isdisjoint(_FORBID_ROUNDING) and not problem.choices
    if key.kind in (Kind.LIST, Kind.POINT):
        return Collection(is_ordered=_is_ordered(problem), allows_rounding=allows_rounding)
    if constant := _constant_of_integration(problem):
        return Antiderivatives(constant=constant)
    if clues.wording.has("general_solution") and (constants := _arbitrary_constants(problem)):
        return GeneralSolution(constants=constants)
    if key.kind is not Kind.NUMBER:
        return OneValue()
    return _estimate(problem) or OneValue(
        exact=_exact_result(problem),
        allows_rounding=allows_rounding
        and not (Form.KIND_OF_NUMBER in instruction.forms and t.is_number(key.value) and key.value.parts),
        rests_on_pi=_rests_on_pi(problem),
        doubts=tuple(_doubts(problem, clues)),
    )


def choices_in(problem: Problem, clues: Clues) -> tuple[Term, ...]:
    """The values that the stem lists for the student to choose the key from, if it does."""
    if _picks_an_extreme(problem):
        return problem.readings[0].term.parts
    instruction = problem.instruction
    is_choosing = instruction.picks or instruction.is_open or clues.wording.has("comparison")
    if problem.is_understood or not is_choosing or problem.key.kind not in (Kind.NUMBER, Kind.EXPRESSION):
        return ()
    lists = [piece.parts for piece in instruction.mathematics if isinstance(piece, t.Items | t.Either)]
    lists += [clues.wording.operands(places) for places in clues.wording.matches("alternatives")]
    return next((listed for listed in lists if problem.key.value in listed), ())


def _picks_an_extreme(problem: Problem) -> bool:
    return problem.is_understood and problem.readings[0].term.head in (pick_largest.name, pick_smallest.name)


def _may_have_other_answers(problem: Problem, clues: Clues) -> bool:
    """Whether the wording or the key suggests that other answers are right too."""
    key, instruction, wording = problem.key, problem.instruction, clues.wording
    if instruction.is_open or key.is_example or _plan_says_open(problem):
        return True
    if instruction.picks:
        picks_an_extreme = _picks_an_extreme(problem) or (bool(problem.choices) and wording.has("comparison"))
        picks_all = key.kind is Kind.LIST and not instruction.needs_options
        return not (picks_an_extreme or picks_all)
    if wording.has("definite") or wording.has("count"):
        return False
    statements = [piece for piece in instruction.mathematics if isinstance(piece, t.Rel)]
    has_several_blanks = any(sum(map(t.is_blank, statement.walk())) > 1 for statement in statements)
    satisfies = statement_in(wording, key)
    is_within_an_inequality = satisfies is not None and satisfies.operands[0].head != "="
    is_unread = all(reading.is_learned and not reading.is_trusted for reading in problem.readings)
    is_a_bare_pair = key.kind is Kind.LIST and isinstance(key.term, t.Either) and key.subject is None
    is_described = wording.has("describes") or (is_a_bare_pair and instruction.is_ordered is None and not key.unit)
    is_underdetermined = has_several_blanks or is_one_solution_of_many(wording, key)
    return is_unread and (is_underdetermined or is_within_an_inequality or is_described)


def _plan_says_open(problem: Problem) -> bool:
    return problem.plan is not None and problem.plan.is_open


def _is_settled_by_a_reading(problem: Problem, clues: Clues) -> bool:
    """Whether a question that asks "which" is a calculation after all."""
    return problem.is_understood and not clues.wording.has("describes")


def _is_ordered(problem: Problem) -> bool | None:
    key, instruction = problem.key, problem.instruction
    if key.kind is Kind.POINT or isinstance(key.value, t.Ratio):
        return True
    if isinstance(key.value, t.Set | t.Either):
        return False
    members = Counter(map(fingerprint, members_of(key.term, key)))
    is_a_rearrangement = any(Counter(map(fingerprint, piece.parts)) == members for piece in instruction.mathematics)
    return True if is_a_rearrangement else instruction.is_ordered


def _constant_of_integration(problem: Problem) -> t.Sym | None:
    key = problem.key.value
    if isinstance(key, t.Add) and isinstance(key.right, t.Sym) and key.right in _CONSTANTS_OF_INTEGRATION:
        is_new = key.right.name not in problem.instruction.unknowns and key.right not in t.letters(key.left)
        return key.right if is_new and t.letters(key.left) else None
    task = problem.readings[0].term if problem.is_understood else key
    is_an_integral = task.head == "tidy_up" and task.parts[0].head == "integrate"
    return _CONSTANTS_OF_INTEGRATION[0] if is_an_integral else None


def _arbitrary_constants(problem: Problem) -> tuple[t.Sym, ...]:
    new_letters = (letter for letter in t.letters(problem.key.value) if letter.name not in problem.instruction.unknowns)
    return tuple(letter for letter in new_letters if letter.name[0] in "ABCDKck")[:MOST_CONSTANTS]


def _estimate(problem: Problem) -> Estimate | None:
    key = number(problem.key.value)
    if Subject.ESTIMATE not in problem.instruction.subjects or not key:
        return None
    if not problem.readings:
        return Estimate(low=key - FAIR_BLIND_ESTIMATE * abs(key), high=key + FAIR_BLIND_ESTIMATE * abs(key))
    for reading in problem.readings:
        if reading.term.head in (estimate.name, about.name):
            task = reading.term.parts[0]
            exact = number(task.parts[0] if isinstance(task, t.Call) and task.parts else task) or key
            leeway = max(FAIR_ESTIMATE * abs(exact), 2 * abs(key - exact) * (reading.term.head == about.name))
            return Estimate(low=exact - leeway, high=exact + leeway)
    return None


def _exact_result(problem: Problem) -> Fraction | None:
    """What the question comes to by a trusted reading, unless the reading's own task may have rounded it."""
    result = result_of(problem.readings[0].term) if problem.is_understood else None
    if result is None:
        return None
    result = problem.key.bare(result)
    may_be_rounded = isinstance(result, t.Dec | t.Percent) and problem.readings[0].confidence < 1
    return None if may_be_rounded and number(result) == number(problem.key.value) else numeric_value(result)


def _rests_on_pi(problem: Problem) -> bool:
    """Whether the answer depends on the value that is taken for π."""
    if t.PI in problem.key.value.walk():
        return True
    key = number(problem.key.value)
    if Subject.CIRCLE not in problem.instruction.subjects or key is None:
        return False
    if problem.is_understood:
        result = result_of(problem.readings[0].term)
        return result is not None and t.PI in result.walk()
    # A radius from a diameter needs no π, and nor does any other key that plain arithmetic reaches.
    amounts = {number(given.term) for given in problem.instruction.givens}
    return not problem.readings and amounts.isdisjoint([2 * key, key / 2])


def _doubts(problem: Problem, clues: Clues) -> Iterator[Condition]:
    """Conditions under which a number may be right, although the question reads as if it had one answer."""
    key = number(problem.key.value)
    if key is None:
        return
    # A question may be about an equation without asking for its solution, as one on a class's midpoint is.
    is_about_it = any(reading.is_learned and reading.is_trusted for reading in problem.readings)
    if (
        not is_about_it
        and not clues.has("lower|upper|how_many")
        and (satisfies := statement_in(clues.wording, problem.key))
    ):
        yield satisfies
    others: list[Fraction] = []
    if problem.rival_key is not None and (rival := number(problem.key.bare(problem.rival_key))) is not None:
        others.append(rival)
    if clues.has("square_root") or (key < 0 and clues.wording.has("difference")):
        others.append(-key)
    has_trigonometry = any(node.head in TRIGONOMETRIC for term in clues.terms for node in term.walk())
    if has_trigonometry and not problem.readings:  # Other angles have the same ratio.
        others += [sign * key + half_turns * 180 for sign in (1, -1) for half_turns in range(-2, 3)]
    if clues.has("mode"):
        counts = Counter(number(quantity.term) for quantity in clues.numbers if not quantity.spare)
        others += [amount for amount, count in counts.items() if amount is not None and count == counts[key] > 1]
    if others:
        yield Condition("is_one_of", tuple(map(t.as_term, others)))
