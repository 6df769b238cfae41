"""The exact reasoner's replies to the paper's search.

The paper gives every node a terminal child, for a student who stops there. Here the rule `stops_early` does that job,
as it does in a listing, because only a task's plan says which results a student could take for the answer.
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


class Stride(NamedTuple):
    """A step of the search: one choice, and the working up to the next. `result` is the last thing worked out."""

    before: State
    after: State
    result: str


class Searched(NamedTuple):
    """The end of the best path found, if any reached the response, a way to draw the tree, and its expansions."""

    end: State | None
    draw: Callable[[], Branch]
    expansions: int


def search_for(problem: Problem, term: Term, response: str, settings: SearchSettings, random: Random) -> Searched:
    """Run the paper's search for the reasoning behind one response."""
    replies = _Replies(problem, State(term), random, may_stop_early=settings.terminals)
    wanted = problem.marker.identity(response)
    searching: Search[Stride] = search(
        lambda result: bool(result) and problem.marker.identity(result) == wanted,
        settings=replace(settings, terminals=False),
        random=random,
        is_final=lambda stride: stride.after.finished,
    )
    result = drive(searching, replies.answer)
    end = result.best.steps[-1].after if result.best else None
    return Searched(end, partial(result.branch, replies.show), result.expansions)


@dataclass(frozen=True)
class _Replies:
    problem: Problem
    start: State
    random: Random
    may_stop_early: bool

    def answer(self, request: Request[Stride]) -> SearchReply[Stride]:
        state = request.path[-1].after if request.path else self.start
        if isinstance(request, Propose):
            return list(self._propose(state, request.breadth))
        if isinstance(request, Finish):
            return [] if state.finished else [self._stride(state, finish(state))]
        # Plausibility falls evenly with the logarithm of the weight, to 0 at one in a million.
        return max(0.0, 1 + math.log10(request.path[-1].after.weight) / 6)

    def show(self, stride: Stride) -> Step:
        steps = Working(stride.before.term, stride.after.moves[len(stride.before.moves) :], self.problem.notation)
        erred = next((step.misconception for step in steps if step.misconception), None)
        return Step(" ".join(step.text for step in steps), stride.result, erred)

    def _propose(self, state: State, breadth: int) -> Iterator[Stride]:
        """The right step, and wrong ones drawn by weight, as a model would draw them."""
        right, *wrong = children(_at_next_choice(state)) or [_at_next_choice(state)]
        wrong = [child for child in wrong if self.may_stop_early or stops_early not in child.held]
        wrong.sort(key=lambda child: self.random.expovariate(child.weight))
        if right != state:
            yield from (self._stride(state, _at_next_choice(child)) for child in [right, *wrong[: breadth - 1]])

    def _stride(self, before: State, after: State) -> Stride:
        reached = tidy(after.term if after.finished else after.moves[-1].result)
        return Stride(before, after, self.problem.notation(reached) if State(reached).answered else "")


def _at_next_choice(state: State) -> State:
    """Work on until a misconception is on offer. Slips, which are on offer everywhere, do not make a step."""
    while found := next_fork(state.term):
        following = next(iter(children(state, math.inf)), None)
        has_choice = following is None or len(following.choices) > len(state.choices)
        if following is None or (has_choice and not all(rule.misconception.slip for rule, _ in found[1].wrong)):
            break
        state = following
    return state
