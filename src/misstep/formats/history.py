"""Reads past responses from any number of files into one history."""

from collections.abc import Sequence
from dataclasses import replace

from misstep.formats.banks import Bank, read_bank
from misstep.formats.file_dates import with_file_date
from misstep.formats.headers import STUDENT_ROLES, fold
from misstep.formats.import_log import quoted
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.results import cleaning, read_results, spreadsheet_damage, ticks
from misstep.formats.results.bank_matching import with_bank_questions
from misstep.formats.results.keys_from_marks import with_keys_from_marks
from misstep.formats.results.letter_responses import with_letters_read
from misstep.formats.results.merge import merge
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.student_matching import match_students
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
    may_be_marks: bool = True,
) -> History:
    """Reads who answered what. The result does not depend on the order of any file's rows.

    The receipts for the responses come first, then those for the banks, and then the roster's, if it had to be read.
    A question's key is "" if nothing supplies it. Raises `InputError` if the files hold no usable response.

    Responses that all look like marks are refused, unless the caller knows better and `may_be_marks` is false.
    """
    roster_receipts = []
    if not isinstance(roster, Roster | None):
        roster, roster_receipt = read_roster(roster, options=options)
        roster_receipts.append(roster_receipt)
    by_source, bank_receipts = read_sheets(
        responses, banks, options, has_roster=roster is not None, may_be_marks=may_be_marks
    )
    students, all_results = match_students([results for sheets in by_source for results in sheets], roster)
    other_receipts = (*bank_receipts, *roster_receipts)
    if not all_results:
        return History(students, receipts=other_receipts)
    questions, rows, receipts = merge(all_results, students["student"])
    if rows.is_empty() and all(map(is_file, responses)):
        raise nothing_usable(receipts[0])
    return History(students, questions, rows, (*receipts, *other_receipts))


def read_sheets(
    responses: Sequence[InputSource],
    banks: Sequence[InputSource],
    options: ReadOptions,
    *,
    has_roster: bool,
    may_be_marks: bool = True,
) -> tuple[list[list[SheetResults]], list[Receipt]]:
    """The sheets of each source, before their students are matched, and the banks' receipts."""
    parsed_banks = [read_bank(source, options) for source in banks]
    by_source = [
        [
            with_file_date(
                _interpreted(results, parsed_banks, options, may_be_marks=may_be_marks), source, options.dates
            )
            for results in read_results(source, options)
        ]
        for source in responses
    ]
    _check_named_columns([results for sheets in by_source for results in sheets], options, has_roster=has_roster)
    return by_source, [bank.receipt() for bank in parsed_banks]


def _interpreted(
    results: SheetResults, banks: Sequence[Bank], options: ReadOptions, *, may_be_marks: bool
) -> SheetResults:
    """Turns what a sheet says into what its students were asked and what they meant."""
    if not options.decimal and banks and all(bank.decimal_commas for bank in banks):
        options = replace(options, decimal="comma")
    results = cleaning.without_incomplete_rows(results)
    if may_be_marks:
        cleaning.refuse_marks(results)
    results = ticks.without_ticks_beside_answers(results)
    results = cleaning.with_decimal_points(results, options)
    results = spreadsheet_damage.with_questions_as_typed(results, options)
    own_keys = [question.key for question in results.questions]
    results = with_bank_questions(results, banks)
    results = ticks.with_ticks_as_keys(results)
    results = with_letters_read(results)
    results = spreadsheet_damage.with_responses_as_typed(results, options)
    results = with_keys_from_marks(results)
    results = spreadsheet_damage.without_numbers_that_lost_zeros(results, own_keys)
    results = cleaning.with_flattened_questions_faulted(results)
    results = cleaning.without_unusable_questions(results)
    results = cleaning.without_future_times(results)
    return cleaning.with_options_counted(results)


def _check_named_columns(all_results: Sequence[SheetResults], options: ReadOptions, *, has_roster: bool) -> None:
    """Refuses a `--column` whose header no sheet has, so that a typing mistake cannot select another column.

    A role is only checked if it must be in a results file. The others may be meant for a bank or for the roster.
    """
    headers = {fold(cell) for results in all_results for cell in results.header}
    for role, header in options.columns.items():
        is_for_results = role in ("response", "time") or (role in STUDENT_ROLES and not has_roster)
        if all_results and is_for_results and fold(header) not in headers:
            file = all_results[0].import_log.file
            raise InputError(f"{file}: no column is headed {quoted(header)}. Correct --column {role}=.")


def nothing_usable(receipt: Receipt) -> InputError:
    """The error for files that hold no response that can be used, from the first one's receipt."""
    if not receipt.left_out:
        return InputError(
            f"{receipt.file}: there are no responses below its header. Export it once students have answered."
        )
    return InputError(f"No response can be used. {max(receipt.left_out, key=lambda notice: notice.count)}")
