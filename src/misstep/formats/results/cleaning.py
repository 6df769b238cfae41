"""The cleaning steps that all results go through, whatever their layout."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from typing import cast

import polars as pl

from misstep.formats.decimals import has_decimal_commas, with_plain_numbers
from misstep.formats.import_log import quoted
from misstep.formats.markup import cells_as_plain
from misstep.formats.raw_question import RawQuestion, letter_of
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.sheet_results import SheetResults, among
from misstep.formats.results.stripped_markup import STRIPPED, may_be_flattened
from misstep.formats.results.ticks import ONLY_A_CROSS, ONLY_A_TICK
from misstep.records import InputError

_MARKS = ("0", "1", "0.0", "1.0", "0.00", "1.00", "0.5", "correct", "incorrect", "right", "wrong")
_MIN_MARKS = 6
"""Fewer responses than this could all look like marks and still be what a child wrote."""
_FAR_AHEAD = timedelta(days=366)
_USUAL_OPTIONS = 4
_MAX_HIDDEN_OPTIONS = 6


def without_incomplete_rows(results: SheetResults) -> SheetResults:
    """Leaves out the rows that lack a student, a question or a response."""
    unnamed = results.students.select(pl.all_horizontal(pl.col("id", "name", "alias") == "")).to_series()
    results = results.without(among("student", unnamed), "no student is named. Fill in the student.")
    rounded = results.students["id"].str.contains(r"^\d[.,]\d+E\+\d\d$")
    reason = "a spreadsheet has rounded the student's id. Format the column as text and fill it again."
    results = results.without(among("student", rounded), reason)
    unidentified = [not (question.stem or question.id or question.number) for question in results.questions]
    results = results.without(among("question", unidentified), "no question is named. Fill in the question.")
    results = replace(results, texts=cells_as_plain(results.texts))
    return results.without(among("text", results.texts == ""), "blank, which is no evidence.")


def refuse_marks(results: SheetResults) -> None:
    """Raises `InputError` if the responses say only whether students were right."""
    is_mark = results.texts.str.to_lowercase().is_in(_MARKS) | results.texts.str.contains(
        f"{ONLY_A_TICK}|{ONLY_A_CROSS}"
    )
    if results.rows.height < _MIN_MARKS or not results.rows.select(among("text", is_mark).all()).item():
        return
    # Responses such as 0 and 1 can be real answers, if most of the keys are like that too.
    keys = [results.questions[index].key.lower() for index in results.rows["question"].unique()]
    most_keys_differ = sum(key not in _MARKS for key in keys) > len(keys) / 2
    keys_are_full_marks = set(keys) == {"1"}
    if len(keys) > 1 and (most_keys_differ or keys_are_full_marks):
        raise InputError(
            f"{results.import_log.file}: it holds marks, not answers. Misstep needs what each student wrote or chose. "
            "Export the responses instead."
        )


def with_decimal_points(results: SheetResults, options: ReadOptions) -> SheetResults:
    """Rewrites any decimal commas as points."""
    commas = has_decimal_commas(results.questions, results.texts, results.separator, options, results.import_log)
    questions, texts = with_plain_numbers(results.questions, results.texts, decimal_commas=commas)
    return replace(results, questions=questions, texts=texts)


def without_future_times(results: SheetResults) -> SheetResults:
    """Takes the time off any response that is dated long after both today and the rest, since its year is mistyped."""
    times, next_year = results.rows["time"], datetime.now() + _FAR_AHEAD
    if not (times > next_year).any():
        return results
    is_mistyped = (times > max(next_year, cast("datetime", times.median()) + _FAR_AHEAD)).fill_null(False)
    if is_mistyped.any():
        row, time = results.rows.filter(is_mistyped).sort("row").select("row", "time").row(0)
        others = " Other rows are like it." * (results.rows["row"].filter(is_mistyped).n_unique() > 1)
        note = f"its date, {time:%Y-%m-%d}, is far in the future, so it was read as undated. Correct the year."
        results.import_log.note(f"row {row}", note + others)
    return replace(results, rows=results.rows.with_columns(times.set(is_mistyped, None)))


def with_flattened_questions_faulted(results: SheetResults) -> SheetResults:
    """Gives a fault to each question that a platform seems to have flattened, although its text looks sound."""
    if not results.stripping:
        return results
    questions = [
        question._replace(fault=STRIPPED) if may_be_flattened(question) else question for question in results.questions
    ]
    return replace(results, questions=questions)


def without_unusable_questions(results: SheetResults) -> SheetResults:
    """Leaves out the responses to questions that cannot be used."""
    indices_by_reason = defaultdict(list)
    for index, question in enumerate(results.questions):
        if not question.id and _lacks_text(question):
            reason = "the file gives no text for the question. Add it, or pass the questions with --bank."
            indices_by_reason[reason].append(index)
        elif fault := question.fault:
            name = quoted(question.stem or f"question {question.id or question.number}")
            indices_by_reason[f"in {name}, {fault}"].append(index)
    if bare_ids := [question.id for question in results.questions if question.id and _lacks_text(question)]:
        note = f"some rows, such as those for {quoted(min(bare_ids))}, have no question text. --bank can supply it."
        results.import_log.note("", note)
    for reason, indices in indices_by_reason.items():
        results = results.without(pl.col("question").is_in(indices), reason)
    return results


def _lacks_text(question: RawQuestion) -> bool:
    """Whether a question needs a stem and has none. One from a bubble sheet needs none: its letters are evidence."""
    if question.stem or question.pictures:
        return False
    options_are_letters = bool(question.options) and all(map(letter_of, question.options))
    return not (options_are_letters or (question.quiz and question.fault))


def with_options_counted(results: SheetResults) -> SheetResults:
    """Records how many options each question showed.

    If a platform hides the options and a question got only a few distinct responses, they are assumed to have been
    chosen. That is the cautious assumption, since a chosen response is weaker evidence than a written one.
    """
    distinct_responses = {}
    if any(question.hidden_options for question in results.questions):
        distinct_responses = dict(results.rows.group_by("question").agg(pl.col("text").n_unique()).iter_rows())
    questions = list(results.questions)
    for index, question in enumerate(questions):
        if question.options:
            questions[index] = question._replace(option_count=len(question.options))
        elif question.hidden_options and (count := distinct_responses.get(index, 0)) <= _MAX_HIDDEN_OPTIONS:
            questions[index] = question._replace(option_count=max(count, _USUAL_OPTIONS))
    return replace(results, questions=questions)
