"""Joining lines that say too little alone, and dropping those that say nothing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from misstep.engine.working.lines import Line
from misstep.engine.working.notation import latex
from misstep.maths import Term


def merged(lines: Sequence[Line]) -> list[Line]:
    """The lines that are worth showing. Every mistake keeps a line of its own."""
    kept: list[Line] = []
    # Going backwards, a line with no calculation can find the later one that does its work.
    for line in reversed(lines):
        kept = [line, *kept] if line.calculates or line.place is None else _handed_on(line, kept)
    joined: list[Line] = []
    for line in kept:
        if joined and _is_more_of(joined[-1], line):
            joined[-1] = _joined(joined[-1], line)
        else:
            joined.append(line)
    return joined or [line for line in lines if line.sentence][-1:]


def _handed_on(line: Line, later: list[Line]) -> list[Line]:
    """A line that has no calculation and those after it, with its sentence moved to the one that carries it out."""
    if not line.sentence:
        return later
    inside = list(takewhile(lambda other: _is_inside(other, line), later))
    finisher = next((other for other in inside if other.place == line.place), None)
    if finisher is None:
        changes_nothing = line.only_restates and not (line.misconception or inside)
        return later if changes_nothing else [line, *later]
    if line.misconception:
        has_more_to_show = line.calculations and not line.only_restates and line.last_shown != finisher.first_shown
        return [line, *later] if finisher.misconception or has_more_to_show else _labelling(finisher, line, later)
    if not inside[0].sentence and (inside[0] is finisher or not line.calculations):
        return _labelling(inside[0], line, later)
    is_repeated = line.only_restates and _look_alike(line.last_shown, inside[0].first_shown)
    is_not_followed = not line.calculations and finisher.misconception
    return later if is_repeated or is_not_followed else [line, *later]


def _look_alike(first: Term | None, second: Term | None) -> bool:
    return first is not None and second is not None and latex(first) == latex(second)


def _is_inside(line: Line, outer: Line) -> bool:
    return line.place is None or (outer.place is not None and line.place[: len(outer.place)] == outer.place)


def _labelling(target: Line, label: Line, lines: list[Line]) -> list[Line]:
    """The lines, with `target` carrying the sentence and the mistake of `label`."""
    calculations = target.calculations
    if target is lines[0] and label.calculations and label.last_shown != target.first_shown:
        calculations = (
            ((*label.calculations[0], *calculations[0]), *calculations[1:]) if calculations else label.calculations
        )
    labelled = replace(target, sentence=label.sentence, misconception=label.misconception, calculations=calculations)
    return [labelled if line is target else line for line in lines]


def _is_more_of(line: Line, following: Line) -> bool:
    """Whether two lines take the same step twice, or the second only carries on the first's calculation."""
    if not following.sentence:
        return line.place == following.place and line.last_shown == following.first_shown
    return (line.sentence, line.misconception) == (following.sentence, following.misconception)


def _joined(line: Line, following: Line) -> Line:
    calculations = (*line.calculations, *following.calculations)
    if line.calculations and line.last_shown == following.first_shown:
        carried_on = line.calculations[-1] + following.calculations[0][1:]
        calculations = (*line.calculations[:-1], carried_on, *following.calculations[1:])
    return replace(line, calculations=tuple(dict.fromkeys(calculations)), result=following.result)
