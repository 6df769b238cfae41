import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import misstep
from misstep.formats.folder import read_run, write_run
from misstep.formats.question_json import question_from_json, question_to_json
from misstep.records import InputError, Picture, Question, Source

RELEASED = Path(__file__).parent / "released_folders"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "jsonl", tmp_path / "run")


def contents(file):
    text = file.read_text(encoding="utf-8")
    return json.loads(text) if file.suffix == ".json" else [json.loads(line) for line in text.splitlines()]


def without_new_keys(new, old):
    if isinstance(old, dict):
        return {key: without_new_keys(new[key], old[key]) for key in old}
    if isinstance(old, list):
        return [without_new_keys(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.mark.parametrize("tables", ["jsonl", "parquet"])
def test_a_folder_from_the_first_release_opens(tables):
    run = read_run(RELEASED / tables)
    addition, area, mistyped = run.outcomes
    assert addition.question == Question("Work out 3/5 + 1/6", "23/30", "sum", ("7/9", "2/15"), "fractions")
    assert addition.group[0].source is Source.CLASS
    assert addition.offered[0].steps[0].misconception == "adds_tops_and_bottoms"
    assert area.question.pictures[0].data.startswith(b"\x89PNG")
    assert "11/12" in mistyped.note
    assert (run.settings.seed, run.settings.search.depth) == (7, 4)
    assert run.students["name"].to_list() == ["Zoë", "Omar"]
    assert run.receipts[1].left_out[0].place == "answers.csv, row 7"


@pytest.mark.parametrize("tables", ["jsonl", "parquet"])
def test_nothing_in_a_folder_from_the_first_release_is_lost(tables, tmp_path):
    write_run(read_run(RELEASED / tables), tmp_path, {})
    for file in (RELEASED / "jsonl").iterdir():
        assert without_new_keys(contents(tmp_path / file.name), contents(file)) == contents(file)


def test_a_folder_from_the_first_release_can_be_exported(folder, tmp_path):
    misstep.export(folder, format="gift", out=tmp_path / "quiz.gift")
    assert "Work out" in (tmp_path / "quiz.gift").read_text(encoding="utf-8")


def test_settings_read_back_however_a_program_spelt_them(folder):
    summary = contents(folder / "run.json")
    summary["settings"]["model"] = {"name": "local", "cache": 0, "timeout": 30, "max_calls": 1e3}
    (folder / "run.json").write_text(json.dumps(summary), encoding="utf-8")
    model = read_run(folder).settings.model
    assert (model.cache, model.timeout, model.max_calls) == (False, 30.0, 1000)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("questions.jsonl", '"answer": "24"', '"answer": null'),
        ("questions.jsonl", '"data": "iVBOR', '"data": "?'),
        ("group.jsonl", '"source": "class"', '"source": "nowhere"'),
        ("group.jsonl", '"steps": []', '"steps": 3'),
        ("run.json", '"settings"', '"other"'),
        ("run.json", '"depth": 4', '"depth": 0'),
        ("personal.jsonl", '{"student":"s2"', "{"),
    ],
)
def test_a_damaged_folder_is_refused_with_a_remedy(folder, name, old, new):
    text = (folder / name).read_text(encoding="utf-8")
    (folder / name).write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=r"not a whole output folder .* Run `misstep generate` again"):
        read_run(folder)


def test_a_folder_from_a_newer_version_is_refused(folder):
    (folder / "run.json").write_text('{"format_version": 1000}', encoding="utf-8")
    with pytest.raises(InputError, match="Upgrade Misstep"):
        read_run(folder)


@given(
    st.builds(
        Question,
        stem=st.text(),
        key=st.text(),
        distractors=st.lists(st.text()).map(tuple),
        pictures=st.lists(st.builds(Picture, st.text(), st.binary(), st.text()), max_size=2).map(tuple),
        key_place=st.none() | st.integers(0, 4),
    )
)
def test_any_question_survives_json(question):
    restored = question_from_json(json.loads(json.dumps(question_to_json(question))))
    assert (restored, restored.key_place) == (question, question.key_place)
