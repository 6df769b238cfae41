"""The problems of many variants, read in lockstep from the reading that their shape shares."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from misstep.maths.terms import MathsError, Term, point_at
from misstep.problems import Marker, Problem, Reading
from misstep.problems.instruction import Instruction
from misstep.problems.key import Key, Kind
from misstep.problems.right_answers import OneValue, RightAnswers
from misstep.reading.variants import SharedReading, read_variant, shape_of
from misstep.records import Question
from misstep.variants.lockstep import FEWEST_IN_LOCKSTEP, Table, map_in_lockstep, places_of_equals
from misstep.variants.numerals import Shape, answer_shape_and_digits, best_example, shape_and_digits, terms_like

_ANY_QUESTION = Question("", "")


class ProblemParts(NamedTuple):
    """All that differs among the problems of a shape, as a value that a table can hold."""

    reading: Reading
    instruction: Instruction
    key: Key
    right_answers: RightAnswers

    def as_problem(self) -> Problem:
        """A problem that can judge and shape terms. It cannot judge texts, since it has no question of its own."""
        reading, instruction, key, right_answers = self
        return Problem(
            question=_ANY_QUESTION, instruction=instruction, key=key, right_answers=right_answers, readings=(reading,)
        )


class Problems:
    """The problems of the questions whose key is one number, which the one reading of their shape reaches.

    `tables` hold `ProblemParts`, and a row is a place among the questions. `table_of` [questions] has each one's table,
    or -1 if it has to be read on its own.
    """

    def __init__(self, questions: Sequence[Question], shared: Mapping[str, SharedReading]) -> None:
        self.questions, self._shared = questions, shared
        self.tables = list(_read_all(questions, shared))
        self.table_of, self._line_of = np.full((2, len(questions)), -1)
        for index, table in enumerate(self.tables):
            self.table_of[table.rows], self._line_of[table.rows] = index, np.arange(len(table.rows))
        self.rows: list[int] = np.flatnonzero(self.table_of >= 0).tolist()

    def marker_of(self, row: int) -> Marker:
        """One question's own marker, which can judge any text."""
        return read_variant(self.questions[row], self._shared).marker

    def terms(self) -> list[Table]:
        """The terms of the readings."""
        return [table.parts(table.skeleton.reading.term)[0] for table in self.tables]

    def reading_like(self, row: int) -> Reading:
        """A question's reading, but for the numbers in its term."""
        reading: Reading = self.tables[self.table_of[row]].skeleton.reading
        return reading

    def paired_with(self, terms: Table) -> Iterator[Table]:
        """Each term after the problem of its row's question. The rows that are given are places among the terms."""
        for places in places_of_equals(self.table_of[terms.rows]):
            rows = terms.rows[places]
            own = self.tables[self.table_of[rows[0]]]
            numbers = np.hstack([own.numbers[self._line_of[rows]], terms.numbers[places]])
            yield Table((own.skeleton, terms.skeleton), places, numbers)


class _Variant(NamedTuple):
    row: int
    stem_digits: list[int]
    key_digits: list[int]


def _read_all(questions: Sequence[Question], shared: Mapping[str, SharedReading]) -> Iterator[Table]:
    """The problems of the variants that suit their shared reading, in groups whose texts differ only in digits."""
    groups: dict[tuple[Shape, Shape, bool], list[_Variant]] = defaultdict(list)
    for row, question in enumerate(questions):
        reading = shared.get(shape_of(question))
        if reading and reading.suits(question) and not (question.marked_by_hand or question.tolerance):
            stem, stem_digits = shape_and_digits(question.stem)
            key, key_digits = answer_shape_and_digits(question.key)
            if stem and key:
                groups[stem, key, bool(question.distractors)].append(_Variant(row, stem_digits, key_digits))
    for (stem, _, _), variants in groups.items():
        if len(variants) >= FEWEST_IN_LOCKSTEP:
            yield from _read_alike(questions, shared, stem, variants)


def _read_alike(
    questions: Sequence[Question], shared: Mapping[str, SharedReading], stem: Shape, variants: Sequence[_Variant]
) -> list[Table]:
    """The problems of some variants whose stems have one shape, and whose keys have one shape."""
    rows, stem_digits, key_digits = zip(*variants, strict=True)
    example = questions[rows[best_example(key_digits)]]
    key = read_variant(example, shared).key
    keys = terms_like(key.term, example.key, np.array(rows), key_digits)
    if keys is None or key.kind is not Kind.NUMBER:
        return []
    skeleton = tuple(point_at(0, places) for places in stem.places), keys.skeleton
    table = Table(skeleton, keys.rows, np.hstack([np.array(stem_digits, np.int64), keys.numbers]))
    read = partial(_read, shared[shape_of(example)], key)
    return [problems for problems in map_in_lockstep(read, table) if problems.skeleton]


def _read(shared: SharedReading, example_key: Key, variant: tuple[Sequence[Term], Term]) -> ProblemParts | None:
    """The problem with these numbers in its stem and this term as its key, unless it has to be read on its own."""
    numbers, key = variant
    try:
        problem = shared.with_numbers(_ANY_QUESTION, numbers, replace(example_key, term=key))
    except MathsError:
        return None
    if problem is None or not isinstance(problem.right_answers, OneValue):
        return None
    return ProblemParts(problem.readings[0], problem.instruction, problem.key, problem.right_answers)
