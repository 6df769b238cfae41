"""The mathematics in the stem, with its instruction."""

from collections.abc import Iterator

from misstep.exact.handbook import is_number
from misstep.exact.readers.reading import Reading
from misstep.exact.rules.order_of_operations import work_out
from misstep.exact.stem import Stem
from misstep.maths.terms import BLANKS, Rel, Sym, letters

_PLAIN = {"work", "out", "calculate", "evaluate", "find", "what", "is", "the", "value", "of", "?", ".", "=", ":"}


def written_readings(stem: Stem) -> Iterator[Reading]:
    literal = len(stem.terms) == 1 and all(not token.text or token.text in _PLAIN for token in stem.tokens)
    for term in stem.terms:
        if isinstance(term, Rel) and isinstance(term.right, Sym) and term.right.name in BLANKS:
            term = term.left
        if not letters(term) and not is_number(term):
            yield Reading(work_out(term), "mathematics", literal=literal)
