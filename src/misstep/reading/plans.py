"""Checking a question's plan: whether it reaches the key, and whether its steps are built from the stem."""

from dataclasses import replace
from fractions import Fraction

from misstep.engine.plans.evaluation import by_formula, inlined, run
from misstep.engine.plans.syntax import PlanError, names_in, parse_plan
from misstep.engine.plans.turns import CONFIDENCE, in_the_keys_terms, prefers_decimals
from misstep.engine.rules.general.multi_step import word_problem
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.tree import result_of
from misstep.maths import MathsError, Term, number, show
from misstep.maths import terms as t
from misstep.maths.stem_numbers import figures_in
from misstep.maths.values import is_rational
from misstep.problems import Problem, Reading
from misstep.problems.key import Kind
from misstep.problems.plan import Plan
from misstep.problems.written_options import may_be_right

_CALENDAR_AND_CLOCK = (14, 24, 30, 31, 52, 60, 365, 366, 3600)
_ANGLES = (45, 90, 180, 270, 360)
_UNITS_AND_COINS = (16, 20, 25, 36, 50, 2000, 5280, 0.05, 0.25, 0.5, 3.14)
_POWERS_OF_TEN = (Fraction(10) ** power for power in range(-9, 13))
EVERYDAY_NUMBERS = frozenset(
    Fraction(str(amount)) for amount in (*range(13), *_CALENDAR_AND_CLOCK, *_ANGLES, *_UNITS_AND_COINS, *_POWERS_OF_TEN)
)
"""The numbers that a step may bring in, such as the days in a week, without their being in the stem."""


def with_plan(problem: Problem) -> Problem:
    """The problem with its question's plan, if that can be used, and with whatever the teacher should know of it.

    A question with no plan of its own gets the library's, if that is how it was read.
    """
    if problem.fault:
        return problem
    if not problem.question.plan:
        plan = problem.readings[0].plan if problem.readings else None
        return replace(problem, plan=replace(plan, is_trusted=problem.is_understood)) if plan else problem
    try:
        letters = {*problem.instruction.unknowns, *(letter.name for letter in t.letters(problem.key.term))}
        plan = parse_plan(problem.question.plan, figures_in(problem.question.stem), letters)
        if plan.is_open:
            return replace(problem, plan=replace(plan, turns=())) if not _is_literal(problem) else problem
        result = in_the_keys_terms(problem, plan, run(plan, prefers_decimals=prefers_decimals(problem))[-1].result)
        reaches_the_key = (
            may_be_right(problem, result.text) if isinstance(result, t.Word) else problem.marker.reaches(result)
        )
        if not reaches_the_key:
            return _with_a_doubted_key(problem, plan, result)
        plan = replace(plan, is_trusted=_is_built_from_the_stem(plan, problem))
        keeps_its_readings = not plan.is_trusted or _is_read_as_well_by_rules(problem, plan)
        readings = problem.readings if keeps_its_readings else (reading_of_a_plan(plan, problem),)
    except (PlanError, MathsError) as error:
        return replace(problem, plan_fault=str(error), remarks=(f"Its plan cannot be used, because {error}.",))
    seen = ", ".join(f"{name.replace('_', ' ')} = {show(plan.givens[name])}" for name in plan.seen)
    remarks = (f"Its plan reads {seen} from the picture. Check those.",) if seen else ()
    problem = replace(problem, withheld=(), rival_key=None) if plan.is_trusted else problem
    return replace(problem, plan=plan, readings=readings, remarks=remarks)


