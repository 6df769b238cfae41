"""Every benchmark, script and fuzz target runs, at a tiny size and on made-up data. Nothing here tests a time."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import urllib.request
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from browsing import needs_a_browser
from huggingface_hub.constants import HF_HOME
from made_up_log import SUMS, log
from model_server import ModelServer
from scripted_class import WORDED, WRITTEN, ScriptedClass

import misstep
from misstep.quizzes.writing.analysis import EXAMPLE_FACTS
from misstep.reading.learned.weights import load_weights

ROOT = Path(__file__).parents[1]
FOLDERS = ("benchmarks", "scripts", "fuzz")
SCRIPTED = ScriptedClass([*WRITTEN, *WORDED], students=12, past=4, new=0)

HELPERS = {
    "benchmarks/caches.py",
    "benchmarks/hit_rates.py",
    "benchmarks/model_server.py",
    "benchmarks/platform_log.py",
    "benchmarks/process_cost.py",
    "benchmarks/scripted_class.py",
    "benchmarks/simulated_marks.py",
    "benchmarks/simulated_papers.py",
    "benchmarks/simulated_pictures.py",
    "benchmarks/simulated_school.py",
    "benchmarks/web_client.py",
    *(file.relative_to(ROOT).as_posix() for file in (ROOT / "scripts" / "fitting").glob("*.py")),
}
"""Modules that the programs import, and that do nothing when run."""

# Each command, and a pattern for what it prints. In log.csv, six students give 30 wrong answers to five sums: four of
# them always add across, and two always multiply. bank.csv has 12 questions with three distractors each.
PRINTS = {
    "benchmarks/answer_comparison.py bank.csv": r"48 pairs.*\| Misstep \| [\d.]+ \| 0 \| 0 \|\n\| Math-Verify",
    "benchmarks/cross_validation.py log.csv": r"children: top-1 100.0 .* of 30 .*questions: top-1 100.0 .* of 30 ",
    "benchmarks/explained_answers.py log.csv": r"Explained: 100.0% of 30 .*Agreement: 100.0% of the 20 ",
    "benchmarks/input_limits.py 'XML levels'": r"XML levels \| done \|.*\| refused \|",
    "benchmarks/log_import.py 200": r"\| CSV \| 2,000 .*\| Parquet \| 200,000 ",
    "benchmarks/missing_rules.py log.csv --rules 1": r"adds_tops_and_bottoms +20 +[\d.]+ +[\d.]+\nAll +20 ",
    "benchmarks/model_cost.py --subject school --students 1 --past 3 --new 1": r"paper ÷ auto: \d.*ten times",
    "benchmarks/plans.py checked bank.csv --plans plans.txt": r"checked: 8 of 12.*no plan came: 4 of 12",
    "benchmarks/plans.py explained scripted.csv --model scripted --base-url {url}": (
        r"by the rules: \d+ of .*with [1-9] plans.*after a search of \d calls"
    ),
    "benchmarks/curriculum.py coverage --topics bearings": r"1 of 1 give 8 questions with 3 options",
    "benchmarks/curriculum.py sample --quizzes 1": r"QUIZ 1: .*, for age 7",
    "benchmarks/print_memory.py --students 2 --questions 1": r"\| 2 \| [\d.]+ \|",
    "benchmarks/question_choice.py children log.csv --draws 1": r"30 wrong answers\ntop1: chosen 100.0",
    "benchmarks/question_choice.py simulated --topics rounding --students 3 --seeds 1": r"3 simulated students on 1 ",
    "benchmarks/question_choice.py speed": r"review of demo's 8 questions",
    "benchmarks/feedback_sample.py bank.csv --count 2": r"2\.\nQuestion: .*A way that works",
    "benchmarks/variant_shapes.py 2": r"Among 2, ms.*\| Expanding brackets \| [\d.]+ ",
    "benchmarks/working.py bank.csv": r"wrong options with working: .*program text 0.0%; ends elsewhere 0.0%",
    "benchmarks/recall.py bank.csv --examples examples.json": (
        r"not studied: \d questions\n  Recall@3: [1-9].*Examples explained: 50.0"
    ),
    "benchmarks/scan_accuracy.py --answers 1 --students 1": r"\| copier \| [1-9].*\| held-out-phone \| [1-9]",
    "benchmarks/scan_speed.py --pages 2": r"\| copier PDF \| 2 \| .*\| phone JPEGs \| 2 \| ",
    "benchmarks/school_speed.py --teachers 2 --classes 1 --weeks 3 --bank 70 --tries 1": (
        r"1 classes worked out.*Feedback .*A search .*Across classes .* after a change"
    ),
    "benchmarks/search_or_listing.py log.csv": r"L = 50: .* search [1-9].* the question's expansions [1-9]",
    "benchmarks/side_by_side.py . --bank bank.csv --tries 1": r"`generate` .* [\d.]+× \| [\d.]+× \|",
    "benchmarks/small_comparison.py scripted.csv --past q00 --hidden q01 q02 q03 --records 2 --iterations 1 "
    "--base-url {url} --out compared": r"\nauto .*\npaper .*\nsimilarity .*\ncot [^\n]* 0 failures\npaper explains ",
    "benchmarks/speed.py generate variants growth verbs --scale 0 --tries 1 --verbs explain": (
        r"--parquet.* 2 variants.*\| 2 \| 2 \| 20 \|.*`explain`"
    ),
    "benchmarks/changing_students.py --classes 1 --weeks 1": r"Drops it.*options not listed, weekly",
    "benchmarks/versions.py log.csv --quiz 3 --seeds 1": r"30 wrong answers from 6 students.*--all-personal +100.0",
    "benchmarks/web_speed.py --students 2": r"2 students at once: 20 answers and no error.*Feedback",
    "scripts/measure_reader.py bank.csv": r"12 questions\n  understood: 100.0%\n  understood with a false key: 0.0%",
    "fuzz/mathematics.py all -seed=1 -runs=60 -len_control=0": r"Done 60 runs",
    "fuzz/readers.py all corpus -seed=1 -runs=20": r"Done 20 runs",
}

# Each command, and a check of the text that it leaves in the last file that it names.
WRITES = {
    "scripts/fit_blend.py bank.csv --plans plans.txt --out blend.json": lambda text: (
        json.loads(text)["in the plan"] > 0
    ),
    "scripts/fit_odds.py log.csv --out odds.json": lambda text: (
        json.loads(text)["odds"]["adds_tops_and_bottoms"] > 2 * json.loads(text)["odds"]["multiplies_instead_of_adding"]
    ),
    "scripts/fit_ranker.py bank.csv --model-written written --out weights.json": lambda text: (
        json.loads(text)["look"]["same_denominator"] > 0.5
    ),
    "scripts/make_catalogue.py catalogue.md": lambda text: "`adds_tops_and_bottoms`" in text,
    "scripts/make_commands.py commands.md": lambda text: "## misstep study start" in text,
    "scripts/make_example_facts.py facts.json": lambda text: text == EXAMPLE_FACTS.read_text(encoding="utf-8"),
    "scripts/make_rule_index.py index.json": lambda text: "misstep.engine.rules.number.fractions" in text,
}

TESTED_ALONE = {
    "benchmarks/small_model.py",
    "scripts/fit_reader.py",
    "scripts/make_demo.py",
    "scripts/make_pictures.py",
}


@pytest.fixture
def folder(tmp_path):
    """A working folder with the made-up inputs."""
    rows = log(sums=SUMS[:5])
    for row in rows:
        row["strategy"] = "IndepComp" if row["student"] <= "Student 04" else "Other/None"
    pl.DataFrame(rows).write_csv(tmp_path / "log.csv")
    bank = [
        {
            "question_id": f"q{n}",
            "question": f"1/{n} + 1/{n + 1}",
            "answer": f"{2 * n + 1}/{n * (n + 1)}",
            "distractor_1": f"2/{2 * n + 1}",
            "distractor_2": f"1/{n * (n + 1)}",
            "distractor_3": f"2/{n + 1}",
        }
        for n in range(3, 11)
    ]
    for n in range(3, 7):
        wrong = {"distractor_1": str(n * 20), "distractor_2": str(n * 9), "distractor_3": str(n + 20)}
        bank.append({"question_id": f"w{n}", "question": f"{n} + {n} × 10", "answer": str(n * 11), **wrong})
    pl.DataFrame(bank).with_columns(stands_alone=1).write_csv(tmp_path / "bank.csv")
    (tmp_path / "written").mkdir()
    written = [f"2/{n} + 1/{n + 2} | {3 * n + 4}/{n * (n + 2)} | 3/{2 * n + 2}\n" for n in range(3, 23, 2)]
    (tmp_path / "written" / "sums.txt").write_text("".join(written))
    plan = "question: 1/3 + 1/4\nanswer = #1/#2 + #3/#4\n80% answer = #1/(#2 * #4) // Multiplies.\n"
    (tmp_path / "plans.txt").write_text(f"{plan}70% answer = (#1 + #3)/#4 // Keeps the second denominator.")
    examples = [{"Question": "1/2 + 1/3", "Correct Answer": "5/6", "Incorrect Answer": text} for text in ("2/5", "913")]
    (tmp_path / "examples.json").write_text(json.dumps(examples))
    scripted = pl.DataFrame(SCRIPTED.responses)
    scripted.write_csv(tmp_path / "scripted.csv")
    shutil.copytree(ROOT / "tests" / "formats" / "samples", tmp_path / "corpus")
    return tmp_path


def environment():
    return os.environ | {
        "HF_HOME": HF_HOME,  # The small model is fetched once, and not for each run.
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": "",  # Otherwise speed.py would compile every library afresh.
        "OPENBLAS_NUM_THREADS": "1",  # On tiny data, more threads only burn CPU.
        "POLARS_MAX_THREADS": "1",
    }


def run(command, folder):
    program, *arguments = shlex.split(command)
    done = subprocess.run(
        [sys.executable, ROOT / program, *arguments],
        cwd=folder,
        env=environment(),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_every_program_has_a_tiny_run():
    files = {file.relative_to(ROOT).as_posix() for name in FOLDERS for file in (ROOT / name).rglob("*.py")}
    assert files == HELPERS | TESTED_ALONE | {command.split()[0] for command in PRINTS | WRITES}
    assert [name for name in HELPERS if "__main__" in (ROOT / name).read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("command", PRINTS, ids=lambda command: " ".join(command.split()[:2]))
def test_a_benchmark_or_fuzzer_prints_its_result(command, folder):
    if command.startswith("fuzz") and not find_spec("atheris") and not os.environ.get("CI"):
        pytest.skip("atheris has no build for this platform")
    with ModelServer(SCRIPTED.answer) as server:
        printed = run(command.format(url=server.url), folder)
    assert re.search(PRINTS[command], printed, re.DOTALL), printed


@pytest.mark.parametrize("command", WRITES, ids=lambda command: command.split()[0])
def test_a_script_writes_the_file_that_it_is_given(command, folder):
    run(command, folder)
    text = (folder / command.split()[-1]).read_text(encoding="utf-8")
    assert WRITES[command](text), text


def test_the_reader_can_be_fitted_again(tmp_path):
    printed = run("scripts/fit_reader.py --every 25 --out .", tmp_path)
    assert re.search(r"Read as stories, held out:.*model-written stories, \d+ questions: [1-9]", printed, re.DOTALL)
    for name in ("kinds", "stories"):
        with np.load(tmp_path / f"{name}.npz") as fitted:
            assert set(fitted) == set(load_weights(name))


def test_the_demo_class_can_be_made_again(tmp_path):
    run("scripts/make_demo.py .", tmp_path)
    made = misstep.generate(tmp_path / "questions.csv", tmp_path / "simulated_responses.csv")
    assert (made.students.height, made.responses_read, len(made.outcomes)) == (24, 24 * 18, 8)


@needs_a_browser
def test_the_manuals_pictures_can_be_taken_again(tmp_path):
    run("scripts/make_pictures.py .", tmp_path)
    taken = {file.relative_to(tmp_path) for file in tmp_path.rglob("*.png")}
    assert taken == {file.relative_to(ROOT / "docs") for file in (ROOT / "docs").rglob("*.png")}


@pytest.mark.skipif(not shutil.which("llama-server") and not os.environ.get("CI"), reason="needs llama-server on PATH")
def test_the_small_model_is_served_until_it_is_stopped():
    command = [sys.executable, ROOT / "benchmarks" / "small_model.py", "--port", "0", "--threads", "1"]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/v1", process.stdout.readline())[0]
            with urllib.request.urlopen(f"{url}/models") as reply:
                assert b"SmolLM2-135M" in reply.read()
        finally:
            process.terminate()
    assert process.returncode == 0
