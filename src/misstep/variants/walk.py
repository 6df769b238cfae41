"""Walking the trees of many terms at once.

Every branch of every tree is a line of a matrix. Branches wait at their next node, and all that wait at nodes with one
template move on together, whatever question they are from. The rules give the results of the moves, and the engine
decides which moves are open. This module only keeps the books.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from misstep.engine.outcomes import LONGEST_ROUTE, MOST_OUTCOMES, moves_at
from misstep.engine.registry import QUOTING, RULES, Place
from misstep.engine.tree import State, moved, replaced
from misstep.maths.terms import Atom, Term, Whole
from misstep.variants.forks import FINISHED, TOO_LARGE, ForkKinds, Forks, Turn
from misstep.variants.lockstep import Ints, Table, distinct_lines, places_of_equals
from misstep.variants.templates import number_count

_ROW, _STUDENT, _STEP, _LENGTH, _NUMBERS = range(5)
"""The columns of a branch: whose tree it is in, its `_Student`, its last step, its number of moves, and its numbers."""
_NO_STEP = -1


class _Student(NamedTuple):
    """All of a branch's past that bears on its future: its habits as `engine.outcomes` has them, and its odds."""

    habits: int = 0
    odds: float = 1.0
    is_mistaken: bool = False


class _Node(NamedTuple):
    """A node of a template. `numbers` are its columns in a branch, and `start` is the position of its first part."""

    place: Place
    template: Term
    numbers: slice
    start: int


