"""Following a path again from its choices, which is much quicker than listing its question's paths again."""

from collections.abc import Iterator

from misstep.engine.errors import names_the_question_on_error
from misstep.engine.paths import FLOOR, as_path
from misstep.engine.tree import State, children
from misstep.problems import Problem
from misstep.records import Choice, Path


@names_the_question_on_error
def paths_making(problem: Problem, choices: tuple[Choice, ...]) -> list[Path]:
    """The paths of a problem's listing that make just these choices. A rule with several results gives several."""
    return [
        as_path(problem, reading, end, "listing")
        for reading in problem.readings
        for end in _ends_making(choices, State(reading.term), FLOOR / reading.weight)
    ]


def _ends_making(choices: tuple[Choice, ...], start: State, floor: float) -> Iterator[State]:
    waiting = [start]
    while waiting:
        state = waiting.pop()
        if branches := children(state, floor):
            waiting += (branch for branch in reversed(branches) if branch.choices == choices[: len(branch.choices)])
        elif state.choices == choices and state.answered:
            yield state
