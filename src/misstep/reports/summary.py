"""What a run says about a class as a whole. The sums are done in Polars, so that any size of class is quick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from misstep.records import Misconception, Source, Step
from misstep.records.diagnoses import diagnosis_table
from misstep.records.run import DIAGNOSED, Run

NAMES_LISTED = 40
EXAMPLES_TRIED = 4
MAP_WIDTH = 32


@dataclass(frozen=True, slots=True)
class Holder:
    """A student, with the chance that they hold some misconception. The chance is None if the method gives none."""

    student: str
    name: str
    probability: float | None = None

    @property
    def diagnosed(self) -> bool:
        return self.probability is not None and self.probability >= DIAGNOSED

    @property
    def per_cent(self) -> int:
        """The chance, rounded down so that a suspicion never looks like a diagnosis. It is never shown as 100."""
        return min(int(100 * (self.probability or 0) + 1e-9), 99)


@dataclass(frozen=True, slots=True)
class Example:
    """A past response that shows a misconception, with the working that leads to it, if that is known."""

    stem: str
    key: str
    response: str
    steps: tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Reteach:
    """A misconception in a class, with the numbers of students in whom it is diagnosed and suspected.

    `holders` are the `NAMES_LISTED` students likeliest to hold it. `author` names the one who gave the `example`.
    """

    misconception: Misconception
    diagnosed: int
    suspected: int
    holders: tuple[Holder, ...]
    example: Example | None
    author: str


@dataclass(frozen=True, slots=True)
class HeatMap:
    """Misconceptions against as many students of one class as fit across a page. A cell is None without evidence."""

    title: str
    students: tuple[Holder, ...]
    rows: tuple[tuple[Misconception, tuple[Holder | None, ...]], ...]


def example_of(run: Run, misconception: str, evidence: Mapping[str, str]) -> Example:
    """A piece of evidence from a profile, with its working."""
    stem, response = evidence["question"], evidence["response"]
    return Example(
        stem, evidence["answer"], response, run.working(evidence["question_id"], stem, response, misconception)
    )


def reteach_list(run: Run) -> list[Reteach]:
    """The class's misconceptions: those diagnosed in most students first, then those most widely suspected."""
    likeliest = (
        diagnosis_table(run)
        .drop("evidence")
        .join(run.students.lazy().select("student", "name"), on="student")
        .sort("probability", "student", descending=[True, False], nulls_last=True)
        .group_by("id")
        .agg(
            pl.struct("student", "name", "probability").head(NAMES_LISTED).alias("holders"),
            pl.col("diagnosed").sum(),
            suspected=pl.col("diagnosed").not_().sum(),
        )
        .sort("diagnosed", "suspected", "id", descending=[True, True, False])
        .collect()
        .to_dicts()
    )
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
    examples = [
        (example_of(run, id_, evidence[holder.student, id_]), holder.name)
        for holder in holders[:EXAMPLES_TRIED]
        if (holder.student, id_) in evidence
    ]
    example, author = min(
        examples,
        key=lambda pair: (not pair[0].steps, len({step.misconception for step in pair[0].steps} - {None, id_})),
        default=(None, ""),
    )
    return Reteach(run.misconceptions[id_], row["diagnosed"], row["suspected"], holders, example, author)


def heat_maps(run: Run, misconceptions: Sequence[Misconception], students: pl.DataFrame | None = None) -> list[HeatMap]:
    """Maps of `misconceptions` for `students` (by default, all of the run's), class by class."""
    students = (run.students if students is None else students).sort("class", "name", "student")
    chances = (
        diagnosis_table(run)
        .join(students.lazy(), on="student")
        .select("student", "id", "name", "probability")
        .collect()
    )
    cells = {(student, id_): Holder(student, name, chance) for student, id_, name, chance in chances.iter_rows()}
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
