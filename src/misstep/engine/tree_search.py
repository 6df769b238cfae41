"""The paper's tree search, with the engine in the place of a model.

The paper gives every node a terminal child, for a student who stops there. Here the rule `stops_early` does that job,
as it does in a listing, because only a task's own method knows which results a student could take for the answer.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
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


class SearchStep:
    """One choice, and the working up to the next. What follows is worked out once, for all of a question's searches."""

    def __init__(self, problem: Problem, before: State, after: State) -> None:
        self._problem, self.before, self.after = problem, before, after
        self._taken: dict[int, SearchStep] = {}

    @cached_property
    def result(self) -> str:
        """The last thing that was worked out."""
        reached = tidy(self.after.term if self.is_final else self.after.moves[-1].result)
        return self._problem.notation(reached) if State(reached).answered else ""

    @cached_property
    def is_final(self) -> bool:
        return self.after.finished

    @cached_property
    def branches(self) -> list[State]:
        """The states just past the next choice, the right one first. It is empty if nothing is left to do."""
        at_the_choice = _at_next_choice(self.after)
        return children(at_the_choice) or ([] if at_the_choice == self.after else [at_the_choice])

    def taking(self, branch: int) -> "SearchStep":
        if branch not in self._taken:
            self._taken[branch] = SearchStep(self._problem, self.after, _at_next_choice(self.branches[branch]))
        return self._taken[branch]

    @cached_property
    def rest(self) -> "SearchStep":
        """The working from here to the end, with no new mistake."""
        return SearchStep(self._problem, self.after, finish(self.after))


class SearchOutcome(NamedTuple):
    """What one search found, and what it cost."""

    end: State | None  # of the best path that reached the response, if any did
    draw_tree: Callable[[], Branch]
    expansions: int


def search_for(problem: Problem, term: Term, response: str, settings: SearchSettings, random: Random) -> SearchOutcome:
    """Run the paper's search for the reasoning behind one response."""
    replies = _EngineReplies(problem, _start(problem, term), random, may_stop_early=settings.terminals)
    wanted = problem.marker.identity(response)
    searching: Search[SearchStep] = search(
        lambda result: bool(result) and problem.marker.identity(result) == wanted,
        settings=replace(settings, terminals=False),
        random=random,
        is_final=lambda step: step.is_final,
    )
    result = drive(searching, replies.answer)
    end = result.best.steps[-1].after if result.best else None
    return SearchOutcome(end, partial(result.branch, replies.show), result.expansions)


@lru_cache(maxsize=32)
def _start(problem: Problem, term: Term) -> SearchStep:
    return SearchStep(problem, State(term), State(term))


@dataclass(frozen=True)
class _EngineReplies:
    problem: Problem
    start: SearchStep
    random: Random
    may_stop_early: bool

    def answer(self, request: Request[SearchStep]) -> SearchReply[SearchStep]:
        last = request.path[-1] if request.path else self.start
        if isinstance(request, Propose):
            return self._propose(last, request.breadth)
        if isinstance(request, Finish):
            return [] if last.is_final else [last.rest]
        # Plausibility is linear in the logarithm of the weight: 1 for a certain path, and 0 at one in a million.
        return max(0.0, 1 + math.log10(last.after.weight) / 6)

    def show(self, step: SearchStep) -> Step:
        lines = Working(
            step.before.term, step.after.moves[len(step.before.moves) :], self.problem.notation, is_whole=False
        )
        misconception = next((line.misconception for line in lines if line.misconception), None)
        return Step(" ".join(line.text for line in lines), step.result, misconception)

    def _propose(self, last: SearchStep, breadth: int) -> list[SearchStep]:
        """The right step, and a random sample of wrong ones, drawn in proportion to their weights."""
        if not (branches := last.branches):
            return []
        wrong = [
            index for index in range(1, len(branches)) if self.may_stop_early or stops_early not in branches[index].held
        ]
        wrong.sort(key=lambda index: self.random.expovariate(branches[index].weight))
        return [last.taking(index) for index in [0, *wrong[: breadth - 1]]]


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
