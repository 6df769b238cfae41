"""Keys that are corrected, and questions that are voided, after a quiz has been handed out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from misstep.problems.fixed_options import in_teachers_order, stays_in_place
from misstep.problems.words import abstains
from misstep.quizzes.handout import LETTERS, Handout, Option, OptionRole, Sheet
from misstep.reading import read_problem
from misstep.records import Feedback, InputError, Notice, Question, Source, Verdict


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
    return rekeyed(question, key)


def rekeyed(question: Question, key: str) -> Question:
    """A question with another key. Its own options keep their order, and only those still wrong keep their feedback."""
    if key == question.key:
        return question
    marker = read_problem(replace(question, key=key, key_place=None)).marker
    options = [text for text in in_teachers_order(question) if text] if question.distractors else []
    is_right = [marker.verdict(text) is Verdict.RIGHT for text in options]
    wrong = tuple(text for text, right in zip(options, is_right, strict=True) if not right)
    by_answer = tuple(pair for pair in question.feedback.by_answer if pair[0] in wrong and pair[0] != question.key)
    key_place = is_right.index(True) if any(is_right) else None
    return replace(question, key=key, distractors=wrong, key_place=key_place, feedback=Feedback(by_answer=by_answer))


def right_options(question: Question, options: Sequence[Option]) -> list[Option]:
    """Which of a sheet's options are right under the question's present key, which may not be among them."""
    if printed := [option for option in options if option.role is OptionRole.KEY and option.text == question.key]:
        return printed
    marker = read_problem(question).marker
    return [option for option in options if marker.verdict(option.text) is Verdict.RIGHT] or [
        option for option in options if abstains(option.text) and "none" in option.text.lower()
    ]


def corrected_handout(handout: Handout, corrections: Mapping[int, Question | None]) -> Handout:
    """A handout as it is to be shown now: the same options under the same letters, with the present keys.

    `corrections` are by place, and None voids a question. A void question has no key on any sheet.
    """

    def corrected_sheet(sheet: Sheet) -> Sheet:
        items = enumerate(sheet.options)
        return replace(sheet, options=tuple(_with_roles(current[place], options) for place, options in items))

    current = [corrections.get(place, printed) for place, printed in enumerate(handout.questions)]
    return replace(
        handout,
        questions=tuple(
            now or replace(printed, key="") for now, printed in zip(current, handout.questions, strict=True)
        ),
        sheets={code: corrected_sheet(sheet) for code, sheet in handout.sheets.items()},
    )


def missing_keys(handout: Handout) -> dict[int, Notice]:
    """A notice of each question of a corrected handout that is void, or whose key some sheets lack, by its place."""
    notices = {}
    for place, question in enumerate(handout.questions):
        keys = [
            [option.text for option in sheet.options[place] if option.role is OptionRole.KEY]
            for sheet in handout.sheets.values()
        ]
        stands_in = sum(any(map(abstains, texts)) for texts in keys) * (not abstains(question.key))
        if not question.key:
            reason = "It is void, so it counts for nobody."
        elif lacking := stands_in + keys.count([]):
            where = f"{lacking} of the {len(keys)} sheets" if len(keys) > 1 else "the sheet"
            effect = "“None of the above” is right" if stands_in else "the question does not count"
            reason = f"Its key is now {question.key}, which is not on {where}. There, {effect}."
        else:
            continue
        notices[place] = Notice(f"Question {place + 1}", reason)
    return notices


def _with_roles(question: Question | None, options: Sequence[Option]) -> tuple[Option, ...]:
    right = right_options(question, options) if question else []

    def with_role(option: Option) -> Option:
        if option in right:
            return Option(option.text, OptionRole.KEY)
        if option.role is not OptionRole.KEY:
            return option
        if abstains(option.text):
            return Option(option.text, OptionRole.ABSTAIN)
        return Option(option.text, OptionRole.FREQUENT, source=Source.TEACHER)

    return tuple(map(with_role, options))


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
