"""Explaining one response: the believable paths to it, and the tree that they lie in."""

from collections.abc import Sequence

from misstep.engine.paths import as_path, as_reasoning, seeded
from misstep.engine.tree_search import search_for
from misstep.problems import Problem
from misstep.records import Branch, Path, Reasoning, Settings, Step

_DRAWN_PATHS = 9


def search_once(problem: Problem, response: str, settings: Settings) -> tuple[Reasoning, Branch | None]:
    """The paper's search for one response: its best path, if there is one, and its tree."""
    if not problem.readings:
        return as_reasoning(problem, ()), None
    reading = problem.readings[0]
    end, draw, _ = search_for(
        problem, reading.term, response, settings.search, seeded(settings, problem.question, response)
    )
    return as_reasoning(problem, [as_path(problem, reading, end, "search")] if end else []), draw()


def listed_tree(paths: Sequence[Path], winner: Path | None) -> Branch:
    """The likeliest of the listed paths and the winning one, merged where they begin alike."""
    drawn = [*paths[:_DRAWN_PATHS], *([winner] if winner else [])]
    return _merged(None, [(tuple(path.steps), path.answer, path is winner) for path in drawn])


def _merged(step: Step | None, rests: list[tuple[tuple[Step, ...], str, bool]]) -> Branch:
    onward: dict[Step, list[tuple[tuple[Step, ...], str, bool]]] = {}
    for steps, answer, wins in rests:
        if steps:
            onward.setdefault(steps[0], []).append((steps[1:], answer, wins))
    return Branch(
        step,
        tuple(_merged(*branch) for branch in onward.items()),
        answer=next((answer for steps, answer, _ in rests if not steps), None),
        winning=any(wins for *_, wins in rests),
    )
