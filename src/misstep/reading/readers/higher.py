"""The reader for calculus, logarithms, trigonometric values and functions.

It starts from the stem's mathematics and offers each task that the wording allows. Only the key can choose among them,
so none of its readings is literal.
"""

from collections.abc import Iterator

from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.readers.calculus import calculus_tasks
from misstep.reading.readers.function_notation import function_tasks
from misstep.reading.readers.logs_and_angles import logarithm_and_angle_tasks


def higher_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    for tasks_of in (calculus_tasks, function_tasks, logarithm_and_angle_tasks) if problem.question.key else ():
        yield from (Reading(task, "mathematics") for task in dict.fromkeys(tasks_of(clues, problem.key.value)))
