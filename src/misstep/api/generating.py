"""`generate`: past answers and new questions in, personal distractors out."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack, cast

from misstep import pipeline
from misstep.api.options import Options, settings_from
from misstep.formats.folder import check_writable, write_run
from misstep.formats.history import read_history
from misstep.formats.options import AUTOMATIC, ReadOptions
from misstep.formats.questions import read_questions
from misstep.formats.sources import Source
from misstep.records import Progress, Question, Usage, silent
from misstep.records.run import Run
from misstep.reports import class_report

Sources = Source | Sequence[Source] | None


def generate(
    questions: Source,
    responses: Sources = None,
    *,
    bank: Sources = None,
    roster: Source | None = None,
    out: str | os.PathLike[str] | None = None,
    reading: ReadOptions = AUTOMATIC,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Run:
    """Write each student their own distractors for `questions`, from their past `responses`.

    Each input is a path, a data frame or records; `responses` and `bank` may be lists of those. With `out`, the run
    and its report are also written to that folder. Bad input raises `InputError`.
    """
    settings = settings_from(options)
    new, receipt = read_questions(questions, options=reading)
    history = read_history(several(responses), banks=several(bank), roster=roster, options=reading)
    if out is not None:
        check_writable(Path(out))
    run = pipeline.run(new, history, settings, progress)
    run = replace(run, receipts=(receipt, *run.receipts))
    if out is not None:
        save(run, out)
    return run


def estimate(
    questions: Source,
    responses: Sources = None,
    *,
    bank: Sources = None,
    roster: Source | None = None,
    reading: ReadOptions = AUTOMATIC,
    **options: Unpack[Options],
) -> Usage:
    """About how many calls and tokens `generate` would send to its model, with a cold cache. Nothing is sent."""
    new, _ = read_questions(questions, options=reading)
    history = read_history(several(responses), banks=several(bank), roster=roster, options=reading)
    return pipeline.estimate(new, history, settings_from(options))


def save(run: Run, out: str | os.PathLike[str]) -> None:
    """Write a run and its report to a folder. If that fails, an earlier run there stays whole."""
    write_run(run, Path(out), {"report.html": class_report.render(run)})


def several(sources: Sources) -> Sequence[Source]:
    """A list of sources, from none, one or several. A list of records is one."""
    if isinstance(sources, list | tuple) and not (sources and isinstance(sources[0], Mapping | Question)):
        return sources
    return [] if sources is None else [cast("Source", sources)]
