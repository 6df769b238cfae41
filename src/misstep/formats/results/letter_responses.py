"""Interprets responses that are the letters of options, such as those from bubble sheets."""

import re
from dataclasses import replace

import polars as pl

from misstep.formats.raw_question import LETTER, LETTERS, RawQuestion, letter_of
from misstep.formats.results.sheet_results import SheetResults, among

_SEVERAL_LETTERS = r"^(?:[A-H]{2,5}|[A-Ha-h](?:\s*[,;/&+ ]\s*[A-Ha-h])+)$"
_OPTION_SCHEMA = {"question": pl.UInt32, "letter": pl.String, "replacement": pl.String}


def with_letters_read(results: SheetResults) -> SheetResults:
    """Replaces each letter with the option that it stands for, or with its capital if the options are unknown."""
    letters = results.texts.str.extract(LETTER).str.to_uppercase()  # One for each text, and null if it is no letter.
    if letters.null_count() == len(letters):
        return results
    is_several = results.texts.str.contains(_SEVERAL_LETTERS)
    lettered = _answered_in_letters(results, letters.is_not_null() | is_several)
    if not lettered:
        return results
    is_lettered = among("question", [index in lettered for index in range(len(results.questions))])
    results = results.without(is_lettered & among("text", is_several), "more than one option is marked.")
    unordered = [index for index in lettered if not results.questions[index].ordered]
    results = _with_letters_as_options(results, unordered, letters)

    option_rows = []
    for index in lettered:
        question = results.questions[index]
        labels = LETTERS if question.ordered else question.options
        option_rows += [(index, label, text) for label, text in zip(labels, question.options, strict=False) if text]
    options = pl.DataFrame(option_rows, _OPTION_SCHEMA, orient="row")
    # If the options are known, a response that is not a letter stays as it was written.
    has_known_options = among("question", [question.ordered for question in results.questions])
    is_written_out = has_known_options & among("text", letters.is_null())
    responses = results.rows.filter(is_lettered & ~is_written_out).select("question", "text").unique()
    responses = responses.with_columns(letter=letters.gather(responses["text"]))
    replacements = responses.join(options, on=["question", "letter"], how="left").drop("letter")
    return results.with_replacements(replacements, "not one of the question's letters.")


def _answered_in_letters(results: SheetResults, is_letters: pl.Series) -> set[int]:
    """The indices of the questions whose responses are mostly letters, where a letter can only be an option's label."""
    shares = results.rows.group_by("question").agg(share=among("text", is_letters).mean())
    mostly_letters = shares.filter(pl.col("share") > 0.5)["question"]
    all_keys_are_letters = all(letter_of(question.key) for question in results.questions if question.key)
    return {
        index
        for index in mostly_letters
        if _letters_are_labels(results.questions[index], all_keys_are_letters=all_keys_are_letters)
    }


def _letters_are_labels(question: RawQuestion, *, all_keys_are_letters: bool) -> bool:
    """In algebra `a` can be an answer, so a key in lower case is only a label if every key in the sheet is a letter."""
    if question.ordered and question.options:
        return not any(letter_of(option) for option in question.options)
    if not question.key:
        return all_keys_are_letters
    is_capital = bool(re.search("[A-H]", question.key))
    return bool(letter_of(question.key)) and (all_keys_are_letters or is_capital)


def _with_letters_as_options(results: SheetResults, indices: list[int], letters: pl.Series) -> SheetResults:
    """Makes the letters themselves the options of these questions.

    Unless a question lists its letters, they run from A to the last one that any of these questions has as a key or a
    response.
    """
    questions = list(results.questions)
    text_indices = results.rows.filter(pl.col("question").is_in(indices))["text"].unique()
    keys = [letter_of(questions[index].key) for index in indices]
    last_letter = max(["B", *letters.gather(text_indices).drop_nulls(), *keys])
    for index, key in zip(indices, keys, strict=True):
        listed = sorted(map(letter_of, questions[index].options))
        options = listed if len(listed) > 1 and all(listed) else LETTERS[: LETTERS.index(last_letter) + 1]
        questions[index] = questions[index]._replace(key=key, options=tuple(options))
    return replace(results, questions=questions)
