"""A platform's results, which give the text of each chosen option as the platform has respelt it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from misstep.formats.exports import FORMATS
from misstep.formats.exports.answers.seats import AnswerFile, Seating, not_on_quiz
from misstep.formats.exports.answers.spellings import Spelling, spellings_of
from misstep.formats.history import read_history
from misstep.formats.import_log import quoted
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import InputSource
from misstep.quizzes.handout import Sheet
from misstep.quizzes.marks import Script
from misstep.records import InputError, Notice
from misstep.records.history import History

_SHOW_HTML = ("Moodle", "Canvas", "Blackboard")


def read_results(source: InputSource, seatings: Sequence[Seating], options: ReadOptions) -> AnswerFile:
    """The scripts, on whichever handout accounts for most responses."""
    readings, errors = [], []
    for seating in seatings:
        handout = seating.handout
        students = [
            {"student": student.id, "name": student.name, "class": student.group, "alias": list(student.aliases)}
            for student in seating.roster.students.values()
        ]
        for spelling in spellings_of(handout):
            try:
                history = read_history([source], banks=[spelling.bank], roster=students or None, options=options)
            except InputError as error:
                errors.append(error)
                continue
            # The HTML bank has an order, and a letter must never be read against the pooled options.
            if not spelling.is_html or history.receipts[0].layout.startswith(_SHOW_HTML):
                answer_file = _as_scripts(history, seating, spelling)
                chosen = sum(
                    _count_on_sheet(handout.sheets[script.sheet], script.responses)
                    for script in answer_file.scripts[handout.code]
                )
                online = any(not FORMATS[name].lettered for name in handout.formats)
                readings.append(((answer_file.receipt.responses, online, chosen, handout.number), answer_file))
    if not readings:
        raise errors[0]
    return max(readings, key=lambda reading: reading[0])[1]


def _as_scripts(history: History, seating: Seating, spelling: Spelling) -> AnswerFile:
    handout, receipt = seating.handout, history.receipts[0]
    students = history.students.rows()
    given: dict[str, dict[int, str]] = defaultdict(dict)
    times: dict[str, datetime | None] = {}
    refused: dict[str, int] = defaultdict(int)
    for row in history.responses.sort("time", maintain_order=True).iter_rows(named=True):
        (student, name, _), question = students[row["student"]], history.questions[row["question"]]
        place = spelling.places.get((question.id, question.stem))
        if place is None:
            refused[f"the question {quoted(question.stem)} is not in this quiz."] += 1
        elif handout.seats and student not in seating.sheet_of:
            refused[not_on_quiz(name)] += 1
        elif place in given[student]:
            refused[f"{quoted(name)} answered Q{place + 1} more than once, and only one answer counts."] += 1
        else:
            given[student][place] = spelling.meant[place].get(row["response"], row["response"])
            times[student] = row["time"]

    scripts = []
    for student, answers in given.items():
        responses = tuple(answers.get(place, "") for place in range(len(handout.questions)))
        own = handout.sheets[seating.sheet_of.get(student, handout.code)]
        # A student may have opened the link to another version.
        sheet = max(own, *handout.sheets.values(), key=lambda sheet: _count_on_sheet(sheet, responses))
        scripts.append(Script(student, sheet.code, responses, times[student]))
    left_out = [notice for read in history.receipts if read.file.startswith(receipt.file) for notice in read.left_out]
    receipt = replace(
        receipt,
        students=len(given),
        questions=len({place for answers in given.values() for place in answers}),
        responses=sum(map(len, given.values())),
        left_out=(*left_out, *(Notice(receipt.file, reason, count) for reason, count in refused.items())),
        notes=tuple(note for note in receipt.notes if "roster" not in note.reason),  # strangers are left out
    )
    return AnswerFile({handout.code: scripts}, receipt)


def _count_on_sheet(sheet: Sheet, responses: Sequence[str]) -> int:
    """How many of the responses are options on a sheet."""
    pairs = zip(sheet.options, responses, strict=True)
    return sum(any(option.text == response for option in options) for options, response in pairs)
