"""A question as a file gives it, before it is known to be whole."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from misstep.formats.headers import distractor_columns, option_columns
from misstep.formats.table import Table
from misstep.records import Picture, Question

LETTERS = "ABCDEFGH"
_LETTER = re.compile(r"(?:option )?\(?([A-H])[.)]?", re.IGNORECASE)


class Item(NamedTuple):
    """Any part may be missing. `options` include the key, and are in the order of their letters if `ordered`.

    `markup` is a bank's own HTML for the stem and then each option, which is what a platform flattens. `number` is
    the place in a quiz, from 1, of a question that a results file gives no text for. A `fault` makes it unusable.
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
    number: int = 0
    where: str = ""
    fault: str = ""

    def question(self) -> Question:
        """The finished record."""
        distractors = tuple(dict.fromkeys(option for option in self.options if option and option != self.key))
        return Question(self.stem, self.key, self.id, distractors, self.concept, self.expression, self.pictures)

    def respelt(self, respell: Callable[[str], str]) -> "Item":
        """The item with each piece of its mathematics rewritten."""
        texts = {name: respell(getattr(self, name)) for name in ("stem", "key", "expression")}
        return self._replace(options=tuple(map(respell, self.options)), **texts)  # type: ignore[arg-type]


def letter_of(text: str) -> str:
    """The capital that `b`, `B.` or `(B)` stands for, or nothing."""
    return match[1].upper() if (match := _LETTER.fullmatch(text)) else ""


class ItemColumns:
    """The columns of a table that describe a question."""

    _ROLES = ("question_id", "question", "answer", "concept", "expression")

    def __init__(self, table: Table) -> None:
        taken = set(table.roles.values())
        wrong = [place for place in distractor_columns(table.header) if place not in taken]
        lettered = [] if wrong else [place for place in option_columns(table.header) if place not in taken]
        self._roles = [role for role in self._ROLES if role in table.roles]
        self._ordered = bool(lettered)
        self.places = [table.roles[role] for role in self._roles] + wrong + lettered

    def item(self, cells: Sequence[str], where: str = "") -> Item:
        """The item that the cells at `places` describe."""
        named = dict(zip(self._roles, cells, strict=False))
        key, options = named.get("answer", ""), tuple(cells[len(named) :])
        while options and not options[-1]:
            options = options[:-1]
        fault = ""
        if not self._ordered:
            options = options and tuple(filter(None, (key, *options)))
        elif key and options and key not in options and (letter := letter_of(key)):
            key = dict(zip(LETTERS, options, strict=False)).get(letter, "")
            fault = "" if key else f"its key is {letter}, but it has no option {letter}. Correct the key."
        return Item(
            id=named.get("question_id", ""),
            stem=named.get("question", ""),
            key=key,
            options=options,
            ordered=self._ordered,
            concept=named.get("concept", ""),
            expression=named.get("expression", ""),
            where=where,
            fault=fault,
        )
