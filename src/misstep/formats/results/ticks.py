"""Reads the ticks and crosses that a teacher has put in place of answers, or beside them."""

from dataclasses import replace

import polars as pl

from misstep.formats.raw_question import LETTERS, RawQuestion, letter_of
from misstep.formats.results.sheet_results import REPLACEMENTS, SheetResults, among

_TICK = "[✓✔✅☑🗸]\ufe0f?"
_CROSS = "[✗✘❌☒❎]\ufe0f?"
# The font Wingdings draws ü as a tick and û as a cross. Signs of roots and products are only marks when alone.
ONLY_A_TICK = rf"^(?:{_TICK}|ü|√)+$"
ONLY_A_CROSS = rf"^(?:{_CROSS}|û|×|✕|✖\ufe0f?)+$"


def without_ticks_beside_answers(results: SheetResults) -> SheetResults:
    """Reads `3/7 ✗` as `3/7`."""
    mark = rf"\s*\(?(?:{_TICK}|{_CROSS})\)?\s*"
    bare = results.texts.str.replace_all(rf"^{mark}|{mark}$", "")
    return replace(results, texts=bare.zip_with(bare != "", results.texts))


def with_ticks_as_keys(results: SheetResults) -> SheetResults:
    """Reads a tick as the right answer. A cross does not say what the student wrote, so it is left out."""
    is_tick, is_cross = results.texts.str.contains(ONLY_A_TICK), results.texts.str.contains(ONLY_A_CROSS)
    marks = results.rows.filter(among("text", is_tick | is_cross)).select("question", "text").unique()
    ticks, crosses = [], []
    for index, text_index in marks.iter_rows():
        question = results.questions[index]
        if results.texts[text_index] in (question.key, *question.options):
            continue
        if is_tick[text_index]:
            given = results.texts.gather(results.rows.filter(question=index)["text"].unique())
            ticks.append((index, text_index, _right_response(question, in_letters=any(map(letter_of, given)))))
        elif not _asks_for_a_sign(question):
            crosses.append((index, text_index, None))
    for replacements, reason in (
        (ticks, "it has a tick, but its question has no key. Add one."),
        (crosses, "it has a cross, which does not say what the student wrote. Type their answer."),
    ):
        results = results.with_replacements(pl.DataFrame(replacements, REPLACEMENTS, orient="row"), reason)
    return results


def _asks_for_a_sign(question: RawQuestion) -> bool:
    return question.key in tuple("+-−÷/*")


def _right_response(question: RawQuestion, *, in_letters: bool) -> str | None:
    """The key, as a letter if the other responses are letters. A missing key is worked out, if that can be done."""
    if in_letters and question.ordered and question.key in question.options[: len(LETTERS)]:
        return LETTERS[question.options.index(question.key)]
    if question.key or not question.stem:
        return question.key or None
    from misstep.reading import read_problem

    problem = read_problem(question.to_question())
    return None if problem.fault else problem.question.key
