"""`report.html`: what to reteach, who holds what, the next questions, and a page for each student."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

from misstep.quizzes.checks import fillers
from misstep.quizzes.writing.review import review
from misstep.records import Misconception
from misstep.records.diagnoses import diagnosis_table
from misstep.records.run import Run
from misstep.reports.pages import environment
from misstep.reports.summary import (
    Example,
    Holder,
    cleared_list,
    example_of,
    example_without_working,
    heat_maps,
    reteach_list,
    source_shares,
)
from misstep.reports.unexplained import Mistakes, left_over, mistakes_of

STUDENT_PAGES = 150
QUESTIONS_SHOWN = 200
QUESTIONS_ON_A_PAGE = 20
MAP_ROWS = 12
WORKED_ON_A_PAGE = 3


class Diagnosis(NamedTuple):
    """A misconception that a student holds, may hold or held. For their likeliest, the first example has working."""

    misconception: Misconception
    holder: Holder
    examples: tuple[Example, ...]
    lessons: list[dict[str, Any]]


class StudentPage(NamedTuple):
    """A student's diagnoses, and their distractors by question id."""

    student: Holder
    group: str
    diagnoses: list[Diagnosis]
    mistakes: Mistakes | None
    distractors: dict[str, list[dict[str, Any]]]

    @property
    def statuses(self) -> Counter[str]:
        return Counter(diagnosis.holder.status for diagnosis in self.diagnoses)


def render(run: Run) -> str:
    """The class report, as one page that needs no network and runs no script.

    Its totals count every student. Past `STUDENT_PAGES`, only those with most diagnoses are shown one by one.
    """
    reteach = reteach_list(run)
    counts = diagnosis_table(run).group_by("student").agg(pl.col("diagnosed").sum()).collect()
    shown = (
        run.students.join(counts, on="student", how="left")
        .join(run.mistakes.select("student", "struggling"), on="student", how="left")
        .with_columns(pl.col("diagnosed").fill_null(0))
        .sort("diagnosed", "struggling", "student", descending=[True, True, False], nulls_last=True)
        .head(STUDENT_PAGES)
        .sort("class", "name", "student")
        .drop("diagnosed", "struggling")
    )
    anchors = {student: f"#student-{number}" for number, student in enumerate(shown["student"], 1)}
    template = environment().get_template("report.html")
    return template.render(
        run=run,
        reteach=reteach,
        cleared=cleared_list(run),
        left_over=left_over(run),
        diagnosed=(counts["diagnosed"] > 0).sum(),
        maps=heat_maps(run, [topic.misconception for topic in reteach[:MAP_ROWS]], shown) if reteach else [],
        shares=source_shares(run),
        outcomes=run.outcomes[:QUESTIONS_SHOWN],
        next_outcomes=run.outcomes[:QUESTIONS_ON_A_PAGE],
        to_check=[number for number, outcome in enumerate(run.outcomes, 1) if outcome.check],
        fillers=fillers(run),
        reviews=review([outcome.question for outcome in run.outcomes], seed=run.settings.seed),
        pages=_pages(run, shown),
        link=anchors.get,
    )


def diagnoses_of(run: Run, names: Mapping[str, str]) -> dict[str, list[Diagnosis]]:
    """What each of some students is thought to hold, or has cleared. `names` has their names by their ids."""
    among = pl.col("student").is_in(list(names))
    diagnoses: dict[str, list[Diagnosis]] = defaultdict(list)
    for row in diagnosis_table(run, cleared=True).filter(among).collect().to_dicts():
        student, id_, evidence = row["student"], row["id"], row["evidence"]
        examples = list(map(example_without_working, evidence))
        if evidence and len(diagnoses[student]) < WORKED_ON_A_PAGE:
            examples[0] = example_of(run, id_, evidence[0])
        holder = Holder(student, names[student], row["probability"], row["status"], row["last_tested"])
        diagnoses[student].append(Diagnosis(run.misconceptions[id_], holder, tuple(examples), row["lessons"] or []))
    return diagnoses


def _pages(run: Run, students: pl.DataFrame) -> list[StudentPage]:
    names = dict(students.select("student", "name").iter_rows())
    diagnoses, among = diagnoses_of(run, names), pl.col("student").is_in(list(names))
    mistakes = mistakes_of(run, names)
    asked = pl.col("question_id").is_in([outcome.question.id for outcome in run.outcomes[:QUESTIONS_ON_A_PAGE]])
    distractors: dict[str, dict[str, list[dict[str, Any]]]] = defaultdict(dict)
    for student, question, options in run.personal.filter(among & asked).iter_rows():
        distractors[student][question] = options[:3]
    return [
        StudentPage(Holder(student, name), group or "", diagnoses[student], mistakes.get(student), distractors[student])
        for student, name, group in students.select("student", "name", "class").iter_rows()
    ]
