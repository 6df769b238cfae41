"""From moves to lines. Each line is one leading move, together with the routine arithmetic that the move sets up."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from misstep.engine.registry import Place
from misstep.engine.tree import Move, replaced
from misstep.engine.working.accounts import Stages
from misstep.engine.working.moves import ShownMove, shown_moves
from misstep.engine.working.notation import as_written, chain, is_showable, labelled, latex
from misstep.maths import Term, fingerprint
from misstep.maths import terms as t

MOST_STAGES_BETWEEN = 4
"""Routine arithmetic that needs more stages than this shows only every other one. Algebra shows one at most."""
MOST_NODES_BETWEEN = 45
"""Algebra on the way to a result is left out if it is longer than this, as every product of two long brackets is."""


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
    remaining = deque(shown_moves(term, moves))
    while remaining:
        group = [remaining.popleft()]
        while remaining and _is_set_up_by(remaining[0], group[0]):
            group.append(remaining.popleft())
        for sentence, stages in group[0].account.earlier_steps:
            yield Line(None, sentence, (_shown(stages),), stages[-1])
        yield _line(group)


def _is_set_up_by(move: ShownMove, lead: ShownMove) -> bool:
    is_routine = not (move.misconception or move.account.sentence or move.account.earlier_steps)
    return is_routine and move.is_within(lead) and all(is_showable(as_written(made.result)) for made in (lead, move))


def _line(group: Sequence[ShownMove]) -> Line:
    lead, account = group[0], group[0].account
    between, after = _stages_between(group)
    on_the_way = [stage for stage in (lead.result, *between) if lead.misconception or _is_short(stage)]
    stages = _shown([lead.before, *account.stages, *on_the_way, after])
    changes_nothing = is_showable(as_written(after)) and _shown([lead.before]) == _shown([lead.before, after])
    if changes_nothing and not (lead.misconception or account.stages):
        stages = stages[:1]  # Dividing by 1 or taking away 0 is no step.
    return Line(
        place=lead.place,
        sentence=account.sentence,
        calculations=tuple(filter(None, [*map(_shown, account.asides), stages])),
        result=after,
        misconception=lead.misconception,
        only_restates=bool(stages) and not account.asides and stages == _shown([lead.before]),
    )


def _is_short(stage: Term) -> bool:
    return not t.letters(stage) or sum(1 for _ in stage.walk()) <= MOST_NODES_BETWEEN


def _stages_between(group: Sequence[ShownMove]) -> tuple[Stages, Term]:
    """The lead's result after each round of arithmetic, and at the end. A round uses no result from the same round."""
    term, depth = group[0].result, len(group[0].place)
    stages: list[Term] = []
    worked: list[Place] = []
    beside: Place = ()  # the place of the latest stage that a move noted
    for earlier, move in pairwise(group):
        place = move.place[depth:]
        adds_on = isinstance(move.before, t.Add) and isinstance(earlier.before, t.Add) and earlier.is_within(move)
        uses_a_result = any(done[: len(place)] == place for done in worked)
        if uses_a_result and not adds_on and isinstance(as_written(move.before), t.Binary):
            stages.append(term)
            worked, beside = [], ()
        if beside and len(move.account.stages) == 1 and beside[:-1] == place[:-1] and beside != place:
            stages[-1] = replaced(stages[-1], place, move.account.stages[0])  # Both operands change in one stage.
        else:
            stages += [replaced(term, place, stage) for stage in move.account.stages]
        beside = place if move.account.stages else beside
        term = replaced(term, place, move.result)
        worked.append(place)
    shown = _shown(stages)
    if isinstance(term, t.Items) or (t.letters(term) and not isinstance(as_written(term), t.Rel)):
        return (shown if len(shown) < 2 else ()), term
    return (shown if len(shown) <= MOST_STAGES_BETWEEN else shown[::-2][::-1]), term


def _shown(stages: Sequence[Term]) -> Stages:
    """The stages that can be shown, each once. The value that an equation comes to keeps its letter."""
    shown: dict[str, Term] = {}
    latest: Term | None = None
    for stage in filter(is_showable, map(as_written, stages)):
        named = latest = latest.with_parts(latest.parts[0], stage) if latest and _solves(latest, stage) else stage
        shown.setdefault(latex(named), named)
    return tuple(shown.values())


def _solves(equation: Term, found: Term) -> bool:
    """Whether an equation says that a letter has this value."""
    gives_a_letter = equation.head == "=" and isinstance(equation.parts[0], t.Sym)
    return gives_a_letter and not isinstance(found, t.Rel) and fingerprint(equation.parts[1]) == fingerprint(found)
