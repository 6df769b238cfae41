"""A check by which a student can see for themselves that their answer is wrong, where its cause is not known."""

from collections import Counter
from fractions import Fraction

from misstep.engine.rules.algebra.equations import INVERSES
from misstep.engine.rules.algebra.functions import with_values
from misstep.engine.tree import worked_rightly
from misstep.engine.working.notation import is_showable, latex
from misstep.maths import MathsError, Term, number, value
from misstep.maths import terms as t
from misstep.maths.values import holds, is_rational
from misstep.problems import Problem

_FIRST_TRIALS = (2, 3, 5)
_FURTHEST_TRIED = 50
_PLACES_SHOWN = 3


def check_of(problem: Problem, response: str) -> str:
    """A sentence or two with a calculation that the response fails. It is empty if there is no simple one."""
    try:
        given, key = (problem.marker.read(text) for text in (response, problem.question.key))
        answer, right = (_without_its_letter(problem.marker.bare(read.term)) for read in (given, key))
    except MathsError:
        return ""
    if not (problem.is_understood and given.unit == key.unit and is_showable(answer)):
        return ""
    task = problem.readings[0].term
    if task.head == "solve" and isinstance(answer, t.Rel) and isinstance(inequality := task.parts[0], t.Rel):
        return _with_a_counterexample(inequality, answer)
    if (
        isinstance(answer, t.Ratio | t.Items | t.Point)
        and Counter(answer.parts) == Counter(right.parts)
        and answer != right
    ):
        return "You have the right numbers, but in the wrong order. Check which one the question puts first."
    if t.letters(answer) or t.letters(right):
        return _with_a_number_tried(task, answer, right)
    amount, right_amount = number(answer), number(right)
    if amount is None or right_amount is None or amount == right_amount:
        return ""
    if not (t.is_number(answer) and is_rational(right)):
        return _said("Your answer comes to {}, but it needs to come to {}.", amount, right_amount)
    if task.head == "solve" and task.parts[0].head == "=" and isinstance(letter := task.parts[1], t.Sym):
        return _put_back(task.parts[0], letter, answer)
    return _undone(task, answer, right_amount)


def _without_its_letter(answer: Term) -> Term:
    return answer.parts[1] if answer.head == "=" and isinstance(answer.parts[0], t.Sym) else answer


def _with_a_number_tried(task: Term, answer: Term, right: Term) -> str:
    """Both expressions at the first small numbers at which they differ, and at which the question has a value."""
    unknowns = t.letters(right + answer)
    divisors = [node.parts[1] for node in task.walk() if isinstance(node, t.Frac | t.Div)]
    for first in _FIRST_TRIALS if not {t.E, t.I} & set(unknowns) else ():
        values = {letter: t.as_term(first + place) for place, letter in enumerate(unknowns)}
        own, wanted, *below = (number(with_values(term, values)) for term in (answer, right, *divisors))
        if own is not None and wanted is not None and own != wanted and 0 not in below:
            trial = t.Both(*(t.Rel(letter, "=", tried) for letter, tried in values.items()))
            return _said("Try {}. Your answer gives {}, but it should give {}.", trial, own, wanted)
    return ""


def _with_a_counterexample(inequality: t.Rel, answer: t.Rel) -> str:
    """The smallest whole number on which an inequality and the student's solution of it disagree."""
    if len(unknowns := t.letters(inequality + answer)) != 1 or isinstance(inequality.left, t.Rel):
        return ""
    for tried in sorted(range(-_FURTHEST_TRIED, _FURTHEST_TRIED + 1), key=abs):
        is_claimed, is_true = (
            holds(statement, {unknowns[0].name: Fraction(tried)}) for statement in (answer, inequality)
        )
        sides = [number(with_values(side, {unknowns[0]: t.Whole(tried)})) for side in inequality.parts]
        if is_claimed != is_true and sides[0] is not None and sides[1] is not None:
            statement = inequality.with_parts(t.as_decimal(sides[0]), t.as_decimal(sides[1]))
            verdict = (
                "includes {}, but that makes {}, which is false."
                if is_claimed
                else "leaves out {}, but that makes {}, which is true."
            )
            return _said("Your answer " + verdict, t.Rel(unknowns[0], "=", tried), statement)
    return ""


def _put_back(equation: Term, letter: t.Sym, answer: Term) -> str:
    sides = [with_values(side, {letter: answer}) for side in equation.parts]
    left, right = map(number, sides)
    if left is None or right is None or left == right:
        return ""
    if t.is_number(sides[1]):
        return _said("Put your answer back in: {} makes {}, not {}.", sides[0], left, right)
    return _said("Put your answer back in. The left side makes {}, but the right side makes {}.", left, right)


def _undone(task: Term, answer: Term, right_amount: Fraction) -> str:
    """A question of one calculation, worked backwards from the student's answer, if that gives a simple number."""
    moves = worked_rightly(task).moves
    only = next((move.fork.term for move in moves if _is_one_operation(move.fork.term)), None)
    if only is None or number(only) != right_amount:
        return ""
    for start, operand in (only.parts, only.parts[::-1]) if isinstance(only, t.Add | t.Mul) else (only.parts,):
        back = INVERSES[type(only)](answer, operand)
        reached = number(back)
        if (
            number(operand)
            and reached is not None
            and (isinstance(t.as_decimal(reached), t.Num) or isinstance(answer, t.Frac))
        ):
            sentence = "Work backwards from your answer: {} makes {}. It should take you back to {}."
            return _said(sentence, back, reached, value(start))
    return ""


def _is_one_operation(term: Term) -> bool:
    return isinstance(term, t.Add | t.Sub | t.Mul | t.Div) and all(map(t.is_number, term.parts))


def _said(sentence: str, *operands: Term | Fraction) -> str:
    """The sentence with its operands typeset. It is empty if two of its numbers would look the same."""
    texts = [rf"\({latex(operand)}\)" if isinstance(operand, Term) else _amount(operand) for operand in operands]
    amounts = [text for text, operand in zip(texts, operands, strict=True) if isinstance(operand, Fraction)]
    return sentence.format(*texts) if len(set(amounts)) == len(amounts) else ""


def _amount(amount: Fraction) -> str:
    """A number exactly if that is simple, and otherwise rounded."""
    exact = t.as_decimal(amount)
    if amount.denominator <= (10_000 if isinstance(exact, t.Num) else 100):
        return rf"\({latex(exact)}\)"
    return rf"about \({latex(t.point_at(round(amount * 10**_PLACES_SHOWN), _PLACES_SHOWN))}\)"
