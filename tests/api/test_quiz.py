import os
import subprocess
import sys

import pytest

import misstep
from misstep import InputError, Question
from misstep.reading import read_problem

SUMS = {"2/3 + 1/4": ("11/12", "3/7"), "3/5 + 1/4": ("17/20", "4/9"), "2/7 + 1/3": ("13/21", "3/10")}


def run_quiz(*arguments, **environment):
    command = [sys.executable, "-m", "misstep", "quiz", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False)


def past_answers(*, wrong):
    return [
        {"student": f"Student {n}", "question": f"Calculate {stem}", "answer": pair[0], "response": pair[wrong]}
        for n in range(3)
        for stem, pair in SUMS.items()
    ]


def test_a_seed_fixes_the_file_from_one_process_to_the_next(tmp_path):
    for name, seed in (("a", 5), ("b", 5), ("c", 6)):
        done = run_quiz(
            "--topic", "powers", "--seed", seed, "--out", tmp_path / f"{name}.csv", PYTHONHASHSEED=str(ord(name))
        )
        assert "10 questions" in done.stdout
    a, b, c = ((tmp_path / f"{name}.csv").read_bytes() for name in "abc")
    assert a == b != c


@pytest.mark.parametrize("name", ["quiz.csv", "quiz.xlsx"])
def test_the_file_reads_back_unchanged_through_generate(tmp_path, name):
    own = [
        Question("-9 + 4", "-5", concept="=1+1"),
        Question("Expand -3(x - 2)", "-3x + 6", concept='a "quoted", concept'),
        Question("Solve\n2x < 8", "x < 4"),
        Question("Round 87,559 to the nearest 1,000", "88,000"),
        Question("Work out 1/3 + 1/4", "7/12"),
        Question("Ana has 7 bags of 6 plums and eats 4.", "38", expression="7 × 6 - 4"),
    ]
    made = misstep.quiz(like=own, out=tmp_path / name)
    run = misstep.generate(tmp_path / name)
    assert len(made.questions) == len(own)
    assert [outcome.question for outcome in run.outcomes] == list(made.questions)
    assert all(len(outcome.group) == 3 for outcome in run.outcomes)
    assert name.endswith("xlsx") or ",'=1+1," in (tmp_path / name).read_text(encoding="utf-8")


def test_a_follow_up_asks_fresh_questions_in_the_teachers_words_on_what_was_found(tmp_path):
    run = misstep.generate([Question("Calculate 2/5 + 1/3", "11/15")], past_answers(wrong=True), out=tmp_path)
    made = misstep.quiz(follow_up=tmp_path, count=4)
    assert made == misstep.quiz(follow_up=run, count=4)
    assert len(made.questions) == 4
    for written in made.questions:
        wording, _, sum_ = written.stem.partition(" ")
        assert wording == "Calculate"
        assert sum_ not in (*SUMS, "2/5 + 1/3")
        (a, b), (c, d) = (map(int, part.split("/")) for part in sum_.split(" + "))
        assert read_problem(written).marker.is_right(f"{a * d + b * c}/{b * d}")
        assert "adds_tops_and_bottoms" in [misconception.id for misconception in made.reveals[written.id]]


def test_a_run_that_found_nothing_has_nothing_to_follow_up():
    run = misstep.generate([Question("1 + 1", "2")], past_answers(wrong=False))
    with pytest.raises(InputError, match="no misconception"):
        misstep.quiz(follow_up=run)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "exactly one"),
        ({"topic": "powers", "like": "own.csv"}, "exactly one"),
        ({"topic": "powers", "count": 0}, "from 1 to 500"),
        ({"topic": "powers", "count": 501}, "from 1 to 500"),
        ({"topic": "powers", "out": "quiz.pdf"}, r"\.csv or \.xlsx"),
        ({"like": "own.csv", "out": "./own.csv"}, "replace your own questions"),
        ({"follow_up": "nowhere"}, "not a whole output folder"),
    ],
)
def test_bad_input_is_refused_with_its_remedy(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        misstep.quiz(**options)
    assert not list(tmp_path.iterdir())


def test_the_command_lists_what_it_left_out(tmp_path):
    (tmp_path / "own.csv").write_text("question,answer\nWork out 47 + 38,85\nWho wrote Hamlet?,Shakespeare\n")
    done = run_quiz("--like", tmp_path / "own.csv", "--out", tmp_path / "new.csv")
    assert (done.returncode, done.stdout.count("left out"), "Hamlet" in done.stdout) == (0, 1, True)
