"""The output folder of a run, written whole or not at all, and read back."""

import json
import os
import tempfile
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from misstep.records import (
    Distractor,
    InputError,
    Misconception,
    ModelSettings,
    Notice,
    Picture,
    PrototypeSettings,
    Question,
    Receipt,
    SearchSettings,
    Settings,
    Source,
    Step,
    Usage,
)
from misstep.records.history import STUDENTS
from misstep.records.run import PERSONAL, PROFILES, Outcome, Run

FORMAT_VERSION = 1
Json = dict[str, Any]
_TABLES = {"students": STUDENTS, "personal": PERSONAL, "profiles": PROFILES}


@contextmanager
def staged(folder: Path, *, replacing: Iterable[str] = ()) -> Iterator[Path]:
    """A place to write files, which take the place of their namesakes in `folder` only once all are written.

    The files named in `replacing` then go, and whatever else the folder holds stays.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as name:
            yield Path(name)
            written = sorted(Path(name).iterdir())
            if blocked := [file.name for file in written if (folder / file.name).is_dir()]:
                raise InputError(f"{folder / blocked[0]}: this is a folder. Move it, or choose another --out.")
            for file in written:
                os.replace(file, folder / file.name)  # noqa: PTH105
            for gone in replacing:
                (folder / gone).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror or error}). Choose another --out.") from error


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all of some files, or none."""
    with staged(folder) as place:
        for name, data in files.items():
            (place / name).write_bytes(data)


def check_writable(folder: Path) -> None:
    """Fail now, rather than after the work is done."""
    with staged(folder):
        pass


def write_run(run: Run, folder: Path, pages: Mapping[str, Callable[[], str]], *, parquet: bool = False) -> None:
    """Write a run's files, and the `pages` beside them. Its tables take the place of an earlier run's in any format."""
    suffix, other = ("parquet", "jsonl") if parquet else ("jsonl", "parquet")
    stale = [f"{name}.{other}" for name in _TABLES] if _format_of_tables(folder) == other else []
    with staged(folder, replacing=stale) as place, ThreadPoolExecutor(1) as aside:
        # Polars writes without the interpreter, which meanwhile draws the pages.
        tables = aside.submit(_write_tables, run, place, suffix)
        _write_lines(place / "questions.jsonl", map(_question_line, run.outcomes))
        _write_lines(place / "group.jsonl", map(_group_line, run.outcomes))
        _write_lines(place / "misconceptions.jsonl", map(asdict, run.misconceptions.values()))
        summary = _summary(run) | {"tables": suffix}
        (place / "run.json").write_text(json.dumps(summary, ensure_ascii=False, indent=2), encoding="utf-8")
        for name, page in pages.items():
            (place / name).write_text(page(), encoding="utf-8")
        tables.result()


def _write_tables(run: Run, folder: Path, suffix: str) -> None:
    for name in _TABLES:
        table: pl.DataFrame = getattr(run, name).clone()  # Polars locks a frame while writing it, and pages read these
        (table.write_parquet if suffix == "parquet" else table.write_ndjson)(folder / f"{name}.{suffix}")


def read_run(folder: Path) -> Run:
    """The run that a folder holds."""
    try:
        summary = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        if summary["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder}: a newer Misstep wrote this folder. Upgrade Misstep to read it.")
        suffix = _format_of_tables(folder)
        tables = {name: _read_table(folder / f"{name}.{suffix}", schema) for name, schema in _TABLES.items()}
        lines = zip(_read_lines(folder / "questions.jsonl"), _read_lines(folder / "group.jsonl"), strict=True)
        return Run(
            settings=_settings(summary["settings"]),
            outcomes=tuple(_outcome(*pair) for pair in lines),
            students=tables["students"],
            personal=tables["personal"],
            profiles=tables["profiles"],
            misconceptions={line["id"]: Misconception(**line) for line in _read_lines(folder / "misconceptions.jsonl")},
            responses_read=summary["responses_read"],
            receipts=tuple(map(_receipt, summary["receipts"])),
            notices=_notices(summary["notices"]),
            usage=Usage(**{name: summary[name] for name in asdict(Usage())}),
            partial=summary["partial"],
            simulated=summary["simulated"],
        )
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, pl.exceptions.PolarsError) as error:
        raise InputError(
            f"{folder}: this is not a whole output folder ({error}). Run `misstep generate` again."
        ) from error


