"""Editing a question before it is published, so that its key is never left over from an earlier text."""

import re
from contextlib import suppress
from dataclasses import replace

from misstep.engine.plans.shapes import shape_code
from misstep.maths import MathsError
from misstep.maths.stem_numbers import figures_in
from misstep.quizzes.writing.plan_templates import template_of
from misstep.quizzes.writing.slots import CannotVaryError
from misstep.reading import read_problem
from misstep.records import Question

_PUNCTUATION = re.compile(r"[?.,:;](?!\S)")


def with_stem(question: Question, stem: str) -> Question | None:
    """The question with another stem and a key that is known to fit it, or None if the teacher must give the key.

    The key stays if only punctuation has changed. Otherwise it is worked out again, where Misstep could work out the
    old one. That some reading still reaches the old key proves nothing, since readings are chosen by their key.
    """
    if _words(stem) == _words(question.stem):
        return replace(question, stem=stem)
    edited = with_stem_and_key(question, stem, "")
    if not question.key:
        return edited
    if key := _worked_out_again(question, edited):
        return with_stem_and_key(question, stem, question.key if read_problem(question).marker.is_right(key) else key)
    return None


def with_stem_and_key(question: Question, stem: str, key: str) -> Question:
    """The question with a stem and a key that belong together. Its expression and plan stay where they still fit."""
    edited = replace(question, stem=stem, key=key)
    if key == question.key and has_same_numbers(question, edited) and (key or stem == question.stem):
        return edited
    if _words(stem) != _words(question.stem):
        edited = replace(edited, expression="")
    # What was written for the right answer is for the new key.
    for_others = (pair for pair in question.feedback.by_answer if pair[0] != key or key == question.key)
    by_answer = tuple((key if answer == question.key and key else answer, text) for answer, text in for_others)
    plan = question.plan if shape_code(edited) == shape_code(question) else ""
    return replace(edited, plan=plan, feedback=replace(question.feedback, by_answer=by_answer))


def has_same_numbers(first: Question, second: Question) -> bool:
    return figures_in(first.stem) == figures_in(second.stem)


def _words(stem: str) -> list[str]:
    return _PUNCTUATION.sub("", stem).casefold().split()


def _worked_out_again(old: Question, edited: Question) -> str | None:
    """The key of the `edited` question, by a method that also gives the old key."""
    problem = read_problem(old)
    if problem.fault or old.pictures or old.expression:  # A diagram may still show the old numbers.
        return None
    with suppress(CannotVaryError, MathsError):
        key = template_of(problem).key_for(edited.stem)
        if key and read_problem(replace(edited, key=key)).is_understood:
            return key
    before, after = (read_problem(Question(question.stem, "")) for question in (old, edited))
    is_the_same_method = not before.fault and not after.fault and problem.marker.is_right(before.question.key)
    return after.question.key if is_the_same_method and before.key.unit == problem.key.unit else None
