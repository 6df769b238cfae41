"""What a run says about a class as a whole. The sums are done in Polars, so that any size of class is quick."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from misstep.records import Misconception, Source, Step
from misstep.records.diagnoses import Status, diagnosis_table, status_counts
from misstep.records.run import DIAGNOSED, Run

NAMES_LISTED = 40
EXAMPLES_TRIED = 4
MAP_WIDTH = 32
_HOLDER = "student", "name", "probability", "status", "last_tested"


class Holder(NamedTuple):
    """A student, with the chance that they hold some misconception. The chance is None if the method gives none."""

    student: str
    name: str
    probability: float | None = None
    status: str = Status.SUSPECTED
    last_tested: date | None = None

    @property
    def diagnosed(self) -> bool:
        return self.probability is not None and self.probability >= DIAGNOSED


class Example(NamedTuple):
    """A past response that shows a misconception, with the working that leads to it, if that is known."""

    stem: str
    key: str
    response: str
    steps: tuple[Step, ...]
    day: date | None = None


class Reteach(NamedTuple):
    """A misconception in a class, with the number of students who have each status.

    `holders` has, for each status, the `NAMES_LISTED` students likeliest to hold it. `author` gave the `example`.
    """

    misconception: Misconception
    statuses: Mapping[str, int]
    holders: tuple[Holder, ...]
    last_tested: date | None
    example: Example | None
    author: str

    @property
    def diagnosed(self) -> int:
        return self.statuses[Status.PERSISTING] + self.statuses[Status.NEW]

    @property
    def suspected(self) -> int:
        """The students who are improving count too."""
        return self.statuses[Status.IMPROVING] + self.statuses[Status.SUSPECTED]


class HeatMap(NamedTuple):
    """Misconceptions against as many students of one class as fit across a page. A cell is None without evidence."""

    title: str
    students: tuple[Holder, ...]
    rows: tuple[tuple[Misconception, tuple[Holder | None, ...]], ...]


def example_without_working(evidence: Mapping[str, Any]) -> Example:
    """A response that a profile quotes."""
    return Example(evidence["question"], evidence["answer"], evidence["response"], (), evidence["date"])


def example_of(run: Run, misconception: str, evidence: Mapping[str, Any]) -> Example:
    """A piece of evidence from a profile, with its working."""
    steps = run.working(evidence["question_id"], evidence["question"], evidence["response"], misconception)
    return example_without_working(evidence)._replace(steps=steps)


def cleared_list(run: Run) -> list[Reteach]:
    """The misconceptions that were once diagnosed, and that nobody is now even suspected of. They have no examples."""
    return [_reteach(run, row, {}) for row in _by_misconception(run, is_held=False)]


def _by_misconception(run: Run, *, is_held: bool) -> list[dict[str, Any]]:
    """A row for each misconception that anyone holds or may hold, or else for each of the others."""
    diagnoses = diagnosis_table(run, cleared=True).drop("evidence", "lessons").collect()
    held_ids = diagnoses["id"].filter(diagnoses["status"] != Status.CLEARED.value).unique()
    diagnoses = diagnoses.filter(diagnoses["id"].is_in(held_ids.implode()) == is_held)
    if diagnoses.is_empty():
        return []
    probability, is_not_cleared = pl.col("probability").fill_null(-1), pl.col("status") != Status.CLEARED.value
    holders = (
        diagnoses.lazy()
        .filter(probability >= probability.top_k(NAMES_LISTED).min().over("id", "status"))  # This leaves few to sort.
        .sort("probability", "student", descending=[True, False], nulls_last=True)
        .filter(pl.int_range(pl.len()).over("id", "status") < NAMES_LISTED)
        .join(run.students.lazy().select("student", "name"), on="student", maintain_order="left")
        .group_by("id")
        .agg(holders=pl.struct(_HOLDER))
    )
    return (
        diagnoses.lazy()
        .group_by("id")
        .agg(
            pl.col("diagnosed").sum(), pl.col("last_tested").max(), held=is_not_cleared.sum(), statuses=status_counts()
        )
        .join(holders, on="id")
        .sort("diagnosed", "held", "id", descending=[True, True, False])
        .collect()
        .to_dicts()
    )


def reteach_list(run: Run) -> list[Reteach]:
    """The class's misconceptions: those diagnosed in most students first, then those most widely suspected."""
    likeliest = _by_misconception(run, is_held=True)
    tried = [holder["student"] for row in likeliest for holder in row["holders"][:EXAMPLES_TRIED]]
    shown = (
        diagnosis_table(run)
        .filter(pl.col("student").is_in(tried))
        .select("student", "id", pl.col("evidence").list.first())
    )
    evidence = {(student, id_): first for student, id_, first in shown.collect().iter_rows() if first}
    return [_reteach(run, row, evidence) for row in likeliest]


def _reteach(run: Run, row: dict[str, Any], evidence: Mapping[tuple[str, str], Mapping[str, str]]) -> Reteach:
    """One misconception of the list. Its example has working if any has, and the fewest other mistakes."""
    id_, holders = row["id"], tuple(Holder(**holder) for holder in row["holders"])
    examples = []
    for holder in holders[:EXAMPLES_TRIED]:
        if (holder.student, id_) in evidence:
            examples.append((example_of(run, id_, evidence[holder.student, id_]), holder.name))
            if not any(_flaws(examples[-1][0], id_)):
                break
    example, author = min(examples, key=lambda pair: _flaws(pair[0], id_), default=(None, ""))
    return Reteach(run.misconceptions[id_], row["statuses"], holders, row["last_tested"], example, author)


def _flaws(example: Example, misconception: str) -> tuple[bool, int]:
    """Whether an example lacks working, and how many other mistakes it has."""
    return not example.steps, len({step.misconception for step in example.steps} - {None, misconception})


def heat_maps(run: Run, misconceptions: Sequence[Misconception], students: pl.DataFrame | None = None) -> list[HeatMap]:
    """Maps of `misconceptions` for `students` (by default, all of the run's), class by class."""
    students = (run.students if students is None else students).sort("class", "name", "student")
    chances = diagnosis_table(run, cleared=True).join(students.lazy(), on="student").select("id", *_HOLDER).collect()
    cells = {(student, id_): Holder(student, *rest) for id_, student, *rest in chances.iter_rows()}
    maps = []
    for (title,), members in students.group_by("class", maintain_order=True):
        blocks = -(-len(members) // MAP_WIDTH)
        for block in members.select("student", "name").iter_slices(-(-len(members) // blocks)):
            columns = tuple(Holder(*row) for row in block.iter_rows())
            rows = tuple(
                (misconception, tuple(cells.get((column.student, misconception.id)) for column in columns))
                for misconception in misconceptions
            )
            maps.append(HeatMap(title or "", columns, rows))
    return maps


def source_shares(run: Run) -> dict[Source, float]:
    """The share of the students' options that rests on each source, or of the group's if there are no students."""
    sources = run.personal.lazy().select(
        pl.col("distractors").explode(empty_as_null=False, keep_nulls=False).struct.field("source")
    )
    if run.personal.is_empty():
        group = [str(distractor.source) for outcome in run.outcomes for distractor in outcome.group]
        sources = pl.LazyFrame({"source": group}, schema={"source": pl.String})
    counts = dict(sources.group_by("source").len().collect().iter_rows())
    return {source: counts[source] / sum(counts.values()) for source in Source if source in counts}
