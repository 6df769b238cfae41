import json
import re
import subprocess
from dataclasses import replace
from html import unescape
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from made_up_class import PNG, made_up_run, run_of

from misstep.formats.exports import Style, pack
from misstep.formats.exports.forms import choices_of
from misstep.formats.exports.platforms import html
from misstep.formats.questions import read_questions
from misstep.formats.sources import Upload
from misstep.problems.fixed_options import in_teachers_order
from misstep.quizzes.handout import LayoutSettings, Option, OptionRole
from misstep.quizzes.layout import lay_out
from misstep.records import Picture, Question

CHECKERS = Path(__file__).parent / "checkers"
needs_checkers = pytest.mark.skipif(not (CHECKERS / "node_modules").exists(), reason=f"run npm install in {CHECKERS}")

AWKWARD = (
    Question("Solve 2x = 6", "x = 3", "equals", ("x = 12", "x = 4")),
    Question(r"When is \(\frac{1}{x-4}\) defined?", r"\(x \neq 4\)", "a::b", (r"\(x \lt 4\)", r"\(\{4\}\)", "~a # b")),
    Question("Simplify 6:8.\n// Then check -> again", "3 : 4", "ratio", ("%20% off", "a = b", "[html]")),
    Question('R&D say "< b > ]]> &amp;"', "yes", "markup", ("no",), pictures=(Picture("image/png", PNG, "a dot"),)),
)
HANDOUT = lay_out(run_of(*AWKWARD), LayoutSettings())
VERSIONS = lay_out(made_up_run(), LayoutSettings(versions=2, none_of_the_above=True))


def exported(handout, format):
    return pack(handout, format, Style(title='Week 1/2 "A"')).documents[0].data


def items(handout):
    return [options for sheet in handout.sheets.values() for options in sheet.options]


def node(script, text):
    done = subprocess.run(["node", "-e", script], input=text, cwd=CHECKERS, capture_output=True, check=True)
    return json.loads(done.stdout)


@needs_checkers
@pytest.mark.parametrize("handout", [HANDOUT, VERSIONS])
def test_gift_pegjs_finds_each_option_once_with_one_key_and_feedback(handout):
    script = 'console.log(JSON.stringify(require("gift-pegjs").parse(require("fs").readFileSync(0, "utf8"))))'
    parsed = [block for block in node(script, exported(handout, "gift")) if block["type"] != "Category"]
    for block, options in zip(parsed, items(handout), strict=True):
        found = [
            (unescape(choice["text"]["text"]), choice["isCorrect"], choice["weight"]) for choice in block["choices"]
        ]
        assert found == [(option.text, option.role is OptionRole.KEY, None) for option in options]
        assert all(choice["feedback"]["text"] for choice in block["choices"])


@pytest.mark.parametrize("format", ["moodle", "gift", "qti"])
def test_an_exported_bank_reads_back_to_the_same_questions(format):
    document = pack(HANDOUT, format).documents[0]
    questions, receipt = read_questions(Upload("quiz" + document.ending, document.data))
    assert not receipt.left_out
    for found, question, options in zip(questions, AWKWARD, items(HANDOUT), strict=True):
        assert replace(found, distractors=question.distractors, feedback=question.feedback) == question
        assert in_teachers_order(found) == [option.text for option in options]


@pytest.mark.parametrize("format", ["moodle", "gift", "qti"])
def test_every_version_reads_back(format):
    document = pack(VERSIONS, format).documents[0]
    questions, _ = read_questions(Upload("quiz" + document.ending, document.data))
    assert [*map(in_teachers_order, questions)] == [[option.text for option in item] for item in items(VERSIONS)]


MIXED = Question("Expand (x - 5)^2", "x² − 10x + 25", "square", ("x^2+25", r"\(x^{2}-25\)", "(x^2)/2"))


@pytest.mark.parametrize("format", ["moodle", "gift", "qti"])
def test_if_one_option_is_latex_all_are(format):
    document = pack(lay_out(run_of(MIXED), LayoutSettings()), format).documents[0]
    (question,), _ = read_questions(Upload("quiz" + document.ending, document.data))
    assert question.key == r"\(x^{2} - 10x + 25\)"
    assert set(question.distractors) == {r"\(x^{2} + 25\)", r"\(x^{2} - 25\)", r"\(\frac{x^{2}}{2}\)"}


def test_options_that_would_look_alike_stay_as_typed():
    question = Question("Halve 1", "1/2", distractors=(r"\(\frac12\)", "2"))
    options = [Option(text, OptionRole.FREQUENT) for text in (question.key, *question.distractors)]
    assert choices_of(question, options) == ["1/2", r"\(\frac12\)", "2"]


def test_gift_escapes_equals_signs():
    assert r"=[html]x \= 3#" in exported(HANDOUT, "gift").decode()


