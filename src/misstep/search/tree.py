"""The search tree, the paths found in it, and its conversion to a `Branch` for drawing."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic

from misstep.records import Branch, Step
from misstep.search.requests import S


@dataclass(eq=False, slots=True)
class SearchNode(Generic[S]):
    """A reasoning node: the steps that lead to it, with the paper's V (`visits`) and Q (`reward`).

    Its terminal child stands for a student who stops here. That child is scored once and never selected, so only its
    reward is kept, as `stop_reward`.
    """

    path: tuple[S, ...] = ()
    final: bool = False
    children: list[SearchNode[S]] = field(default_factory=list)
    visits: int = 0
    reward: float = 0.0
    stop_reward: float | None = None
    rollout_reward: float = 0.0
    exhausted: bool = False  # Nothing at or below this node is left to try.

    def uct(self, child: SearchNode[S], exploration: float) -> float:
        """The paper's Equation 2, for a child that has been visited."""
        return child.reward / child.visits + exploration * math.sqrt(math.log(self.visits) / child.visits)

    def walk(self) -> Iterator[SearchNode[S]]:
        """This node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, slots=True)
class FinishedPath(Generic[S]):
    """A path that ends in an answer. `plausibility` is 0 where the search asked for no ratings."""

    steps: tuple[S, ...]
    matches: bool
    plausibility: float

    @property
    def answer(self) -> str:
        return self.steps[-1].result


@dataclass(frozen=True, slots=True)
class SearchResult(Generic[S]):
    """All that a search found. `paths` are in the order in which they were found, and may hold duplicates."""

    root: SearchNode[S]
    paths: tuple[FinishedPath[S], ...]
    expansions: int

    @property
    def best(self) -> FinishedPath[S] | None:
        """The most plausible path that reaches the answer, or None if no path does. The earliest wins a tie."""
        return max((path for path in self.paths if path.matches), key=lambda path: path.plausibility, default=None)

    def branch(self, show: Callable[[S], Step], winner: FinishedPath[S] | None = None) -> Branch:
        """The tree for drawing, with the steps of `winner` marked. By default that is the best path.

        Steps that came from a rollout are not in the tree, so the winner's are added to it.
        """
        winner = winner or self.best
        return _branch(self.root, show, winner.steps if winner else None)


def _branch(node: SearchNode[S], show: Callable[[S], Step], ahead: tuple[S, ...] | None) -> Branch:
    """`ahead` holds the winning path's steps below this node. It is None if the node is not on that path."""
    taken = next((child for child in node.children if ahead and child.path[-1] == ahead[0]), None)
    children = [_branch(child, show, ahead[1:] if ahead and child is taken else None) for child in node.children]
    if ahead and taken is None:
        children.append(_rollout(ahead, show))
    ends = node.path and (node.final or ahead == ())
    return Branch(
        step=show(node.path[-1]) if node.path else None,
        children=tuple(children),
        answer=node.path[-1].result if ends else None,
        winning=ahead is not None,
        visits=node.visits,
        reward=node.reward,
    )


def _rollout(steps: tuple[S, ...], show: Callable[[S], Step]) -> Branch:
    if len(steps) == 1:
        return Branch(show(steps[0]), answer=steps[0].result, winning=True)
    return Branch(show(steps[0]), (_rollout(steps[1:], show),), winning=True)
