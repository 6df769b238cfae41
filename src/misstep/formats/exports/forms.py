"""An Apps Script that builds a self-marking Google Form for each version."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

from misstep.formats.exports import platforms
from misstep.formats.exports.documents import Document, Pack, Style
from misstep.quizzes.handout import LETTERS, Handout, Option, OptionRole, letter_for
from misstep.records import Notice, Question
from misstep.reports.options import typeset_options
from misstep.reports.plain import plain

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif")
_BREAK_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d]{2})\n(?=[^\W\d]{2})")


def write(handout: Handout, style: Style) -> Pack:
    """The script. Users' text is only ever in its JSON data, and is spelt in Unicode, since Forms has no LaTeX."""
    quizzes = [
        {
            "title": platforms.quiz_title(handout, sheet, style.title),
            "code": sheet.code,
            "questions": [
                _question(handout, number, question, options) for number, question, options in handout.counted(sheet)
            ],
        }
        for sheet in handout.sheets.values()
    ]
    for quiz in quizzes:  # The script remembers each form by this, so a quiz that has changed gets a new one.
        quiz["id"] = blake2b(json.dumps(quiz).encode(), digest_size=8).hexdigest()
    code = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    script = f"{code}const QUIZZES = {json.dumps(quizzes, indent=2)};\n"
    notices = tuple(
        Notice(f"Question {number}", f"Google Forms cannot show its picture ({picture.media_type}). Add it by hand.")
        for number, question in enumerate(handout.questions, 1)
        for picture in question.pictures
        if picture.media_type not in PICTURE_TYPES
    )
    return Pack((Document(".gs", "a script to run at script.google.com", "text/javascript", script.encode()),), notices)


def title_of(number: int, question: Question) -> str:
    """A question's title in a form. It is all that names the question in the results, so the number keeps it unique."""
    return f"Q{number}. {plain(question.stem)}"


def choices_of(question: Question, options: Sequence[Option]) -> list[str]:
    """The options as a form shows them: in one style, and each on one line."""
    typed = [option.text for option in options]
    typeset = typeset_options(typed, question.stem)
    lines = (_BREAK_BETWEEN_WORDS.sub(" ", typeset[text].plain) for text in typed)
    return platforms.kept_apart([text.replace("\n", "; ") for text in lines], typed)


def _question(handout: Handout, number: int, question: Question, options: tuple[Option, ...]) -> dict[str, object]:
    choices = choices_of(question, options)
    # Forms has one feedback for all wrong answers, so it speaks of each in turn.
    advice = (
        f"If you chose {choice}:\n{plain(platforms.feedback(handout, question, option))}"
        for choice, option in zip(choices, options, strict=True)
        if option.role is not OptionRole.KEY
    )
    return {
        "title": title_of(number, question),
        "pictures": [
            {"data": b64encode(picture.data).decode(), "type": picture.media_type, "description": picture.description}
            for picture in question.pictures
            if picture.media_type in PICTURE_TYPES
        ],
        "options": choices,
        "key": LETTERS.index(letter_for(OptionRole.KEY, options)),
        "feedback": "\n\n".join([*advice, plain(question.feedback.general)]).strip(),
    }