def _with_a_doubted_key(problem: Problem, plan: Plan, result: Term) -> Problem:
    """The plan may be right and the key wrong, so only a reading of the whole stem can still vouch for the key."""
    shown = result.text if isinstance(result, t.Word) else problem.notation(result)
    disagreement = f"comes to {shown}, but its key is {problem.question.key.rstrip('.')}. Check the key"
    if plan.is_for_these_numbers:
        remark = f"Its plan {disagreement}."
    else:
        remark = f"The plan for a question like it {disagreement}, or whether that plan holds for these numbers."
    if problem.is_understood and not plan.is_for_these_numbers:  # Many plans hold only for numbers like their own.
        return problem
    if _is_literal(problem):
        return replace(problem, remarks=(remark,))
    readings = tuple(reading._replace(confidence=min(reading.confidence, 0.3)) for reading in problem.readings)
    return replace(problem, readings=readings, withheld=(*problem.withheld, result), remarks=(remark,))


def _is_literal(problem: Problem) -> bool:
    return any(reading.literal for reading in problem.readings)


def _is_read_as_well_by_rules(problem: Problem, plan: Plan) -> bool:
    is_read_by_rules = problem.is_understood and problem.readings[0].reader not in ("library", "quantities")
    return is_read_by_rules and not _is_a_coincidence(problem, plan)


def _is_a_coincidence(problem: Problem, plan: Plan) -> bool:
    """Whether the rules' reading of a story reaches the key without a number that the plan needs."""
    if not problem.instruction.is_story or _is_literal(problem):
        return False
    read, needed = (_sizes_in(term) for term in (problem.readings[0].term, inlined(plan)))
    return bool((needed & {Fraction(text) for text in figures_in(problem.question.stem)}) - read - {1})


def _sizes_in(term: Term) -> set[Fraction]:
    return {abs(number(node) or Fraction(0)) for node in term.walk() if isinstance(node, t.Num)}


def _is_built_from_the_stem(plan: Plan, problem: Problem) -> bool:
    """Whether the steps use the stem's numbers and only everyday others. A plan could otherwise copy the key."""
    if problem.key.kind is Kind.WORDS:  # Such a key is not shown to a model, which has found it unaided.
        return True
    if plan.seen and not problem.question.pictures:
        return False
    nodes = [node for step in plan.steps for node in step.formula.walk()]
    givens = (node for given in problem.instruction.givens for node in given.term.walk())
    allowed = EVERYDAY_NUMBERS | {abs(amount) for node in givens if (amount := number(node)) is not None}
    if any(
        isinstance(node, t.Word) or (isinstance(node, t.Num) and abs(number(node) or 0) not in allowed)
        for node in nodes
    ):
        return False
    used = {
        name for line in run(plan) for step in plan.steps if step.name == line.name for name in names_in(step.formula)
    }
    has_figures = bool(figures_in(problem.question.stem))
    is_a_calculation = not t.is_number(inlined(plan))
    return bool(used & plan.givens.keys()) or (not has_figures and is_a_calculation)


def reading_of_a_plan(plan: Plan, problem: Problem) -> Reading:
    """The plan as one calculation, so that the rules can go wrong inside its steps where they are able to do them."""
    written = {node for piece in problem.instruction.mathematics for node in piece.walk()}

    def as_a_student_writes(node: Term) -> Term:
        is_a_division = isinstance(node, t.Frac) and node not in written and not t.letters(node)
        return t.Div(*node.parts) if is_a_division else node

    calculation = inlined(plan).rewrite(as_a_student_writes)
    # The rules do arithmetic on plain numbers. With π or a percentage, their wrong paths would be left unfinished.
    is_arithmetic = is_rational(calculation) and t.is_number(problem.key.value) and is_rational(problem.key.value)
    is_arithmetic &= not isinstance(problem.key.value, t.Percent)
    tasks = [word_problem(calculation) if problem.instruction.is_story else work_out(calculation)] * is_arithmetic
    for task in [*tasks, by_formula(calculation)]:
        if (result := result_of(task)) is not None and problem.marker.reaches(result):
            return Reading(task, "plan", confidence=CONFIDENCE, plan=plan)
    return Reading(by_formula(t.Word(problem.question.key)), "plan", confidence=CONFIDENCE, plan=plan)
