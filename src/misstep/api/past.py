"""Reading the past answers and the banks that several verbs take."""

from misstep.api.inputs import Sources, as_list
from misstep.formats.banks import read_bank
from misstep.formats.file_dates import check_dated_files
from misstep.formats.history import read_history
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import InputSource, partitions
from misstep.records import Question
from misstep.records.history import History


def history_from(responses: Sources, bank: Sources, roster: InputSource | None, reading: ReadOptions) -> History:
    """The past responses, as every verb takes them. A folder stands for the Parquet files under it."""
    files = partitions(as_list(responses))
    check_dated_files(files, reading.dates)
    return read_history(files, banks=as_list(bank), roster=roster, options=reading)


def examples_from(bank: Sources, reading: ReadOptions) -> list[Question]:
    """The usable questions of the banks, from which a model is shown the teacher's style of distractor."""
    banks = (read_bank(source, reading) for source in as_list(bank))
    return [raw.to_question() for parsed in banks for raw in parsed.questions if not raw.fault]
