"""The paper's Monte Carlo tree search. It does no I/O: it yields requests and is sent the replies."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic, TypeVar, cast

from misstep.records import SearchSettings
from misstep.search.requests import Finish, Propose, Rate, Request, S, SearchReply
from misstep.search.tree import FinishedPath, SearchNode, SearchResult

T = TypeVar("T")
Requests = Generator[Request[S], SearchReply[S], T]
"""A generator that yields requests, is sent their replies, and finally returns a `T`."""
Search = Requests[S, SearchResult[S]]


def search(
    matches: Callable[[str], bool],
    *,
    settings: SearchSettings,
    random: Random,
    is_final: Callable[[S], bool] = lambda step: False,
    enough: Callable[[Sequence[FinishedPath[S]]], bool] = lambda paths: False,
) -> Search[S]:
    """Look for believable paths to an answer that `matches`. No request reveals which answer that is.

    A step that `is_final` is neither expanded nor rolled out. The search ends after `settings.iterations`, or sooner
    once the tree is exhausted or the paths so far are `enough`. With `alpha` at 0 it asks for no ratings.
    """
    return _Searcher(matches, settings, random, is_final).run(enough)


@dataclass
class _Searcher(Generic[S]):
    matches: Callable[[str], bool]
    settings: SearchSettings
    random: Random
    is_final: Callable[[S], bool]
    root: SearchNode[S] = field(default_factory=SearchNode)
    paths: list[FinishedPath[S]] = field(default_factory=list)
    expansions: int = 0

    def run(self, enough: Callable[[Sequence[FinishedPath[S]]], bool]) -> Search[S]:
        for _ in range(self.settings.iterations):
            yield from self.iterate()
            if self.root.exhausted or enough(self.paths):
                break
        for node in self.root.walk():
            if node.path and node.stop_reward is None and self.may_stop(node) and self.matches(node.path[-1].result):
                yield from self.stop_at(node)
        return SearchResult(self.root, tuple(self.paths), self.expansions)

    def iterate(self) -> Requests[S, None]:
        """One round of selection, expansion, simulation and backpropagation."""
        selected = self.select()
        leaf = selected[-1]
        if not leaf.children:
            if not leaf.final and len(leaf.path) < self.settings.depth:
                yield from self.expand(leaf)
            if self.may_stop(leaf):
                _backpropagate(selected, (yield from self.stop_at(leaf)))
            elif not leaf.children:
                _backpropagate(selected, leaf.rollout_reward)  # The leaf is at the depth limit, so only this is known.
            leaf.exhausted = not leaf.children
        if leaf.children:
            child = self.random.choice([child for child in leaf.children if not child.visits])
            _backpropagate([*selected, child], (yield from self.simulate(child)))
        for node in reversed(selected):
            if node.children:
                node.exhausted = all(child.exhausted for child in node.children)

    def select(self) -> list[SearchNode[S]]:
        """Descend from the root by UCT, as far as a node that has no children or an unvisited child."""
        selected = [node := self.root]
        while node.children and all(child.visits for child in node.children):
            scores = [node.uct(child, self.settings.exploration) for child in node.children]
            selected.append(node := node.children[scores.index(max(scores))])
        return selected

    def expand(self, node: SearchNode[S]) -> Requests[S, None]:
        steps = cast("Sequence[S]", (yield Propose(node.path, self.settings.breadth)))
        self.expansions += 1
        node.children = [SearchNode((*node.path, step), self.is_final(step)) for step in steps[: self.settings.breadth]]
        node.final = not node.children

    def simulate(self, node: SearchNode[S]) -> Requests[S, float]:
        rest = () if node.final else cast("Sequence[S] | None", (yield Finish(node.path)))
        if rest:
            node.rollout_reward = yield from self.score((*node.path, *rest))
        elif rest is not None:
            node.rollout_reward = yield from self.stop_at(node)
        node.exhausted = node.final
        return node.rollout_reward

    def may_stop(self, node: SearchNode[S]) -> bool:
        return node.final or self.settings.terminals

    def stop_at(self, node: SearchNode[S]) -> Requests[S, float]:
        """The reward for answering with this node's result. It is worked out once, and is 0 at the root."""
        if node.stop_reward is None:
            node.stop_reward = (yield from self.score(node.path)) if node.path else 0.0
        return node.stop_reward

    def score(self, steps: tuple[S, ...]) -> Requests[S, float]:
        """The paper's reward, r = match + α · plausibility."""
        plausibility = cast("float", (yield Rate(steps))) if self.settings.alpha else 0.0
        self.paths.append(path := FinishedPath(steps, self.matches(steps[-1].result), plausibility))
        return path.matches + self.settings.alpha * plausibility


def _backpropagate(selected: list[SearchNode[S]], reward: float) -> None:
    for node in selected:
        node.visits += 1
        node.reward += reward
