"""A handout as a question bank in each spelling that its results may come back in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from misstep.formats.banks import read_bank
from misstep.formats.exports import forms, moodle, platforms
from misstep.formats.exports.documents import Style
from misstep.formats.read_options import AUTOMATIC
from misstep.formats.results.stripped_markup import normalised
from misstep.formats.sources import InputSource, Upload
from misstep.quizzes.handout import Handout, Option, OptionRole, Sheet
from misstep.records import Question
from misstep.reports.plain import plain


@dataclass(frozen=True, slots=True)
class Spelling:
    """A handout as a bank in one platform's spelling, with all the sheets' options pooled, and the way back.

    `places` finds a question by its id and stem in the bank, and `meant` gives each of its options as it is stored.
    """

    bank: InputSource
    places: dict[tuple[str, str], int]
    meant: list[dict[str, str]]
    is_html: bool


def spellings_of(handout: Handout) -> Iterator[Spelling]:
    """As it was typed, as Google Forms shows it, and as HTML.

    Version 0.1 spelt each option by itself, and printed LaTeX's comments. Its quizzes may still be open on a platform.
    """
    stems = [question.stem for question in handout.questions]
    ways: list[tuple[Iterable[str], platforms.OptionSpeller, bool]] = [
        (stems, _as_typed, False),
        (map(plain, stems), forms.choices_of, False),
        (
            (question.stem for question in platforms.with_distinct_stems(handout).questions),
            platforms.options_html,
            True,
        ),
        (map(plain, map(_with_comments, stems)), _first_choices, False),
        (map(_with_comments, stems), _first_html, True),
    ]
    tried = []
    for spelt_stems, spell_options, is_html in ways:
        questions = tuple(
            replace(question, stem=stem) for question, stem in zip(handout.questions, spelt_stems, strict=True)
        )
        meant = _meanings(handout, spell_options)
        if (questions, meant, is_html) not in tried:
            tried.append((questions, meant, is_html))
            yield _as_html(replace(handout, questions=questions), meant) if is_html else _as_records(questions, meant)


def _as_typed(question: Question, options: Sequence[Option]) -> list[str]:
    return [option.text for option in options]


def _with_comments(text: str) -> str:
    return re.sub(r"(?<!\\)%", r"\\%", text)


def _first_choices(question: Question, options: Sequence[Option]) -> list[str]:
    spelt = [plain(_with_comments(option.text)).replace("\n", " ") for option in options]
    return platforms.kept_apart(spelt, _as_typed(question, options))


def _first_html(question: Question, options: Sequence[Option]) -> list[str]:
    return [platforms.html(_with_comments(option.text)) for option in options]


def _meanings(handout: Handout, spell: platforms.OptionSpeller) -> list[dict[str, str]]:
    """For each question, the stored text of each option that is shown. An option's style may differ between sheets."""
    meanings = []
    for place, question in enumerate(handout.questions):
        shown_first: dict[tuple[str, str], str] = {}
        for options in dict.fromkeys(sheet.options[place] for sheet in handout.sheets.values()):
            for option, shown in zip(options, spell(question, options), strict=True):
                shown_first.setdefault((option.text, normalised(shown)), shown)
        meanings.append({shown: stored for (stored, _), shown in shown_first.items()})
    return meanings


def _shown_key(question: Question, meant: dict[str, str]) -> str:
    """The bank only serves to match options, so any will do if every sheet was laid out under a corrected key."""
    return next((shown for shown, stored in meant.items() if stored == question.key), next(iter(meant)))


def _as_records(questions: Sequence[Question], meanings: list[dict[str, str]]) -> Spelling:
    bank = []
    for question, meant in zip(questions, meanings, strict=True):
        key = _shown_key(question, meant)
        bank.append(
            replace(question, key=key, distractors=tuple(text for text in meant if text != key), key_place=None)
        )
    places = {(question.id, question.stem): place for place, question in enumerate(bank)}
    return Spelling(bank, places, meanings, is_html=False)


def _as_html(handout: Handout, meanings: list[dict[str, str]]) -> Spelling:
    """Writes a bank and reads it again, so that it has been through the same steps as a teacher's own."""
    pooled = []
    for question, meant in zip(handout.questions, meanings, strict=True):
        key = _shown_key(question, meant)
        pooled.append(tuple(Option(html, OptionRole.KEY if html == key else OptionRole.FREQUENT) for html in meant))
    one_sheet = replace(handout, sheets={handout.code: Sheet(handout.code, 1, tuple(pooled))})
    bank = Upload("the quiz.xml", moodle.bank_xml(one_sheet, Style(), _as_typed))
    read_back = read_bank(bank, AUTOMATIC).questions
    places = {(question.id, question.stem): place for place, question in enumerate(read_back)}
    as_read = [
        dict(zip(question.options, meant.values(), strict=False))
        for question, meant in zip(read_back, meanings, strict=True)
    ]
    return Spelling(bank, places, as_read, is_html=True)
