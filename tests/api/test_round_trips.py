"""Each export goes through a stand-in for its platform, and its results come back into `mark`."""

from functools import partial

import pytest
import simulated_platforms as platforms
from made_up_class import PNG, run_of

import misstep
from misstep.formats.folder import write_run
from misstep.records import Picture, Question

PICTURE = (Picture("image/png", PNG, "a triangle"),)
TABLE = r"\begin{tabular}{cc} 1 & 2 \\ 3 & 4 \end{tabular} What is the total?"
QUESTIONS = [
    Question("Solve 2x < 6", "x < 3", distractors=("x > 3", "x < 12", "x ≤ 3")),
    Question("Solve 2x > 6", "x > 3", distractors=("x < 3", "x > 12", "x ≥ 3")),
    Question("Solve -6<2x<6", "-3<x<3", distractors=("-3<x<6", "-12<x<12", "x<3")),
    Question(r"Solve \(-x<=4\)", r"\(x>=-4\)", distractors=(r"\(x<=-4\)", r"\(x<4\)", "x < -3 or x > 3")),
    Question("Which is the largest?", "0.7", distractors=("0.68", "0.195", "0.07")),
    Question("Which is the largest?", "0.68", distractors=("0.195", "0.07", "0.6")),
    Question("Find x.", "5", distractors=("7", "25", "-1"), pictures=PICTURE),
    Question("Find x.", "7", distractors=("5", "25", "-1"), pictures=PICTURE),
    Question("Find x.", "5", "again", distractors=("7", "25", "-1"), pictures=PICTURE * 2),
    Question("Which sign goes between 0.3 and 0.25?", ">", distractors=("<", "=", "≤")),
    Question("Which is true?", "a is < b", distractors=("a is > b", "both a & b are 0", "neither")),
    Question("Simplify x² × x³", "x⁵", distractors=("x⁶", "2x⁵", "5x")),
    Question("Solve x(x - 2) = 0", "0; 2", distractors=("0; -2", "2", "1, 2")),
    Question("Work out 1,250 + 2,125", "3,375", distractors=("3,365", "33,750", "875")),
    Question("Simplify 6:8", "3:4", distractors=("4:3", "1:2", "2:3")),
    Question(TABLE, "10", distractors=("24", "4", "7")),
    Question(r"Double \(\begin{pmatrix} 1 & 2 \end{pmatrix}\)", r"\(\begin{pmatrix} 2 & 4 \end{pmatrix}\)",
             distractors=(r"\(\begin{pmatrix} 1 & 4 \end{pmatrix}\)", "6", "24")),
]  # fmt: skip
NAMES = ["Ann Lee", "Bo Chen", "Cy Diaz", "Di Okafor"]
ROUTES = {
    "Moodle XML": ("moodle", platforms.from_moodle_xml, platforms.moodle_responses),
    "Moodle's default columns": (
        "moodle",
        platforms.from_moodle_xml,
        partial(platforms.moodle_responses, shows_questions=False),
    ),
    "GIFT": ("gift", platforms.from_gift, platforms.moodle_responses),
    "Canvas": ("qti", platforms.from_qti, platforms.canvas_analysis),
    "Google Forms": ("forms", platforms.from_apps_script, platforms.forms_download),
    "a form's linked sheet": ("forms", platforms.from_apps_script, platforms.forms_linked_sheet),
}


@pytest.mark.parametrize("route", ROUTES)
def test_every_option_comes_back_as_the_one_that_was_chosen(route, tmp_path):
    format, imported, results = ROUTES[route]
    write_run(run_of(*QUESTIONS, students=len(NAMES), names=NAMES), tmp_path, {})
    exported = misstep.export(tmp_path, format=format, out=tmp_path)
    items = imported(next(iter(exported.files)).read_bytes())
    assert len(items) == len(QUESTIONS)
    # The first student is always right. The others take the wrong options in turn, so that each is chosen.
    choices = {
        name: [(item.key + step) % len(item.options) for item in items]
        for name, step in zip(NAMES, (0, 1, 2, 3), strict=True)
    }

    marked = misstep.mark(tmp_path, misstep.Upload("results.csv", results(items, choices)))

    (sheet,) = exported.handout.sheets.values()
    assert marked.receipts[0].left_out == ()
    assert {result.seat.name: list(result.script.responses) for result in marked.results} == {
        name: [options[place].text for options, place in zip(sheet.options, places, strict=True)]
        for name, places in choices.items()
    }
    assert [result.score for result in marked.results] == [len(QUESTIONS), 0, 0, 0]
