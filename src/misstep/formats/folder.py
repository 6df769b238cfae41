"""The output folder of a run: what each file holds, and how it is read back.

Records are read by their type annotations, so a new field needs no code here. Give it a default, which folders written
without it will then take. A new field of `Run` itself must be added to `_summary`.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from misstep.formats.question_json import question_from_json, question_to_json
from misstep.formats.saving import CHECKSUMS, read_checksums, write_run_files
from misstep.formats.staging import Content, holding_lock, locked
from misstep.formats.stored_history import load_history, write_history
from misstep.quizzes.checks import Filler, fillers
from misstep.quizzes.limits import MOST_STUDENTS
from misstep.reading import read_problem
from misstep.records import InputError
from misstep.records.history import STUDENTS
from misstep.records.run import MISTAKES, PERSONAL, PROFILES, Outcome, Run

FORMAT_VERSION = 1
EDITS = "edits.json"
PAST = "past.json"
Json = dict[str, Any]
_TABLES = {"students": STUDENTS, "personal": PERSONAL, "profiles": PROFILES, "mistakes": MISTAKES}
_BATCH_BYTES = 4 * 2**20


def write_run(run: Run, folder: Path, pages: Mapping[str, Content], *, parquet: bool = False) -> None:
    """Write a run's files, and the `pages` beside them. An earlier run's tables are replaced, whatever their format."""
    suffix, other_suffix = ("parquet", "jsonl") if parquet else ("jsonl", "parquet")
    texts = {
        "questions.jsonl": _as_lines(map(partial(_question_line, fillers(run)), run.outcomes)),
        "group.jsonl": _as_lines(map(_group_line, run.outcomes)),
        "misconceptions.jsonl": _as_lines(map(asdict, run.misconceptions.values())),
        "run.json": json.dumps(_summary(run) | {"tables": suffix}, ensure_ascii=False, indent=2),
    }
    files = {**pages, **{name: text.encode() for name, text in texts.items()}}
    for name in _TABLES:
        table: pl.DataFrame = getattr(run, name)
        files[f"{name}.{suffix}"] = table.write_parquet if parquet else table.write_ndjson
    if run.history and run.students.height <= MOST_STUDENTS:  # A run too large to export has nothing to mark.
        files[PAST] = partial(write_history, run.history, run.students)
    with locked(folder):
        earlier_suffix = suffix_of_tables(folder)
        stale = [f"{name}.{other_suffix}" for name in _TABLES] if earlier_suffix == other_suffix else []
        stale += [PAST] if PAST not in files and PAST in read_checksums(folder / CHECKSUMS) else []
        write_run_files(folder, files, state=[EDITS], own=_without_checksums(folder, earlier_suffix), deleted=stale)


def _without_checksums(folder: Path, suffix: str | None) -> set[str]:
    """The files of a run from the first release, which recorded no checksums."""
    if suffix is None:
        return set()
    names = {f"{name}.jsonl" for name in ("questions", "group", "misconceptions")} | {"run.json", "report.html"}
    return (names | {f"{name}.{suffix}" for name in _TABLES.keys() - {"mistakes"}}) - read_checksums(
        folder / CHECKSUMS
    ).keys()


@holding_lock
def read_run(folder: Path) -> Run:
    """The run that a folder holds."""
    try:
        summary = _read_summary(folder)
        if summary["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder}: a newer Misstep wrote this folder. Upgrade Misstep to read it.")
        suffix = suffix_of_tables(folder)
        names = _TABLES.keys() - ([] if "unexplained" in summary else ["mistakes"])  # The first release had neither.
        tables = {name: _read_table(folder / f"{name}.{suffix}", _TABLES[name]) for name in names}
        lines = zip(_read_lines(folder / "questions.jsonl"), _read_lines(folder / "group.jsonl"), strict=True)
        records = {
            "outcomes": [_outcome_fields(question_line, group_line) for question_line, group_line in lines],
            "misconceptions": {line["id"]: line for line in _read_lines(folder / "misconceptions.jsonl")},
            "usage": summary,  # Its fields stand at the top level of run.json.
            "plans": plans.read_text("utf-8-sig", "replace") if (plans := folder / "plans.txt").is_file() else "",
        }
        # Settings are stored as a program gave them, which may be 0 for False or 1e3 for 1000.
        run = msgspec.convert(summary | records | tables, Run, strict=False)
        has_past = PAST in read_checksums(folder / CHECKSUMS) and (folder / PAST).is_file()
        return replace(run, history=load_history((folder / PAST).read_bytes(), run.students)) if has_past else run
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError, pl.exceptions.PolarsError) as error:
        raise InputError(
            f"{folder}: this is not a whole output folder ({error}). Run `misstep generate` again."
        ) from error


def _question_line(filler_of: Mapping[str, Filler], outcome: Outcome) -> Json:
    """The question, every field of its outcome that `_group_line` does not hold, and a word on any filler."""
    names = (field.name for field in fields(outcome) if field.name not in ("question", "group", "note"))
    rest: Json = {name: msgspec.to_builtins(getattr(outcome, name)) for name in names}
    return question_to_json(outcome.question) | rest | {"filler": str(filler_of[outcome.question.id])}


def _group_line(outcome: Outcome) -> Json:
    note = {"note": outcome.note} if outcome.note else {}
    return {"question_id": outcome.question.id, "distractors": msgspec.to_builtins(outcome.group), **note}


def _outcome_fields(question_line: Json, group_line: Json) -> Json:
    question = question_from_json(question_line)
    if "understood" not in question_line:  # The first release did not say what to check.
        problem = read_problem(question)
        question_line |= {"understood": problem.is_understood and not problem.fault, "check": problem.checks}
    return question_line | group_line | {"question": question, "group": group_line["distractors"]}


def _summary(run: Run) -> Json:
    return {
        "format_version": FORMAT_VERSION,
        "settings": asdict(run.settings),
        "students": run.students.height,
        "questions": len(run.outcomes),
        "responses_read": run.responses_read,
        "left_out": [asdict(notice) for receipt in run.receipts for notice in receipt.left_out],
        "notices": list(map(asdict, run.notices)),
        "unexplained": asdict(run.unexplained),
        "receipts": list(map(asdict, run.receipts)),
        **asdict(run.usage),
        "partial": run.partial,
        "simulated": run.simulated,
    }


def _read_summary(folder: Path) -> Json:
    summary: Json = json.loads((folder / "run.json").read_text(encoding="utf-8"))
    return summary


def suffix_of_tables(folder: Path) -> str | None:
    """The suffix of the tables of the run in a folder, or None if it holds no run.

    This comes from run.json, so that a user's own `students.parquet` is never taken for a run's and deleted.
    """
    try:
        summary = _read_summary(folder)
        if summary.get("tables") == "parquet":
            return "parquet"
    except (OSError, ValueError, AttributeError):
        return None
    return "jsonl" if "format_version" in summary else None


def _read_table(file: Path, schema: pl.Schema) -> pl.DataFrame:
    with file.open("rb") as stream:
        if file.suffix == ".parquet":
            return pl.read_parquet(stream).match_to_schema(schema, missing_struct_fields="insert")
        # List columns parsed from JSON take fifteen times the memory that they need. A round trip through Arrow
        # compacts them, so the file is read in batches and each batch is compacted at once.
        batches = (b"".join(lines) for lines in iter(lambda: stream.readlines(_BATCH_BYTES), []))
        compacted = (pl.read_ndjson(batch, schema=schema).write_ipc(None).getvalue() for batch in batches)
        return pl.concat([schema.to_frame(), *map(pl.read_ipc, compacted)])


def _as_lines(lines: Iterable[Json]) -> str:
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _read_lines(file: Path) -> list[Json]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]
