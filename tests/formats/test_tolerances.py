"""A numerical question's right answers are all those within its tolerance."""

from fractions import Fraction

import pytest

import misstep
from misstep.formats.exports.tables import as_csv, as_table
from misstep.formats.history import read_history
from misstep.formats.questions import read_questions
from misstep.reading import read_problem

STEM = "Work out 22 ÷ 7"
QTI = """<questestinterop><item ident="a"><presentation><material><mattext>Work out 22 ÷ 7</mattext></material><response_str/></presentation>
<resprocessing><respcondition><conditionvar><or>{}<and><vargte>2.5</vargte><varlte>3.5</varlte></and></or></conditionvar>
<setvar>100</setvar></respcondition></resprocessing></item></questestinterop>"""
BANKS = [
    ("a.gift", STEM + " {#3:0.5}"),
    ("a.gift", STEM + " {#2.5..3.5}"),
    ("a.gift", STEM + " {#=3.14:0.01 =3:0.5 =%50%3:1}"),
    (
        "a.xml",
        f'<quiz><question type="numerical"><questiontext><text>{STEM}</text></questiontext><answer fraction="100"><text>3</text><tolerance>0.5</tolerance></answer></question></quiz>',
    ),
    ("a.xml", QTI.format("<varequal>3.0</varequal>")),
    ("a.xml", QTI.format("")),
    ("a.csv", f"question,answer,tolerance\n{STEM},3,±0.5"),
]


@pytest.mark.parametrize(("name", "bank"), BANKS)
def test_every_answer_within_the_tolerance_is_right(files, name, bank):
    (question,), _ = read_questions(files.text(bank, name))
    problem = read_problem(question)
    assert (question.key, question.tolerance, problem.fault) == ("3", "0.5", "")
    assert [problem.marker.is_right(text) for text in ("2.49", "2.5", "22/7", "3.5", "3.51")] == [
        False,
        True,
        True,
        True,
        False,
    ]


def test_no_option_lies_within_the_tolerance(files):
    run = misstep.generate(files.text("Work out 49 × 21 {#1029:150}\n\nGuess my number {#10..20}", "a.gift"))
    for outcome, (low, high) in zip(run.outcomes, [(879, 1179), (10, 20)], strict=True):
        assert outcome.group
        assert not [
            option.text for option in (*outcome.offered, *outcome.spare) if low <= Fraction(option.text) <= high
        ]


def test_a_tolerance_reaches_past_answers_and_survives_a_table(files):
    log = files.text(f"name,id,submitted,7: {STEM},1.0\nAnn,1,,3.1,1.0\nBo,2,,3.2,1.0\nCy,3,,4,0.0")
    history = read_history([log], banks=[files.text(STEM + " {#3:0.5}", "a.gift")])
    assert [row[3] for row in files.answers(history)] == ["3.1", "3.2", "4"]
    again = read_history([misstep.Upload("a.csv", as_csv(as_table(history, history.responses)))])
    assert again.questions[0].tolerance == "0.5"


@pytest.mark.parametrize(
    ("name", "bank", "reason"),
    [
        ("a.gift", "Solve x² = 9 {#=3:0.1 =-3:0.1}", "several right answers"),
        ("a.csv", "question,answer,tolerance\n1 + 1,2,some", "not a number"),
    ],
)
def test_a_tolerance_that_cannot_be_used_is_listed(files, name, bank, reason):
    with pytest.raises(misstep.InputError, match=reason):
        read_questions(files.text(bank, name))
