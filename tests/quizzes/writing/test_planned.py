"""New numbers for questions that only a plan reads. The stems are in German, which no reader knows."""

import re
from fractions import Fraction
from math import comb

import pytest
from click.testing import CliRunner

import misstep
from misstep import InputError, Question, Upload
from misstep.cli import app
from misstep.formats.questions import read_questions

CLUB = "Ein Verein hat {} Frauen und {} Männer. Auf wie viele Arten kann er eine Dreiergruppe auswählen?"
MISTAKE = "Counts ordered selections."
CLUB_PLAN = f"answer = choose(#1 + #2, 3)\n60% answer = 6 * choose(#1 + #2, 3) // {MISTAKE}"


def variants(stem, key, plan, count=4, seed=0):
    return misstep.quiz(like=[Question(stem, key, plan=plan)], count=count, seed=seed).questions


def numbers(text):
    return [Fraction(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("stem", "key", "plan", "key_for"),
    [
        (CLUB.format(7, 5), "220", CLUB_PLAN, lambda a, b: str(comb(int(a + b), 3))),
        ("Mia kauft 4 Stifte zu je £1.20 und zahlt £3 Porto. Summe?", "£7.80", "answer = #1*#2 + #3", lambda a, b, c: f"£{float(a * b + c):.2f}"),
        ("Preis steigt von 40 auf 50. Prozent?", "25%", "answer = (#2 - #1)/#1", lambda a, b: f"{(b - a) / a * 100}%"),
        ("Urne: 3 rot, 5 blau. Zweimal rot?", "3/28", "n = #1 + #2\nanswer = #1/n * (#1 - 1)/(n - 1)", lambda a, b: str(a * (a - 1) / (a + b) / (a + b - 1))),
        ("A shop packs 4 red and 9 blue pens in each of three boxes, then loses 7. How many are left?", "32", "answer = (#1 + #2)*3 - #3", lambda a, b, c: str((a + b) * 3 - c)),
        # These plans rely on something that they do not state.
        ("Wie geht es weiter? 3, 7, 11", "15", "answer = #3 + #2 - #1", lambda a, b, c: b - a == c - b and str(2 * c - b)),
        ("Quadrat, 5 cm lang und 5 cm breit, 7 Stück. Fläche?", "175", "answer = #1^2 * #3", lambda a, b, c: str(a * b * c)),
        ("Urne: 4 rot, 5 blau. Zweimal rot gewinnt 30 Euro. Erwartung?", "5", "answer = #1/(#1 + #2) * 3/8 * #3", lambda a, b, c: str(a * (a - 1) / (a + b) / (a + b - 1) * c)),
    ],
)  # fmt: skip
def test_every_key_is_right_and_written_like_the_original(stem, key, plan, key_for, seed):
    for variant in variants(stem, key, plan, seed=seed):
        assert variant.stem != stem
        assert variant.key == key_for(*numbers(variant.stem))


def test_unused_numbers_and_the_precision_stay():
    stem = "Leiter Nr. 17 ist 5 m lang und steht im Winkel 62°. Höhe auf 2 Stellen?"
    for variant in variants(stem, "4.41 m", "answer = round(#2 * sind(#3), #4)"):
        assert re.fullmatch(r"Leiter Nr. 17 ist \d+ m lang .* auf 2 Stellen\?", variant.stem)
        assert re.fullmatch(r"\d+\.\d\d m", variant.key)


@pytest.mark.parametrize(
    ("stem", "key", "plan", "reason"),
    [
        ("What is the name of a polygon with 7 sides?", "heptagon", 'answer = "heptagon"', "states the answer"),
        ("Tom hat 3 Äpfel und Ida 9. Wie viele hat Ida?", "9", "answer = #2", "states the answer"),
        ("Wie geht es weiter? 3, 7, 11, 15", "23", "answer = #4 + #3 - #1", "no number in figures"),
        (
            "Ungekürzt: 9 rote und 6 blaue Kugeln, dazu 3 rote. Anteil rot?",
            "12/18",
            "answer = frac(#1 + #3, #1 + #2 + #3)",
            "not in the form",
        ),
        (CLUB.format(7, 5), "221", CLUB_PLAN, "not sure what it asks"),
        ("Höhe 4. Fläche im Bild?", "32", "seen base = 8\nanswer = base * #1", "not sure what it asks"),
    ],
)
def test_a_question_that_its_plan_cannot_safely_vary_is_left_out(stem, key, plan, reason):
    with pytest.raises(InputError, match=reason):
        variants(stem, key, plan)


def test_no_variant_is_written_on_which_the_plan_and_the_rules_disagree():
    """Both 6 × 5 × 4 and the number of ways to choose 3 from 10 are 120."""
    stem = "A club has 6 girls and 4 boys. How many different teams of three could it send?"
    result = misstep.quiz(like=[Question(stem, "120", plan=CLUB_PLAN), Question("3 + 4", "7")])
    for variant in result.questions[:-1]:
        assert int(variant.key) == comb(int(sum(numbers(variant.stem))), 3)


def test_the_command_takes_plans_and_its_table_carries_them(tmp_path):
    stem = CLUB.format(7, 5)
    (tmp_path / "own.csv").write_text(f"question,answer\n{stem},220", "utf-8")
    (tmp_path / "plans.txt").write_text(f"question: {stem}\n{CLUB_PLAN}", "utf-8")
    files = {"--like": "own.csv", "--plans": "plans.txt", "--out": "new.csv"}
    done = CliRunner().invoke(app, ["quiz", *(f"{option}={tmp_path / name}" for option, name in files.items())])
    assert "comes from a plan" in " ".join(done.output.split())
    (variant,), _ = read_questions(tmp_path / "new.csv")
    assert variant.plan == f"numbers 7, 5\n{CLUB_PLAN}"
    assert misstep.generate([variant]).outcomes[0].understood


def test_a_follow_up_tests_a_misconception_that_only_a_plan_names(tmp_path):
    keys = {(7, 5): 220, (8, 6): 364, (9, 7): 560}
    rows = [
        {"student": student, "question": CLUB.format(*sizes), "answer": key, "response": key * factor}
        for student, factor in (("ann", 6), ("bob", 1))
        for sizes, key in keys.items()
    ]
    plans = Upload("plans.txt", f"question: {CLUB.format(7, 5)}\n{CLUB_PLAN}".encode())
    misstep.generate([Question("3 + 4", "7")], rows, plans=plans, out=tmp_path)
    written = misstep.quiz(follow_up=tmp_path, count=3)
    assert (len(written.questions), written.left_out) == (3, ())
    for question in written.questions:
        assert tuple(numbers(question.stem)) not in keys
        assert int(question.key) == comb(int(sum(numbers(question.stem))), 3)
        assert written.reveals[question.id][0].name == MISTAKE
