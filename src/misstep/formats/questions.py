"""Reads new questions from a table or a bank."""

from collections.abc import Iterable
from dataclasses import replace

from misstep.formats.banks import read_bank
from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import InputSource
from misstep.records import InputError, Question, Receipt


def read_questions(source: InputSource, *, options: ReadOptions = AUTOMATIC) -> tuple[tuple[Question, ...], Receipt]:
    """The questions of a source, in its order. A question that has no key comes back with the key "".

    An unusable question is left out, and listed on the receipt. Raises `InputError` if two different questions share
    an id, or if no question is usable.
    """
    bank = read_bank(source, options)
    import_log, usable = bank.import_log, []
    for question in bank.questions:
        if question.fault or not (question.stem or question.pictures):
            import_log.leave_out(question.where, question.fault or "the question has no text. Fill it in.")
        else:
            usable.append((question.where, replace(question.to_question(), feedback=question.feedback)))
    questions = _without_repeats(usable, import_log)
    receipt = import_log.receipt(bank.layout, questions=len(questions))
    if questions:
        return questions, receipt
    if receipt.left_out:
        raise InputError(f"No question can be used. {receipt.left_out[0]}")
    raise InputError(f"{import_log.file}: there are no questions in it. Add at least one.")


def _without_repeats(questions: Iterable[tuple[str, Question]], import_log: ImportLog) -> tuple[Question, ...]:
    """The first question with each id. Each of `questions` is paired with where it is in the file."""
    seen: dict[str, tuple[str, Question]] = {}
    for where, question in questions:
        if question.id not in seen:
            seen[question.id] = where, question
            continue
        first_where, first = seen[question.id]
        if _content(first) != _content(question):
            raise InputError(
                f"{import_log.place(where)}: the id {quoted(question.id)} already belongs to a different question, "
                f"at {first_where}. Give each question its own id."
            )
        import_log.leave_out(where, f"repeats {first_where}.")
    return tuple(question for _, question in seen.values())


def _content(question: Question) -> object:
    return question.stem, question.key, question.expression, set(question.distractors), question.pictures
