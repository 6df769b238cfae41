"""Changing a question's options in an output folder, as a teacher would, slips included."""

import json
import shutil
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

import misstep
from misstep.cli import app
from misstep.formats.folder import read_run

QUIZ = [
    {"question": "Work out 3/5 + 1/6", "answer": "23/30"},
    {"question": "Work out 5 + 2 × 6", "answer": "17"},
    {"question": "Name the longest side of a right-angled triangle.", "answer": "hypotenuse", "distractor_1": "base"},
]
SUMS = [("1/2 + 1/3", "5/6", "2/5"), ("2/5 + 1/4", "13/20", "3/9"), ("2/3 + 1/7", "17/21", "3/10")]
HISTORY = [
    {"student": student, "question": stem, "answer": key, "response": wrong if student == "ann" else key}
    for student in ("ann", "bo", "cy")
    for stem, key, wrong in SUMS
]


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    misstep.generate(QUIZ, HISTORY, out=folder)
    return folder


@pytest.fixture
def folder(generated, tmp_path):
    return shutil.copytree(generated, tmp_path / "week")


def lists(folder, number=1):
    """The class's list and each student's, as the folder has them."""
    run = read_run(folder)
    outcome = run.outcomes[number - 1]
    own = run.personal.filter(question_id=outcome.question.id)["distractors"].to_list()
    return [[option.text for option in outcome.group], *([line["text"] for line in lines] for lines in own)]


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file() and file.name != "edits.json"}


def printed(handout):
    return [[option.text for option in sheet.options[0]] for sheet in handout.sheets.values()]


def test_a_struck_option_leaves_every_list_and_the_next_best_takes_its_place(folder):
    misstep.options(folder, 1, strike="8/22")
    assert all(len(set(texts)) == 3 and "4/11" not in texts for texts in lists(folder))
    deeper = misstep.generate(QUIZ, HISTORY, distractors=4).outcomes[0].group
    assert lists(folder)[0] == [option.text for option in deeper if option.text != "4/11"]


def test_a_replacement_takes_the_same_place_and_has_no_working(folder):
    before = lists(folder)
    (question,) = misstep.options(folder, 1, replace={"4/11": "5/7"}).questions
    assert lists(folder) == [["5/7" if text == "4/11" else text for text in texts] for texts in before]
    assert [(o.misconception, o.steps) for o in question.outcome.offered if o.text == "5/7"] == [(None, ())]


@pytest.mark.parametrize(
    ("question", "change", "message"),
    [
        (1, {"replace": {"4/11": "46/60"}}, "is a right answer"),
        (2, {"replace": {"42": "13.0"}}, "would repeat the option 13"),
        (2, {"add": "42"}, "would repeat"),
        (2, {"add": ["101", "102", "103"]}, "no room for 103"),
        (2, {"strike": ["42", "999"]}, "999 is not one of its wrong options. They are"),
        (2, {"strike": "17"}, "is the right answer"),
        (2, {"replace": {"42": "41"}, "add": "42"}, "To have it back, undo"),
        (2, {"replace": {"42": " "}}, "blank"),
        (2, {"undo": "42"}, "no change to 42"),
        (0, {"strike": "42"}, "from 1 to 3"),
        (None, {"strike": "42"}, "which question"),
    ],
)
def test_a_refused_change_leaves_the_folder_alone(folder, generated, question, change, message):
    with pytest.raises(misstep.InputError, match=message):
        misstep.options(folder, question, **change)
    assert files(folder) == files(generated)


@pytest.mark.parametrize("change", [{"strike": "42"}, {"replace": {"42": "41"}}, {"add": "42.5"}])
def test_a_change_made_twice_counts_once(folder, change):
    assert misstep.options(folder, 2, **change).changed
    again = misstep.options(folder, 2, **change)
    assert not again.changed
    assert "already" in again.remarks[0]


@pytest.mark.parametrize("parquet", [False, True])
def test_changes_outlive_another_run_and_can_still_be_undone(folder, parquet):
    before = lists(folder)
    misstep.options(folder, 1, strike="4/11", add="5/7")
    changed = lists(folder)
    misstep.generate(QUIZ[1:], HISTORY, out=folder)
    run = misstep.generate([QUIZ[1], QUIZ[0] | {"question_id": "new"}], HISTORY, out=folder, parquet=parquet)
    assert lists(folder, 2) == changed
    assert [option.text for option in run.outcomes[1].group] == changed[0]
    misstep.options(folder, "new", undo=["4/11", "5/7"])
    assert lists(folder, 2) == before
    assert (folder / "personal.parquet").exists() == parquet


def test_later_exports_have_the_change_and_earlier_papers_are_marked_as_printed(folder, tmp_path):
    old = misstep.export(folder, format="xlsx", out=tmp_path / "old.xlsx").handout
    misstep.options(folder, 1, strike="4/11")
    new = misstep.export(folder, format="xlsx", out=tmp_path / "new.xlsx").handout
    assert not any("4/11" in texts for texts in printed(new))
    assert not old.sheets.keys() & new.sheets.keys()

    code = next(seat.sheet for seat in old.seats if seat.student == "ann")
    letter = "ABCD"[[option.text for option in old.sheets[code].options[0]].index("4/11")]
    (tmp_path / "letters.csv").write_text(f"student,Sheet,1,2,3\nann,{code},{letter},,\n")
    assert misstep.mark(folder, tmp_path / "letters.csv").responses["response"][0] == "4/11"

    misstep.options(folder, 1, reset=True)
    assert misstep.export(folder, format="xlsx", out=tmp_path / "again.xlsx").handout.sheets == old.sheets


@pytest.mark.parametrize("tables", ["jsonl", "parquet"])
def test_a_folder_from_the_first_release_can_be_changed(tables, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "formats" / "released_folders" / tables, tmp_path / "old")
    before = lists(folder)
    misstep.options(folder, "sum", strike="4/11")
    assert not any("4/11" in texts for texts in lists(folder))
    lines = map(json.loads, (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines())
    assert all(line["understood"] or line["check"] for line in lines)
    misstep.options(folder, "sum", reset=True)
    assert lists(folder) == before


def test_the_command_says_what_was_done_and_when_options_run_out(folder):
    def run(*words):
        return CliRunner().invoke(app, ["options", str(folder), *words], catch_exceptions=False).stdout

    assert "You replaced 42 with -41." in run("2", "--replace", "42", "-41")
    assert "only 1 of the 3" in run("3")
    assert "left out of the quiz" in run("3", "--strike", "base")


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_leave_distinct_wrong_options_and_reset_restores_every_file(folder, generated, seed):
    random, struck = Random(seed), set()
    for _ in range(10):
        old, new = random.choice(random.choice(lists(folder, 2))), str(random.randint(12, 20))
        change = random.choice([{"strike": old}, {"replace": {old: new}}, {"add": new}])
        try:
            misstep.options(folder, 2, **change)
        except misstep.InputError:
            continue
        struck = struck | {old} if "strike" in change else struck - {new}
        for texts in lists(folder, 2):
            assert len(set(map(Fraction, texts)) - {17}) == len(texts)
            assert not struck & set(texts)
        assert "strike" in change or any(new in texts for texts in lists(folder, 2))
    misstep.options(folder, 2, reset=True)
    assert files(folder) == files(generated)
