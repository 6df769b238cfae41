"""A log in parts. Each part holds whole students and is read where it is worked on; only its census comes back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.parallel import Workers, here, reporting
from misstep.prototypes.arrays import Ints
from misstep.prototypes.responses import Responses, distinct_answers, twins_among, weighed
from misstep.records import InputError, Progress, Question, Receipt, silent
from misstep.records.history import History


class Census(NamedTuple):
    """What some parts hold, apart from who gave which answer."""

    students: pl.DataFrame
    questions: Sequence[Question]
    answers: pl.DataFrame
    responses: int
    receipts: tuple[Receipt, ...]


class Part:
    """Some students' whole history, which `read` gives. Until it is used, it is small enough to send anywhere."""

    def __init__(self, read: Callable[[], History], *, fading: bool) -> None:
        self._read, self._fading = read, fading

    @cached_property
    def history(self) -> History:
        return self._read()

    @cached_property
    def _weighed(self) -> pl.DataFrame:
        table = weighed(self.history.responses, twins_among(self.history.questions), fading=self._fading)
        return table if table["student"].is_sorted() else table.sort("student")

    def census(self) -> Census:
        """Its `students` say whether each has `answered`: a roster puts every student in every part."""
        history, answered = self.history, np.zeros(self.history.students.height, np.bool_)
        answered[self._weighed["student"].unique().to_numpy()] = True
        students = history.students.with_columns(answered=pl.Series(answered))
        answers = distinct_answers([self._weighed])
        return Census(students, history.questions, answers, history.responses.height, history.receipts)

    def responses(self, rows: Ints, places: pl.Series, answers: pl.DataFrame) -> Responses:
        """Those of a run of its students. `places` are its questions' among all, and `answers` are everyone's."""
        first, last = self._weighed["student"].search_sorted(np.array([rows[0], rows[-1] + 1], np.uint32), "left")
        table = self._weighed.slice(first, last - first)
        return Responses.of(table.with_columns(question=places.gather(table["question"])), answers, rows)


class Share(NamedTuple):
    """A part, its questions' places among all, and the rows of the students who are worked on there."""

    part: Part
    places: pl.Series
    rows: Ints


@dataclass(frozen=True)
class Roll:
    """A whole log. Its `census` is that of the parts read as one."""

    census: Census
    shares: Sequence[Share]

    @classmethod
    def of(cls, history: History, *, fading: bool) -> "Roll":
        """A log that is in memory."""
        return cls.of_parts([Part(lambda: history, fading=fading)], here)

    @classmethod
    def of_parts(cls, parts: Sequence[Part], workers: Workers, progress: Progress = silent) -> "Roll":
        found = list(reporting(workers(Part.census, parts), "Reading", len(parts), progress))
        if len(found) == 1:
            (only,), places = found, pl.int_range(len(found[0].questions), dtype=pl.UInt32, eager=True)
            share = Share(parts[0], places, np.arange(only.students.height))
            return cls(only._replace(students=only.students.drop("answered")), [share])
        # This is the order of a history that is read whole.
        questions = sorted({each for part in found for each in part.questions}, key=lambda q: (q.id, q.stem, repr(q)))
        numbers, owners = {question: place for place, question in enumerate(questions)}, _owners(found)
        shares = [
            Share(part, pl.Series([numbers[each] for each in own.questions], dtype=pl.UInt32), rows)
            for place, (part, own) in enumerate(zip(parts, found, strict=True))
            for rows in [owners.filter(part=place)["row"].to_numpy().astype(np.intp)]
        ]
        answers = distinct_answers(
            own.answers.with_columns(question=share.places.gather(own.answers["question"]))
            for own, share in zip(found, shares, strict=True)
        )
        common = tuple(each for each in found[0].receipts if all(each in own.receipts for own in found))
        receipts = (*(each for own in found for each in own.receipts if each not in common), *common)
        students = owners.drop("answered", "part", "row")
        return cls(Census(students, questions, answers, sum(own.responses for own in found), receipts), shares)


def _owners(found: Sequence[Census]) -> pl.DataFrame:
    """Each student once, in order, with the `part` that has their responses and their `row` there."""
    listed = pl.concat(own.students.with_row_index("row").with_columns(part=place) for place, own in enumerate(found))
    if (split := listed.filter("answered").filter(pl.col("student").is_duplicated())).height:
        first, second = (
            found[place].receipts[0].file for place in split.filter(student=split["student"][0])["part"][:2]
        )
        raise InputError(
            f"{first} and {second}: both have responses of student {split['student'][0]}. "
            "For a cluster, partition the log by student or by school, so that each student is in one file."
        )
    return listed.sort("student", ~pl.col("answered"), "part").unique("student", keep="first", maintain_order=True)
