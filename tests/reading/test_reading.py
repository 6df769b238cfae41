import pytest

import misstep
from misstep.distractors.candidates import foresee
from misstep.engine.paths import reason
from misstep.maths import number, parse, same_answer
from misstep.reading import read_problem
from misstep.records import Question


def offered(stem, key, count=60, **fields):
    (outcome,) = misstep.generate([Question(stem, key, **fields)], distractors=count).outcomes
    return [each.text for each in outcome.group]


@pytest.mark.parametrize(
    ("stem", "key", "reader"),
    [
        (r"Carefully, and without fuss, tackle \( \frac{3}{4} \div \frac{1}{2} \)", "1 1/2", "mathematics"),
        ("（８－３）×２²", "20", "mathematics"),
        ("What is 7 plus 4 times 2?", "15", "mathematics"),
        ("Calcula 2/3 más 1/4", "11/12", "mathematics"),
        ("Résous l'équation 2x + 3 = 11", "x = 4", "mathematics"),
        ("Multipliziere aus: 3(x + 4)", "3x + 12", "mathematics"),
        ("计算 1/2+1/3", "5/6", "mathematics"),
        ("求 4, 6, 11 的平均数", "7", "vocabulary"),
        ("Runde 3.46 auf Zehntel", "3.5", "vocabulary"),
        ("Redondea 472 a la decena", "470", "vocabulary"),
        ("Calcule la moyenne de 4, 6, 11", "7", "vocabulary"),
        ("Round 2.5 to the nearest whole number", "3", "vocabulary"),
        ("Write 43 in hexadecimal", "2B", "vocabulary"),
        ("Find the area of a circle of radius 7", "153.94", "vocabulary"),
        ("3/4 of an hour is how many minutes?", "45", "quantities"),
        ("What fraction of 1 hour is 20 minutes?", "1/3", "vocabulary"),
        ("3/4 of □ = 12", "16", "vocabulary"),
        ("Twenty percent of what number is 30?", "150", "vocabulary"),
        ("45 + ___ = 100", "55", "mathematics"),
        ("Solve -3 < 2x + 1 ≤ 7", "-2 < x ≤ 3", "mathematics"),
        ("y = 2x - 1\n| x | 1 | 4 |\n| y | 1 | ? |\nFill in the table.", "7", "mathematics"),
        ("A pen costs $3 and a book $5. What do 4 pens and a book cost?", "$17", "quantities"),
        ("How many holes has a golf course?", "18", "unread"),
    ],
)
def test_each_reader_takes_its_kind_of_question(stem, key, reader):
    reasoning = reason(read_problem(Question(stem, key)))
    assert (reasoning.reader, reasoning.fault) == (reader, "")


def test_a_time_of_day_is_not_read_as_a_ratio():
    def tasks(stem, key):
        return [reading.term.head for reading in read_problem(Question(stem, key)).readings]

    assert tasks("Write 10:59 using the 12-hour clock", "10:59 am") == ["on_the_other_clock"]
    assert tasks("Simplify 20:118", "10:59") == ["simplify_ratio"]


def test_the_expression_column_stands_in_for_a_diagram():
    reasoning = reason(read_problem(Question("Find the shaded area.", "24", expression="triangle_area(8, 6)")))
    assert reasoning.reader == "expression"
    assert "48" in [path.answer for path in reasoning.paths]


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("Work out 1 1/2 + 2/3 × 1/4", "1 2/3"),
        ("What is 3/4 of 24?", "18"),
        ("What is 5 out of 20 as a percentage?", "25%"),
        ("Solve 3(x - 2) = 12", "6"),
        ("Factorise x² - 9", "(x - 3)(x + 3)"),
    ],
)
def test_a_missing_key_is_worked_out(stem, key):
    found = read_problem(Question(stem, ""))
    assert same_answer(found.question.key, key)
    assert "no key" in found.note


