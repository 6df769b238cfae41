"""Keys that are corrected, and questions that are voided, after a quiz has been handed out."""

from collections.abc import Sequence
from dataclasses import replace

from misstep.problems.fixed_options import stays_in_place
from misstep.quizzes.handout import LETTERS, Handout
from misstep.reading import read_problem
from misstep.records import InputError, Question, Verdict


def place_of(handout: Handout, label: str) -> int | None:
    """The place, from 0, of the question that a label names: by its printed number, or by a unique id or stem."""
    if label.isdecimal() and len(label) < 6 and 1 <= int(label) <= len(handout.questions):
        return int(label) - 1
    places = [place for place, question in enumerate(handout.questions) if label in (question.id, question.stem)]
    return places[0] if len(places) == 1 else None


def require_place(handout: Handout, label: str) -> int:
    """`place_of`, for a label that the user gave."""
    if (place := place_of(handout, label)) is None:
        raise InputError(f"The quiz has no question {label!r}. Give a number up to {len(handout.questions)}.")
    return place


def with_key(handout: Handout, place: int, key: str) -> Question:
    """A question with another key. The key may be a letter, if that is the same option on every sheet."""
    question = handout.questions[place]
    columns = [[option.text for option in sheet.options[place]] for sheet in handout.sheets.values()]
    if len(key) == 1 and key in LETTERS[: len(columns[0])] and key not in columns[0]:
        meant = {"".join(texts[LETTERS.index(key) :][:1]) for texts in columns}
        if len(meant) > 1:
            raise InputError(
                f"Question {place + 1}: {key} is a different option on each sheet. Give the answer itself."
            )
        key = meant.pop()
    corrected = replace(question, key=key, key_place=None)
    marker = read_problem(corrected).marker
    options = (question.key, *question.distractors) if question.distractors else ()
    return replace(corrected, distractors=tuple(text for text in options if marker.verdict(text) is not Verdict.RIGHT))


def keys_in(handout: Handout, current: Sequence[Question]) -> dict[int, str]:
    """The keys in a later run of the same quiz, by their place in the handout.

    Next week's quiz may reuse an id or a stem such as "Find x", so a question counts only if everything but its key
    matches. Unless most questions match, it is another quiz and there are no keys.
    """
    matches = {}
    for place, printed in enumerate(handout.questions):
        alike = [question for question in current if _same_but_for_key(printed, question)]
        alike = [question for question in alike if question.id == printed.id] or alike
        if len(alike) == 1:
            matches[place] = alike[0].key
    return matches if 2 * len(matches) > len(handout.questions) else {}


def _same_but_for_key(printed: Question, later: Question) -> bool:
    if (printed.stem, printed.expression, printed.pictures) != (later.stem, later.expression, later.pictures):
        return False
    # A question such as "Item 1", whose options are only letters, is a different question every week.
    bare_letters = stays_in_place(printed) and len(printed.key) == 1
    return {*printed.distractors} <= {later.key, *later.distractors} and not (bare_letters and later.key != printed.key)
