import asyncio
import json
import random
import subprocess
import sys
from dataclasses import replace

import polars as pl
import pytest

import misstep
from misstep.api.demo import DEMO
from misstep.formats.folder import read_run

SUMS = {"1/2 + 1/3": "5/6", "2/5 + 1/4": "13/20", "2/3 + 1/7": "17/21", "1/4 + 2/3": "11/12"}
ANSWERS = {
    "adds across": ["2/5", "3/9", "3/10", "3/7"],
    "never scales": ["2/6", "3/20", "3/21", "3/12"],
    "expert": list(SUMS.values()),
}
HISTORY = [
    {"student": student, "question": stem, "answer": key, "response": response}
    for student, responses in ANSWERS.items()
    for (stem, key), response in zip(SUMS.items(), responses, strict=True)
]
NEW = [{"question_id": "1", "question": "Work out 3/5 + 1/6", "answer": "23/30"}]


def lines(run):
    return {student: distractors for student, _, distractors in run.personal.iter_rows()}


def diagnoses(run):
    return {
        student: [belief["id"] for belief in held if belief["probability"] >= 0.8]
        for student, held in run.profiles.rows()
    }


def command(*words, cwd=None):
    return subprocess.run([sys.executable, "-m", "misstep", *map(str, words)], capture_output=True, text=True, cwd=cwd)


def test_students_with_different_mistakes_get_different_first_distractors():
    first = {student: distractors[0] for student, distractors in lines(misstep.generate(NEW, HISTORY)).items()}
    assert (first["adds across"]["text"], first["adds across"]["source"]) == ("4/11", "student")
    assert (first["never scales"]["text"], first["never scales"]["source"]) == ("4/30", "student")
    assert first["expert"]["source"] == "class"


def test_a_repeated_mistake_is_diagnosed_with_its_evidence():
    run = misstep.generate(NEW, HISTORY)
    assert diagnoses(run) == {
        "adds across": ["adds_tops_and_bottoms"],
        "expert": [],
        "never scales": ["changes_only_the_denominator"],
    }
    shown = run.profiles["misconceptions"][0][0]["evidence"][0]
    assert shown["response"] in ANSWERS["adds across"]
    steps = run.working(shown["question_id"], shown["question"], shown["response"], "adds_tops_and_bottoms")
    assert steps[0].misconception == "adds_tops_and_bottoms"


def test_one_wrong_answer_is_never_a_diagnosis():
    assert diagnoses(misstep.generate(NEW, HISTORY[:1])) == {"adds across": []}


def test_old_evidence_fades():
    def first(then, now):
        rows = [row | {"student": "one", "time": then} for row in HISTORY[:2]]
        rows += [row | {"student": "one", "time": now} for row in HISTORY[6:8]]
        return lines(misstep.generate(NEW, rows))["one"][0]["text"]

    assert first("2026-01-05", "2026-09-07") == "4/30"
    assert first("2026-09-07", "2026-01-05") == "4/11"


def test_with_letters_only_the_classmates_choices_rank_the_options():
    asked = {"question_id": "7", "question": "Item 7", "answer": "B"}
    rows = [asked | {"student": str(n), "response": response} for n, response in enumerate("DDDCBBDD")]
    run = misstep.generate([asked | {"distractor_1": "A", "distractor_2": "C", "distractor_3": "D"}], rows)
    assert [option.text for option in run.outcomes[0].group] == ["D", "C", "A"]


def test_a_teachers_option_that_is_right_or_repeated_is_dropped():
    asked = NEW[0] | {"distractor_1": "46/60", "distractor_2": "7/9", "distractor_3": "14/18"}
    offered = [option.text for option in misstep.generate([asked], distractors=30).outcomes[0].group]
    assert "7/9" in offered
    assert not {"46/60", "14/18"} & set(offered)


def test_a_mistyped_key_is_reported_and_stops_no_other_question():
    run = misstep.generate([{"question_id": "bad", "question": "2/3 + 1/4", "answer": "3/7"}, *NEW], HISTORY)
    assert run.outcomes[0].group == ()
    assert "11/12" in run.notices[0].reason
    assert len(run.outcomes[1].group) == 3


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_the_order_of_rows_changes_nothing(tmp_path, method):
    rows = pl.read_csv(DEMO / "simulated_responses.csv", infer_schema=False).to_dicts()
    misstep.generate(NEW, rows, out=tmp_path / "first", method=method)
    random.Random(0).shuffle(rows)
    misstep.generate(NEW, rows, out=tmp_path / "second", method=method)
    for file in (tmp_path / "first").iterdir():
        assert file.read_bytes() == (tmp_path / "second" / file.name).read_bytes()


@pytest.mark.parametrize("history", [HISTORY, None])
def test_a_folder_reads_back_as_the_run(tmp_path, history):
    run = misstep.generate(NEW, history, out=tmp_path)
    back = read_run(tmp_path)
    for table in ("students", "personal", "profiles", "mistakes"):
        assert getattr(back, table).equals(getattr(run, table))
    assert back.history.questions == run.history.questions
    assert back.history.responses.equals(run.history.responses)
    without_tables = dict.fromkeys(("students", "personal", "profiles", "mistakes", "history", "working", "showings"))
    assert replace(back, **without_tables) == replace(run, **without_tables)


def test_a_failed_run_leaves_the_earlier_folder_whole(tmp_path, monkeypatch):
    misstep.generate(NEW, HISTORY, out=tmp_path)
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(pl.DataFrame, "write_ndjson", interrupt)
    with pytest.raises(KeyboardInterrupt):
        misstep.generate([{"question": "2 + 2", "answer": "4"}], out=tmp_path)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_verbs_work_inside_a_running_event_loop():
    async def notebook():
        return misstep.generate(NEW, HISTORY), misstep.explain("1/2 + 1/3", "5/6", "2/5")

    run, explained = asyncio.run(notebook())
    assert run.personal.height == 3
    assert explained.explanations[0].misconceptions[0].id == "adds_tops_and_bottoms"


def test_the_demo_says_that_it_is_simulated(tmp_path):
    done = command("demo", cwd=tmp_path)
    assert "simulated" in done.stdout
    assert "simulated" in (tmp_path / "misstep-demo" / "report.html").read_text(encoding="utf-8")


def test_bad_input_exits_with_status_2_and_one_message(tmp_path):
    (tmp_path / "file").touch()
    done = command("generate", DEMO / "questions.csv", "--out", tmp_path / "file" / "out")
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "cannot be written" in done.stderr


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_explain_prints_json_and_draws_the_tree(tmp_path, method):
    page = tmp_path / "tree.html"
    done = command(
        "explain", "-9 + 4", "--answer", "-5", "--response", "-13", "--json", "--html", page, "--method", method
    )
    printed = json.loads(done.stdout)
    assert not printed["correct"]
    assert printed["explanations"][0]["found_by"] == {"auto": "listing", "paper": "search"}[method]
    assert "<math" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("response", ["10/12", "913/7"])
def test_a_right_or_unbelievable_answer_has_no_explanation(response):
    assert misstep.explain("1/2 + 1/3", "5/6", response).explanations == ()