@pytest.mark.parametrize(
    "stem",
    [
        "A square has area 36. Find its side.",
        "A triangle has area 32 and side 4. Find its perimeter.",
        "3 more than a number is 10. What is the number?",
        "Twice the mean of 2, 3, 7",
    ],
)
def test_no_key_is_made_up_where_the_words_could_mean_something_else(stem):
    assert "no key" in read_problem(Question(stem, "")).fault


@pytest.mark.parametrize(
    ("stem", "key"), [("2/3 + 1/4", "3/7"), ("Solve 2x + 1 = 9", "5"), ("What is 20% of 140?", "26")]
)
def test_a_key_that_the_stem_contradicts_gets_no_options(stem, key):
    assert "works out to" in foresee(read_problem(Question(stem, key))).fault
    assert offered(stem, key) == []


def test_behind_unknown_prose_the_true_answer_is_still_never_offered():
    assert not any(same_answer(text, "13") for text in offered("Hurry up and tackle 6 + 7", "12"))


@pytest.mark.parametrize(
    "stem", ["Work out 9^9^9^9", "Work out 1000000!", "1/0 + 2", "(" * 5000 + "1 + 1" + ")" * 5000]
)
def test_a_monstrous_question_is_refused_and_the_run_goes_on(stem):
    run = misstep.generate([Question(stem, "1", "bad"), Question("2 + 3", "5", "good")])
    assert [bool(outcome.group) for outcome in run.outcomes] == [False, True]
    assert len(run.notices) == 1


def test_an_open_question_gets_only_options_that_fail_its_condition():
    options = offered("Give a factor of 12", "4")
    assert len(options) >= 3
    assert all(12 % int(text) for text in options)


def test_a_question_about_its_own_options_keeps_them():
    assert read_problem(Question("Which of these is prime?", "7")).need_for_options
    assert sorted(offered("Which of these is prime?", "7", distractors=("9", "15", "21"))) == ["15", "21", "9"]
    assert offered("Give an example of a palindromic number", "121") == []


def test_an_unsimplified_fraction_is_offered_only_where_the_form_is_asked_for():
    assert "6/9" in offered("Simplify 12/18", "2/3")
    assert not any(same_answer(text, "3/4") for text in offered("Work out 1/4 + 1/2", "3/4"))


def test_standard_form_means_plain_digits_where_the_key_is_plain():
    assert not any("×" in text for text in offered("Write 4000 + 300 + 20 in standard form", "4320"))


def test_another_value_of_pi_is_neither_diagnosed_nor_offered():
    stem = "Find the area of a circle of radius 7"
    assert misstep.explain(stem, "153.94", "153.86").explanations == ()
    assert all(abs(float(text) - 153.94) > 0.15 for text in offered(stem, "153.94"))


def test_no_length_is_negative_and_options_keep_the_unit():
    question = Question("A rectangle has perimeter 24 cm and one side 9 cm. Find the other side.", "3 cm")
    for text in offered(question.stem, question.key):
        assert text.endswith(" cm")
        assert number(read_problem(question).marker.read(text).term) >= 0


def test_a_near_miss_is_labelled_and_no_probability_among_them_passes_one():
    (outcome,) = misstep.generate(
        [Question("What is the probability of a picture card?", "3/13")], distractors=50
    ).outcomes
    assert {each.source for each in outcome.group} == {"near_miss"}
    assert all(0 <= number(parse(each.text)) <= 1 for each in outcome.group)


def test_arithmetic_that_only_happens_to_reach_the_key_supports_no_diagnosis():
    rows = [
        {
            "student": "1",
            "question": f"A knot has genus {n}, braid index {n + 2} and {n + 9} crossings. Find its signature.",
            "answer": str(key),
            "response": str(wrong),
        }
        for n in range(3, 9)
        for key, wrong in [(n * (n + 2) - (n + 9), n * (n + 2) + n + 9)]
    ]
    assert misstep.generate([Question("2 + 3", "5")], rows).profiles["misconceptions"].to_list() == [[]]
