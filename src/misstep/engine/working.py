"""A path's moves, written out as the lines of working that a teacher would read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import overload

from misstep.engine.polynomials import tidy
from misstep.engine.registry import METHODS
from misstep.engine.tree import Move, Trail, replaced
from misstep.maths import show
from misstep.maths.terms import Call, Rel, Term
from misstep.records import Step


class Working(Sequence[Step]):
    """Steps that are written out only when someone looks: most paths are never shown."""

    def __init__(self, start: Term, moves: Iterable[Move], write: Callable[[Term], str]) -> None:
        self._start, self._moves, self._write = start, moves, write

    def __reduce__(self) -> tuple[object, ...]:
        return Working, (self._start, Trail.of(self._start, self._moves), self._write)

    @cached_property
    def _steps(self) -> tuple[Step, ...]:
        return tuple(_steps(self._start, self._moves, self._write))

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        return self._steps[index]

    def __len__(self) -> int:
        return len(self._steps)


def _steps(term: Term, moves: Iterable[Move], write: Callable[[Term], str]) -> Iterator[Step]:
    """A line starts at a move, and takes in the routine arithmetic that this move sets up."""
    remaining = list(moves)[::-1]
    while remaining:
        lead = remaining.pop()
        stages = [_at(term, lead), lead.result]
        term = replaced(term, lead.place, lead.result)
        while remaining and _is_routine(remaining[-1]) and remaining[-1].place[: len(lead.place)] == lead.place:
            move = remaining.pop()
            term = replaced(term, move.place, move.result)
        stages.append(_at(term, lead))
        shown = list(
            dict.fromkeys(show(tidy(each), latex=True) for each in map(_on_the_page, stages) if _is_showable(each))
        )
        if _is_routine(lead) and len(shown) < 2:
            continue
        link = r"\) → \(" if any(isinstance(node, Rel) for each in stages for node in each.walk()) else " = "
        sentence = lead.rule.misconception.name if lead.rule else "" if _is_routine(lead) else lead.fork.method.sentence
        line = rf"\({link.join(shown)}\)" if shown else ""
        text = f"{sentence.removesuffix('.')}: {line}" if sentence and line else sentence or line
        result = write(tidy(stages[-1])) if _is_showable(stages[-1]) else ""
        yield Step(text, result, lead.rule.id if lead.rule else None)


def _at(term: Term, move: Move) -> Term:
    for place in move.place:
        term = term[place]
    return term


def _on_the_page(term: Term) -> Term:
    def written(node: Term) -> Term:
        way = METHODS[node.head][0].written if isinstance(node, Call) and node.head in METHODS else None
        return way(*node.parts) if way else node

    return term.rewrite(written)


def _is_routine(move: Move) -> bool:
    return move.rule is None and move.fork.method.minor


def _is_showable(term: Term) -> bool:
    return not any(
        isinstance(node, Call) and node.head not in ("abs", "factorial", "clock", "recurring") for node in term.walk()
    )
