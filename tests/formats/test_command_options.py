"""The options for reading files, from the command line."""

import json
import subprocess
import sys


def generate(folder, *options):
    (folder / "next.txt").write_text("1/3 + 1/3 = 2/3")
    log = "Ученик;question;answer;response;date\nИ;Double 1,271;2,542;2,442;03/04/2026"
    (folder / "log.csv").write_text(log, encoding="cp1251")
    command = [sys.executable, "-c", "from misstep.cli import main; main()", "generate", "next.txt"]
    command += ["--responses", "log.csv", "--out", "out", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_options_settle_what_a_file_leaves_open(tmp_path):
    options = ["--column", "student=Ученик", "--encoding", "cp1251", "--date-order", "dmy", "--decimal", "comma"]
    assert "1 student, 1 question, 1 response" in generate(tmp_path, *options).stdout
    assert json.loads((tmp_path / "out" / "personal.jsonl").read_text(encoding="utf-8"))["student"] == "И"


def test_a_column_option_needs_a_header(tmp_path):
    done = generate(tmp_path, "--column", "student")
    assert (done.returncode, "student=Learner" in done.stderr) == (2, True)
