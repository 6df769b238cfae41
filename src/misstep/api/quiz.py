"""`misstep.quiz`: new questions, with numbers chosen for what they reveal."""

import os
from dataclasses import replace
from pathlib import Path

from misstep.api.inputs import Sources, as_list
from misstep.formats.exports.questions import questions_csv, questions_workbook
from misstep.formats.folder import read_run
from misstep.formats.plans import read_plan_files
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.saving import write_files
from misstep.formats.sources import InputSource
from misstep.pipeline.planning import Inputs
from misstep.quizzes.writing import writer
from misstep.quizzes.writing.follow_up import following_up
from misstep.quizzes.writing.topic_quiz import Difficulty, on_topic
from misstep.quizzes.writing.written_quiz import WrittenQuiz
from misstep.records import InputError, Progress, silent
from misstep.records.history import History
from misstep.records.run import Run

_WRITERS = {".csv": questions_csv, ".xlsx": questions_workbook}


def quiz(
    *,
    topic: str | None = None,
    age: int | None = None,
    difficulty: Difficulty | None = None,
    like: InputSource | None = None,
    follow_up: str | os.PathLike[str] | Run | None = None,
    plans: Sources = None,
    count: int | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    reading: ReadOptions = AUTOMATIC,
    progress: Progress = silent,
) -> WrittenQuiz:
    """Write questions on a `topic`, `like` some of your own, or to `follow_up` a run or its folder.

    A `topic` is a name, your own words or a Common Core code, and `age` and `difficulty` narrow it.

    `count` is 10 by default, or one for each usable question of `like`. The result's `questions` can go straight to
    `generate`. With `out`, a .csv or .xlsx file, they are also written there. `plans` is a file of plans, or a
    list of files, as for `generate`. Bad input raises `InputError`.
    """
    if sum(source is not None for source in (topic, like, follow_up)) != 1:
        raise InputError("Give exactly one of --topic, --like and --follow-up.")
    if topic is not None and as_list(plans):
        raise InputError("Plans are for your own questions. Give --plans with --like or --follow-up.")
    if topic is None and (age is not None or difficulty is not None):
        raise InputError("--age and --difficulty choose among a topic's questions. Give them with --topic.")
    if out is not None:
        _check_out(Path(out), like)
    if topic is not None:
        written = on_topic(topic, age=age, difficulty=difficulty, count=count, seed=seed)
    elif follow_up is not None:
        run = follow_up if isinstance(follow_up, Run) else read_run(Path(follow_up))
        given, _ = read_plan_files(as_list(plans), [outcome.question for outcome in run.outcomes], reading)
        written = following_up(run, count=count, seed=seed, plans=given)
    else:
        from misstep.formats.questions import read_questions

        assert like is not None
        questions, receipt = read_questions(like, options=reading)
        given, plan_receipts = read_plan_files(as_list(plans), questions, reading)
        planned = Inputs(questions, History()).with_plans(given).with_gaps_filled({}).questions
        written = writer.like(planned, count=count, seed=seed, progress=progress)
        notes = (note for read in (receipt, *plan_receipts) for note in read.notes)
        written = replace(written, left_out=(*receipt.left_out, *written.left_out), notes=(*notes, *written.notes))
    if out is not None:
        file = Path(out)
        write_files(file.parent, {file.name: _WRITERS[file.suffix.lower()](written)})
    return written


def _check_out(out: Path, like: InputSource | None) -> None:
    if out.suffix.lower() not in _WRITERS:
        raise InputError(f"{out}: a quiz is written as a table. Give --out a name that ends in .csv or .xlsx.")
    if isinstance(like, str | os.PathLike) and os.path.realpath(like) == os.path.realpath(out):
        raise InputError(f"{out}: this would replace your own questions. Choose another --out.")
