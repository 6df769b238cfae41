"""What the branches of many trees have done so far, and so which moves are open to them.

None of this depends on a branch's numbers. It is worked out by the engine, once, on an example of each kind of fork.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from misstep.engine.outcomes import is_mistaken, moves_at
from misstep.engine.tree import RouteMove, State, moved
from misstep.maths.terms import Whole
from misstep.prototypes.arrays import Flags, Ints, Ragged
from misstep.variants.forks import ForkKinds, Forks
from misstep.variants.lockstep import distinct_lines

NO_STEP = -1


class _Past(NamedTuple):
    """All of a branch's past that bears on its future. Its `habits` are as `engine.habits` has them."""

    habits: int = 0
    odds: float = 1.0
    is_mistaken: bool = False


class _OpenMove(NamedTuple):
    move: RouteMove
    next_past: int
    number: int  # which is the same wherever this move is made at this kind of fork


class Steps(NamedTuple):
    """Moves that some branches make. Each array has an entry for each move, in the order of the branches."""

    branches: Ints
    moves: Ints  # as the forks number them
    pasts: Ints
    numbers: Ints


class Trails:
    """Numbers the pasts that branches have, starting with the empty one, and the steps that they take."""

    def __init__(self, floor: float) -> None:
        self.fork_kinds, self._floor = ForkKinds(), floor
        self._pasts, self._past_numbers = [_Past()], {_Past(): 0}
        self._open_moves: dict[tuple[int, int], list[_OpenMove]] = {}
        self._move_numbers: dict[tuple[int, RouteMove], int] = {}
        self._steps: list[Ints] = []  # [steps, 2]: the step before each, and the number of its move
        self._step_count = 0

    def steps_from(self, pasts: Ints, last_steps: Ints, kinds: Ints, forks: Forks) -> Steps:
        """Take every move that is open to some branches, each of which is at a fork of one of these kinds."""
        situations = np.column_stack([pasts, kinds])
        places, situation_of_branch = distinct_lines(situations)
        open_moves = [self._moves_open_to(past, kind) for past, kind in situations[places].tolist()]
        table = np.array([(forks.moves[move], *rest) for own in open_moves for move, *rest in own], np.intp)
        branches, lines = Ragged.consecutive(np.fromiter(map(len, open_moves), np.intp)).gather(situation_of_branch)
        moves, next_pasts, move_numbers = table.reshape(-1, len(_OpenMove._fields))[lines].T

        self._steps.append(np.column_stack([last_steps[branches], move_numbers]))
        self._step_count += len(branches)
        return Steps(branches, moves, next_pasts, np.arange(self._step_count - len(branches), self._step_count))

    def are_mistaken(self, pasts: Ints) -> Flags:
        """Whether each past has a misconception in it, and not only slips."""
        return np.array([past.is_mistaken for past in self._pasts])[pasts]

    def are_correct(self, pasts: Ints) -> Flags:
        """Whether each past has no mistake in it. Any mistake makes the odds less than 1."""
        return np.array([past.odds == 1 for past in self._pasts])[pasts]

    def states_after(self, steps: Ints) -> tuple[list[State], Ints]:
        """The distinct paths to some steps, and which of those each step is on.

        A state has its path's weight, choices and route. Its terms are only those of examples.
        """
        paths, path_of_step = self._paths_to(steps)
        numbered_moves = list(self._move_numbers)
        states: dict[tuple[int, ...], State] = {(): State(Whole(0))}
        # In sorted order, each prefix comes after the one that it extends.
        for prefix in sorted({path[:length] for path in paths for length in range(1, len(path) + 1)}):
            kind, move = numbered_moves[prefix[-1]]
            states[prefix] = moved(states[prefix[:-1]], (), self.fork_kinds.examples[kind], move)
        return [states[path] for path in paths], path_of_step

    def _paths_to(self, steps: Ints) -> tuple[list[tuple[int, ...]], Ints]:
        """The distinct paths to some steps, as the numbers of their moves, and which of those each step is on."""
        # `NO_STEP` indexes the last line, which leads back to itself, so a path that has run out stays there.
        earlier, move_numbers = np.concatenate([*self._steps, [[NO_STEP, NO_STEP]]]).T
        backwards = [move_numbers[steps]]
        while (steps != NO_STEP).any():
            steps = earlier[steps]
            backwards.append(move_numbers[steps])
        matrix = np.column_stack(backwards[::-1])
        places, path_of_step = distinct_lines(matrix)
        return [tuple(number for number in line if number != NO_STEP) for line in matrix[places].tolist()], path_of_step

    def _moves_open_to(self, past_number: int, kind: int) -> list[_OpenMove]:
        if (past_number, kind) not in self._open_moves:
            self._open_moves[past_number, kind] = list(self._find_moves(self._pasts[past_number], kind))
        return self._open_moves[past_number, kind]

    def _find_moves(self, past: _Past, kind: int) -> Iterator[_OpenMove]:
        ways, _ = moves_at(self.fork_kinds.examples[kind], past.habits, self._floor / past.odds)
        for _result, odds, new_habits, route in ways:
            (move,) = route
            next_past = _Past(past.habits | new_habits, past.odds * odds, past.is_mistaken or is_mistaken(route))
            move_number = self._move_numbers.setdefault((kind, move), len(self._move_numbers))
            yield _OpenMove(move, self._number_of(next_past), move_number)

    def _number_of(self, past: _Past) -> int:
        if past not in self._past_numbers:
            self._past_numbers[past] = len(self._pasts)
            self._pasts.append(past)
        return self._past_numbers[past]
