"""`generate`: write personal distractors for new questions, from past answers."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

from misstep import pipeline
from misstep.api.inputs import Sources, as_list
from misstep.api.past import examples_from, history_from
from misstep.api.settings import Options, settings_from
from misstep.engine.plans.texts import with_unused
from misstep.formats.file_dates import check_dated_files
from misstep.formats.folder import EDITS, write_run
from misstep.formats.history import read_history
from misstep.formats.plans import read_plan_files
from misstep.formats.questions import read_questions
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import InputSource, partitions
from misstep.formats.staging import Content, check_writable, locked
from misstep.formats.stored_edits import dump_edits, read_edits
from misstep.parallel import on_cluster
from misstep.pipeline.planning import Inputs
from misstep.quizzes.edited_run import with_edits
from misstep.records import InputError, Progress, Usage, silent
from misstep.records.decisions import Edit
from misstep.records.run import Run
from misstep.reports import class_report


def generate(
    questions: InputSource,
    responses: Sources = None,
    *,
    bank: Sources = None,
    roster: InputSource | None = None,
    plans: Sources = None,
    out: str | os.PathLike[str] | None = None,
    parquet: bool = False,
    cluster: str | None = None,
    reading: ReadOptions = AUTOMATIC,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Run:
    """Write each student their own distractors for `questions`, from their past `responses`.

    Each input is a path, a data frame or records; `responses` and `bank` may be lists of those. `plans` is a file of
    plans, such as a chatbot's reply to `ask`, or a list of such files. With `out`, the run and its report are also
    written to that folder, with the large tables as `parquet` if asked. `cluster` is the address of a Dask scheduler,
    whose workers each read one file of responses at a time. Bad input raises `InputError`.

    Changes that `options` has made in `out` are kept for any question that is the same.
    """
    settings = settings_from(options)
    new, receipt = read_questions(questions, options=reading)
    if cluster is None:
        inputs = Inputs(new, history_from(responses, bank, roster, reading))
        given, plan_receipts = read_plan_files(as_list(plans), inputs.all_questions, reading)
        _check_writable(out)
        examples = examples_from(bank, reading) if settings.model else ()
        run = pipeline.run(*inputs.with_plans(given), settings, progress, bank=examples)
    else:
        logs = partitions(as_list(responses))
        if settings.model or not logs:
            raise InputError("A cluster shares out past responses and asks no model. Give --responses, and no --model.")
        check_dated_files(logs, reading.dates)
        banks, listed = [_absolute(source) for source in as_list(bank)], None if roster is None else _absolute(roster)
        parts = [partial(read_history, [_absolute(log)], banks=banks, roster=listed, options=reading) for log in logs]
        given, plan_receipts = read_plan_files(as_list(plans), new, reading)
        with on_cluster(cluster) as workers:
            _check_writable(out)
            run = pipeline.run_on(workers, new, parts, settings, progress, given)
    run = replace(run, receipts=(receipt, *run.receipts, *plan_receipts), plans=with_unused(run.plans, given))
    return run if out is None else save(run, out, parquet=parquet)


def estimate(
    questions: InputSource,
    responses: Sources = None,
    *,
    bank: Sources = None,
    roster: InputSource | None = None,
    plans: Sources = None,
    reading: ReadOptions = AUTOMATIC,
    **options: Unpack[Options],
) -> Usage:
    """About how many calls and tokens `generate` would send to its model, with a cold cache. Nothing is sent."""
    new, _ = read_questions(questions, options=reading)
    inputs = Inputs(new, history_from(responses, bank, roster, reading))
    given, _ = read_plan_files(as_list(plans), inputs.all_questions, reading)
    return pipeline.estimate(*inputs.with_plans(given), settings_from(options), examples_from(bank, reading))


def save(
    run: Run,
    out: str | os.PathLike[str],
    *,
    parquet: bool = False,
    edits: Mapping[str, tuple[Edit, ...]] | None = None,
) -> Run:
    """Write an unedited run and its report to a folder. If that fails, an earlier run there stays whole.

    It is written and returned with the teacher's `edits`, which by default are those that the folder has.
    """
    folder = Path(out)
    with locked(folder):
        earlier = read_edits(folder).edits
        run, record = with_edits(run, earlier if edits is None else edits)
        pages: dict[str, Content] = {"report.html": lambda stream: stream.write(class_report.render(run).encode())}
        if run.plans:
            pages["plans.txt"] = run.plans.encode()
        if earlier or record.edits:
            pages[EDITS] = dump_edits(record)
        write_run(run, folder, pages, parquet=parquet)
    return run


def _check_writable(out: str | os.PathLike[str] | None) -> None:
    if out is not None:
        check_writable(Path(out))
        read_edits(Path(out))  # A damaged file is reported before the work is done.


def _absolute(source: InputSource) -> InputSource:
    """The source with an absolute path, since a worker has another working folder."""
    return Path(source).absolute() if isinstance(source, str | os.PathLike) else source
