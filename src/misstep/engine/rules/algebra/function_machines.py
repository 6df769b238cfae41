"""Operations done one after another: function machines, think-of-a-number puzzles and term-to-term rules.

A machine is a calculation with `INPUT` in place of what goes in.
"""

from collections.abc import Iterable, Iterator

from misstep.engine.registry import Number, method, misconception
from misstep.engine.rules.algebra.equations import INVERSES
from misstep.engine.rules.algebra.functions import INPUT, substitute
from misstep.engine.rules.algebra.writing_expressions import write_expression
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, PRIORITY, REVERSED, WRONG_OPERATION
from misstep.engine.rules.general.multi_step import word_problem
from misstep.maths import MathsError
from misstep.maths.terms import Add, Div, Frac, Mul, Pow, Root, Sub, Term, letters

MAX_REPEATS = 12
MAX_NODES = 200
"""The largest term that is put back into a rule. One that cannot be worked out may double in size each time."""

Step = tuple[type[Term], Term]
"""One box of a machine: an operation, and its second operand."""


def through(steps: Iterable[Step], given: Term) -> Term:
    """What the steps make of something, with algebra in its usual form: 3(n + 2) and n/4."""
    for operation, operand in steps:
        is_algebra = bool(set(letters(given)) - {INPUT})
        if is_algebra and operation is Mul:
            given = Mul(operand, given)
        elif is_algebra and operation is Div:
            given = Frac(given, operand)
        else:
            given = operation(given, operand)
    return given


def _steps(machine: Term) -> list[Step]:
    if machine == INPUT:
        return []
    if not isinstance(machine, Add | Sub | Mul | Div | Frac | Pow | Root):
        raise MathsError("it is not a chain of operations on an input")
    return [*_steps(machine.parts[0]), (type(machine), machine.parts[1])]


def _inverses(machine: Term) -> list[Step]:
    return [(INVERSES[operation], operand) for operation, operand in _steps(machine)]


def _run(steps: Iterable[Step], given: Term) -> Term:
    return (write_expression if letters(given) else word_problem)(through(steps, given))


@method(concept="function machines", quoting=True)
def output_of(machine: Term, given: Term) -> Term:
    """Do each operation in turn."""
    return _run(_steps(machine), given)


@method(concept="function machines", quoting=True)
def input_of(machine: Term, output: Term) -> Term:
    """Undo each operation, the last one first."""
    return _run(reversed(_inverses(machine)), output)


_FORWARDS = "A function machine multiplies by 3 and then adds 6. The input is 12. What is the output?"
_BACKWARDS = "I think of a number, multiply it by 4 and subtract 8. The answer is 20. What was my number?"


@misconception(output_of, (_FORWARDS, "54"), key="42", odds=0.4, family=PRIORITY)
def does_the_steps_in_reverse_order(machine: Term, given: Term) -> Term:
    """Does a machine's operations in the opposite order.

    Reteach: write the number that comes out of each box.
    """
    return _run(reversed(_steps(machine)), given)


@misconception(output_of, (_FORWARDS, "2"), key="42", odds=0.15, family=REVERSED)
def runs_the_machine_backwards(machine: Term, given: Term) -> Term:
    """Treats a machine's input as its output.

    Reteach: write the number at the end of the machine where it belongs.
    """
    return input_of(machine, given)


@misconception(input_of, (_BACKWARDS, "13"), key="7", odds=0.5, family=PRIORITY)
def undoes_the_first_step_first(machine: Term, output: Term) -> Term:
    """Uses the inverse operations, but in the order in which they were done.

    Reteach: shoes come off before socks.
    """
    return _run(_inverses(machine), output)


@misconception(input_of, (_BACKWARDS, "72"), key="7", odds=0.5, family=WRONG_OPERATION)
def goes_back_without_inverting(machine: Term, output: Term) -> Iterator[Term]:
    """Repeats a machine's operations on the output, in place of their inverses.

    Reteach: put the answer back through the machine to check it.
    """
    return (_run(steps, output) for steps in (_steps(machine), _steps(machine)[::-1]))


@method(concept="term-to-term rules")
def term_by_rule(rule: Term, first: Number, position: int) -> Term | None:
    """Apply the rule once for each step from the first term."""
    return repeat(rule, first, position - 1) if 1 < position <= MAX_REPEATS and len(letters(rule)) == 1 else None


@method(concept="term-to-term rules", minor=True)
def repeat(rule: Term, start: Term, times: int) -> Term | None:
    """Put each result back into the rule."""
    if times <= 0:
        return start
    if not letters(rule) or len(list(start.walk())) > MAX_NODES:
        return None
    return repeat(rule, substitute(rule, letters(rule)[0], start), times - 1)


_RULE = "The first term of a sequence is 5. The rule is multiply by 3 and subtract 2. What is the 3rd term?"


@misconception(term_by_rule, (_RULE, "109"), key="37", odds=0.8, family=OFF_BY_ONE)
def miscounts_the_uses_of_a_rule(rule: Term, first: Number, position: int) -> Iterator[Term]:
    """Applies a term-to-term rule once too often, or once too few.

    Reteach: number the terms as they are written down.
    """
    return (repeat(rule, first, times) for times in (position, position - 2) if times)


@misconception(term_by_rule, (_RULE, "7"), key="37", odds=0.25, family=CONFUSED_TERMS)
def applies_the_rule_to_the_position(rule: Term, first: Number, position: int) -> Term:
    """Applies a term-to-term rule to the term's position.

    Reteach: make a table, with positions above and terms below.
    """
    return repeat(rule, position, 1)
