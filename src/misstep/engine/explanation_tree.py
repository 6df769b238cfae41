"""The reasoning tree that `explain` draws for one response."""

from collections.abc import Sequence
from typing import NamedTuple

from misstep.engine.errors import names_the_question_on_error
from misstep.engine.paths import as_path, as_reasoning, seeded_random
from misstep.engine.tree_search import search_for
from misstep.problems import Problem
from misstep.records import Branch, Path, Reasoning, Settings, Step

MOST_PATHS_DRAWN = 9


class _Tail(NamedTuple):
    """The part of a path that lies below a node of the tree."""

    steps: tuple[Step, ...]
    answer: str
    is_winner: bool


@names_the_question_on_error
def search_once(problem: Problem, response: str, settings: Settings) -> tuple[Reasoning, Branch | None]:
    """Run the paper's search for one response. Returns its best path, if there is one, and the tree that it grew."""
    if not problem.readings:
        return as_reasoning(problem, ()), None
    reading = problem.readings[0]
    random = seeded_random(settings, problem.question, response)
    outcome = search_for(problem, reading.term, response, settings.search, random)
    paths = [as_path(problem, reading, outcome.end, "search")] if outcome.end else []
    return as_reasoning(problem, paths), outcome.draw_tree()


def listed_tree(paths: Sequence[Path], winner: Path | None) -> Branch:
    """A tree of the likeliest paths and the winning one. Paths share a branch for as long as their steps agree."""
    drawn_paths = [*paths[:MOST_PATHS_DRAWN], *([winner] if winner else [])]
    return _branch(None, [_Tail(tuple(path.steps), path.answer, is_winner=path is winner) for path in drawn_paths])


def _branch(step: Step | None, tails: Sequence[_Tail]) -> Branch:
    tails_after: dict[Step, list[_Tail]] = {}
    for tail in tails:
        if tail.steps:
            tails_after.setdefault(tail.steps[0], []).append(tail._replace(steps=tail.steps[1:]))
    return Branch(
        step,
        tuple(_branch(next_step, next_tails) for next_step, next_tails in tails_after.items()),
        answer=next((tail.answer for tail in tails if not tail.steps), None),
        winning=any(tail.is_winner for tail in tails),
    )
