"""Handouts and mark books as JSON, which later versions of Misstep must go on reading.

Records are read by their type annotations, so a new field needs no code here. Give it a default, which files written
without it will then take. If an older Misstep would lose something by ignoring the field, raise the format's version.
"""

from dataclasses import replace

import msgspec

from misstep.formats.question_json import question_from_json, question_to_json
from misstep.formats.versioned_json import dumped, parsed
from misstep.quizzes.handout import Handout, Option
from misstep.quizzes.mark_book import MarkBook

HANDOUT_VERSION = 2  # Version 1 has no page maps.
MARK_BOOK_VERSION = 3  # Version 1 has no hand marks, and version 2 has no doubts.


def dump_handout(handout: Handout) -> bytes:
    """A handout as JSON. Each distinct option is written once, and sheets refer to it by its place in that list."""
    places: dict[Option, int] = {}
    sheets = [
        {
            "code": sheet.code,
            "version": sheet.version,
            "options": [[places.setdefault(option, len(places)) for option in options] for options in sheet.options],
        }
        for sheet in handout.sheets.values()
    ]
    fields = msgspec.to_builtins(replace(handout, questions=(), sheets={}))
    fields["plan"] = fields.pop("settings")
    questions = [question_to_json(question) for question in handout.questions]
    return dumped(fields | {"questions": questions, "sheets": sheets, "options": list(places)}, HANDOUT_VERSION)


def load_handout(data: bytes, name: str) -> Handout:
    """The inverse of `dump_handout`. Messages call the data `name`."""
    with parsed(data, name, HANDOUT_VERSION) as stored:
        options = msgspec.convert(stored["options"], list[Option])
        sheets = {
            sheet["code"]: sheet | {"options": [[options[place] for place in places] for places in sheet["options"]]}
            for sheet in stored["sheets"]
        }
        questions = [question_from_json(question) for question in stored["questions"]]
        # Settings are stored as a program gave them, which may be 1 for True.
        fields = stored | {"settings": stored["plan"], "questions": questions, "sheets": sheets}
        return msgspec.convert(fields, Handout, strict=False)


def dump_mark_book(book: MarkBook) -> bytes:
    """A mark book as JSON."""
    scripts = [book.scripts[student] for student in sorted(book.scripts)]
    return dumped(msgspec.to_builtins(book) | {"scripts": scripts}, MARK_BOOK_VERSION)


def load_mark_book(data: bytes, name: str) -> MarkBook:
    """The inverse of `dump_mark_book`. Messages call the data `name`."""
    with parsed(data, name, MARK_BOOK_VERSION) as stored:
        scripts = {script["student"]: script for script in stored["scripts"]}
        return msgspec.convert(stored | {"scripts": scripts}, MarkBook, str_keys=True)
