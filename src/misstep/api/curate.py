"""`curate`: make a data set for experiments from a raw log."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from misstep.api.inputs import Sources, as_list
from misstep.api.past import history_from
from misstep.evaluation import curation
from misstep.formats.exports.tables import as_csv
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.results import eedi
from misstep.formats.saving import write_files
from misstep.formats.sources import InputSource
from misstep.records.settings import within


def curate(
    responses: Sources,
    *,
    bank: Sources = None,
    times: InputSource | None = None,
    out: str | os.PathLike[str] | None = None,
    days: int = 7,
    fewest_past: int = 5,
    students: int | None = None,
    seed: int = 0,
    reading: ReadOptions = AUTOMATIC,
) -> curation.Curated:
    """Keep a window of `days` for each student and the questions that stand alone, and split them into past and test.

    `times` is the Eedi challenge's answer metadata. `students` draws a sample of those who qualify. `InputError` is
    raised for bad input, and if nothing is left.
    """
    within("days", days, 1, 10_000)
    within("fewest past", fewest_past, 0, 100_000)
    if students is not None:
        within("students", students, 1, 100_000_000)
    logs = responses if times is None else eedi.with_times(as_list(responses), times, reading)
    history = history_from(logs, bank, None, reading)
    curated = curation.curate(history, days=days, fewest_past=fewest_past, students=students, seed=seed)
    if out is not None:
        _save(curated, Path(out))
    return curated


def _save(curated: curation.Curated, folder: Path) -> None:
    tables = {"responses": curated.responses, "past": curated.past, "test": curated.test, "left_out": curated.left_out}
    summary = {
        "statistics": curated.statistics,
        "left_out": curated.reasons,
        "notices": [asdict(notice) for notice in curated.notices],
        "receipts": [asdict(receipt) for receipt in curated.receipts],
    }
    files = {f"{name}.csv": as_csv(table) for name, table in tables.items()}
    write_files(folder, files | {"curation.json": json.dumps(summary, ensure_ascii=False, indent=2).encode()})
