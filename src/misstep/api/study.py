"""`start_study` and `measure_study`: the paper's user study, for a school to repeat."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Unpack

import polars as pl

from misstep import pipeline
from misstep.api.export import Exported, export
from misstep.api.generate import save
from misstep.api.inputs import Sources
from misstep.api.past import history_from
from misstep.api.settings import Options, settings_from
from misstep.evaluation import study
from misstep.formats.exports import format_named
from misstep.formats.exports.handout_store import read_handouts, read_mark_book
from misstep.formats.exports.tables import as_csv
from misstep.formats.questions import read_questions
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.saving import write_files
from misstep.formats.sources import InputSource
from misstep.formats.staging import check_writable, holding_lock
from misstep.quizzes.marks import MarkedScript
from misstep.records import InputError, Notice, Progress, Receipt, silent

GROUPS = "groups.json"


@dataclass(frozen=True, slots=True)
class Started:
    """`groups` has each student's `arm`, `pair` and `past_error_rate`, and `quizzes` what to hand out to each arm."""

    groups: pl.DataFrame
    quizzes: Mapping[str, Exported]
    receipts: tuple[Receipt, ...]
    notices: tuple[Notice, ...]


def start_study(
    questions: InputSource,
    responses: Sources,
    *,
    out: str | os.PathLike[str],
    bank: Sources = None,
    roster: InputSource | None = None,
    format: str = "pdf",
    reading: ReadOptions = AUTOMATIC,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Started:
    """Assign students to two groups matched on past error rate, and write each group's quiz in a folder under `out`.

    The control gets the teacher's distractors, and the treatment one personal and the class's commonest. Both get
    "None of the above". Each folder is an ordinary run, to be marked with `mark`.
    """
    folder, settings = Path(out), settings_from(options)
    format_named(format)
    if (folder / GROUPS).exists():
        raise InputError(f"{folder}: a study has been started here, and its groups must stay. Choose another --out.")
    asked, receipt = read_questions(questions, options=reading)
    if bare := next((question for question in asked if not question.distractors), None):
        raise InputError(f"{receipt.file}: question {bare.id} has no distractors for the control group. Add yours.")
    history = history_from(responses, bank, roster, reading)
    groups, unassigned = study.assign(history, settings.seed)
    check_writable(folder)
    run = pipeline.run(asked, history, settings, progress)
    run, quizzes = replace(run, receipts=(receipt, *run.receipts)), {}
    for arm, own in study.quizzes(run, groups).items():
        save(own, folder / arm)
        quizzes[arm] = export(folder / arm, format=format, out=folder / arm, versions="all", none_of_the_above=True)
    write_files(folder, {GROUPS: groups.write_json().encode(), "groups.csv": as_csv(groups)})
    return Started(groups, quizzes, run.receipts, (*unassigned, *run.notices))


def measure_study(folder: str | os.PathLike[str]) -> study.StudyResults:
    """Each group's error, abstain and personal rates, once both are marked. They are also written to `study.json`."""
    folder = Path(folder)
    try:
        groups = pl.read_json((folder / GROUPS).read_bytes(), schema=study.GROUPS)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{folder}: it holds no study. Name the folder that `misstep study start` wrote.") from error
    findings = study.measure(groups, {arm: _results(folder / arm) for arm in study.ARMS})
    write_files(folder, {"study.json": json.dumps(asdict(findings), indent=2).encode()})
    return findings


@holding_lock
def _results(folder: Path) -> list[MarkedScript]:
    return [result for handout in read_handouts(folder) for result in read_mark_book(folder, handout).results(handout)]
