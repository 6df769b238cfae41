"""`evaluate`: how well each method predicts wrong answers that it has not seen."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from misstep.api.inputs import Sources, as_list
from misstep.api.past import history_from
from misstep.api.settings import Options, settings_from
from misstep.evaluation.experiment import Design, Experiment
from misstep.evaluation.histories import sampled
from misstep.evaluation.methods import OwnMethod
from misstep.evaluation.splits import SPLIT_KINDS, SplitKind, split_distractors, split_responses
from misstep.formats.questions import read_questions
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.saving import write_files
from misstep.formats.sources import InputSource
from misstep.formats.staging import check_writable
from misstep.records import InputError, ModelSettings, Progress, silent
from misstep.records.evaluation import Evaluation
from misstep.records.settings import within
from misstep.reports.evaluation import render

MOST_STUDENTS = 5_000
MOST_REPEATS = 100


def evaluate(
    responses: Sources = None,
    *,
    questions: InputSource | None = None,
    bank: Sources = None,
    out: str | os.PathLike[str] | None = None,
    methods: Sequence[str] = (),
    own: Mapping[str, OwnMethod] | None = None,
    sweeps: Mapping[str, Sequence[float]] | None = None,
    split: SplitKind | None = None,
    students: int | None = None,
    records: int | None = None,
    with_options: bool = False,
    judge: str | ModelSettings | None = None,
    repeats: int = 1,
    go_ahead: Callable[[Evaluation], bool] = lambda preview: True,
    reading: ReadOptions = AUTOMATIC,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Evaluation:
    """Score methods on hidden `responses`, and on the teachers' distractors of `questions`.

    `methods` names methods or families; by default all run that can. `own` adds functions, by name. `sweeps` gives a
    setting other values than the usual. `students` and `records` draw a sample. A `judge` given by name is looked for
    at `base_url`, if there is one. `go_ahead` is shown a preview, with the estimate, before any model is asked.
    If it declines, the preview is returned and nothing is written. Bad input raises `InputError`.
    """
    if not as_list(responses) and questions is None:
        raise InputError("There is nothing to evaluate. Give a file of responses, --questions, or both.")
    if split not in (None, *SPLIT_KINDS):
        raise InputError(f"There is no split {split!r}. Choose among {', '.join(SPLIT_KINDS)}.")
    within("repeats", repeats, 1, MOST_REPEATS)
    within("students", 1 if students is None else students, 1, MOST_STUDENTS)
    within("records", 1 if records is None else records, 1, 100_000_000)
    if isinstance(judge, str):
        judge = ModelSettings(name=judge, base_url=options.get("base_url"), cache=options.get("cache", True))
    if judge and options.get("model") is None:
        options.pop("base_url", None)
    settings = settings_from(options)
    names = [methods] if isinstance(methods, str) else [*methods, *filter(None, [options.get("method")])]
    design = Design(settings=settings, names=names, own=own, sweeps=sweeps, repeats=repeats, judge=judge)

    history = history_from(responses, bank, None, reading)
    history, receipts, splits = sampled(history, students, settings.seed), history.receipts, []
    if history.students.height > MOST_STUDENTS:
        raise InputError(
            f"The log has {history.students.height:,} students, and an evaluation is limited to {MOST_STUDENTS:,}. "
            "Draw a sample with --students."
        )
    if as_list(responses):
        splits.append(split_responses(history, kind=split, seed=settings.seed, records=records, options=with_options))
    if questions is not None:
        asked, receipt = read_questions(questions, options=reading)
        splits.append(split_distractors(asked, history))
        receipts = (*receipts, receipt)

    experiment = Experiment(splits, design, progress)
    preview = replace(experiment.preview(), receipts=receipts)
    if not go_ahead(preview):
        return preview
    if out is not None:
        check_writable(Path(out))
    evaluation = experiment.run(preview)
    if out is not None:
        _save(evaluation, Path(out))
    return evaluation


def _save(evaluation: Evaluation, folder: Path) -> None:
    texts = {
        "results.json": json.dumps(evaluation.to_json(), ensure_ascii=False, indent=2),
        "exchanges.jsonl": "".join(json.dumps(exchange) + "\n" for exchange in evaluation.exchanges),
        "report.html": render(evaluation),
    }
    write_files(folder, {name: text.encode() for name, text in texts.items()})
