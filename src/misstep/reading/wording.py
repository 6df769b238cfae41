"""A stem's tokens as the grammar of instructions sees them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from misstep.language.files import section
from misstep.language.grammar import BLANK, MATHEMATICS, UNIT, Sentences
from misstep.language.numbers import whole_spoken_numbers
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.maths.units import Unit
from misstep.reading.tokens import Token

_SENTENCE_ENDS = ".?!。"


class Word(NamedTuple):
    """A word, or the grammar's symbol for the mathematics or the unit that stands in its place."""

    text: str
    term: Term | None = None
    unit: Unit | None = None


class Wording(Sentences):
    """A stem's words, in which a number that is spelt out is mathematics like any other."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.words = list(_words(tokens))
        super().__init__([word.text for word in self.words])

    def operands(self, places: range) -> tuple[Term, ...]:
        """The mathematics in a match, with a list as its members."""
        terms = (word.term for word in self.words[places.start : places.stop] if word.term is not None)
        return tuple(member for term in terms for member in (term.parts if isinstance(term, t.Items) else [term]))

    def sentence_of(self, place: int) -> int:
        """The number of the sentence that a word is in."""
        return sum(word.text in _SENTENCE_ENDS for word in self.words[:place])


def _words(tokens: Sequence[Token]) -> Iterator[Word]:
    texts = [token.text for token in tokens]
    figures = {
        place: amount
        for place, token in enumerate(tokens)
        if isinstance(token.term, t.Num) and (amount := number(token.term))
    }
    spoken = {}
    for amount, places, is_fraction in whole_spoken_numbers(texts, figures):
        if amount == 1 and len(places) == 1:  # "Give one" does not calculate with 1.
            continue
        if amount == 0 and texts[places.start].endswith("s"):  # Nor does "Find the zeros" with 0.
            continue
        takes_an_article = len(places) == 1 and (is_fraction or amount >= 100)
        start = places.start - (takes_an_article and texts[places.start - 1] in section("words")["article"])
        spoken[max(start, 0)] = t.as_term(amount) if is_fraction else t.as_decimal(amount), places.stop
    place = 0
    while place < len(tokens):
        token = tokens[place]
        if place in spoken:
            term, place = spoken[place]
            yield Word(MATHEMATICS, term)
            continue
        if token.term is not None and token.is_mathematics:
            yield Word(BLANK) if t.is_blank(token.term) else Word(MATHEMATICS, token.term, token.unit)
        else:
            is_a_capital = isinstance(token.term, t.Sym) and token.term.name.isupper() and token.text != "i"
            is_a_name = (
                is_a_capital and place > 0 and tokens[place - 1].text.isalpha()
            )  # The A of "Find A" is no article.
            yield Word(UNIT, None, token.unit) if token.unit else Word(token.text.upper() if is_a_name else token.text)
        place += 1
