"""A question as a file gives it, which may be incomplete or unusable."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import polars as pl

from misstep.compiled import lazy_regex
from misstep.formats.headers import distractor_columns, option_columns
from misstep.formats.import_log import quoted
from misstep.formats.markup import cells_as_plain
from misstep.formats.table import HeadedTable
from misstep.records import NO_FEEDBACK, Feedback, Picture, Question

LETTERS = "ABCDEFGH"
LETTER = r"(?i)^(?:option )?\(?([A-H])[.)]?$"
"""This pattern matches an option's letter, written as `b`, `B.`, `(B)` or `Option B`."""
LABEL = lazy_regex(r"(?:(?:Q|Question )\d+[.):]?|\(?\d+[a-z]?[.)]|•)\s+(?![+×÷*/=]|[-−] )", re.IGNORECASE)
"""This pattern matches the number or bullet before a stem, such as `3.` or `Q3:`."""
_LETTER = lazy_regex(LETTER)


class RawQuestion(NamedTuple):
    """A question in which any part may be missing."""

    id: str = ""
    stem: str = ""
    key: str = ""
    options: tuple[str, ...] = ()
    """The options include the key."""
    ordered: bool = False
    """Whether the options are in the order of their letters."""
    concept: str = ""
    expression: str = ""
    plan: str = ""
    tolerance: str = ""
    pictures: tuple[Picture, ...] = ()
    markup: tuple[str, ...] = ()
    """A bank's HTML for the stem and then for each option. It shows what a platform's export will have stripped."""
    quiz: str = ""
    number: int = 0
    """Its number in the `quiz`, counting from 1, if a results file gives one."""
    hidden_options: bool = False
    """Whether students probably chose among options that the file does not give."""
    option_count: int = 0
    """How many options students chose among, or 0 for a written answer."""
    accepted: tuple[str, ...] = ()
    """The responses that earned full marks, on any attempt."""
    from_bank: bool = False
    where: str = ""
    """Its place in the file, such as `row 3`."""
    fault: str = ""
    """Why the question cannot be used, or "" if it can."""
    feedback: Feedback = NO_FEEDBACK
    """Only new questions keep it, so that past ones are the same question with or without their bank."""

    @classmethod
    def of(cls, question: Question, where: str = "") -> "RawQuestion":
        """The raw form of a `Question`, so that it can be matched and merged like one from a file."""
        options = list(question.distractors)
        if options and question.key:
            options.insert(question.key_place or 0, question.key)
        return cls(
            id=question.id,
            stem=question.stem,
            key=question.key,
            options=tuple(options),
            ordered=question.key_place is not None,
            concept=question.concept,
            expression=question.expression,
            plan=question.plan,
            tolerance=question.tolerance,
            pictures=question.pictures,
            where=where,
            feedback=question.feedback,
        )

    def to_question(self) -> Question:
        """The `Question` record, without empty or repeated options."""
        distractors: tuple[str, ...] = ()
        key_place = None
        if self.options:
            options = [option for option in dict.fromkeys(self.options) if option]
            distractors = tuple(option for option in options if option != self.key)
            if (self.ordered or self.markup) and self.key in options:
                key_place = options.index(self.key)
        content = self.stem, self.key, self.id, distractors, self.concept, self.expression, self.pictures
        return Question(*content, key_place, plan=self.plan, tolerance=self.tolerance)

    def option_lettered(self, text: str) -> str | None:
        """The option that a letter stands for, or None if the text is no option's letter or there is no fixed order."""
        return dict(zip(LETTERS, self.options, strict=False)).get(letter_of(text)) if self.ordered else None

    def with_texts_rewritten(self, rewrite: Callable[[str], str]) -> "RawQuestion":
        """The question with `rewrite` applied to every text that can hold mathematics."""
        return self._replace(
            stem=rewrite(self.stem),
            key=rewrite(self.key),
            expression=rewrite(self.expression),
            options=tuple(map(rewrite, self.options)),
            accepted=tuple(map(rewrite, self.accepted)),
            feedback=self.feedback.with_answers_rewritten(rewrite),
        )

    def with_key_as_option(self, *, key_is_letter: bool = False) -> "RawQuestion":
        """The question with its key replaced by the option that it names, by its letter or in another spelling.

        A key that is itself one of the options stays, unless it is known that the `key_is_letter`.
        """
        if not (self.ordered and self.options and self.key) or (self.key in self.options and not key_is_letter):
            return self
        if key := self.option_lettered(self.key):
            return self._replace(key=key)
        equal = [option for option in self.options if option and all_same_answer([option, self.key])]
        if len(equal) == 1:
            return self._replace(key=equal[0])
        return self._replace(fault=f"its key {quoted(self.key)} is not one of its options. Give an option or a letter.")


