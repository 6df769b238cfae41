"""Tries new questions as a class with no history would get them, to see whether their options are fit to hand out."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from misstep import pipeline
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.maths.stem_numbers import figures_in
from misstep.problems import Problem
from misstep.quizzes.writing.term_numbers import decimal_places, numbers_within, sizes_in
from misstep.reading import read_problem
from misstep.records import Misconception, Question, Settings, Source
from misstep.records.history import History
from misstep.records.run import Outcome

OPTIONS = 3
FAR = 100
"""An option that is more than this many times too large or too small is no temptation."""
LARGEST_TABLE_FACT = 144
"""Nobody multiplies two numbers by mistake if that takes more work than the right method."""
FAR_IN_A_PART = 6
"""Nor is a ratio, a point or an expression with a number that is this many times any in the question or its key."""


class Trial(NamedTuple):
    """A question with its likeliest wrong `options`, and the misconceptions behind those and the next likeliest.

    It `is_usable` if Misstep vouches for its key and has enough options. `flaws` counts the options that have no known
    mistake behind them, and those that look unlike the key.
    """

    question: Question
    options: tuple[str, ...]
    reveals: tuple[Misconception, ...]
    is_usable: bool
    flaws: int

    def repeats(self, other: "Trial") -> bool:
        """Whether the two have the same answer, or state one fact from either end, as 6 × 4 and 24 ÷ 4 do."""
        return self.question.key == other.question.key or numbers_of(self.question) == numbers_of(other.question)


def numbers_of(question: Question) -> frozenset[str]:
    """The numbers in a question and its key."""
    return frozenset(figures_in(f"{question.stem}\n{question.key}"))


def tried(questions: Sequence[Question]) -> dict[str, Trial]:
    """Each question's trial, by its id."""
    run = pipeline.run(list(dict.fromkeys(questions)), History(), Settings(distractors=OPTIONS))
    trials = {}
    for outcome in run.outcomes:
        ids = dict.fromkeys(option.misconception for option in (*outcome.group, *outcome.spare))
        named = (run.misconceptions[id_] for id_ in ids if id_)
        trials[outcome.question.id] = Trial(
            outcome.question,
            options=tuple(option.text for option in outcome.group),
            reveals=tuple(misconception for misconception in named if not misconception.slip),
            is_usable=outcome.understood and not outcome.check and len(outcome.group) == OPTIONS,
            flaws=_count_flaws(outcome),
        )
    return trials


def _count_flaws(outcome: Outcome) -> int:
    problem = read_problem(outcome.question)
    options = [problem.marker.bare(problem.marker.read(option.text).term) for option in outcome.group]
    fillers = sum(option.source is Source.NEAR_MISS for option in outcome.group)
    return fillers + sum(_oddness(option, problem) for option in options)


def _oddness(option: Term, problem: Problem) -> int:
    """How easily a student could rule an option out by its looks alone, from 0 to 2."""
    key = problem.marker.bare(problem.marker.key.term)
    in_view = [key, *problem.instruction.mathematics]
    if decimal_places(option) > max(map(decimal_places, in_view)) + bool(decimal_places(key)):
        return 2
    if _has_a_fraction(option) and not _has_a_fraction(key):
        return 2
    amount, right = number(option), number(key)
    if amount is None or not right:
        return 2 if _largest(option) > FAR_IN_A_PART * max(map(_largest, in_view)) else 0
    if amount <= 0 < right and not any(map(_has_a_negative, in_view)):
        return 2
    if not abs(right) / FAR <= abs(amount) <= abs(right) * FAR:
        return 2
    given = [number(term) or 0 for piece in problem.instruction.mathematics for term in numbers_within(piece)]
    if len(given) == 2 and right < amount == given[0] * given[1] > LARGEST_TABLE_FACT:
        return 2
    return int(problem.instruction.is_story and option in in_view)


def _largest(term: Term) -> Fraction:
    return max(sizes_in(term), default=Fraction(1))


def _has_a_fraction(term: Term) -> bool:
    return any(isinstance(node, t.Frac) for node in term.walk())


def _has_a_negative(term: Term) -> bool:
    return any(isinstance(node, t.Neg) or (isinstance(node, t.Num) and node.digits < 0) for node in term.walk())
