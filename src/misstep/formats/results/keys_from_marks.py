"""Infers keys from a platform's marks, for results files that do not give the keys themselves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from misstep.formats.raw_question import RawQuestion, all_same_answer
from misstep.formats.results.sheet_results import REPLACEMENTS, SheetResults


class _FullMarksResponse(NamedTuple):
    """A response that earned full marks for at least one student. It was `always_right` if it did so for all."""

    text: str
    text_index: int
    students: int
    always_right: bool


def with_keys_from_marks(results: SheetResults) -> SheetResults:
    """Gives each question that has no key the response that earned full marks.

    A response that earned full marks but is not the key is left out, so that it does not look like a mistake. The
    exception is a bank's question with options, where the bank has corrected the platform's key, or with a tolerance.
    """
    if "right" not in results.rows.columns:
        return results
    questions, left_out = list(results.questions), []
    for index, responses in _full_marks_responses(results).items():
        question = questions[index]
        if not question.key:
            questions[index] = _with_key_from(responses, question)
        elif not (question.from_bank and (question.options or question.tolerance)):
            not_the_key = (response for response in responses if not all_same_answer([question.key, response.text]))
            left_out += [(index, response.text_index, None) for response in not_the_key]
    # If no student was right at the first attempt, a later attempt may show the key.
    for index, question in enumerate(questions):
        needs_key = not (question.key or question.fault or question.options)
        if needs_key and question.accepted and all_same_answer(question.accepted):
            questions[index] = question._replace(key=question.accepted[0])
    replacements = pl.DataFrame(left_out, REPLACEMENTS, orient="row")
    results = replace(results, questions=questions)
    return results.with_replacements(replacements, "it is not the key, but it earned full marks.")


def _full_marks_responses(results: SheetResults) -> dict[int, list[_FullMarksResponse]]:
    """The responses that earned full marks, by their question's index."""
    marked = results.rows.drop_nulls("right").group_by("question", "text")
    counts = marked.agg(students=pl.len(), right=pl.col("right").sum()).filter(pl.col("right") > 0)
    responses = defaultdict(list)
    for index, text_index, students, right in counts.iter_rows():
        text = results.texts[text_index]
        responses[index].append(_FullMarksResponse(text, text_index, students, always_right=right == students))
    return responses


def _with_key_from(responses: Sequence[_FullMarksResponse], question: RawQuestion) -> RawQuestion:
    """The question with its commonest full-marks response as the key, or with a fault if the marks show no one key."""
    commonest_first = sorted(responses, key=lambda response: (-response.students, response.text))
    texts = [response.text for response in commonest_first]
    if not all_same_answer(texts):
        fault = "different answers earned full marks. Give its key with --bank."
    elif not all(response.always_right for response in responses):
        fault = "one answer was marked both right and wrong, so the export has lost something. Pass --bank."
    else:
        return question._replace(key=texts[0])
    return question._replace(fault=question.fault or fault)
