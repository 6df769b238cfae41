"""Past responses from any number of files, as one history."""

from collections.abc import Sequence
from dataclasses import replace

from misstep.formats.banks import Bank, read_bank
from misstep.formats.headers import STUDENT_ROLES, fold
from misstep.formats.import_log import quoted
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.results import cleaning, read_logs
from misstep.formats.results.bank_matching import joined
from misstep.formats.results.keys_from_marks import with_keys_from_marks
from misstep.formats.results.letter_responses import with_letters_read
from misstep.formats.results.merge import merge
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.student_matching import identify
from misstep.formats.roster import Roster, read_roster
from misstep.formats.sources import InputSource, is_file
from misstep.records import InputError, Receipt
from misstep.records.history import History


def read_history(
    responses: Sequence[InputSource],
    *,
    banks: Sequence[InputSource] = (),
    roster: InputSource | Roster | None = None,
    options: ReadOptions = AUTOMATIC,
) -> History:
    """Who answered what. The result does not depend on the order of any rows.

    The receipts are those of the responses, then the banks, then a roster that had to be read.
    A question's key is "" where nothing supplies it. Files with no usable response between them raise InputError.
    """
    read = [read_bank(source, options) for source in banks]
    listed, roster_receipt = (
        (roster, None) if isinstance(roster, Roster | None) else read_roster(roster, options=options)
    )
    logs = [_understood(log, read, options) for source in responses for log in read_logs(source, options)]
    _check_named_columns(logs, options, has_roster=roster is not None)
    students, logs = identify(logs, listed)
    others = (*(bank.receipt() for bank in read), *filter(None, [roster_receipt]))
    if not logs:
        return History(students, receipts=others)
    questions, table, receipts = merge(logs, students["student"])
    if table.is_empty() and all(map(is_file, responses)):
        raise _nothing_usable(receipts[0])
    return History(students, questions, table, (*receipts, *others))


def _understood(log: SheetResults, banks: Sequence[Bank], options: ReadOptions) -> SheetResults:
    """From what a file says to what its students meant."""
    log = cleaning.without_gaps(log)
    cleaning.refuse_marks(log)
    if not options.decimal and banks and all(bank.decimal_commas for bank in banks):
        options = replace(options, decimal="comma")
    log = joined(cleaning.with_decimal_points(log, options), banks)
    log = with_keys_from_marks(cleaning.with_fractions_recovered(with_letters_read(log)))
    return cleaning.with_choices_counted(cleaning.without_faults(log))


def _check_named_columns(logs: Sequence[SheetResults], options: ReadOptions, *, has_roster: bool) -> None:
    """A mistyped header must not let another column stand in. Other roles may be meant for another kind of file."""
    headers = {fold(cell) for log in logs for cell in log.header}
    for role, header in options.columns.items():
        ours = role in ("response", "time") or (role in STUDENT_ROLES and not has_roster)
        if logs and ours and fold(header) not in headers:
            raise InputError(f"{logs[0].ledger.file}: no column is headed {quoted(header)}. Correct --column {role}=.")


def _nothing_usable(receipt: Receipt) -> InputError:
    if not receipt.left_out:
        return InputError(
            f"{receipt.file}: there are no responses below its header. Export it once students have answered."
        )
    return InputError(f"No response can be used. {max(receipt.left_out, key=lambda notice: notice.count)}")
