"""Letters that a stem gives values to, as in "Let A = …", and what it then asks about them."""

from collections.abc import Iterator, Mapping
from functools import reduce

from misstep.maths import Term
from misstep.maths import terms as t
from misstep.reading.clues import Clues

LONGEST_PRODUCT_OF_NAMES = 3


def _pieces(clues: Clues) -> Iterator[Term]:
    for term in clues.terms:
        yield from term.parts if isinstance(term, t.Items | t.Either) else [term]


def named_values(clues: Clues) -> dict[Term, Term]:
    return {
        piece.parts[0]: piece.parts[1]
        for piece in _pieces(clues)
        if piece.head == "=" and isinstance(piece.parts[0], t.Sym)
    }


def asked_terms(clues: Clues, values: Mapping[Term, Term]) -> list[Term]:
    """The stem's mathematics, apart from these definitions. A word that is spelt with their names is a product."""
    terms = [piece for piece in _pieces(clues) if not (piece.head == "=" and piece.parts[0] in values)]
    names = {letter[1].lower(): letter for letter in values}
    for word in (token.text for token in clues.tokens if 1 < len(token.text) <= LONGEST_PRODUCT_OF_NAMES):
        if set(word) <= names.keys():
            terms.append(reduce(t.Mul, (names[name] for name in word)))
    return terms


def with_named_values(term: Term, values: Mapping[Term, Term]) -> Term:
    return term.rewrite(lambda node: values.get(node, node))