class Ends(NamedTuple):
    """Finished branches whose results share a template. `steps` [ends] has the last step of each."""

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
        self._floor, self._branch_counts, self._kinds = floor, np.ones(row_count), ForkKinds()
        self._students: dict[_Student, int] = {_Student(): 0}
        self._moves: dict[tuple[int, Turn], int] = {}
        self._open_moves: dict[tuple[int, int], list[tuple[Turn, int, int]]] = {}
        self._steps, self._step_count = [np.empty((0, 2), np.int64)], 0  # each has the step before it, and its move
        self._waiting: dict[Term, dict[tuple[Term, int], list[Ints]]] = defaultdict(lambda: defaultdict(list))
        self._finished: dict[Term, list[Ints]] = defaultdict(list)
        for template, rows, numbers in terms:
            self._add(template, 0, np.column_stack([rows, np.tile([0, _NO_STEP, 0], (len(rows), 1)), numbers]))
        while self._waiting:
            # Large nodes break into small ones, so taking them first lets many small ones gather.
            self._advance(max(self._waiting, key=self._urgency))

    def ends(self) -> Iterator[Ends]:
        """Where the branches of the trees that were not abandoned finish."""
        traits = np.array([student.is_mistaken + 2 * (student.odds == 1) for student in self._students])
        for template, parts in self._finished.items():
            branches = np.concatenate(parts)
            branches = branches[~self.abandoned[branches[:, _ROW]]]
            for places in places_of_equals(traits[branches[:, _STUDENT]]):
                own = branches[places]
                is_correct, is_mistaken = map(bool, divmod(traits[own[0, _STUDENT]], 2))
                yield Ends(Table(template, own[:, _ROW], own[:, _NUMBERS:]), own[:, _STEP], is_mistaken, is_correct)

    def states_after(self, steps: Ints) -> tuple[list[State], Ints]:
        """The distinct paths to some steps, and which of those each step is on.

        A state has its path's weight, choices and route. Its terms are only those of examples.
        """
        earlier, moves = np.concatenate([*self._steps, [[_NO_STEP, -1]]]).T
        backwards = []
        while (steps != _NO_STEP).any():
            backwards.append(moves[steps])
            steps = earlier[steps]
        matrix = np.column_stack([*reversed(backwards), moves[steps]])
        places, path_of_step = distinct_lines(matrix)
        listed = list(self._moves)
        states: dict[tuple[int, ...], State] = {(): State(Whole(0))}
        paths = [tuple(move for move in line if move >= 0) for line in matrix[places].tolist()]
        for start in sorted({path[:length] for path in paths for length in range(1, len(path) + 1)}):
            kind, turn = listed[start[-1]]
            states[start] = moved(states[start[:-1]], (), self._kinds.examples[kind], turn)
        return [states[path] for path in paths], path_of_step

    def _urgency(self, template: Term) -> tuple[int, int]:
        branch_count = sum(len(part) for parts in self._waiting[template].values() for part in parts)
        return len(_nodes_of(template)), branch_count

    def _add(self, template: Term, position: int, branches: Ints) -> None:
        """Have branches wait at one of their template's nodes. The nodes before that position are finished."""
        nodes = _nodes_of(template)
        if position == len(nodes):
            self._finished[template].append(branches)
        else:
            self._waiting[nodes[position].template][template, position].append(branches)

    def _advance(self, node_template: Term) -> None:
        """Make every open move at the nodes with one template."""
        groups = [(*where, np.concatenate(parts)) for where, parts in self._waiting.pop(node_template).items()]
        operands = np.concatenate([own[:, _nodes_of(term)[position].numbers] for term, position, own in groups])
        places, node_of_branch = distinct_lines(operands)
        forks = Forks(node_template, operands[places], self._kinds)

        heads = np.concatenate([own[:, :_NUMBERS] for _, _, own in groups])
        kinds = forks.kinds[node_of_branch]
        self.abandoned[heads[(kinds == TOO_LARGE) | (heads[:, _LENGTH] > LONGEST_ROUTE), _ROW]] = True
        parents, turns, new_heads = self._children(heads, kinds, forks)
        tables, lines = (where[turns, node_of_branch[parents]] for where in (forks.table_of, forks.line_of))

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
                self._add(replaced(term, node.place, results.template), node.start, branches)
            first = end

    def _children(self, heads: Ints, kinds: Ints, forks: Forks) -> tuple[Ints, Ints, Ints]:
        """For each open move of each branch, in order: the branch, the index of the turn, and the first columns."""
        moving = np.flatnonzero((kinds >= 0) & ~self.abandoned[heads[:, _ROW]])
        situations = np.column_stack([heads[moving, _STUDENT], kinds[moving]])
        places, situation = distinct_lines(situations)
        students = list(self._students)
        open_moves = [self._moves_open_to(students, student, kind) for student, kind in situations[places].tolist()]
        choices = np.array([(forks.turns[turn], *rest) for own in open_moves for turn, *rest in own], np.int64)
        sizes = np.array([len(own) for own in open_moves], np.int64)

        counts = sizes[situation]
        parents = np.repeat(moving, counts)
        chosen = np.repeat((np.cumsum(sizes) - sizes)[situation] - np.cumsum(counts) + counts, counts)
        turns, next_students, moves = choices.reshape(-1, 3)[chosen + np.arange(len(parents))].T
        children = heads[parents]
        self._steps.append(np.column_stack([children[:, _STEP], moves]))
        children[:, _STUDENT], children[:, _STEP] = next_students, self._step_count + np.arange(len(parents))
        children[:, _LENGTH] += 1
        self._step_count += len(parents)
        self._branch_counts += np.bincount(heads[moving, _ROW], counts - 1, len(self.abandoned))
        self.abandoned |= self._branch_counts > MOST_OUTCOMES
        return parents, turns, children

    def _moves_open_to(self, students: Sequence[_Student], student: int, kind: int) -> list[tuple[Turn, int, int]]:
        """Each turn that a student can take at a kind of fork, with the student after it and the move's number."""
        if (student, kind) not in self._open_moves:
            habits, odds, is_mistaken = students[student]
            self._open_moves[student, kind] = open_moves = []
            ways, _ = moves_at(self._kinds.examples[kind], habits, self._floor / odds)
            for _, more_odds, formed, (turn,) in ways:
                if more_odds >= self._floor / odds or more_odds == 1:
                    is_a_mistake = turn is not None and not RULES[turn[0]].misconception.slip
                    following = _Student(habits | formed, odds * more_odds, is_mistaken or is_a_mistake)
                    next_student = self._students.setdefault(following, len(self._students))
                    open_moves.append((turn, next_student, self._moves.setdefault((kind, turn), len(self._moves))))
        return self._open_moves[student, kind]


@lru_cache(maxsize=1 << 14)
def _nodes_of(template: Term) -> list[_Node]:
    """A template's nodes in the order in which `next_fork` tries them: innermost first, and from the left."""
    nodes: list[_Node] = []

    def visit(node: Term, place: Place, first: int) -> int:
        start, column = len(nodes), first
        for index, part in enumerate(node.parts if node.head not in QUOTING else (), start=1):
            column = visit(part, (*place, index), column)
        end = first + number_count(node)
        if not isinstance(node, Atom):
            nodes.append(_Node(place, node, slice(first, end), start))
        return end

    visit(template, (), _NUMBERS)
    return nodes
