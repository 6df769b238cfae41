"""Walking the trees of many terms at once.

Every branch of every tree is a line of a matrix. Branches wait at their next node, and all that wait at nodes with one
skeleton move on together, whatever question they are from. `forks` gives the results of the moves, and `trails`
says which moves are open. This module puts each result in its place.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from misstep.engine.outcomes import LONGEST_ROUTE, MOST_OUTCOMES
from misstep.engine.registry import QUOTING, Place
from misstep.engine.tree import replaced
from misstep.maths.terms import Atom, Term
from misstep.prototypes.arrays import Ints
from misstep.variants.forks import FINISHED, TOO_LARGE, Forks
from misstep.variants.lockstep import Table, distinct_lines, places_of_equals
from misstep.variants.skeletons import number_count
from misstep.variants.trails import NO_STEP, Trails

_ROW, _PAST, _STEP, _LENGTH, _NUMBERS = range(5)
"""A branch's columns. Its head says whose tree it is in, and has its past, its last step and its number of moves.
The numbers of its term come after those."""


class _Node(NamedTuple):
    """A node of a skeleton. `numbers` are its columns in a branch, and `start` is the position of its first part."""

    place: Place
    skeleton: Term
    numbers: slice
    start: int


class Ends(NamedTuple):
    """Finished branches whose results share a skeleton. `steps` [ends] has the last step of each."""

    results: Table
    steps: Ints
    is_mistaken: bool
    is_correct: bool


class Walk:
    """Every path of the terms in some tables whose odds are at least `floor`, as `outcomes_of` would find them.

    The tables' rows number the terms from 0. Those whose trees or numbers are too large are `abandoned`.
    """

    def __init__(self, terms: Sequence[Table], row_count: int, floor: float) -> None:
        self.abandoned = np.zeros(row_count, np.bool_)
        self.trails, self._branch_counts = Trails(floor), np.ones(row_count)
        self._waiting: dict[Term, dict[tuple[Term, int], list[Ints]]] = defaultdict(lambda: defaultdict(list))
        self._finished: dict[Term, list[Ints]] = defaultdict(list)
        for skeleton, rows, numbers in terms:
            self._add(skeleton, 0, np.column_stack([rows, np.tile([0, NO_STEP, 0], (len(rows), 1)), numbers]))
        while self._waiting:
            # Large nodes break into small ones, so taking them first lets many small ones gather.
            self._advance(max(self._waiting, key=self._urgency))

    def ends(self) -> Iterator[Ends]:
        """Where the branches of the trees that were not abandoned finish."""
        for skeleton, parts in self._finished.items():
            branches = np.concatenate(parts)
            branches = branches[~self.abandoned[branches[:, _ROW]]]
            is_mistaken, is_correct = (
                self.trails.are_mistaken(branches[:, _PAST]),
                self.trails.are_correct(branches[:, _PAST]),
            )
            for places in places_of_equals(2 * is_correct + is_mistaken):
                own, first = branches[places], places[0]
                results = Table(skeleton, own[:, _ROW], own[:, _NUMBERS:])
                yield Ends(results, own[:, _STEP], bool(is_mistaken[first]), bool(is_correct[first]))

    def _urgency(self, skeleton: Term) -> tuple[int, int]:
        branch_count = sum(len(part) for parts in self._waiting[skeleton].values() for part in parts)
        return len(_nodes_of(skeleton)), branch_count

    def _add(self, skeleton: Term, position: int, branches: Ints) -> None:
        """Have branches wait at one of their skeleton's nodes. The nodes before that position are finished."""
        nodes = _nodes_of(skeleton)
        if position == len(nodes):
            self._finished[skeleton].append(branches)
        else:
            self._waiting[nodes[position].skeleton][skeleton, position].append(branches)

    def _advance(self, node_skeleton: Term) -> None:
        """Make every open move at the nodes with one skeleton."""
        groups = [(*where, np.concatenate(parts)) for where, parts in self._waiting.pop(node_skeleton).items()]
        operands = np.concatenate([own[:, _nodes_of(term)[position].numbers] for term, position, own in groups])
        places, node_of_branch = distinct_lines(operands)
        forks = Forks(node_skeleton, operands[places], self.trails.fork_kinds)

        heads = np.concatenate([own[:, :_NUMBERS] for _, _, own in groups])
        kinds = forks.kinds[node_of_branch]
        self.abandoned[heads[(kinds == TOO_LARGE) | (heads[:, _LENGTH] > LONGEST_ROUTE), _ROW]] = True
        parents, moves, new_heads = self._children(heads, kinds, forks)
        tables, lines = (where[moves, node_of_branch[parents]] for where in (forks.table_of, forks.line_of))

        first = 0
        for term, position, own in groups:
            node, end = _nodes_of(term)[position], first + len(own)
            if (is_finished := kinds[first:end] == FINISHED).any():
                self._add(term, position + 1, own[is_finished])
            first_child, end_child = np.searchsorted(parents, [first, end])
            for alike in places_of_equals(tables[first_child:end_child]):
                children = alike + first_child
                results, around = forks.results[tables[children[0]]], own[parents[children] - first]
                before, after = around[:, _NUMBERS : node.numbers.start], around[:, node.numbers.stop :]
                branches = np.hstack([new_heads[children], before, results.numbers[lines[children]], after])
                self._add(replaced(term, node.place, results.skeleton), node.start, branches)
            first = end

    def _children(self, heads: Ints, kinds: Ints, forks: Forks) -> tuple[Ints, Ints, Ints]:
        """For each open move of each branch, in order: the place of the branch, the move, and the new head."""
        moving = np.flatnonzero((kinds >= 0) & ~self.abandoned[heads[:, _ROW]])
        steps = self.trails.steps_from(heads[moving, _PAST], heads[moving, _STEP], kinds[moving], forks)
        parents = moving[steps.branches]
        rows, lengths = heads[parents, _ROW], heads[parents, _LENGTH]

        before, after = (np.bincount(own, minlength=len(self.abandoned)) for own in (heads[moving, _ROW], rows))
        self._branch_counts += after - before
        self.abandoned |= self._branch_counts > MOST_OUTCOMES
        return parents, steps.moves, np.column_stack([rows, steps.pasts, steps.numbers, lengths + 1])


@lru_cache(maxsize=1 << 14)
def _nodes_of(skeleton: Term) -> list[_Node]:
    """A skeleton's nodes in the order in which `next_fork` tries them: innermost first, and from the left."""
    nodes: list[_Node] = []

    def visit(node: Term, place: Place, first: int) -> int:
        start, column = len(nodes), first
        for index, part in enumerate(node.parts if node.head not in QUOTING else (), start=1):
            column = visit(part, (*place, index), column)
        end = first + number_count(node)
        if not isinstance(node, Atom):
            nodes.append(_Node(place, node, slice(first, end), start))
        return end

    visit(skeleton, (), _NUMBERS)
    return nodes
