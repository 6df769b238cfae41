"""The cleaning steps that all results go through, whatever their layout."""

from collections import defaultdict
from dataclasses import replace

import polars as pl

from misstep.formats import autoconversion
from misstep.formats.decimals import has_decimal_commas, with_plain_numbers
from misstep.formats.import_log import quoted
from misstep.formats.markup import cells_as_plain
from misstep.formats.raw_question import RawQuestion, letter_of
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.sheet_results import REPLACEMENTS, SheetResults, among
from misstep.records import InputError

_MARKS = ("0", "1", "0.0", "1.0", "0.00", "1.00", "0.5", "✓", "✔", "✗", "✘", "correct", "incorrect", "right", "wrong")
_MIN_MARKS = 6
"""Fewer responses than this could all look like marks and still be what a child wrote."""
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
    is_mark = results.texts.str.to_lowercase().is_in(_MARKS)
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


def with_autoconversions_undone(results: SheetResults) -> SheetResults:
    """Restores each response that a spreadsheet converted to a date or a time, or leaves it out if no option fits."""
    looks_converted = among("text", results.texts.str.contains(autoconversion.AUTOCONVERTED))
    suspects = results.rows.filter(looks_converted).select("question", "text").unique()
    replacements_by_reason = defaultdict(list)
    for question_index, text_index in suspects.iter_rows():
        question, text = results.questions[question_index], results.texts[text_index]
        if autoconversion.is_autoconverted(text, question.stem):
            option = autoconversion.recover(text, question.options)
            reason = "" if option else autoconversion.message_for(text)
            replacements_by_reason[reason].append((question_index, text_index, option))
    for reason, replacements in replacements_by_reason.items():
        results = results.with_replacements(pl.DataFrame(replacements, REPLACEMENTS, orient="row"), reason)
    return results


def without_unusable_questions(results: SheetResults) -> SheetResults:
    """Leaves out the responses to questions that cannot be used."""
    indices_by_reason = defaultdict(list)
    for index, question in enumerate(results.questions):
        if not question.id and _lacks_text(question):
            reason = "the file gives no text for the question. Add it, or pass the questions with --bank."
            indices_by_reason[reason].append(index)
        elif fault := question.fault or ("" if question.from_bank else autoconversion.fault_in(question)):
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
