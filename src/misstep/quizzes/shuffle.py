"""Shuffling options so that neither the key nor the personal distractor favours a letter."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from misstep.problems.fixed_options import goes_last
from misstep.quizzes.handout import Option


class OptionShuffler:
    """Deals letters like cards, so that over a class, and over one sheet, each letter is used about equally often."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._decks: dict[int, Iterator[tuple[int, int]]] = {}

    def shuffle(self, sheets: Sequence[Sequence[Option]]) -> list[tuple[Option, ...]]:
        """Shuffle one question's options on each sheet. They come with the key first, then the personal one."""
        hands: dict[int, list[tuple[int, int]]] = defaultdict(list)
        movable = [[option for option in options if not goes_last(option.text)] for options in sheets]
        for size in map(len, movable):
            if size > 1:
                hands[size].append(next(self._decks.setdefault(size, self._deck(size))))
        for hand in hands.values():
            self._random.shuffle(hand)
        return [
            (
                *(self._placed(free, hands[len(free)].pop()) if len(free) > 1 else free),
                *(option for option in options if goes_last(option.text)),
            )
            for options, free in zip(sheets, movable, strict=True)
        ]

    def _deck(self, size: int) -> Iterator[tuple[int, int]]:
        """Endless pairs of places, for the key and the personal option.

        In each run of `size` pairs, both get every place once. Every gap between the two is equally common.
        """
        while True:
            for gap in self._random.sample(range(1, size), size - 1):
                for place in self._random.sample(range(size), size):
                    yield place, (place + gap) % size

    def _placed(self, options: list[Option], places: tuple[int, int]) -> list[Option]:
        placed = self._random.sample(options[2:], len(options) - 2)
        for place, option in sorted(zip(places, options[:2], strict=True), key=lambda pair: pair[0]):
            placed.insert(place, option)
        return placed
