"""The paper's Monte Carlo tree search. It does no I/O: it yields requests and is sent the replies."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic, TypeVar, cast

from misstep.records import SearchSettings
from misstep.search.requests import Finish, Propose, Rate, Reply, Request, S
from misstep.search.tree import Finished, Node, Result

T = TypeVar("T")
Asking = Generator[Request[S], Reply[S], T]
Search = Asking[S, Result[S]]


def search(
    matches: Callable[[str], bool],
    *,
    settings: SearchSettings,
    random: Random,
    is_final: Callable[[S], bool] = lambda step: False,
    enough: Callable[[Sequence[Finished[S]]], bool] = lambda paths: False,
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
    root: Node[S] = field(default_factory=Node)
    paths: list[Finished[S]] = field(default_factory=list)
    expansions: int = 0

    def run(self, enough: Callable[[Sequence[Finished[S]]], bool]) -> Search[S]:
        for _ in range(self.settings.iterations):
            yield from self.iterate()
            if self.root.exhausted or enough(self.paths):
                break
        for node in self.root.walk():
            if node.path and node.stopped is None and self.may_stop(node) and self.matches(node.path[-1].result):
                yield from self.stop_at(node)
        return Result(self.root, tuple(self.paths), self.expansions)

    def iterate(self) -> Asking[S, None]:
        line = self.select()
        leaf = line[-1]
        if not leaf.children:
            if not leaf.final and len(leaf.path) < self.settings.depth:
                yield from self.expand(leaf)
            if self.may_stop(leaf):
                _backpropagate(line, (yield from self.stop_at(leaf)))
            elif not leaf.children:
                _backpropagate(line, leaf.rolled_out)  # at the depth limit, where its rollout is all that is known
            leaf.exhausted = not leaf.children
        if leaf.children:
            child = self.random.choice([child for child in leaf.children if not child.visits])
            _backpropagate([*line, child], (yield from self.simulate(child)))
        for node in reversed(line):
            if node.children:
                node.exhausted = all(child.exhausted for child in node.children)

    def select(self) -> list[Node[S]]:
        """The nodes from the root to the first that has no children, or has one unvisited."""
        line = [node := self.root]
        while node.children and all(child.visits for child in node.children):
            scores = [node.uct(child, self.settings.exploration) for child in node.children]
            line.append(node := node.children[scores.index(max(scores))])
        return line

    def expand(self, node: Node[S]) -> Asking[S, None]:
        steps = cast("Sequence[S]", (yield Propose(node.path, self.settings.breadth)))
        self.expansions += 1
        node.children = [Node((*node.path, step), self.is_final(step)) for step in steps[: self.settings.breadth]]
        node.final = not node.children

    def simulate(self, node: Node[S]) -> Asking[S, float]:
        rest = () if node.final else cast("Sequence[S] | None", (yield Finish(node.path)))
        if rest:
            node.rolled_out = yield from self.score((*node.path, *rest))
        elif rest is not None:
            node.rolled_out = yield from self.stop_at(node)
        node.exhausted = node.final
        return node.rolled_out

    def may_stop(self, node: Node[S]) -> bool:
        return node.final or self.settings.terminals

    def stop_at(self, node: Node[S]) -> Asking[S, float]:
        """The reward for answering with this node's result, worked out once. The root has no result, and earns 0."""
        if node.stopped is None:
            node.stopped = (yield from self.score(node.path)) if node.path else 0.0
        return node.stopped

    def score(self, steps: tuple[S, ...]) -> Asking[S, float]:
        """The paper's reward, r = match + α · plausibility."""
        plausibility = cast("float", (yield Rate(steps))) if self.settings.alpha else 0.0
        self.paths.append(path := Finished(steps, self.matches(steps[-1].result), plausibility))
        return path.matches + self.settings.alpha * plausibility


def _backpropagate(line: list[Node[S]], reward: float) -> None:
    for node in line:
        node.visits += 1
        node.reward += reward
