"""Reads files of plans: a chatbot's replies, a teacher's own, or those that an earlier run kept."""

from collections.abc import Sequence
from dataclasses import replace

from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.texts import read_plans
from misstep.formats.import_log import ImportLog
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import File, InputSource, as_file, decode, head_of
from misstep.records import InputError, Notice, Question, Receipt


def read_plan_files(
    sources: Sequence[InputSource], questions: Sequence[Question], options: ReadOptions = AUTOMATIC
) -> tuple[dict[str, str], list[Receipt]]:
    """The plans in some files, by their shapes' codes, and a receipt for each file. A later file's plan wins."""
    if not sources:
        return {}, []
    codes = set(map(shape_code, questions))
    all_plans: dict[str, str] = {}
    receipts = []
    for source in sources:
        if (file := as_file(source)) is None:
            raise InputError("Plans are read from a file of text. Give its path, or an Upload.")
        import_log = ImportLog(file.name)
        plans = _plans_in(file, questions, options, import_log)
        unused = len(plans.keys() - codes)
        reason = f"{unused:,} of its {len(plans):,} plans fit no question. A plan is for a stem's exact words."
        notes = (Notice(file.name, reason, unused),) if unused else ()
        receipt = import_log.receipt("plans", questions=len(plans) - unused)
        receipts.append(replace(receipt, notes=(*receipt.notes, *notes)))
        all_plans |= plans
    return all_plans, receipts


def _plans_in(file: File, questions: Sequence[Question], options: ReadOptions, import_log: ImportLog) -> dict[str, str]:
    from misstep.llm.auto.requests import instructions

    if head_of(file, 5).startswith((b"PK\x03\x04", b"{\\rtf", b"%PDF")):
        raise InputError(f"{file.name}: this is a document. Save the chatbot's reply as plain text (.txt).")
    text, encoding = decode(file, options)
    import_log.note_encoding(encoding)
    plans, examples = read_plans(text, questions), read_plans(instructions("plan"))
    if plans and plans.keys() <= examples.keys():
        raise InputError(f"{file.name}: this is the message for the chatbot. Give the chatbot's reply to it.")
    if not plans:
        raise InputError(f"{file.name}: there are no plans in it. Save the chatbot's whole reply to misstep ask.")
    return {code: plan for code, plan in plans.items() if code not in examples}
