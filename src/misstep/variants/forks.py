"""The forks at many nodes that share a skeleton, from running each rule once on all of them."""

from collections.abc import Hashable, Iterator
from functools import partial

import numpy as np

from misstep.engine.registry import Fork, Method, Rule, fork_at
from misstep.engine.tree import RouteMove
from misstep.maths import Term
from misstep.prototypes.arrays import Ints
from misstep.variants.lockstep import Table, distinct_lines, map_in_lockstep, merged, places_of_equals
from misstep.variants.skeletons import put_together

FINISHED, TOO_LARGE = -1, -2
"""The kinds of a node that no method applies to, and of one with a result that no table can hold."""


class ForkKinds:
    """Forks are of one kind if they have the same method and context, and each rule has as many results at both.

    The tree's weights, choices and habits depend on nothing else. So one plain fork can stand for all of its kind.
    """

    def __init__(self) -> None:
        self.examples: list[Fork] = []
        self._kinds: dict[Hashable, int] = {}

    def kind_of(self, signature: Hashable, skeleton: Term, numbers: Ints) -> int:
        """The number of the kind with a signature. The node with these numbers is its example if it is new."""
        if signature not in self._kinds:
            example = fork_at(put_together(skeleton, numbers.tolist()))
            assert example is not None
            self._kinds[signature] = len(self.examples)
            self.examples.append(example)
        return self._kinds[signature]


class Forks:
    """What can be done at each of some nodes.

    `kinds` [nodes] has the kind of each one's fork. `results` has every term that a move leads to. For each of the
    `moves` at each node, `table_of` and `line_of` [moves, nodes] say where in those tables its result is.
    """

    def __init__(self, skeleton: Term, numbers: Ints, fork_kinds: ForkKinds) -> None:
        self._skeleton, self._numbers, self._fork_kinds = skeleton, numbers, fork_kinds
        node_count = len(numbers)
        self.kinds = np.full(node_count, TOO_LARGE)
        self.moves: dict[RouteMove, int] = {}
        found: list[Table] = []
        for right_moves in map_in_lockstep(_right_move, Table(skeleton, np.arange(node_count), numbers)):
            if right_moves.skeleton is None:
                self.kinds[right_moves.rows] = FINISHED
            else:
                for move, results in self._moves_by(right_moves):
                    first_row = self.moves.setdefault(move, len(self.moves)) * node_count
                    found.append(results._replace(rows=first_row + results.rows))
        self.results = merged(found)
        self.table_of, self.line_of = np.zeros((2, len(self.moves), node_count), np.int64)
        for index, results in enumerate(self.results):
            self.table_of.flat[results.rows], self.line_of.flat[results.rows] = index, np.arange(len(results.rows))

    def _moves_by(self, right_moves: Table) -> Iterator[tuple[RouteMove, Table]]:
        """The results of every move at the nodes of one method and context. It also records their kinds."""
        method, context, right = right_moves.skeleton
        nodes, numbers = right_moves.rows, self._numbers[right_moves.rows]
        yield None, right_moves._replace(skeleton=right)

        forks = Table((self._skeleton, right), np.arange(len(nodes)), np.hstack([numbers, right_moves.numbers]))
        rules = Fork(method, self._skeleton, right).rules
        counts = np.full((len(nodes), len(rules)), TOO_LARGE)
        for place, rule in enumerate(rules):
            for wrong_moves in map_in_lockstep(partial(_wrong_moves, method, rule), forks):
                counts[wrong_moves.rows, place] = len(wrong_moves.skeleton)
                for index, results in enumerate(wrong_moves.parts(*wrong_moves.skeleton)):
                    yield (rule.id, index), results._replace(rows=nodes[results.rows])

        for alike in places_of_equals(distinct_lines(counts)[1]):
            if TOO_LARGE not in (own_counts := tuple(counts[alike[0]].tolist())):
                signature = method, context, own_counts
                self.kinds[nodes[alike]] = self._fork_kinds.kind_of(signature, self._skeleton, numbers[alike[0]])


def _right_move(node: Term) -> tuple[Method, tuple[str, str], Term] | None:
    fork = fork_at(node)
    return None if fork is None else (fork.method, fork.context, fork.right)


def _wrong_moves(method: Method, rule: Rule, node_and_right: tuple[Term, Term]) -> tuple[Term, ...]:
    return Fork(method, *node_and_right)[rule]
