"""What a stem offers its readers: its mathematics, its quantities and its cue words."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from misstep.language.vocabulary import FILLER, Mention, look_up
from misstep.maths.caching import distinct
from misstep.maths.terms import Percent, Rel, Term, is_number, letters
from misstep.reading.learned.text import Text
from misstep.reading.mentions import NEAR, Cues, Quantity, quantities_in
from misstep.reading.operators import with_operators
from misstep.reading.tokens import Stem, Table, Token, read_stem
from misstep.reading.wording import Wording


@dataclass(frozen=True, eq=False)
class Clues:
    """`tokens` have their spoken operators ("3 times 4") made into mathematics. `cues` gives each cue's places.

    `meaningful` are the places of the tokens that ask for something, which leaves out punctuation and filler.
    """

    tokens: tuple[Token, ...]
    tables: tuple[Table, ...]
    quantities: tuple[Quantity, ...]
    cues: Cues
    steps: tuple[tuple[str, range], ...]
    has_decimal_commas: bool
    meaningful: frozenset[int]

    @classmethod
    def of(cls, stem: str, key: str = "") -> "Clues":
        return cls.of_tokens(read_stem(stem, key))

    @classmethod
    def of_tokens(cls, read: Stem) -> "Clues":
        tokens = with_operators(read)
        found = list(look_up([token.text for token in tokens]))
        filler = {place for mention in found if mention.meaning == FILLER for place in mention.places}
        marks = {place for place, token in enumerate(tokens) if token.text in tuple(".,:;?!=()¿¡。…")}
        meaningful = frozenset(range(len(tokens))) - filler - marks
        cues = _cues_in(tokens, found)
        steps = tuple((meaning.name, places) for meaning, places in found if meaning.section == "steps")
        return cls(
            tokens,
            read.tables,
            quantities_in(tokens, read.tables, found, cues),
            cues,
            steps,
            read.has_decimal_commas,
            meaningful,
        )

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.tokens)

    @cached_property
    def text(self) -> Text:
        return Text(self.tokens)

    @cached_property
    def terms(self) -> list[Term]:
        """The distinct pieces of mathematics, apart from lone letters."""
        return distinct(token.term for token in self.tokens if token.term is not None and not token.text)

    @cached_property
    def numbers(self) -> list[Quantity]:
        """The quantities that are plain numbers or percentages."""
        return [
            quantity for quantity in self.quantities if is_number(quantity.term) or isinstance(quantity.term, Percent)
        ]

    def telling_places(self, operands: Collection[int]) -> list[int]:
        """The places of these operands and of the meaningful tokens, in order.

        Any word between two operands counts too, since "the sum of 1 to 10" is not "the sum of 1 and 10".
        """
        between = {place + 1 for place in operands if place + 2 in operands and self.text.word(place + 1).isalpha()}
        return sorted({*self.meaningful, *operands, *between})

    def number_after(self, places: range) -> Quantity | None:
        """The first number that closely follows a phrase."""
        return next((quantity for quantity in self.numbers if 0 <= quantity.places.start - places.stop < NEAR), None)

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
        expressions = [
            quantity for quantity in self.quantities if letters(quantity.term) and not isinstance(quantity.term, Rel)
        ]
        return self.lone_letters(key) + [
            quantity for quantity in expressions if set(letters(quantity.term)) <= set(letters(key))
        ]

    def has(self, cues: str) -> bool:
        """Whether every cue is there. `a b|c d?` asks for `a`, and for `b` or `c`; `d` may be there or not."""
        return not any(map(self.cues.keys().isdisjoint, _required(cues)))

    def accounted_for(self, used: Iterable[Term | Quantity], cues: str = "") -> bool:
        """Whether these operands and cues, with words that ask for nothing, make up the whole stem."""
        covered = {place for cue in re.findall(r"\w+", cues) for places in self.cues.get(cue, ()) for place in places}
        for quantity in used:
            if isinstance(quantity, Quantity):
                covered.update(quantity.places)
            else:
                covered.update(p for p, token in enumerate(self.tokens) if token.term in (quantity, *letters(quantity)))
        return self.meaningful <= covered and not self.tables


def _cues_in(tokens: Sequence[Token], found: Sequence[Mention]) -> Cues:
    cues: Cues = defaultdict(list)
    for meaning, places in found:
        if meaning.section == "cues":
            cues[meaning.name].append(places)
    for place, token in enumerate(tokens):
        if token.unit and token.text:
            cues["unit"].append(range(place, place + 1))
    return dict(cues)


@lru_cache(maxsize=1 << 12)
def _required(cues: str) -> list[list[str]]:
    return [cue.split("|") for cue in cues.split() if cue[-1] != "?"]