def _format_of_tables(folder: Path) -> str | None:
    """That of the run which a folder holds, if it holds one. A user's own `students.parquet` is no run's."""
    try:
        summary = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        return "parquet" if summary.get("tables") == "parquet" else "jsonl" if "format_version" in summary else None
    except (OSError, ValueError, AttributeError):
        return None


def question_to_json(question: Question) -> Json:
    return {
        "question_id": question.id,
        "question": question.stem,
        "answer": question.key,
        "distractors": list(question.distractors),
        "key_place": question.key_place,
        "concept": question.concept,
        "expression": question.expression,
        "pictures": [asdict(picture) | {"data": b64encode(picture.data).decode()} for picture in question.pictures],
    }


def question_from_json(line: Json) -> Question:
    pictures = tuple(Picture(**picture | {"data": b64decode(picture["data"])}) for picture in line["pictures"])
    fields = {name: line[name] for name in ("concept", "expression", "key_place")}
    return Question(
        line["question"], line["answer"], line["question_id"], tuple(line["distractors"]), **fields, pictures=pictures
    )


def _question_line(outcome: Outcome) -> Json:
    how = {"reader": outcome.reader, "reading": outcome.reading, "offered": list(map(asdict, outcome.offered))}
    trust = {"understood": outcome.understood, "calculation": outcome.calculation, "check": list(outcome.check)}
    return question_to_json(outcome.question) | trust | how


def _group_line(outcome: Outcome) -> Json:
    note = {"note": outcome.note} if outcome.note else {}
    return {"question_id": outcome.question.id, "distractors": list(map(asdict, outcome.group)), **note}


def _summary(run: Run) -> Json:
    return {
        "format_version": FORMAT_VERSION,
        "settings": asdict(run.settings),
        "students": run.students.height,
        "questions": len(run.outcomes),
        "responses_read": run.responses_read,
        "left_out": [asdict(notice) for receipt in run.receipts for notice in receipt.left_out],
        "notices": list(map(asdict, run.notices)),
        "receipts": list(map(asdict, run.receipts)),
        **asdict(run.usage),
        "partial": run.partial,
        "simulated": run.simulated,
    }


def _outcome(asked: Json, group: Json) -> Outcome:
    ranked, offered = (tuple(map(_distractor, lines)) for lines in (group["distractors"], asked["offered"]))
    return Outcome(
        question_from_json(asked),
        asked["reader"],
        asked["reading"],
        ranked,
        offered,
        group.get("note", ""),
        understood=asked.get("understood", False),
        calculation=asked.get("calculation"),
        check=tuple(asked.get("check", ())),
    )


def _distractor(line: Json) -> Distractor:
    fields: Json = line | {"source": Source(line["source"]), "steps": tuple(Step(**step) for step in line["steps"])}
    return Distractor(**fields)


def _settings(saved: Json) -> Settings:
    model = ModelSettings(**saved["model"]) if saved["model"] else None
    prototype = PrototypeSettings(**saved.get("prototype", {}))
    fields: Json = saved | {"search": SearchSettings(**saved["search"]), "prototype": prototype, "model": model}
    return Settings(**fields)


def _receipt(saved: Json) -> Receipt:
    fields: Json = saved | {name: _notices(saved[name]) for name in ("left_out", "notes")}
    return Receipt(**fields)


def _notices(saved: Iterable[Json]) -> tuple[Notice, ...]:
    return tuple(Notice(**each) for each in saved)


def _write_lines(file: Path, lines: Iterable[Json]) -> None:
    file.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")


def _read_table(file: Path, schema: pl.Schema) -> pl.DataFrame:
    with file.open("rb") as stream:
        if file.suffix == ".parquet":
            return pl.read_parquet(stream, schema=schema)
        # Lists parsed from JSON take fifteen times their size, so they are read in batches and packed by way of Arrow.
        batches = (b"".join(lines) for lines in iter(lambda: stream.readlines(1 << 22), []))
        packed = (pl.read_ndjson(batch, schema=schema).write_ipc(None).getvalue() for batch in batches)
        return pl.concat([schema.to_frame(), *map(pl.read_ipc, packed)])


def _read_lines(file: Path) -> list[Json]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]
