import json
import os
import re
import subprocess
import sys
from pathlib import Path

import misstep

ROOT = Path(__file__).parents[2]
OWN_RULE = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "rules.md").read_text(encoding="utf-8"), re.DOTALL)[1]
EXPLAIN = ["explain", "Find the mean of 2, 3, 5, 10", "--response", "10", "--json"]


def command(*words, **environment):
    words = [sys.executable, "-m", "misstep", *map(str, words)]
    return subprocess.run(words, capture_output=True, text=True, env=os.environ | environment)


def test_a_search_finds_entries_with_their_examples():
    (entry,) = misstep.misconceptions("Euler outer")
    assert (entry.topic, entry.key, entry.response) == ("graphs", "5", "4")


def test_a_rule_from_a_file_is_listed_and_explains_answers(tmp_path):
    (file := tmp_path / "our_rules.py").write_text(OWN_RULE, encoding="utf-8")
    assert "halves_every_total" in command("--rules", file, "misconceptions", "mean").stdout
    best = json.loads(command("--rules", file, *EXPLAIN).stdout)["explanations"][0]
    assert best["misconceptions"][0]["id"] == "halves_every_total"


def test_a_rule_from_an_installed_package_is_found(tmp_path):
    (tmp_path / "our_rules.py").write_text(OWN_RULE, encoding="utf-8")
    (installed := tmp_path / "our_rules-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: our-rules\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[misstep.rules]\nours = our_rules\n")
    assert "halves_every_total" in command(*EXPLAIN, PYTHONPATH=str(tmp_path)).stdout


def test_a_broken_rules_file_gets_one_message(tmp_path):
    (file := tmp_path / "our_rules.py").write_text(OWN_RULE.replace('"mean"', '"meen"'), encoding="utf-8")
    done = command("--rules", file, *EXPLAIN)
    assert done.returncode == 2
    assert "no method 'meen'" in done.stderr
