"""From what a file says to what its students meant."""

from collections import defaultdict
from dataclasses import replace

import polars as pl

from misstep.formats import mangled
from misstep.formats.decimals import has_decimal_commas, with_points
from misstep.formats.options import ReadOptions
from misstep.formats.results.log import BLANK, Log, among
from misstep.records import InputError

_MARKS = ("0", "1", "0.0", "1.0", "0.00", "1.00", "0.5", "✓", "✔", "✗", "✘", "correct", "incorrect", "right", "wrong")
_ENOUGH_MARKS = 6  # fewer could be what a child wrote


def without_gaps(log: Log) -> Log:
    """The log less the rows that lack a student, a question or a response."""
    nobody = log.people.select(pl.all_horizontal(pl.col("id", "name", "email") == "")).to_series()
    log = log.without(among("person", nobody), "no student is named. Fill in the student.")
    nothing = [not (item.stem or item.id or item.number) for item in log.items]
    log = log.without(among("item", nothing), "no question is named. Fill in the question.")
    return log.without(among("text", log.texts == ""), BLANK)


def refuse_marks(log: Log) -> None:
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


def with_decimal_points(log: Log, options: ReadOptions) -> Log:
    """The log with any decimal commas as points."""
    if not has_decimal_commas(log.items, log.texts, log.separator, options, log.ledger):
        return log
    texts = log.texts.replace({text: with_points(text) for text in log.texts.filter(log.texts.str.contains(","))})
    return replace(log, items=[item.respelt(with_points) for item in log.items], texts=texts)


def with_fractions_recovered(log: Log) -> Log:
    """The log with each response that a spreadsheet made a date as the option that it was, or else left out."""
    suspects = log.rows.filter(among("text", log.texts.str.contains(mangled.MANGLED))).select("item", "text").unique()
    meanings = defaultdict(list)
    for place, code in suspects.iter_rows():
        item, text = log.items[place], log.texts[code]
        if mangled.is_mangled(text, item.stem):
            meant = mangled.recover(text, item.options)
            meanings["" if meant else mangled.complaint(text)].append((place, code, meant))
    for reason, found in meanings.items():
        schema = pl.Schema({"item": pl.UInt32, "text": pl.UInt32, "meant": pl.String})
        log = log.retold(pl.DataFrame(found, schema, orient="row"), reason)
    return log


def without_faults(log: Log) -> Log:
    """The log less the responses to questions that cannot be used."""
    faults = defaultdict(list)
    for place, item in enumerate(log.items):
        if fault := mangled.checked(item).fault:
            faults[fault].append(place)
    for fault, places in faults.items():
        log = log.without(pl.col("item").is_in(places), fault)
    return log
