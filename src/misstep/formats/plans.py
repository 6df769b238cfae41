"""Reads files of plans: a chatbot's replies, a teacher's own, or those that an earlier run kept."""

from collections.abc import Sequence

from misstep.engine.plans.library import read_plans
from misstep.engine.plans.shapes import shape_code
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import InputSource, as_file, text_of
from misstep.records import InputError, Notice, Question, Receipt


def read_plan_files(
    sources: Sequence[InputSource], questions: Sequence[Question], options: ReadOptions = AUTOMATIC
) -> tuple[dict[str, str], list[Receipt]]:
    """The plans in some files, by their shapes' codes, and a receipt for each file. A later file's plan wins."""
    codes = [shape_code(question) for question in questions] if sources else []
    all_plans: dict[str, str] = {}
    receipts = []
    for source in sources:
        if (file := as_file(source)) is None:
            raise InputError("Plans are read from a file of text. Give its path, or an Upload.")
        if not (plans := read_plans(text_of(file, options), questions)):
            raise InputError(f"{file.name}: there are no plans in it. Save the chatbot's whole reply to misstep ask.")
        unused = len(plans.keys() - codes)
        reason = f"{unused:,} of its {len(plans):,} plans fit no question. A plan is for a stem's exact words."
        notes = (Notice(file.name, reason, unused),) if unused else ()
        receipts.append(Receipt(file.name, "plans", questions=sum(code in plans for code in codes), notes=notes))
        all_plans |= plans
    return all_plans, receipts