def all_same_answer(texts: Sequence[str]) -> bool:
    """Whether the texts are all spellings of one answer."""
    if len({text.casefold() for text in texts}) < 2:
        return True
    from misstep.maths import same_answer

    return all(same_answer(texts[0], text) for text in texts[1:])


def letter_of(text: str) -> str:
    """The capital letter that `b`, `B.` or `(B)` stands for, or "" if the text is not an option's letter."""
    return match[1].upper() if (match := _LETTER.fullmatch(text)) else ""


def without_label(text: str) -> str:
    """A stem without the `3.` or `Q3:` that numbers it."""
    return text[label.end() :] if (label := LABEL.match(text)) else text


def label_numbers(titles: Sequence[str]) -> Sequence[int]:
    """The numbers before some titles, if each has a different one. Otherwise 1, 2, 3 and so on."""
    numbers = [int(match[1]) for title in titles if (match := re.match(r"(?i)(?:Q|Question )?(\d{1,4})[.):]\s", title))]
    return numbers if len(set(numbers)) == len(titles) and all(numbers) else range(1, len(titles) + 1)


def quiz_name_from_keys(keys: Iterable[str]) -> str:
    """A name for a quiz that has none. It is made from the keys, so every export of the quiz gets the same name."""
    return f"the quiz keyed {listed}" if (listed := " ".join(keys).upper().strip()) else ""


def unsupported(kind: str) -> str:
    """The fault of a question whose type has no single key, such as an essay."""
    return f"Misstep does not handle {kind} questions. Use one right option, a number or a short answer."


def _with_plan(question: RawQuestion, cell: str) -> RawQuestion:
    from misstep.reading.plan_text import looks_like_a_plan, plan_for

    return question._replace(plan=plan_for(question.to_question(), cell)) if looks_like_a_plan(cell) else question


def _with_tolerance(question: RawQuestion, cell: str) -> RawQuestion:
    if not cell:
        return question
    if number := re.fullmatch(r"(?:±|\+/?-)? ?(\d{0,30}[.,]?\d{1,30})", cell):
        return question._replace(tolerance=number[1].replace(",", "."))
    return question._replace(fault=f"its tolerance {quoted(cell)} is not a number. Write it like 0.05.")


class QuestionColumns:
    """The columns of a table that describe a question. `indices` lists those with a role, and then the options."""

    _ROLES = ("question_id", "question", "answer", "concept", "expression", "plan", "tolerance")

    def __init__(self, table: HeadedTable) -> None:
        taken = set(table.roles.values())
        distractors = [column for column in distractor_columns(table.header) if column not in taken]
        lettered = [] if distractors else [column for column in option_columns(table.header) if column not in taken]
        self._roles = [role for role in self._ROLES if role in table.roles]
        self._ordered = bool(lettered)
        self.indices = [table.roles[role] for role in self._roles] + distractors + lettered

    def questions(self, cells: pl.DataFrame) -> list[RawQuestion]:
        """A question for each row of `cells`, which holds the trimmed text of the columns in `indices`."""
        columns = [cells_as_plain(column).to_list() for column in cells]
        by_role, blank = dict(zip(self._roles, columns, strict=False)), [""] * cells.height
        ids, stems, keys, concepts, expressions, plans, tolerances = (by_role.get(role, blank) for role in self._ROLES)
        option_cells = list(zip(*columns[len(by_role) :], strict=True))
        options = list(map(self._options, keys, option_cells)) if option_cells else repeat(())
        questions = list(map(RawQuestion, ids, stems, keys, options, repeat(self._ordered), concepts, expressions))
        if any(tolerances):
            questions = list(map(_with_tolerance, questions, tolerances))
        if any(plans):
            questions = list(map(_with_plan, questions, plans))
        return [question.with_key_as_option() for question in questions] if self._ordered else questions

    def _options(self, key: str, cells: tuple[str, ...]) -> tuple[str, ...]:
        """One row's options. An empty cell among lettered options is kept, so that later ones keep their letters."""
        while cells and not cells[-1]:
            cells = cells[:-1]
        if self._ordered or not cells:
            return cells
        return tuple(filter(None, (key, *cells)))
