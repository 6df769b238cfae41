"""Operations in words, done one after another: "multiply it by 4, then subtract 3"."""

from collections.abc import Iterator
from itertools import permutations

from misstep.engine import rules
from misstep.engine.rules.algebra.functions import INPUT
from misstep.maths.terms import Add, Div, Mul, Pow, Rel, Root, Sub, Term, Whole, letters
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.mentions import Quantity
from misstep.reading.readers.reading import UNUSED, confidence_in_words

MOST_STEPS = 5
MOST_OTHERS = 6
_OPERATIONS: dict[str, type[Term]] = {kind.HEAD: kind for kind in (Add, Sub, Mul, Div, Pow, Root)}


def chain_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    """The steps, run forwards or backwards on each other quantity, or repeated as the rule of a sequence."""
    steps, operands = _steps(clues)
    if not steps or not clues.has("machine|sequence") or len(steps) > MOST_STEPS:
        return
    machine, key = rules.function_machines.through(steps, INPUT), problem.key.value
    others = [given for given in [*clues.numbers, *clues.unknowns(key)] if given not in operands][:MOST_OTHERS]
    written = sum(not given.spare for given in others)

    def reading(term: Term, *used: Quantity) -> Reading:
        left_out = written - sum(not given.spare for given in used)
        return Reading(term, "vocabulary", 4 * 2 ** len(steps) * UNUSED**left_out, confidence_in_words(left_out))

    for given in others:
        yield from (
            reading(task(machine, given.term), given)
            for task in (rules.function_machines.output_of, rules.function_machines.input_of)
        )
    for first, second in permutations(others, 2):
        if clues.has("sequence") and not letters(first.term):
            yield reading(rules.function_machines.term_by_rule(machine, first.term, second.term), first, second)
        if letters(first.term) and isinstance(key, Rel):
            yield reading(
                rules.writing_expressions.write_expression(
                    Rel(rules.function_machines.through(steps, first.term), "=", second.term)
                ),
                first,
                second,
            )


def _steps(clues: Clues) -> tuple[list[rules.function_machines.Step], list[Quantity]]:
    """The stem's steps in order, and the quantities that they use."""
    steps: list[rules.function_machines.Step] = []
    operands: list[Quantity] = []
    done = 0
    for name, places in clues.steps:
        sign, _, implied = name.partition(" ")
        if places.start < done:
            continue
        if implied:
            steps.append((_OPERATIONS[sign], Whole(int(implied))))
            operands += [given for given in clues.numbers if given.places.start in places]
        elif after := clues.number_after(places):
            steps.append((_OPERATIONS[sign], after.term))
            operands.append(after)
        done = places.stop
    return steps, operands
