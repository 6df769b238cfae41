"""A stem as the learned readers see it: plain words, in sentences and clauses, with a symbol for each number."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from misstep.language.files import section
from misstep.maths import Term
from misstep.maths import terms as t
from misstep.reading.tokens import Token

_SENTENCE_ENDS = frozenset(".?!。")
_CLAUSE_ENDS = _SENTENCE_ENDS | set(",;")
_ENDING = re.compile(r"(?<=\w{3})(?:['’]s|ies|y|(?<!s)s|ing|ed|e|es)$")


@lru_cache(maxsize=1 << 14)
def root_of(word: str) -> str:
    """A word without its ending, so that "share", "shares" and "shared" are one."""
    return _ENDING.sub("", word, count=1)


def outline(term: Term, depth: int = 2) -> str:
    """What a piece of mathematics looks like, without its numbers."""
    if t.is_number(term):
        return "#/#" if term.parts else "#"
    if isinstance(term, t.Sym):
        return "□" if t.is_blank(term) else "π" if term == t.PI else "x"
    if isinstance(term, t.Items):
        return "list"
    parts = " ".join(outline(part, depth - 1) for part in term.parts[:3]) if depth > 1 else ""
    return f"{term.head}({parts})"


class Text:
    """`words`, `sentence_of` and `clause_of` each have an item for every token."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.words = [root_of(token.text) if token.text or not token.term else outline(token.term) for token in tokens]
        ends = [token.text in _SENTENCE_ENDS for token in tokens]
        breaks = [token.text in _CLAUSE_ENDS or token.text in _words("between_clauses") for token in tokens]
        self.sentence_of = list(accumulate(ends[:-1], initial=0))
        self.clause_of = list(accumulate(breaks[:-1], initial=0))

    @cached_property
    def question(self) -> range:
        """The places of the words that ask: from the last question word to the end of its sentence, or to an "if"."""
        texts = [token.text for token in self.tokens]
        starts = [place for place, text in enumerate(texts) if text in _words("asking")]
        start = starts[-1] if starts else self.sentence(len(texts) - 1).start
        stop = self.sentence(start).stop
        return range(start, texts.index("if", start, stop) if "if" in texts[start + 1 : stop] else stop)

    @cached_property
    def names_things(self) -> list[bool]:
        """For each token, whether it may name a person, a thing or an action."""
        return [token.text[:1].isalpha() and token.text not in _words("grammatical") for token in self.tokens]

    def sentence(self, place: int) -> range:
        return _run_at(self.sentence_of, place)

    def clause(self, place: int) -> range:
        return _run_at(self.clause_of, place)

    def things(self, places: range) -> list[str]:
        """The words that name something, among these places, and the units of their numbers."""
        words = []
        for place in range(max(places.start, 0), min(places.stop, len(self.words))):
            if unit := self.tokens[place].unit:
                words.append(unit.name)
            elif self.names_things[place]:
                words.append(self.words[place])
        return words

    def word(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""


@cache
def _words(entry: str) -> frozenset[str]:
    return frozenset(section("words")[entry])


def _run_at(numbering: list[int], place: int) -> range:
    """The places that have the same number as this one. A number from a table lies past the end, and stands alone."""
    if not 0 <= place < len(numbering):
        return range(0)
    start = numbering.index(numbering[place])
    return range(start, start + numbering.count(numbering[place]))
