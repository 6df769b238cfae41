"""Undoes what a spreadsheet has done to a sheet's answers, or leaves them out so that no student is blamed for it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from misstep.formats import autoconversion
from misstep.formats.cells import cell_text
from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.sheet_results import REPLACEMENTS, SheetResults, among
from misstep.records import Verdict

# This matches a number with zeros that a spreadsheet would drop, such as 5.0 or the bearing 045.
_PADDED = r"(?:\d+\.\d*0|0\d+(?:\.\d+)?)"
_PADDED_NUMBER = re.compile(rf"(?<![\d.]){_PADDED}(?![\d.])")
FEWEST_BESIDE_A_KEY = 3
"""If this many students lack the zeros that a file's keys have kept, and nobody has them, the file is not trusted."""


def with_questions_as_typed(results: SheetResults, options: ReadOptions) -> SheetResults:
    """Restores the keys and options that became dates or times."""
    questions = [
        autoconversion.with_texts_as_typed(question, options, results.import_log) for question in results.questions
    ]
    return replace(results, questions=questions)


def with_responses_as_typed(results: SheetResults, options: ReadOptions) -> SheetResults:
    """Restores each response that became a date or a time, or leaves it out if what was typed cannot be known."""
    looks_converted = among("text", results.texts.str.contains(autoconversion.AUTOCONVERTED))
    suspects = results.rows.filter(looks_converted).select("question", "text").unique()
    replacements_by_reason = defaultdict(list)
    for question_index, text_index in suspects.iter_rows():
        text = results.texts[text_index]
        typed = autoconversion.as_typed(text, results.questions[question_index], options, results.import_log)
        if typed != text:
            reason = "" if typed else autoconversion.message_for(text)
            replacements_by_reason[reason].append((question_index, text_index, typed))
    for reason, replacements in replacements_by_reason.items():
        results = results.with_replacements(pl.DataFrame(replacements, REPLACEMENTS, orient="row"), reason)
    return results


def without_numbers_that_lost_zeros(results: SheetResults, own_keys: Sequence[str]) -> SheetResults:
    """Leaves out a number, such as 5 for the key 5.0, if it is wrong only for lack of zeros that it may have lost.

    A workbook says which cells are numbers. Any other file is trusted if one of its responses has kept such a zero.
    One of its `own_keys` that has kept one says less, since a teacher may have put only the keys right.
    """
    if results.numbers is None and (not results.may_have_lost_zeros or _any_is_padded(results.texts)):
        return results
    least = (
        FEWEST_BESIDE_A_KEY if results.numbers is None and _any_is_padded(pl.Series(own_keys, dtype=pl.String)) else 1
    )
    for index, question in enumerate(results.questions):
        if shortened := _wrong_without_zeros(question):
            is_doubtful = (pl.col("question") == index) & among("text", results.texts == shortened)
            if results.numbers is not None:
                is_doubtful &= pl.col("row").is_in(results.numbers.filter(text=shortened)["row"].implode())
            reason = (
                f"the cell holds the number {shortened}, which may have been typed as {quoted(question.key)}. "
                "Format it as text and retype it."
            )
            results = results.without(is_doubtful & (is_doubtful.sum() >= least), reason)
    return results


def _any_is_padded(texts: pl.Series) -> bool:
    return texts.str.contains(rf"^-?{_PADDED}$").any()


def _wrong_without_zeros(question: RawQuestion) -> str:
    """The number that a spreadsheet would make of the key, if that would be marked wrong. Otherwise it is empty."""
    if not (padded := _PADDED_NUMBER.search(question.key)):
        return ""
    from misstep.reading import read_problem

    sign = "-" if question.key[: padded.start()].rstrip().endswith(("-", "−")) else ""
    typed, shortened = sign + padded[0], sign + cell_text(float(padded[0]))
    marker = read_problem(question.to_question()).marker
    return shortened if marker.is_right(typed) and marker.verdict(shortened) is Verdict.WRONG else ""
