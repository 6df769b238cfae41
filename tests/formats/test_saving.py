"""No one's file is overwritten, and a folder changes whole or not at all."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

import misstep
from misstep.api import mark as marking
from misstep.formats import staging
from misstep.formats.saving import CHECKSUMS, write_files, write_run_files
from misstep.records import InputError

RELEASED = Path(__file__).parent / "released_folders"
QUESTIONS = '{"question": "2/3 + 1/4", "answer": "11/12", "source": "my own notes"}\n'
CLASS = [{"student": name} for name in ("Ann", "Bo")]


def contents(folder):
    """Everything under a folder, hidden or not, with None for a folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")
    }


def run_command(*arguments, **environment):
    command = [sys.executable, "-m", "misstep", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | environment, check=True
    ).stdout


@pytest.fixture
def week(tmp_path):
    misstep.generate([{"question": "2/3 + 1/4", "answer": "11/12"}], roster=CLASS, out=tmp_path / "week")
    misstep.export(tmp_path / "week", format="xlsx", out=tmp_path / "quiz.xlsx")
    return tmp_path / "week"


@pytest.mark.parametrize("write", [write_files, write_run_files])
def test_only_a_file_that_misstep_wrote_and_no_one_edited_is_replaced(tmp_path, caplog, write):
    (tmp_path / "a.csv").write_bytes(b"mine")
    write(tmp_path, {"a.csv": b"first"})
    write(tmp_path, {"a.csv": b"second"})
    (tmp_path / "a.csv").write_bytes(b"second, edited")
    write(tmp_path, {"a.csv": b"third"})
    found = {name: data for name, data in contents(tmp_path).items() if name != CHECKSUMS}
    assert found == {"a.csv": b"third", "a-1.csv": b"mine", "a-2.csv": b"second, edited"}
    assert caplog.messages == [
        f"{tmp_path / 'a.csv'} was already there, so it was kept as {tmp_path / 'a-1.csv'}.",
        f"{tmp_path / 'a.csv'} had been edited, so it was kept as {tmp_path / 'a-2.csv'}.",
    ]


def test_quiz_states_where_it_kept_a_file_even_if_output_is_redirected_in_a_code_page(tmp_path):
    (tmp_path / "Łukasz.csv").write_bytes(b"mine")
    said = run_command(
        "quiz", "--topic", "fractions", "--count", 1, "--out", tmp_path / "Łukasz.csv", PYTHONIOENCODING="cp1252"
    )
    assert f"kept as {tmp_path / 'Łukasz-1.csv'}" in said
    assert (tmp_path / "Łukasz-1.csv").read_bytes() == b"mine"


def test_generating_into_the_folder_of_the_inputs_keeps_them(tmp_path):
    (tmp_path / "questions.jsonl").write_text(QUESTIONS)
    (tmp_path / "students.jsonl").write_text('{"student": "Ann"}\n')
    for seed in (1, 2):
        misstep.generate(tmp_path / "questions.jsonl", roster=tmp_path / "students.jsonl", out=tmp_path, seed=seed)
    assert sorted(file.name for file in tmp_path.glob("*-[0-9]*")) == ["questions-1.jsonl", "students-1.jsonl"]
    assert (tmp_path / "questions-1.jsonl").read_text() == QUESTIONS


def test_exporting_onto_a_typed_answer_sheet_keeps_it(week, tmp_path):
    (tmp_path / "quiz-answers.xlsx").write_bytes(b"typed into")
    misstep.export(week, format="xlsx", out=tmp_path / "quiz-answers.xlsx")
    assert (tmp_path / "quiz-answers-1.xlsx").read_bytes() == b"typed into"


def test_scores_that_the_teacher_edited_are_kept(week):
    misstep.mark(week, [{"student": "Ann", "answers": "A"}])
    (week / "marked/scores.xlsx").write_bytes(b"with comments")
    misstep.mark(week, [{"student": "Bo", "answers": "A"}])
    assert [(file.name, file.read_bytes()) for file in week.rglob("*-1.*")] == [("scores-1.xlsx", b"with comments")]


def test_a_folder_from_another_computer_or_the_first_release_is_replaced_without_copies(week, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "another cache"))
    released = shutil.copytree(RELEASED / "parquet", tmp_path / "released")
    (released / ".writing-k2j4_x9a").mkdir()
    misstep.export(released, format="gift", out=tmp_path / "quiz.gift")
    for folder in (week.rename(tmp_path / "moved"), released):
        misstep.generate([{"question": "2 + 2", "answer": "4"}], out=folder)
        assert not [*folder.glob("*-1.*"), *folder.glob(".*"), *folder.glob("*.parquet")]


