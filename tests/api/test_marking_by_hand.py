"""`mark` on a folder that the first release wrote: question 2 has the corrected key 32, and question 3 is void."""

import json
import shlex
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook

import misstep
from misstep.cli import app
from misstep.formats.exports.handout_store import read_handouts
from misstep.formats.exports.stored import dump_handout

RELEASED = Path(__file__).parents[1] / "formats/released_folders/marked_quiz"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "week 1")


def scores(marked):
    return {result.seat.name: (result.score, result.out_of, result.unsure) for result in marked.results}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def sheet(folder, name):
    return (
        CalamineWorkbook.from_path(folder / "marked/scores.xlsx")
        .get_sheet_by_name(name, load_merged_cells=False)
        .to_python()[1:]
    )


def test_a_released_layout_and_mark_book_open_whole(folder):
    (handout,), (layout,) = read_handouts(folder), (RELEASED / "layouts").iterdir()
    released, rewritten = json.loads(layout.read_bytes()), json.loads(dump_handout(handout))
    assert [(seat.pop("paper"), seat.pop("merged_papers")) for seat in rewritten["seats"]] == [("", [])] * 3
    assert rewritten == released | {"format_version": 2, "edits": {}, "page_maps": []}
    marked = misstep.mark(folder)
    assert scores(marked) == {"Ann": (1, 2, 0), "Bo": (0, 1, 1), "Cy": (2, 2, 0)}
    assert {result.script.time for result in marked.results} == {datetime(2026, 3, 2)}
    before, after = ((place / "marked/responses.csv").read_bytes().splitlines() for place in (RELEASED, folder))
    assert after == [line for line in before if b"banana" not in line]


@pytest.mark.parametrize("damage", [{"scripts": [{"student": "Ann"}]}, {"keys": {"one": "3"}}, {"hand_marks": [7]}])
def test_a_damaged_mark_book_is_named(folder, damage):
    (book,) = (folder / "marked").glob("*.json")
    book.write_text(json.dumps(json.loads(book.read_bytes()) | damage))
    with pytest.raises(misstep.InputError, match=f"{book.name}: it is damaged"):
        misstep.mark(folder)


def test_the_printed_commands_settle_an_answer_and_undo_that(folder):
    def follow(printed, option):
        line = next(line for line in printed.splitlines() if "misstep mark" in line and option in line)
        return run(*shlex.split(line.partition("misstep ")[2]))

    printed = run("mark", folder)
    assert "0/1   Bo (provisional: 1 unsure)" in printed
    assert [row[-1] for row in sheet(folder, "Scores")] == ["", "Provisional: 1 unsure", ""]
    assert "--right 1=banana" in (folder / "marked/marks.html").read_text(encoding="utf-8")

    settled = follow(printed, "--right")
    assert ("1/2   Bo\n" in settled, "unsure" in settled) == (True, False)
    assert sheet(folder, "Unsure and hand-marked")[0][-2:] == ["banana", "right (by hand)"]
    assert "provisional" in follow(settled, "--automatic")


def test_hand_marks_outlast_marking_again_and_decide_the_next_run(folder):
    misstep.mark(folder, right=["1@Ann"], wrong="1=banana")
    marked = misstep.mark(folder, [{"student": "Ann", "question": "2/3 + 1/4", "response": "3/7"}])
    assert scores(marked) == {"Ann": (2, 2, 0), "Bo": (0, 2, 0), "Cy": (2, 2, 0)}
    by_hand = marked.responses.drop_nulls("hand_mark").select("student", "response", "hand_mark")
    assert by_hand.rows() == [("Ann", "3/7", "right"), ("Bo", "banana", "wrong")]

    next_run = misstep.generate([{"question": "2/3 + 1/4"}], marked.folder / "responses.csv")
    assert "3/7" not in {option.text for option in next_run.outcomes[0].offered}
    assert next_run.profiles.filter(student="Ann")["misconceptions"].to_list() == [[]]


def test_a_blank_can_be_given_the_mark_but_is_no_evidence(folder):
    marked = misstep.mark(folder, keys={3: "0.08"}, right=["3@Bo"])
    assert (scores(marked)["Bo"], marked.responses.filter(student="Bo")["response"].to_list()) == ((1, 2, 1), ["17"])


def test_with_two_marked_quizzes_the_command_names_the_sheet(folder, tmp_path):
    second = misstep.export(folder, format="xlsx", out=tmp_path, fresh=True).handout
    misstep.mark(folder, [{"sheet": second.code, "letters": "AAA"}])
    with pytest.raises(misstep.InputError, match="Pass --sheet"):
        misstep.mark(folder, right=["1=banana"])
    command = misstep.mark(folder).review[0].command
    assert "1/2   Bo" in run(*shlex.split(command)[1:], "--right", "1=banana")


def test_a_refused_reference_changes_nothing(folder):
    with pytest.raises(misstep.InputError, match="Question 3 is void"):
        misstep.mark(folder, right=["1=banana", "3@Ann"])
    assert scores(misstep.mark(folder))["Bo"] == (0, 1, 1)
