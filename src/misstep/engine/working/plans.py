"""A plan's formulas as working."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from misstep.engine.plans.evaluation import Line, evaluate, run
from misstep.engine.plans.helpers import FORMS, ROUNDINGS
from misstep.engine.working.endings import closed
from misstep.engine.working.notation import LEADS_TO, as_written, equals_sign, is_showable, labelled, latex
from misstep.maths import MathsError, Term, number, show, value
from misstep.maths import terms as t
from misstep.maths.values import is_rational
from misstep.problems import Problem
from misstep.records import Misconception, Step

_UNNAMED_MISTAKE = "Goes wrong at this step"
_SHOWN_FIGURES = t.Whole(4)
_MOST_PLACES = 6
_IN_WORDS = {"gcd": "HCF of", "lcm": "LCM of", "min": "smallest of", "max": "largest of", "middle": "median of"}
_ROUNDED = {"floor": "rounded down", "ceil": "rounded up", "trunc": "cut short", "round": "rounded", "sig": "rounded"}


def plan_working(
    problem: Problem, lines: Sequence[Line], answer: str, label: Misconception | None = None
) -> tuple[Step, ...]:
    """A plan's lines as steps that end on `answer`. Those that a turn changed are the mistake `label`."""
    assert problem.plan is not None
    descriptions = {step.name: step.description for step in problem.plan.steps}
    steps: list[Step] = []
    last_shown: Term | None = None
    for line in _with_bare_changes_passed_on(lines):
        sentence = (label.name if label else _UNNAMED_MISTAKE) if line.is_changed else descriptions.get(line.name, "")
        sentence = sentence[:1].upper() + sentence[1:]
        mistake = label.id if label and line.is_changed else None
        if isinstance(line.result, t.Word):
            steps.append(
                Step(labelled(sentence, line.result.text if line.name != lines[-1].name else answer), "", mistake)
            )
            last_shown = line.result
            continue
        formula = _slip_in(line, problem) or _formula(line)
        if not (sentence or formula != _alone(line.result) or (line.name == lines[-1].name and not steps)):
            continue
        # Only the last step is known to be in the key's unit.
        steps.append(Step(labelled(sentence, formula), show(line.result) if t.is_number(line.result) else "", mistake))
        last_shown = _result_on_paper(line.result)
    reached = lines[-1].result
    written = reached if isinstance(reached, t.Word) else problem.marker.bare(problem.marker.read(answer).term)
    return closed(steps, last_shown, last_shown or reached, written, answer)


def _with_bare_changes_passed_on(lines: Sequence[Line]) -> Iterator[Line]:
    """The lines, but a change that only picks another number is shown by the calculation that uses the number."""
    is_passed_on = False
    for line, following in zip_longest(lines, lines[1:]):
        is_changed = line.is_changed or is_passed_on
        is_bare = t.is_number(line.calculation)
        is_passed_on = is_changed and is_bare and following is not None and line.result in following.calculation.walk()
        if not is_passed_on:
            yield line._replace(is_changed=is_changed)


def _slip_in(line: Line, problem: Problem) -> str:
    """A turn that adds a constant to a step stands for a slip in that step. Nobody wrote the constant down."""
    assert problem.plan is not None
    match line.calculation:
        case t.Add(intended, t.Num() as error) | t.Sub(intended, t.Num() as error) if intended.parts:
            is_a_slip = line.is_changed and error not in problem.plan.givens.values() and isinstance(line.result, t.Num)
            if is_a_slip and any(right.calculation == intended for right in run(problem.plan)):
                return rf"\({latex(_on_paper(intended))}{LEADS_TO}{latex(_result_on_paper(line.result))}\)"
    return ""


def _formula(line: Line) -> str:
    """A line's calculation and its result. What is rounded is only about equal."""
    calculation, result = line.calculation, _result_on_paper(line.result)
    if not is_showable(result):
        return ""
    if calculation.head in ROUNDINGS and calculation.parts:
        exact = calculation.parts[0]
        before = _formula(Line(line.name, exact, evaluate(exact, prefers_decimals=True)))
        return (
            before if number(exact) == number(result) else f"{before}, {_ROUNDED[calculation.head]} to {_alone(result)}"
        )
    if calculation.head in _IN_WORDS:
        operands = latex(t.Items(*map(_on_paper, calculation.parts)))
        return rf"\(\text{{{_IN_WORDS[calculation.head]} }} {operands} = {latex(result)}\)"
    if calculation.head == "mod":
        amount, divisor = map(_on_paper, calculation.parts)
        return rf"\(\text{{remainder of }} {latex(amount / divisor)} = {latex(result)}\)"
    calculation = _on_paper(calculation)
    if not is_showable(calculation) or latex(calculation) == latex(result):
        return _alone(result)
    sign = r"\approx" if result != line.result and t.is_number(line.result) else equals_sign(calculation, result)
    link = LEADS_TO if isinstance(result, t.Rel | t.Items) else f" {sign} "
    return rf"\({latex(calculation)}{link}{latex(result)}\)"


def _alone(result: Term) -> str:
    return rf"\({latex(_result_on_paper(result))}\)"


def _result_on_paper(result: Term) -> Term:
    return as_written(result.rewrite(_in_school_notation))


def _on_paper(calculation: Term) -> Term:
    """A calculation in school notation. A function that has none is replaced by its value."""
    calculation = _in_school_notation(calculation)
    if calculation.head == "abs" and isinstance(inside := calculation.parts[0], t.Add | t.Sub) and number(inside):
        # Plans put bars round a difference only so that it cannot come out negative.
        if value(inside) > 0:
            return _on_paper(inside)
        if isinstance(inside, t.Sub):
            return _on_paper(inside.right - inside.left)
    if not is_showable(
        calculation.with_parts(*[t.Whole(1)] * len(calculation.parts)) if calculation.parts else calculation
    ):
        try:
            return _result_on_paper(evaluate(calculation, prefers_decimals=True))
        except MathsError:
            return calculation
    return calculation.with_parts(*map(_on_paper, calculation.parts)) if calculation.parts else calculation


def _in_school_notation(node: Term) -> Term:
    if isinstance(node, t.Call) and node.head in FORMS and node.head != "time":
        return t.as_term(FORMS[node.head](*node.parts))
    if isinstance(node, t.Call) and node.head in ("sind", "cosd", "tand"):
        return t.Call(node.head[:-1], t.Call("degrees", *node.parts))
    is_long = not is_rational(node) or (
        isinstance(node, t.Dec) and node.places > _MOST_PLACES and abs(node.digits) > 10**node.places
    )
    if t.is_number(node) and is_long and number(node):
        return t.as_term(ROUNDINGS["sig"](node, _SHOWN_FIGURES))
    return node
