"""The reader for calculus, logarithms, trigonometric values and functions.

It starts from the stem's mathematics and offers each task that the wording allows. Only the key can choose among them,
so none of its readings is literal.
"""

from collections.abc import Iterator

from misstep.engine.rules.algebra.exact_answers import tidy_up
from misstep.engine.rules.calculus.integration import with_a_constant
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.readers.calculus import calculus_tasks


def higher_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    if not problem.question.key:
        return
    key = problem.key.value
    for task in dict.fromkeys(calculus_tasks(clues, key)):
        is_finished = task.head in (tidy_up.name, with_a_constant.name)
        yield Reading(task if is_finished else tidy_up(task), "mathematics")
