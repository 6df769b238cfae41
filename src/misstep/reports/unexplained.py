"""What the diagnoses leave out, with the students' names, ready for a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from misstep.records import Misconception
from misstep.records.run import Run
from misstep.records.unexplained import SharedAnswer, UnreadQuestion
from misstep.reports.summary import NAMES_LISTED, Example, Holder, example_without_working


class Mistakes(NamedTuple):
    """A student's wrong responses that show nothing ever diagnosed in them.

    `latest` has the latest few of the `undiagnosed`, each with the misconception that could explain it, if any.
    """

    student: Holder
    answered: int
    wrong: int
    undiagnosed: int
    struggling: bool
    latest: tuple[tuple[Example, Misconception | None], ...]


@dataclass(frozen=True, slots=True)
class LeftOver:
    """The class's shared answers, unread questions and struggling students. Each count is that of the whole list."""

    shared_answers: Sequence[tuple[SharedAnswer, Sequence[Holder]]]
    unread_questions: Sequence[UnreadQuestion]
    unread_count: int
    struggling: Sequence[Mistakes]
    struggling_count: int

    def __bool__(self) -> bool:
        return bool(self.shared_answers or self.unread_questions or self.struggling)


def left_over(run: Run) -> LeftOver:
    """What a teacher would miss by reading only the diagnoses. Those who have most left over come first."""
    shared, struggling = run.unexplained.shared_answers, run.mistakes.filter("struggling")
    listed = struggling.sort("undiagnosed", "student", descending=[True, False])["student"].head(NAMES_LISTED).to_list()
    wanted = [*listed, *(student for answer in shared for student in answer.students)]
    names = dict(run.students.filter(pl.col("student").is_in(wanted)).select("student", "name").iter_rows())
    mistakes = mistakes_of(run, {student: names[student] for student in listed})
    return LeftOver(
        [(answer, [Holder(id_, names[id_]) for id_ in answer.students if id_ in names]) for answer in shared],
        run.unexplained.unread_questions,
        run.unexplained.unread_count,
        [mistakes[student] for student in listed],
        struggling.height,
    )


def mistakes_of(run: Run, names: Mapping[str, str]) -> dict[str, Mistakes]:
    """The other mistakes of some students, if the run has them. `names` has their names by their ids."""
    mistakes = {}
    for row in run.mistakes.filter(pl.col("student").is_in(list(names))).to_dicts():
        student = row.pop("student")
        latest = tuple(
            (example_without_working(past), run.misconceptions.get(past["misconception"])) for past in row.pop("latest")
        )
        mistakes[student] = Mistakes(Holder(student, names[student]), **row, latest=latest)
    return mistakes
