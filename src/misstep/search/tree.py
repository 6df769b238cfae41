"""The search tree, the paths found in it, and its picture."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic

from misstep.records import Branch, Step
from misstep.search.requests import S


@dataclass(eq=False, slots=True)
class Node(Generic[S]):
    """A reasoning node: the steps that lead to it, with the paper's V (`visits`) and Q (`reward`).

    Its terminal child, "stop here and give this result", is scored once and never selected, so all there is to keep
    of it is `stopped`, its reward.
    """

    path: tuple[S, ...] = ()
    final: bool = False
    children: list[Node[S]] = field(default_factory=list)
    visits: int = 0
    reward: float = 0.0
    stopped: float | None = None
    rolled_out: float = 0.0
    exhausted: bool = False  # nothing at or below this node is left to try

    def uct(self, child: Node[S], exploration: float) -> float:
        """The paper's Equation 2, for a child that has been visited."""
        return child.reward / child.visits + exploration * math.sqrt(math.log(self.visits) / child.visits)

    def walk(self) -> Iterator[Node[S]]:
        """This node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, slots=True)
class Finished(Generic[S]):
    """A path that ends in an answer. `plausibility` is 0 where the search asked for no ratings."""

    steps: tuple[S, ...]
    matches: bool
    plausibility: float

    @property
    def answer(self) -> str:
        return self.steps[-1].result


@dataclass(frozen=True, slots=True)
class Result(Generic[S]):
    """All that a search found. `paths` are in the order of finding, and may repeat one another."""

    root: Node[S]
    paths: tuple[Finished[S], ...]
    expansions: int

    @property
    def best(self) -> Finished[S] | None:
        """The most plausible path that reaches the answer, the earliest among equals. None means unexplained."""
        return max((path for path in self.paths if path.matches), key=lambda path: path.plausibility, default=None)

    def branch(self, show: Callable[[S], Step], winner: Finished[S] | None = None) -> Branch:
        """The tree for drawing, with `winner` (by default the best path) marked, and its rollout added if need be."""
        winner = winner or self.best
        return _branch(self.root, show, winner.steps if winner else None)


def _branch(node: Node[S], show: Callable[[S], Step], ahead: tuple[S, ...] | None) -> Branch:
    """`ahead` is what remains of the winning path, or None off it."""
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
