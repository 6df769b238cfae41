"""The paper's tree search, with the engine in the place of a model.

The paper gives every node a terminal child, for a student who stops there. Here the rule `stops_early` does that job,
as it does in a listing, because only a task's own method knows which results a student could take for the answer.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import NamedTuple

from misstep.engine.polynomials import tidy
from misstep.engine.registry import next_fork
from misstep.engine.rules.general.multi_step import stops_early
from misstep.engine.tree import State, children, finish
from misstep.engine.working import Working
from misstep.maths import Term
from misstep.problems import Problem
from misstep.records import Branch, SearchSettings, Step
from misstep.search import Finish, Propose, Request, Search, SearchReply, drive, search


class SearchStep(NamedTuple):
    """One choice, and the working up to the next choice. `result` is the last thing that was worked out."""

    before: State
    after: State
    result: str


class SearchOutcome(NamedTuple):
    """What one search found, and what it cost."""

    end: State | None  # of the best path that reached the response, if any did
    draw_tree: Callable[[], Branch]
    expansions: int


def search_for(problem: Problem, term: Term, response: str, settings: SearchSettings, random: Random) -> SearchOutcome:
    """Run the paper's search for the reasoning behind one response."""
    replies = _EngineReplies(problem, State(term), random, may_stop_early=settings.terminals)
    wanted = problem.marker.identity(response)
    searching: Search[SearchStep] = search(
        lambda result: bool(result) and problem.marker.identity(result) == wanted,
        settings=replace(settings, terminals=False),
        random=random,
        is_final=lambda step: step.after.finished,
    )
    result = drive(searching, replies.answer)
    end = result.best.steps[-1].after if result.best else None
    return SearchOutcome(end, partial(result.branch, replies.show), result.expansions)


@dataclass(frozen=True)
class _EngineReplies:
    problem: Problem
    start: State
    random: Random
    may_stop_early: bool

    def answer(self, request: Request[SearchStep]) -> SearchReply[SearchStep]:
        state = request.path[-1].after if request.path else self.start
        if isinstance(request, Propose):
            return list(self._propose(state, request.breadth))
        if isinstance(request, Finish):
            return [] if state.finished else [self._step(state, finish(state))]
        # Plausibility is linear in the logarithm of the weight: 1 for a certain path, and 0 at one in a million.
        return max(0.0, 1 + math.log10(request.path[-1].after.weight) / 6)

    def show(self, step: SearchStep) -> Step:
        lines = Working(
            step.before.term, step.after.moves[len(step.before.moves) :], self.problem.notation, is_whole=False
        )
        misconception = next((line.misconception for line in lines if line.misconception), None)
        return Step(" ".join(line.text for line in lines), step.result, misconception)

    def _propose(self, state: State, breadth: int) -> Iterator[SearchStep]:
        """The right step, and a random sample of wrong ones, drawn in proportion to their weights."""
        right, *wrong = children(_at_next_choice(state)) or [_at_next_choice(state)]
        wrong = [child for child in wrong if self.may_stop_early or stops_early not in child.held]
        wrong.sort(key=lambda child: self.random.expovariate(child.weight))
        if right != state:
            yield from (self._step(state, _at_next_choice(child)) for child in [right, *wrong[: breadth - 1]])

    def _step(self, before: State, after: State) -> SearchStep:
        reached = tidy(after.term if after.finished else after.moves[-1].result)
        return SearchStep(before, after, self.problem.notation(reached) if State(reached).answered else "")


def _at_next_choice(state: State) -> State:
    """Work on correctly until a misconception is on offer. Slips do not count, as they are on offer everywhere."""
    while located := next_fork(state.term):
        _, fork = located
        following = next(iter(children(state, math.inf)), None)
        has_choice = following is None or len(following.choices) > len(state.choices)
        if following is None or (has_choice and not all(rule.misconception.slip for rule, _ in fork.wrong)):
            break
        state = following
    return state
