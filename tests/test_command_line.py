from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import pytest
from click.testing import CliRunner

from misstep.cli.signatures import Argument, Option, command


@dataclass
class Paper:
    paper_size: Annotated[Literal["a4", "letter"], Option(help="Its size.")] = "a4"


def called_with(*words, **environment):
    calls = []

    def verb(
        *,
        folder: Annotated[Path, Argument(help="A folder.")],
        files: Annotated[list[Path] | None, Argument(help="Files.")] = None,
        count: Annotated[int, Option()],
        void: Annotated[list[str] | None, Option()] = None,
        swap: Annotated[tuple[str, str] | None, Option()] = None,
        date: Annotated[datetime | None, Option()] = None,
        as_json: Annotated[bool, Option("--json")] = False,
        title: Annotated[str, Option(envvar="TITLE")] = "",
        paper: Paper,
    ):
        calls.append((folder, files, count, void, swap, date, as_json, title, paper))

    result = CliRunner().invoke(command(verb), words, env=environment, catch_exceptions=False)
    return calls[0] if calls else (result.exit_code, result.stderr.splitlines()[-1])


def test_what_is_left_out_takes_its_default():
    assert called_with("week", "--count", "0") == (Path("week"), None, 0, None, None, None, False, "", Paper("a4"))


def test_values_arrive_as_their_annotations_say():
    words = "week a b --count -2 --void 1 --void -3/4 --swap 5 -5 --date 2026-09-30 --json --paper-size letter"
    assert called_with(*words.split(), TITLE="Quiz") == (
        Path("week"),
        [Path("a"), Path("b")],
        -2,
        ["1", "-3/4"],
        ("5", "-5"),
        datetime(2026, 9, 30),
        True,
        "Quiz",
        Paper("letter"),
    )


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--count 1", "FOLDER"),
        ("week", "--count"),
        ("week --count many", "--count"),
        ("week --count 1 --paper-size a3", "--paper-size"),
        ("week --count 1 --date 30/9", "--date"),
    ],
)
def test_a_missing_or_wrong_value_is_refused_by_name(words, named):
    status, message = called_with(*words.split())
    assert status == 2
    assert named in message
