"""What a stem offers its readers: its mathematics, its quantities and its cue words."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from misstep.language.vocabulary import FILLER, look_up
from misstep.maths.terms import Percent, Rel, Term, is_number, letters
from misstep.reading.cues import cues_in
from misstep.reading.mentions import NEAR, Quantity, quantities_in
from misstep.reading.operators import with_operators
from misstep.reading.tokens import Table, Token, read_stem
from misstep.reading.wording import Wording


@dataclass(frozen=True)
class Clues:
    """`tokens` have their spoken operators ("3 times 4") made into mathematics. `cues` gives each cue's places."""

    tokens: tuple[Token, ...]
    tables: tuple[Table, ...]
    quantities: tuple[Quantity, ...]
    cues: dict[str, list[range]]
    steps: tuple[tuple[str, range], ...]
    has_decimal_commas: bool
    _unaccounted: frozenset[int]

    @classmethod
    def of(cls, stem: str, key: str = "") -> "Clues":
        read = read_stem(stem, key)
        tokens = with_operators(read)
        found = list(look_up([token.text for token in tokens]))
        filler = {place for each in found if each.meaning == FILLER for place in each.places}
        marks = {place for place, token in enumerate(tokens) if token.text in tuple(".,:;?!=()¿¡。…")}
        unaccounted = frozenset(range(len(tokens))) - filler - marks
        cues = cues_in(tokens, found)
        steps = tuple((meaning.name, places) for meaning, places in found if meaning.section == "steps")
        return cls(
            tokens,
            read.tables,
            quantities_in(tokens, read.tables, found, cues),
            cues,
            steps,
            read.has_decimal_commas,
            unaccounted,
        )

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.tokens)

    @property
    def terms(self) -> list[Term]:
        """The distinct pieces of mathematics, apart from lone letters."""
        return list(dict.fromkeys(token.term for token in self.tokens if token.term is not None and not token.text))

    @property
    def numbers(self) -> list[Quantity]:
        """The quantities that are plain numbers or percentages."""
        return [each for each in self.quantities if is_number(each.term) or isinstance(each.term, Percent)]

    def number_after(self, places: range) -> Quantity | None:
        """The first number that closely follows a phrase."""
        return next((each for each in self.numbers if 0 <= each.places.start - places.stop < NEAR), None)

    def lone_letters(self, key: Term) -> list[Quantity]:
        """The key's letters, where they stand alone in the stem."""
        alone = {
            token.term: place for place, token in enumerate(self.tokens) if token.text and token.term in letters(key)
        }
        return [
            Quantity(letter, None, range(place, place + 1), spare=True) for letter, place in alone.items() if letter
        ]

    def unknowns(self, key: Term) -> list[Quantity]:
        """The key's lone letters, and the stem's expressions in them."""
        expressions = [each for each in self.quantities if letters(each.term) and not isinstance(each.term, Rel)]
        return self.lone_letters(key) + [each for each in expressions if set(letters(each.term)) <= set(letters(key))]

    def has(self, cues: str) -> bool:
        """Whether every cue is there. `a b|c d?` asks for `a`, and for `b` or `c`; `d` may be there or not."""
        return not any(map(self.cues.keys().isdisjoint, _required(cues)))

    def distance(self, quantity: Quantity, cue: str) -> float:
        """How far a quantity stands from a cue. A word before it is nearer than a word after: "radius 5, height 8"."""
        start, stop = quantity.places.start, quantity.places.stop
        before = [start - each.stop + 1 for each in self.cues.get(cue, ()) if each.start < stop]
        after = [3 * (each.start - stop) + 1.5 for each in self.cues.get(cue, ()) if each.start >= stop]
        return max(min(before + after, default=math.inf), 0)

    def accounted_for(self, used: Iterable[Term | Quantity], cues: str = "") -> bool:
        """Whether these operands and cues, with words that ask for nothing, make up the whole stem."""
        covered = {place for cue in re.findall(r"\w+", cues) for each in self.cues.get(cue, ()) for place in each}
        for each in used:
            if isinstance(each, Quantity):
                covered.update(each.places)
            else:
                covered.update(p for p, token in enumerate(self.tokens) if token.term in (each, *letters(each)))
        return self._unaccounted <= covered and not self.tables

    @cached_property
    def has_a_twist(self) -> bool:
        """Whether the stem asks for more than its words would in any order, as "the square of the square of 3" does."""
        words = [text for place in self._unaccounted if (text := self.tokens[place].text).isalpha()]
        return self.has("twist") or len(set(words)) < len(words)


@lru_cache(maxsize=1 << 12)
def _required(cues: str) -> list[list[str]]:
    return [each.split("|") for each in cues.split() if each[-1] != "?"]
