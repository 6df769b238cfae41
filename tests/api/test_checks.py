"""The reasons to look at a question before printing it reach the terminal."""

from dataclasses import replace

import pytest
from click.testing import CliRunner
from made_up_class import made_up_run

from misstep import pipeline
from misstep.cli import app

CHECK = ("Your option 135p is a right answer, so it was left out.", "The key is in doubt.")


@pytest.fixture
def run(monkeypatch, tmp_path):
    made_up = made_up_run(2, 3)
    first, second, third = made_up.outcomes
    outcomes = (
        replace(first, group=(), offered=(), check=CHECK[1:]),
        second,
        replace(third, check=CHECK, note=" ".join(CHECK[::-1])),
    )
    monkeypatch.setattr(pipeline, "run", lambda *_, **__: replace(made_up, outcomes=outcomes))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "quiz.csv").write_text("question\n1 + 1")
    return lambda command: CliRunner().invoke(app, command.split(), catch_exceptions=False).stdout


def test_generate_numbers_questions_as_in_their_file_and_export_as_on_the_paper(run):
    reasons = " ".join(CHECK)
    assert f'Check question 3, "Work out 2/9 + 1/11": {reasons}\n' in run("generate quiz.csv --out week")
    exported = run("export week --format gift --out quiz.gift")
    assert f'Check question 2, "Work out 2/9 + 1/11": {reasons}\n' in exported
    assert f'Check question q1, "Work out 2/5 + 1/7": {CHECK[1]}\n' in exported
