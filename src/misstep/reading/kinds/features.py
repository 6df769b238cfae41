"""What the models are told of a stem: its wording, to guess the kind, and the words round each quantity."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from misstep.maths import number
from misstep.maths import terms as t
from misstep.reading.clues import Clues
from misstep.reading.learned.text import outline
from misstep.reading.mentions import Quantity

WINDOW = 3
"""How many words on each side of a quantity are features by their position."""


class Features(NamedTuple):
    words: list[str]
    phrases: list[str]
    others: list[str]

    @property
    def every(self) -> list[str]:
        return [*self.words, *self.phrases, *self.others]


def features_of(clues: Clues) -> Features:
    return Features(_words(clues), _phrases(clues), _others(clues))


def _phrases(clues: Clues) -> list[str]:
    """Each pair of neighbours among the words that ask for something, from the start of the stem to its end."""
    mathematics = {place for place, token in enumerate(clues.tokens) if token.is_mathematics}
    kept = [clues.text.words[place].replace("#/#", "#") for place in clues.telling_places(mathematics)]
    return list(dict.fromkeys(f"{first} … {second}" for first, second in pairwise(["<", *kept, ">"])))


def _words(clues: Clues) -> list[str]:
    """The words that ask for something, and the kinds of unit."""
    units = (f"unit {token.unit.kind}" for token in clues.tokens if token.unit)
    return list(dict.fromkeys([*(clues.text.words[place] for place in sorted(clues.meaningful)), *units]))


def _others(clues: Clues) -> list[str]:
    """All else that tells one kind from another: what is asked, the order of the words, and the quantities."""
    text = clues.text
    asked = text.words[text.question.start : text.question.stop]
    written = [quantity for quantity in clues.quantities if not quantity.spare]
    features = [
        "any stem",
        *(f"{first} {second}" for first, second in pairwise(text.words)),
        *(f"asks {word}" for word in asked),
        *(f"asks first {word}" for word in text.things(text.question)[:2]),
        *(f"in {token.unit.name}" for token in clues.tokens if token.unit),
        *(f"has {outline(quantity.term, 3)}" for quantity in clues.quantities),
        *(f"then {_sort(first)} {_sort(second)}" for first, second in pairwise(written)),
        f"{len(written)} quantities",
        f"{len(clues.tables)} tables",
    ]
    return list(dict.fromkeys(features))


def of_a_quantity(clues: Clues, quantity: Quantity, among: Sequence[Quantity]) -> Iterator[str]:
    """`among` are all the quantities that the kind might use."""
    text, start, last = clues.text, quantity.places.start, quantity.places.stop - 1
    written = [other for other in among if not other.spare]
    yield f"is {_sort(quantity)}"
    yield f"word {text.word(start)} {len(quantity.places)} {quantity.spare}"
    yield f"member {quantity.member} {quantity.setting}"
    yield f"asked {start in text.question}"
    if quantity in written:
        yield f"place {written.index(quantity)} of {len(written)}"
        yield f"place {written.index(quantity)}"
    if (amount := number(quantity.term) if t.is_number(quantity.term) else None) is not None:
        amounts = [other for given in written if t.is_number(given.term) and (other := number(given.term)) is not None]
        yield f"largest {amount >= max(amounts, default=0)} smallest {amount <= min(amounts, default=0)}"
        yield f"sign {amount < 0}"
    for offset in range(1, WINDOW + 1):
        yield f"-{offset} {text.word(start - offset)}"
        yield f"+{offset} {text.word(last + offset)}"
    yield from (f"after {word}" for word in text.things(range(start - 2 * WINDOW, start))[-1:])
    yield from (f"before {word}" for word in text.things(range(last + 1, last + WINDOW + 1))[:1])
    clause, asked = set(text.things(text.clause(start))), text.things(text.question)
    yield f"clause has what is asked {[word in clause for word in (*asked[:1], *asked[-1:])]}"
    if counted := _counted(clues, quantity):
        is_shared = any(other is not quantity and _counted(clues, other) == counted for other in written)
        yield f"counts what another does {is_shared}, and what is asked {counted in asked[:1]}"


def _counted(clues: Clues, quantity: Quantity) -> str:
    """The unit of a quantity, or the thing that is named just after it."""
    last = quantity.places.stop - 1
    return next(iter(clues.text.things(range(last, last + 2))), "") if not quantity.spare else ""


def _sort(quantity: Quantity) -> str:
    return f"{outline(quantity.term)} {quantity.unit.kind if quantity.unit else ''}"