def test_two_marks_at_once_keep_both_students(week, monkeypatch):
    read_mark_book = marking.read_mark_book

    def read_slowly(*arguments):
        book = read_mark_book(*arguments)
        time.sleep(0.2)
        return book

    monkeypatch.setattr(marking, "read_mark_book", read_slowly)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda row: misstep.mark(week, [row | {"answers": "A"}]), CLASS))
    assert [result.seat.student for result in misstep.mark(folder=week).results] == ["Ann", "Bo"]


def test_a_command_that_has_waited_too_long_says_so(week, monkeypatch):
    monkeypatch.setattr(staging, "MAX_WAIT_SECONDS", 0)
    with (
        staging.locked(week),
        ThreadPoolExecutor(1) as thread,
        pytest.raises(InputError, match="another Misstep command"),
    ):
        thread.submit(misstep.options, week).result()


KILLED_AT_A_STEP = """
import os, signal, sys
from pathlib import Path
from misstep.formats.saving import write_run_files

def kill_when_due(event, arguments):
    global steps
    if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir") and (steps := steps - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)

folder, steps = Path(sys.argv[1]), int(sys.argv[2])
sys.addaudithook(kill_when_due)
write_run_files(folder, {"a": b"new", "marked/b": b"new", "mine": b"new"}, deleted=["stale"])
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGKILL")
def test_a_kill_at_any_step_leaves_the_old_folder_or_the_new_and_nothing_hidden(tmp_path):
    original = tmp_path / "original"
    write_run_files(original, dict.fromkeys(["a", "marked/b", "stale"], b"old"))
    (original / "mine").write_bytes(b"the teacher's")
    outcomes = []
    for steps in count():
        folder = shutil.copytree(original, tmp_path / str(steps))
        status = subprocess.run([sys.executable, "-c", KILLED_AT_A_STEP, folder, str(steps)], check=False).returncode
        visible = {data for name, data in contents(folder).items() if not name.startswith(".")}
        assert not {b"old", b"new"} <= visible
        with staging.locked(folder):
            pass
        outcomes.append(contents(folder))
        if status == 0:
            break
        assert status == -signal.SIGKILL
    old, new = contents(original), outcomes[-1]
    assert (new["a"], new["mine-1"], "stale" in new) == (b"new", b"the teacher's", False)
    assert all(outcome in (old, new) for outcome in outcomes)
    assert outcomes.count(old) > 8


def test_a_workbook_that_is_open_in_excel_leaves_the_old_folder(week, monkeypatch):
    misstep.mark(week, [{"student": "Ann", "answers": "A"}])
    before, replace = contents(week), os.replace

    def as_windows_does(source, target):
        if "scores.xlsx" in (Path(source).name, Path(target).name):
            raise PermissionError(errno.EACCES, "The process cannot access the file")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_windows_does)
    with pytest.raises(InputError, match=r"scores\.xlsx: .* nothing was changed.* Excel"):
        misstep.mark(week, [{"student": "Bo", "answers": "A"}])
    assert contents(week) == before


def test_a_full_disk_leaves_the_old_folder(week):
    def fill_the_disk(stream):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents(week)
    with pytest.raises(InputError, match="free space"):
        write_run_files(week, {"run.json": b"{}", "personal.jsonl": fill_the_disk})
    assert contents(week) == before


def test_files_are_staged_in_a_folder_with_ordinary_rights(tmp_path):
    """On Windows, a file keeps the rights of the folder that it was made in."""
    (tmp_path / "ordinary").mkdir()
    with staging.changing(tmp_path) as change:
        staged_in = change.add({"a": b""}, lambda file: file.parent)["a"]
        assert staged_in.stat().st_mode == (tmp_path / "ordinary").stat().st_mode


@pytest.mark.parametrize("journal", ['[["taken", "../mine"]]', "{", "[1]"])
def test_a_damaged_journal_moves_nothing(week, tmp_path, journal):
    (tmp_path / "mine").write_bytes(b"")
    (week / ".misstep-writing").mkdir()
    (week / ".misstep-writing/journal.json").write_text(journal)
    with pytest.raises(InputError, match="damaged"):
        misstep.options(week)
    assert (tmp_path / "mine").exists()
