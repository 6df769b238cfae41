"""A question as a file gives it, before it is known to be whole."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import polars as pl

from misstep.formats.headers import distractor_columns, option_columns
from misstep.formats.import_log import quoted
from misstep.formats.markup import cells_as_plain
from misstep.formats.table import HeadedTable
from misstep.records import Picture, Question

LETTERS = "ABCDEFGH"
LABEL = re.compile(r"(?:(?:Q|Question )\d+[.):]?|\(?\d+[a-z]?[.)]|•)\s+(?![+×÷*/=]|[-−] )", re.IGNORECASE)
_LETTER = re.compile(r"(?:option )?\(?([A-H])[.)]?", re.IGNORECASE)


class RawQuestion(NamedTuple):
    """Any part may be missing. `options` include the key, and are in the order of their letters if `ordered`.

    `markup` is a bank's own HTML for the stem and then each option, which is what a platform flattens. A results
    file may give a question's `number` in its `quiz`, from 1. It has `hidden_options` if students probably chose among
    options that it does not give. `choices` is how many they chose among. A `fault` makes the item unusable.
    """

    id: str = ""
    stem: str = ""
    key: str = ""
    options: tuple[str, ...] = ()
    ordered: bool = False
    concept: str = ""
    expression: str = ""
    pictures: tuple[Picture, ...] = ()
    markup: tuple[str, ...] = ()
    quiz: str = ""
    number: int = 0
    hidden_options: bool = False
    choices: int = 0
    accepted: tuple[str, ...] = ()  # responses that earned full marks, on any attempt
    from_bank: bool = False
    where: str = ""
    fault: str = ""

    @classmethod
    def of(cls, question: Question, where: str) -> "RawQuestion":
        """The item for a finished record."""
        options = list(question.distractors)
        if options and question.key:
            options.insert(question.key_place or 0, question.key)
        ordered = question.key_place is not None
        details = question.concept, question.expression, question.pictures
        return cls(question.id, question.stem, question.key, tuple(options), ordered, *details, where=where)

    def question(self) -> Question:
        """The finished record."""
        if not self.options:
            return Question(self.stem, self.key, self.id, (), self.concept, self.expression, self.pictures)
        options = [option for option in dict.fromkeys(self.options) if option]
        distractors = tuple(option for option in options if option != self.key)
        place = options.index(self.key) if (self.ordered or self.markup) and self.key in options else None
        details = self.concept, self.expression, self.pictures
        return Question(self.stem, self.key, self.id, distractors, *details, key_place=place)

    def respelt(self, respell: Callable[[str], str]) -> "RawQuestion":
        """The item with each piece of its mathematics rewritten."""
        return self._replace(
            stem=respell(self.stem),
            key=respell(self.key),
            expression=respell(self.expression),
            options=tuple(map(respell, self.options)),
            accepted=tuple(map(respell, self.accepted)),
        )

    def with_key_spelt_out(self, *, force: bool = False) -> "RawQuestion":
        """A key that is a letter becomes that option. Unless forced, a key that is itself an option stays."""
        if not (self.ordered and self.options and self.key) or (self.key in self.options and not force):
            return self
        if key := dict(zip(LETTERS, self.options, strict=False)).get(letter_of(self.key)):
            return self._replace(key=key)
        same = [option for option in self.options if option and one_answer([option, self.key])]
        if len(same) == 1:
            return self._replace(key=same[0])
        return self._replace(fault=f"its key {quoted(self.key)} is not one of its options. Give an option or a letter.")


def one_answer(texts: Sequence[str]) -> bool:
    """Whether some texts are all spellings of one answer."""
    if len({text.casefold() for text in texts}) < 2:
        return True
    from misstep.maths import same_answer

    return all(same_answer(texts[0], text) for text in texts[1:])


def letter_of(text: str) -> str:
    """The capital that `b`, `B.` or `(B)` stands for, or nothing."""
    return match[1].upper() if (match := _LETTER.fullmatch(text)) else ""


def without_label(text: str) -> str:
    """A stem without the `3.` or `Q3:` that numbers it."""
    return text[label.end() :] if (label := LABEL.match(text)) else text


def quiz_keyed(keys: Iterable[str]) -> str:
    """A name for a quiz that has none, which another export of it would get too."""
    return f"the quiz keyed {listed}" if (listed := " ".join(keys).upper().strip()) else ""


def unsupported(kind: str) -> str:
    """The fault of a type of question that has no single key."""
    return f"Misstep does not handle {kind} questions. Use one right option, a number or a short answer."


class ItemColumns:
    """The columns of a table that describe a question."""

    _ROLES = ("question_id", "question", "answer", "concept", "expression")

    def __init__(self, table: HeadedTable) -> None:
        taken = set(table.roles.values())
        wrong = [place for place in distractor_columns(table.header) if place not in taken]
        lettered = [] if wrong else [place for place in option_columns(table.header) if place not in taken]
        self._roles = [role for role in self._ROLES if role in table.roles]
        self._ordered = bool(lettered)
        self.places = [table.roles[role] for role in self._roles] + wrong + lettered

    def items(self, cells: pl.DataFrame) -> list[RawQuestion]:
        """An item for each row of the trimmed cells at `places`."""
        texts = [cells_as_plain(column).to_list() for column in cells]
        named, blank = dict(zip(self._roles, texts, strict=False)), [""] * cells.height
        ids, stems, keys, concepts, expressions = (named.get(role, blank) for role in self._ROLES)
        given = list(zip(*texts[len(named) :], strict=True))
        options = list(map(self._options, keys, given)) if given else repeat(())
        items = list(map(RawQuestion, ids, stems, keys, options, repeat(self._ordered), concepts, expressions))
        return [item.with_key_spelt_out() for item in items] if self._ordered else items

    def _options(self, key: str, cells: tuple[str, ...]) -> tuple[str, ...]:
        """A gap among lettered options keeps its letter."""
        while cells and not cells[-1]:
            cells = cells[:-1]
        return cells if self._ordered or not cells else tuple(filter(None, (key, *cells)))
