"""Steps that every log goes through, whatever its layout."""

from collections import defaultdict
from dataclasses import replace

import polars as pl

from misstep.formats import autoconversion
from misstep.formats.decimals import has_decimal_commas, with_plain_numbers
from misstep.formats.import_log import quoted
from misstep.formats.markup import cells_as_plain
from misstep.formats.raw_question import RawQuestion, letter_of
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.sheet_results import BLANK, MEANINGS, SheetResults, among
from misstep.records import InputError

_MARKS = ("0", "1", "0.0", "1.0", "0.00", "1.00", "0.5", "✓", "✔", "✗", "✘", "correct", "incorrect", "right", "wrong")
_USUAL_CHOICES, _MOST_CHOICES = 4, 6
_ENOUGH_MARKS = 6  # fewer could be what a child wrote


def without_gaps(log: SheetResults) -> SheetResults:
    """The log less the rows that lack a student, a question or a response."""
    nobody = log.people.select(pl.all_horizontal(pl.col("id", "name", "alias") == "")).to_series()
    log = log.without(among("person", nobody), "no student is named. Fill in the student.")
    rounded = among("person", log.people["id"].str.contains(r"^\d[.,]\d+E\+\d\d$"))
    log = log.without(
        rounded, "a spreadsheet has rounded the student's id. Format the column as text and fill it again."
    )
    nothing = [not (item.stem or item.id or item.number) for item in log.items]
    log = log.without(among("item", nothing), "no question is named. Fill in the question.")
    log = replace(log, texts=cells_as_plain(log.texts))
    return log.without(among("text", log.texts == ""), BLANK)


def refuse_marks(log: SheetResults) -> None:
    """Raises InputError if the responses say only whether students were right."""
    marks = log.texts.str.to_lowercase().is_in(_MARKS)
    if log.rows.height < _ENOUGH_MARKS or not log.rows.select(among("text", marks).all()).item():
        return
    keys = [log.items[place].key.lower() for place in log.rows["item"].unique()]
    if len(keys) > 1 and (sum(key not in _MARKS for key in keys) > len(keys) / 2 or set(keys) == {"1"}):
        raise InputError(
            f"{log.ledger.file}: it holds marks, not answers. Misstep needs what each student wrote or chose. "
            "Export the responses instead."
        )


def with_decimal_points(log: SheetResults, options: ReadOptions) -> SheetResults:
    """The log with any decimal commas as points."""
    commas = has_decimal_commas(log.items, log.texts, log.separator, options, log.ledger)
    items, texts = with_plain_numbers(log.items, log.texts, commas=commas)
    return replace(log, items=items, texts=texts)


def with_fractions_recovered(log: SheetResults) -> SheetResults:
    """The log with each response that a spreadsheet made a date as the option that it was, or else left out."""
    suspects = (
        log.rows.filter(among("text", log.texts.str.contains(autoconversion.MANGLED))).select("item", "text").unique()
    )
    meanings = defaultdict(list)
    for place, code in suspects.iter_rows():
        item, text = log.items[place], log.texts[code]
        if autoconversion.is_mangled(text, item.stem):
            meant = autoconversion.recover(text, item.options)
            meanings["" if meant else autoconversion.complaint(text)].append((place, code, meant))
    for reason, found in meanings.items():
        log = log.retold(pl.DataFrame(found, MEANINGS, orient="row"), reason)
    return log


def without_faults(log: SheetResults) -> SheetResults:
    """The log less the responses to questions that cannot be used."""
    faults = defaultdict(list)
    for place, item in enumerate(log.items):
        if not (item.stem or item.id or item.pictures or _is_bubbled(item)):
            faults["the file gives no text for the question. Add it, or pass the questions with --bank."].append(place)
        elif fault := item.fault or ("" if item.from_bank else autoconversion.fault_in(item)):
            faults[f"in {quoted(item.stem or f'question {item.id or item.number}')}, {fault}"].append(place)
    if unknown := sorted(
        item.id for item in log.items if item.id and not (item.stem or item.pictures or _is_bubbled(item))
    ):
        log.ledger.note(
            "", f"some rows, such as those for {quoted(unknown[0])}, have no question text. --bank can supply it."
        )
    for fault, places in faults.items():
        log = log.without(pl.col("item").is_in(places), fault)
    return log


def _is_bubbled(item: RawQuestion) -> bool:
    """Letters are evidence even with no stem."""
    return bool(item.options and all(map(letter_of, item.options))) or bool(item.quiz and item.fault)


def with_choices_counted(log: SheetResults) -> SheetResults:
    """The log with the number of options that each question showed.

    Where a platform hides them, a few distinct responses are taken as chosen, which is the weaker evidence.
    """
    seen = {}
    if any(item.hidden_options for item in log.items):
        seen = dict(log.rows.group_by("item").agg(pl.col("text").n_unique()).iter_rows())
    items = list(log.items)
    for place, item in enumerate(items):
        if item.options:
            items[place] = item._replace(choices=len(item.options))
        elif item.hidden_options and seen.get(place, 0) <= _MOST_CHOICES:
            items[place] = item._replace(choices=max(seen.get(place, 0), _USUAL_CHOICES))
    return replace(log, items=items)
