"""Roman numerals."""

import re
from collections.abc import Iterator

from misstep.engine.registry import method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, PLACE_VALUE, WRONG_OPERATION
from misstep.maths.terms import Term, Word

_LETTERS = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
_PAIRS = {"CM": 900, "CD": 400, "XC": 90, "XL": 40, "IX": 9, "IV": 4}
_PARTS = re.compile("|".join([*_PAIRS, *_LETTERS]))


def _numeral_for(number: int, values: dict[str, int]) -> Term:
    text = ""
    for symbols in sorted(values, key=values.__getitem__, reverse=True):
        times, number = divmod(number, values[symbols])
        text += symbols * times
    return Word(text)


def _value_of(numeral: str, values: dict[str, int]) -> int:
    """The value of a numeral to someone who knows these symbols. A pair that they do not know is added up."""
    return sum(values.get(part) or sum(map(values.__getitem__, part)) for part in _PARTS.findall(numeral))


@method(concept="Roman numerals")
def from_roman(numeral: str) -> int | None:
    """Add the symbols, taking away a smaller one that stands before a larger."""
    amount = _value_of(numeral, _LETTERS | _PAIRS)
    return amount if amount and _numeral_for(amount, _LETTERS | _PAIRS) == Word(numeral) else None


@method(concept="Roman numerals")
def to_roman(number: int) -> Term | None:
    """Write the thousands, hundreds, tens and ones in turn."""
    return _numeral_for(number, _LETTERS | _PAIRS) if 0 < number < 4000 else None


_READING = "Write the Roman numeral XLIV as an ordinary number"


@misconception(from_roman, (_READING, "66"), key="44", odds=1.0, family=WRONG_OPERATION)
def adds_every_roman_symbol(numeral: str) -> Iterator[int]:
    """Adds a smaller symbol that stands before a larger one.

    Reteach: ring the pairs such as IV and XL before adding.
    """
    yield _value_of(numeral, _LETTERS)
    for missed in (pair for pair in _PAIRS if pair in numeral):
        yield _value_of(numeral, _LETTERS | {pair: worth for pair, worth in _PAIRS.items() if pair != missed})


@misconception(from_roman, (_READING, "94"), key="44", odds=0.5, family=CONFUSED_TERMS)
def confuses_the_roman_symbols(numeral: str) -> Iterator[int]:
    """Takes L for C, or D for M, or the other way about.

    Reteach: make up a phrase for I, V, X, L, C, D, M.
    """
    return (
        _value_of(numeral.translate(str.maketrans(pair, pair[::-1])), _LETTERS | _PAIRS) for pair in ("LC", "DM", "LD")
    )


@misconception(to_roman, ("Write 49 in Roman numerals", "XXXXVIIII"), key="XLIX", odds=1.2, family=PLACE_VALUE)
def misuses_the_subtracting_pairs(number: int) -> Iterator[Term]:
    """Writes a symbol four times over, or turns a pair such as IX round.

    Reteach: write each place value on its own, using IV, IX, XL, XC, CD and CM.
    """
    yield _numeral_for(number, _LETTERS)
    yield _numeral_for(number, _LETTERS | {pair[::-1]: worth for pair, worth in _PAIRS.items()})
    yield from (_numeral_for(number + step, _LETTERS | _PAIRS) for step in (1, -1) if number + step)
