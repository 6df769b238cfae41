"""New questions, from a table or a bank."""

from collections.abc import Iterable

from misstep.formats.banks import read_bank
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import InputSource
from misstep.records import InputError, Question, Receipt


def read_questions(source: InputSource, *, options: ReadOptions = AUTOMATIC) -> tuple[tuple[Question, ...], Receipt]:
    """The questions of a source, in its order. One that has no key comes back with the key "".

    An unusable question is left out in the receipt. Two different questions with one id, or no usable question at
    all, raise InputError.
    """
    bank = read_bank(source, options)
    ledger, placed = bank.ledger, []
    for item in bank.items:
        if item.fault or not (item.stem or item.pictures):
            ledger.leave_out(item.where, item.fault or "the question has no text. Fill it in.")
        else:
            placed.append((item.where, item.question()))
    questions = _each_once(placed, ledger)
    receipt = ledger.receipt(bank.layout, questions=len(questions))
    if not questions:
        raise InputError(
            f"No question can be used. {receipt.left_out[0]}"
            if receipt.left_out
            else f"{ledger.file}: there are no questions in it. Add at least one."
        )
    return questions, receipt


def _each_once(placed: Iterable[tuple[str, Question]], ledger: ImportLog) -> tuple[Question, ...]:
    seen: dict[str, tuple[str, Question]] = {}
    for where, question in placed:
        if question.id not in seen:
            seen[question.id] = where, question
            continue
        first_place, first = seen[question.id]
        if _content(first) != _content(question):
            raise InputError(
                f"{ledger.place(where)}: the id {quoted(question.id)} already belongs to a different question, "
                f"at {first_place}. Give each question its own id."
            )
        ledger.leave_out(where, f"repeats {first_place}.")
    return tuple(question for _, question in seen.values())


def _content(question: Question) -> object:
    return question.stem, question.key, question.expression, set(question.distractors), question.pictures
