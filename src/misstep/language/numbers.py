"""Numbers in words, read and written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from misstep.language.files import section
from misstep.language.vocabulary import Mention, look_up

_HUNDRED = 100


class SpokenNumber(NamedTuple):
    """A number in words, and the places of those words. It `is_fraction` if it ends in a word such as "quarters"."""

    amount: Fraction
    places: range
    is_fraction: bool = False


class _Running(NamedTuple):
    """A number that may go on: where it starts, its finished thousands, and the rest."""

    start: int
    thousands: Fraction = Fraction(0)
    rest: Fraction = Fraction(0)


def spoken_numbers(
    words: Sequence[str], figures: Mapping[int, Fraction], mentions: Iterable[Mention]
) -> Iterator[SpokenNumber]:
    """Every number that ends in a word, so "three hundred and five" gives 3, 300 and 305.

    `figures` are the numbers that stand in digits, by their place, as in "2.5 million". `mentions` are the phrases of
    the vocabulary among the words.
    """
    ending_at = {place + 1: _Running(place, rest=amount) for place, amount in figures.items()}
    for (title, name), places in mentions:
        if title == "parts":
            start, _, count = ending_at.get(places.start, _Running(places.start))
            yield SpokenNumber((count or 1) / Fraction(name), range(start, places.stop), is_fraction=True)
        elif title in ("numbers", "implied_numbers"):
            is_joined = places.start > 0 and words[places.start - 1] in section("words")["within_a_number"] + [","]
            before = ending_at.get(places.start - is_joined, _Running(places.start))
            running = _continued(before, int(name), is_joined=is_joined, follows_figures=before.start in figures)
            ending_at[places.stop] = running = running or _Running(places.start, rest=Fraction(name))
            yield SpokenNumber(running.thousands + running.rest, range(running.start, places.stop))


def _continued(before: _Running, amount: int, *, is_joined: bool, follows_figures: bool) -> _Running | None:
    """A number with one more word, or None if that word starts a new number."""
    start, thousands, rest = before
    if amount == _HUNDRED and not is_joined:
        return _Running(start, thousands, (rest or 1) * Fraction(_HUNDRED))
    if amount > _HUNDRED and not is_joined:
        return _Running(start, thousands + (rest or 1) * amount)
    has_room = (thousands + rest) % (_HUNDRED if is_joined or amount >= 10 else 10) == 0
    return _Running(start, thousands, rest + amount) if has_room and not follows_figures else None


def whole_spoken_numbers(words: Sequence[str], figures: Mapping[int, Fraction]) -> list[SpokenNumber]:
    """The numbers that are spelt out among some words, each as long as it goes, in order."""
    mentions = (mention for mention in look_up(words) if mention.meaning.section in ("numbers", "parts"))
    kept: list[SpokenNumber] = []
    for spoken in spoken_numbers(words, figures, mentions):
        kept = [earlier for earlier in kept if earlier.places.stop <= spoken.places.start] + [spoken]
    return kept


def name_of(amount: int) -> str | None:
    """The English name of a whole number from 0 to 99, or of a power of ten that has one."""
    names = section("numbers")
    if str(amount) in names:
        return names[str(amount)][0]
    return f"{name_of(amount - amount % 10)}-{name_of(amount % 10)}" if 20 < amount < _HUNDRED else None
