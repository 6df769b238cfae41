"""A path's moves, written out as the lines of working that a teacher would read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import overload

from misstep.engine.polynomials import tidy
from misstep.engine.registry import METHODS
from misstep.engine.tree import EXACT_NOTATIONS, NOTATIONS, Move, PackedMoves, part_at, replaced
from misstep.maths import show
from misstep.maths.calculus_notation import CALCULUS_NOTATIONS
from misstep.maths.terms import Call, Frac, Rel, Term
from misstep.records import Step

_SCHOOL_NOTATIONS = {"factorial", *NOTATIONS, *EXACT_NOTATIONS, *CALCULUS_NOTATIONS}


class Working(Sequence[Step]):
    """The steps of a path. They are written out on first use, because most paths are never shown.

    Working that `is_whole` ends on its answer. Any other is a part of a path.
    """

    def __init__(self, start: Term, moves: Iterable[Move], write: Callable[[Term], str], is_whole: bool = True) -> None:
        self._start, self._moves, self._write, self._is_whole = start, moves, write, is_whole

    def __reduce__(self) -> tuple[object, ...]:
        return Working, (self._start, PackedMoves.of(self._start, self._moves), self._write, self._is_whole)

    @cached_property
    def _steps(self) -> tuple[Step, ...]:
        return tuple(_steps(self._start, self._moves, self._write, is_whole=self._is_whole))

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        return self._steps[index]

    def __len__(self) -> int:
        return len(self._steps)


def _steps(term: Term, moves: Iterable[Move], write: Callable[[Term], str], *, is_whole: bool) -> Iterator[Step]:
    """Each step is one leading move, together with the routine arithmetic that the move sets up."""
    remaining, last_shown = deque(moves), None
    while remaining:
        lead = remaining.popleft()
        before = part_at(term, lead.place)
        term = replaced(term, lead.place, lead.result)
        while remaining and _is_routine(remaining[0]) and remaining[0].place[: len(lead.place)] == lead.place:
            move = remaining.popleft()
            term = replaced(term, move.place, move.result)
        after = part_at(term, lead.place)
        if step := _step(lead, [before, lead.result, after], write):
            last_shown = after
            yield step
    if (
        is_whole
        and last_shown is not None
        and _is_showable(term)
        and not _is_plain_from(tidy(last_shown), tidy(term), write)
    ):
        answer = write(tidy(term))
        yield Step(f"So the answer is {answer}", answer)


def _is_plain_from(last_shown: Term, answer: Term, write: Callable[[Term], str]) -> bool:
    """Whether the last line ends on the answer, and not on a part of it or on a fraction that is yet to be divided."""
    return last_shown == answer and not (isinstance(answer, Frac) and "." in write(answer))


def _step(lead: Move, stages: Sequence[Term], write: Callable[[Term], str]) -> Step | None:
    """The step that takes one node through these stages, or None for routine arithmetic that changes nothing shown."""
    showable = filter(_is_showable, map(_as_written, stages))
    shown = list(dict.fromkeys(show(tidy(stage), latex=True) for stage in showable))
    if lead.rule:
        sentence = lead.rule.misconception.name
    elif not _is_routine(lead):
        sentence = lead.fork.method.sentence
    elif len(shown) > 1:
        sentence = ""
    else:
        return None
    has_statement = any(isinstance(node, Rel) for stage in stages for node in stage.walk())
    link = r"\) → \(" if has_statement else " = "
    line = rf"\({link.join(shown)}\)" if shown else ""
    text = f"{sentence.removesuffix('.')}: {line}" if sentence and line else sentence or line
    result = write(tidy(stages[-1])) if _is_showable(stages[-1]) else ""
    return Step(text, result, lead.rule.id if lead.rule else None)


def _as_written(term: Term) -> Term:
    """The term with each task replaced by what a student would have on the page, where its method says what that is."""

    def replace_task(node: Term) -> Term:
        task = METHODS[node.head][0] if isinstance(node, Call) and node.head in METHODS else None
        if task and task.written and len(node.parts) == len(task.apply.names):
            return task.written(*node.parts)
        return node

    return term.rewrite(replace_task)


def _is_routine(move: Move) -> bool:
    return move.rule is None and move.fork.method.minor


def _is_showable(term: Term) -> bool:
    """Whether a term is all in school notation, with no task's name in it."""
    return not any(isinstance(node, Call) and node.head not in _SCHOOL_NOTATIONS for node in term.walk())
