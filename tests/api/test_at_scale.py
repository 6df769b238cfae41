"""A platform's log, on this machine's cores and on a real Dask cluster. The students are simulated."""

import multiprocessing
import subprocess
import sys
from contextlib import ExitStack

import platform_log
import polars as pl
import pytest
from distributed import Client, LocalCluster

import misstep
from misstep.formats.folder import read_run
from misstep.pipeline import batches, past_paths
from misstep.records import InputError

APPLES = "Sam has 12 apples and eats 5. How many are left?"
FILES = ("personal.jsonl", "profiles.jsonl", "students.jsonl", "group.jsonl", "questions.jsonl", "misconceptions.jsonl")


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    """A log in four partitions by student, with a roster, and the output of one process.

    It has unsure responses, and a wrong key that too few students in any one partition have met to be doubted there.
    """
    folder = tmp_path_factory.mktemp("platform")
    asked = platform_log.questions(120)
    log = platform_log.log(80, 12, asked, ids=30)
    apples = (
        log.unique("student", maintain_order=True)
        .sort("student")
        .head(12)
        .with_columns(question_id=pl.lit("apples"), question=pl.lit(APPLES), answer=pl.lit("17"), response=pl.lit("7"))
    )
    log = pl.concat([log, apples, log.head(20).with_columns(response=pl.lit("banana"))])
    log = log.with_columns(part=pl.col("student").str.slice(1).cast(int) % 4)
    log.write_parquet(folder / "log", partition_by="part")
    pl.DataFrame({"student": [f"s{n}" for n in range(83)], "class": "7B"}).write_csv(folder / "roster.csv")
    new = [asked.head(2), platform_log.questions(2, seed=1), apples.head(1)]
    pl.concat(table.select("question", "answer") for table in new).write_csv(folder / "new.csv")
    generate(folder, folder / "alone")
    return folder


def generate(folder, out, log="log", **options):
    return misstep.generate(folder / "new.csv", folder / log, roster=folder / "roster.csv", out=out, **options)


def assert_same_output(first, second):
    for name in (*FILES, "mistakes.jsonl", "run.json", "report.html"):
        assert (first / name).read_bytes() == (second / name).read_bytes(), name


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(past_paths, "WORTH_PROCESSES", 1)
    monkeypatch.setattr(batches, "NEW_WORTH_PROCESSES", 1)
    monkeypatch.setattr(past_paths, "BATCH_SIZE", 7)
    monkeypatch.setattr(batches, "NEW_BATCH_SIZE", 2)


@pytest.fixture(scope="module")
def cluster():
    """A scheduler's address, and its two worker processes. Nothing restarts them."""
    with ExitStack() as stack:
        options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
        address = stack.enter_context(LocalCluster(n_workers=0, **options)).scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1", "--nthreads=1"]
        workers = [
            subprocess.Popen([*command, "--no-nanny", "--no-dashboard"], stderr=subprocess.DEVNULL) for _ in "ab"
        ]
        for worker in workers:
            stack.callback(worker.wait)
            stack.callback(worker.kill)
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_spreading_questions_over_processes_changes_nothing(platform, tmp_path, small_batches):
    generate(platform, tmp_path)
    assert_same_output(platform / "alone", tmp_path)


def test_a_worker_of_the_callers_own_pool_reasons_by_itself(platform, tmp_path, small_batches, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    generate(platform, tmp_path)
    assert_same_output(platform / "alone", tmp_path)


def test_a_script_with_rules_of_its_own_and_no_main_guard_keeps_its_rules_at_scale(tmp_path):
    (tmp_path / "script.py").write_text('''
import misstep
from misstep.pipeline import batches, past_paths
from misstep.rules import misconception
past_paths.WORTH_PROCESSES = batches.NEW_WORTH_PROCESSES = 1

@misconception("add", ("3 + 4", "3004"))
def makes_thousands(a: int, b: int) -> int:
    """Makes thousands."""
    return 1000 * a + b

rows = [{"student": "A", "question": f"{n} + 4", "answer": str(n + 4), "response": f"{n}004"} for n in (1, 2, 3)]
print(misstep.generate([{"question": "5 + 3", "answer": "8"}], rows).personal["distractors"][0][0]["text"])
''')
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, check=True)
    assert done.stdout == "5003\n"


def test_parquet_output_holds_the_same_tables_and_replaces_the_earlier_ones(platform, tmp_path):
    generate(platform, tmp_path)
    generate(platform, tmp_path, parquet=True)
    assert not (tmp_path / "personal.jsonl").exists()
    assert pl.read_parquet(tmp_path / "personal.parquet").height == 83 * 5
    for table in ("students", "personal", "profiles"):
        assert getattr(read_run(tmp_path), table).equals(getattr(read_run(platform / "alone"), table))


def test_a_users_own_parquet_file_in_the_output_folder_stays(platform, tmp_path):
    (tmp_path / "students.parquet").write_text("mine")
    generate(platform, tmp_path)
    generate(platform, tmp_path)
    assert (tmp_path / "students.parquet").read_text() == "mine"


def test_a_student_in_two_partitions_is_refused_on_a_cluster(platform, cluster):
    log = pl.read_parquet(platform / "log").drop("part")
    log.with_columns(half=pl.int_range(pl.len()) % 2).write_parquet(platform / "by time", partition_by="half")
    with pytest.raises(InputError, match="both have responses of student s0"):
        generate(platform, None, log="by time", cluster=cluster[0])


def test_bad_input_on_a_worker_gives_the_usual_message(platform, cluster):
    pl.DataFrame({"colour": ["red"]}).write_parquet(platform / "bad.parquet")
    with pytest.raises(InputError, match=r"bad\.parquet"):
        generate(platform, None, log="bad.parquet", cluster=cluster[0])


def test_a_cluster_asks_no_model(platform, cluster):
    with pytest.raises(InputError, match="no --model"):
        generate(platform, None, cluster=cluster[0], model="openai:any")


def test_a_cluster_gives_one_machines_output_though_a_worker_is_killed(platform, cluster, tmp_path, small_batches):
    address, (doomed, spared) = cluster
    stages = []

    def kill_part_way(stage, done, total):
        if stage == "Reasoning" and done == 1:
            doomed.kill()
            doomed.wait()
        stages.append(stage)

    run = generate(platform, tmp_path, cluster=address, progress=kill_part_way)
    assert "12 of 12 students" in run.notices[0].reason and "banana" in run.notices[1].reason
    assert (doomed.poll(), spared.poll()) == (-9, None)
    assert stages.count("Reasoning") > 10
    assert_same_output(platform / "alone", tmp_path)
