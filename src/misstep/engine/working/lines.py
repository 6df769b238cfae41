"""From moves to lines. Each line is one leading move, together with the routine arithmetic that the move sets up."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from misstep.engine.registry import Place
from misstep.engine.tree import Move, part_at, replaced
from misstep.engine.working.accounts import Stages, account_of
from misstep.engine.working.notation import as_written, chain, is_showable, labelled, latex
from misstep.maths import Term
from misstep.maths import terms as t

MOST_STAGES_BETWEEN = 4
"""Routine arithmetic that needs more stages than this goes straight to its result."""


@dataclass(frozen=True, slots=True)
class Line:
    """A step before it is text. The node at `place` becomes `result`. A step that a rule noted has no place."""

    place: Place | None
    sentence: str
    calculations: tuple[Stages, ...]
    result: Term
    misconception: str | None = None
    only_restates: bool = False  # whether all that it shows is what it started from

    @property
    def first_shown(self) -> Term | None:
        return self.calculations[0][0] if self.calculations else None

    @property
    def last_shown(self) -> Term | None:
        return self.calculations[-1][-1] if self.calculations else None

    @property
    def calculates(self) -> bool:
        return any(len(stages) > 1 for stages in self.calculations)

    @property
    def text(self) -> str:
        formulas = (chain(stages, is_right=not self.misconception) for stages in self.calculations)
        return labelled(self.sentence, "; ".join(formulas))


def lines_of(term: Term, moves: Sequence[Move]) -> Iterator[Line]:
    """A line for each leading move. Routine arithmetic leads a line of its own where no other can show it."""
    remaining = deque(moves)
    while remaining:
        group = [remaining.popleft()]
        while remaining and _is_set_up_by(remaining[0], group):
            group.append(remaining.popleft())
        for sentence, stages in account_of(group[0]).earlier_steps:
            yield Line(None, sentence, (_shown(stages),), stages[-1])
        yield _line(part_at(term, group[0].place), group)
        for move in group:
            term = replaced(term, move.place, move.result)


def _is_set_up_by(move: Move, group: Sequence[Move]) -> bool:
    lead = group[0]
    if move.rule or not move.fork.method.minor or move.place[: len(lead.place)] != lead.place:
        return False
    return all(is_showable(as_written(made.result)) for made in (lead, move)) and not account_of(move).sentence


def _line(before: Term, group: Sequence[Move]) -> Line:
    lead, account = group[0], account_of(group[0])
    between, after = _stages_between(group)
    stages = _shown([before, *account.stages, lead.result, *between, after])
    if lead.rule:
        usual_sentence = lead.rule.misconception.name
    else:
        usual_sentence = "" if lead.fork.method.minor else lead.fork.method.sentence
    return Line(
        place=lead.place,
        sentence=account.sentence or usual_sentence,
        calculations=tuple(filter(None, [*map(_shown, account.asides), stages])),
        result=after,
        misconception=lead.rule.id if lead.rule else None,
        only_restates=bool(stages) and not account.asides and stages == _shown([before]),
    )


def _stages_between(group: Sequence[Move]) -> tuple[list[Term], Term]:
    """The lead's result after each round of arithmetic, and at the end. A round uses no result from the same round."""
    term, depth = group[0].result, len(group[0].place)
    stages: list[Term] = []
    worked: list[Place] = []
    for move in group[1:]:
        place = move.place[depth:]
        uses_a_result = any(done[: len(place)] == place for done in worked)
        if uses_a_result and isinstance(as_written(move.fork.term), t.Binary):
            stages.append(term)
            worked = []
        stages += [replaced(term, place, stage) for stage in account_of(move).stages]
        term = replaced(term, place, move.result)
        worked.append(place)
    return (stages if len(_shown(stages)) <= MOST_STAGES_BETWEEN else []), term


def _shown(stages: Sequence[Term]) -> Stages:
    """The stages that can be shown, each once. The value that an equation comes to keeps its letter."""
    shown: dict[str, Term] = {}
    letter = None
    for stage in filter(is_showable, map(as_written, stages)):
        if isinstance(stage, t.Rel):
            letter = stage.left if stage.head == "=" and isinstance(stage.left, t.Sym) else None
        is_a_value = not isinstance(stage, t.Rel | t.Either | t.Both | t.Word | t.Items | t.Point)
        named = t.Rel(letter, "=", stage) if letter and is_a_value else stage
        shown.setdefault(latex(named), named)
    return tuple(shown.values())
