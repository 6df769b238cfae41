"""Working: a path's moves, or a plan's formulas, written out as lines that a student can follow."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import overload

from misstep.engine.polynomials import tidy
from misstep.engine.tree import Move, PackedMoves, replaced
from misstep.engine.working.endings import closed
from misstep.engine.working.lines import Line, lines_of
from misstep.engine.working.merging import merged
from misstep.engine.working.notation import is_showable
from misstep.maths import Term
from misstep.problems.notation import Notation
from misstep.records import Step


class LazySteps(Sequence[Step]):
    """Steps that are written out on first use, because most paths are never shown."""

    @abstractmethod
    def write(self) -> Iterable[Step]: ...

    @cached_property
    def _steps(self) -> tuple[Step, ...]:
        return tuple(self.write())

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        return self._steps[index]

    def __len__(self) -> int:
        return len(self._steps)


class Working(LazySteps):
    """The steps of a path. Working that `is_whole` ends on its answer. Any other is a part of a path."""

    def __init__(self, start: Term, moves: Iterable[Move], write: Notation, is_whole: bool = True) -> None:
        self._start, self._moves, self._write, self._is_whole = start, moves, write, is_whole

    def __reduce__(self) -> tuple[object, ...]:
        return Working, (self._start, PackedMoves.of(self._start, self._moves), self._write, self._is_whole)

    def write(self) -> tuple[Step, ...]:
        moves, end = list(self._moves), self._start
        for move in moves:
            end = replaced(end, move.place, move.result)
        lines = merged(list(lines_of(self._start, moves)))
        steps = tuple(map(self._step, lines))
        if not (self._is_whole and lines and is_showable(end)):
            return steps
        end = tidy(end)
        return closed(steps, lines[-1].last_shown, end, self._write.shaped(end), self._write(end))

    def _step(self, line: Line) -> Step:
        step = Step(line.text, "", line.misconception)
        return replace(step, result=self._write(tidy(line.result))) if is_showable(line.result) else step