def test_moodle_has_a_category_for_each_version_and_feedback_on_each_wrong_option():
    quiz = ElementTree.fromstring(exported(VERSIONS, "moodle"))
    assert [text.text[:-8] for text in quiz.findall("question/category/text")] == [
        '$course$/top/Week 1//2 "A", version 1',
        '$course$/top/Week 1//2 "A", version 2',
    ]
    feedback = {answer.findtext("text"): answer.findtext("feedback/text") for answer in quiz.iter("answer")}
    assert "Adds the numerators and adds the denominators" in feedback["3/12"]
    assert {question.findtext("shuffleanswers") for question in quiz.findall("question[@type='multichoice']")} == {
        "false"
    }


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("-3<x<3", "-3 &lt; x &lt; 3"),
        (r"\(-3<x\le 3\)", r"\(-3 \lt x\le 3\)"),
        ("$x^2$ or $5", r"\(x^2\) or $5"),
        (r"\(\href{javascript:1}{x}\)", r"\(\backslash href{javascript:1}{x}\)"),
    ],
)
def test_mathematics_is_written_so_that_a_platform_keeps_it_and_runs_nothing(text, safe):
    assert html(text) == safe


@pytest.mark.parametrize("handout", [HANDOUT, VERSIONS])
def test_every_qti_key_names_the_right_option_and_every_link_resolves(handout):
    package = ZipFile(BytesIO(exported(handout, "qti")))
    listed = [
        file.get("href") for file in ElementTree.fromstring(package.read("imsmanifest.xml")).findall(".//{*}file")
    ]
    assert sorted([*listed, "imsmanifest.xml"]) == sorted(package.namelist())
    quizzes = [ElementTree.fromstring(package.read(name)) for name in listed if name.endswith(".xml")]
    for item, options in zip((i for quiz in quizzes for i in quiz.findall(".//{*}item")), items(handout), strict=True):
        labels = {label.get("ident"): label.findtext(".//{*}mattext") for label in item.findall(".//{*}response_label")}
        (scoring,) = item.findall(".//{*}respcondition[{*}setvar='100']")
        key = next(option.text for option in options if option.role is OptionRole.KEY)
        assert unescape(labels[scoring.findtext(".//{*}varequal")]) == key
        links = [link.get("linkrefid") for link in item.findall(".//{*}displayfeedback")]
        assert links == [feedback.get("ident") for feedback in item.findall("{*}itemfeedback")]
        assert len(links) == len(options)


@needs_checkers
def test_the_apps_script_type_checks(tmp_path):
    (tmp_path / "quiz.js").write_bytes(exported(HANDOUT, "forms"))
    options = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--skipLibCheck", "--lib", "es2020"]
    types = ["--types", "google-apps-script", "--typeRoots", CHECKERS / "node_modules/@types"]
    done = subprocess.run(
        [CHECKERS / "node_modules/.bin/tsc", *options, *types, tmp_path / "quiz.js"], capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b"")


def run_apps_script(handout, *, seconds_a_call=0, killed_at_call=None):
    """The forms and the logs from running the script against a stand-in for Google until it says that it is done."""
    settings = {
        "script": exported(handout, "forms").decode(),
        "secondsACall": seconds_a_call,
        "killedAtCall": killed_at_call,
    }
    return node((CHECKERS / "apps_script.js").read_text(), json.dumps(settings).encode())


@needs_checkers
def test_the_apps_script_publishes_its_form_marks_each_key_as_correct_and_has_no_latex():
    (form,) = run_apps_script(HANDOUT)["forms"]
    choices = [choice for item in form["items"] for choice in item.get("setChoices", [])]
    assert [text for text, right in choices if right] == ["x = 3", "x ≠ 4", "3 : 4", "yes"]
    assert len(choices) == 3 + 4 + 4 + 2
    assert (form["published"], form["setIsQuiz"]) == (True, True)


@needs_checkers
def test_the_apps_script_stops_within_six_minutes_and_carries_on_without_repeating_a_form():
    at_once, slowly = run_apps_script(VERSIONS), run_apps_script(VERSIONS, seconds_a_call=4)
    assert slowly["forms"] == at_once["forms"]
    assert len(slowly["forms"]) == 2
    assert slowly["runs"] > 2
    assert slowly["longestSeconds"] < 360


@needs_checkers
@pytest.mark.parametrize("call", [4, 8, 12, 21, 44, 48])
def test_a_form_that_was_cut_off_is_finished_by_the_next_run(call):
    resumed = run_apps_script(HANDOUT, killed_at_call=call)
    assert (resumed["forms"], resumed["runs"]) == (run_apps_script(HANDOUT)["forms"], 3)


@pytest.mark.parametrize("format", ["moodle", "gift"])
def test_moodle_lists_the_questions_in_the_order_of_the_quiz(format):
    questions = [Question(f"Work out {20 - n} + 1", str(21 - n), distractors=("0",)) for n in range(12)]
    text = exported(lay_out(run_of(*questions), LayoutSettings()), format).decode()
    names = re.findall(r"<name>\s*<text>(.*?)<" if format == "moodle" else r"(?m)^::(.*?)::", text)
    assert names == sorted(names) == [f"Q{n:02} {question.stem}" for n, question in enumerate(questions, 1)]
