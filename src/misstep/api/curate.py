"""`curate`: a raw log in, a data set for experiments out."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from misstep.api.generate import Sources, history_from, several
from misstep.evaluation import curation
from misstep.formats.exports.tables import as_csv
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.results import eedi
from misstep.formats.sources import InputSource
from misstep.formats.staging import write_files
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

    `times` is the Eedi challenge's answer metadata. `students` draws a sample of those who qualify. Bad input, and a
    log of which nothing is left, raise `InputError`.
    """
    within("days", days, 1, 10_000)
    within("fewest past", fewest_past, 0, 100_000)
    if students is not None:
        within("students", students, 1, 100_000_000)
    logs = responses if times is None else eedi.with_times(several(responses), times, reading)
    history = history_from(logs, bank, None, reading)
    curated = curation.curate(history, days=days, fewest_past=fewest_past, students=students, seed=seed)
    if out is not None:
        _save(curated, Path(out))
    return curated


def _save(curated: curation.Curated, folder: Path) -> None:
    tables = {"responses": curated.responses, "past": curated.past, "test": curated.test, "left_out": curated.left_out}
    account = {
        "statistics": curated.statistics,
        "left_out": curated.reasons,
        "notices": [asdict(each) for each in curated.notices],
        "receipts": [asdict(each) for each in curated.receipts],
    }
    files = {f"{name}.csv": as_csv(table) for name, table in tables.items()}
    write_files(folder, files | {"curation.json": json.dumps(account, ensure_ascii=False, indent=2).encode()})
