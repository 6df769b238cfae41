"""Handouts and what was answered on them, as JSON that later versions of Misstep must go on reading."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from misstep.formats.question_json import question_from_json, question_to_json
from misstep.quizzes.handout import Handout, LayoutSettings, Option, OptionRole, Seat, Sheet
from misstep.quizzes.mark_book import MarkBook
from misstep.quizzes.marks import Script
from misstep.records import InputError, Misconception, Notice, Source, Step

FORMAT_VERSION = 1


def dump_handout(handout: Handout) -> bytes:
    """A handout as JSON. Each distinct option is written once, and sheets refer to it by its place."""
    options: dict[Option, int] = {}
    sheets = [
        {
            "code": sheet.code,
            "version": sheet.version,
            "options": [[options.setdefault(option, len(options)) for option in item] for item in sheet.options],
        }
        for sheet in handout.sheets.values()
    ]
    rest = asdict(replace(handout, questions=(), sheets={}))
    rest["plan"] = rest.pop("settings")
    questions = [*map(question_to_json, handout.questions)]
    return _dump({**rest, "questions": questions, "sheets": sheets, "options": [*map(asdict, options)]})


def load_handout(data: bytes, name: str) -> Handout:
    """The inverse of `dump_handout`. `name` stands in messages."""
    with _opened(data, name) as stored:
        options = [_option(**option) for option in stored["options"]]
        sheets = [
            Sheet(sheet["code"], sheet["version"], tuple(tuple(options[n] for n in item) for item in sheet["options"]))
            for sheet in stored["sheets"]
        ]
        return Handout(
            number=stored["number"],
            settings=LayoutSettings(**stored["plan"]),
            seed=stored["seed"],
            questions=tuple(map(question_from_json, stored["questions"])),
            sheets={sheet.code: sheet for sheet in sheets},
            seats=tuple(Seat(**seat) for seat in stored["seats"]),
            misconceptions={id_: Misconception(**found) for id_, found in stored["misconceptions"].items()},
            left_out=tuple(Notice(**notice) for notice in stored["left_out"]),
            formats=tuple(stored["formats"]),
            simulated=stored["simulated"],
        )


def dump_mark_book(book: MarkBook) -> bytes:
    """A mark book as JSON."""
    scripts = [asdict(book.scripts[student]) for student in sorted(book.scripts)]
    return _dump({"scripts": scripts, "keys": book.keys, "later_keys": book.later_keys})


def load_mark_book(data: bytes, name: str) -> MarkBook:
    """The inverse of `dump_mark_book`. `name` stands in messages."""
    with _opened(data, name) as stored:
        scripts = {script["student"]: _script(**script) for script in stored["scripts"]}
        keys, later = ({int(place): key for place, key in stored[field].items()} for field in ("keys", "later_keys"))
        return MarkBook(scripts, keys, later)


def _dump(content: Mapping[str, object]) -> bytes:
    return json.dumps({"format_version": FORMAT_VERSION, **content}, default=datetime.isoformat).encode() + b"\n"


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[dict[str, Any]]:
    try:
        stored = json.loads(data)
        newer = stored["format_version"] > FORMAT_VERSION
        if not newer:
            yield stored
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name}: it is damaged ({error!r}). Restore it from a copy, or move it away.") from error
    if newer:
        raise InputError(f"{name}: it was written by a newer Misstep. Upgrade Misstep to read it.")


def _option(text: str, role: str, misconceptions: list[str], steps: list[dict[str, Any]], source: str | None) -> Option:
    working = tuple(Step(**step) for step in steps)
    return Option(text, OptionRole(role), tuple(misconceptions), working, Source(source) if source else None)


def _script(student: str, sheet: str, responses: list[str], time: str | None, file: str) -> Script:
    return Script(student, sheet, tuple(responses), datetime.fromisoformat(time) if time else None, file)
