from concurrent.futures import ThreadPoolExecutor

import pytest

from misstep.maths import MathsError, TooLarge, parse, same_answer, segments, value
from misstep.reading import read_problem
from misstep.records import Question

EQUAL = [
    ("1 1/4", "5/4"),
    ("$3x+2$", "2 + 3x"),
    ("x > 3", "3 < x"),
    (".5", "½"),
    ("½", r"\dfrac12"),
    ("1½", "1.5"),
    ("−5", "-5"),
    ("3²", "9"),
    ("1,271", "1271"),
    ("（８－３）×２²", "20"),
    (r"\( 2 \frac{1}{3} \)", "7/3"),
    ("-1 1/2", "-1.5"),
    (r"3\sqrt{2}", "√18"),
    ("√2 × √2", "2"),
    ("(x+1)(x-1)", "x^2 - 1"),
    ("y = 2x + 1", "2y - 4x = 2"),
    ("x = 4 or x = -1", "x = -1 or x = 4"),
    ("x = ±3", "x = 3 or x = -3"),
    ("-4 < x < 4", "4 > x > -4"),
    ("2 : 3", "4:6"),
    ("{1, 2}", r"\{2, 1\}"),
    ("(1.5; 2)", "(3/2, 2)"),
    ("1.5 km", "1500 metres"),
    (r"\( 12 \mathrm{~cm}^{2} \)", "12 cm²"),
    (r"90^{\circ}", "90 degrees"),
    ("£2.50", r"\( £ 2.5 \)"),
    ("4 and 19 over 20", "4.95"),
    ("15 r 3", "15 remainder 3"),
    ("50%", "1/2"),
    ("2/3 / 3/5", "10/9"),
    ("3 x 4", "12"),
    ("Not enough information", "not enough  information"),
    ("1/0", "1/0"),
]
DIFFERENT = [
    ("2 2/3", "2"),
    ("2x+1=0", "5x-7=0"),
    (r"3\sqrt{2}", "3"),
    ("x > 3", "x < 3"),
    ("x > 3", "x ≥ 3"),
    ("2x", "2"),
    ("0.0000002", "0.0000003"),
    ("50%", "50"),
    ("12 cm", "12 cm²"),
    ("3²", "32"),
    ("x = 3", "y = 3"),
    ("(1, 2)", "(2, 1)"),
    ("1, 2, 3", "3, 2, 1"),
    ("(2,100)", "2100"),
    ("2 3", "6"),
    ("1.2.3", "0.36"),
    ("1/0", "2/0"),
    ("cat", "act"),
    ("3 hundred", "3"),
    ("The answer is 2/5", "2/5"),
    ("π", "3.14159265358979"),
    ("10^60", "10^60 + 1"),
]


@pytest.mark.parametrize(("first", "second"), EQUAL)
def test_equal_answers(first, second):
    assert same_answer(first, second)


@pytest.mark.parametrize(("first", "second"), DIFFERENT)
def test_different_answers(first, second):
    assert not same_answer(first, second)


def test_a_worker_thread_compares_as_the_main_thread_does():
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda pair: same_answer(f" {pair[0]}", f" {pair[1]}"), EQUAL + DIFFERENT))
    assert verdicts == [True] * len(EQUAL) + [False] * len(DIFFERENT)


@pytest.mark.parametrize(
    ("stem", "key", "response", "right"),
    [
        ("Simplify 6/8", "3/4", "6/8", False),
        ("Work out 1/4 + 1/2", "3/4", "6/8", True),
        ("Simplify 2y + 5y", "7y", "7Y", True),
        ("Work out 1/4 + 1/2", "3/4", "1/4 + 2/4 = 3/4", True),
        ("Work out 1/4 + 1/2", "3/4", "1/4 + 1/2 = 2/6", False),
        ("Work out 2/3 × 3", "6/3 = 2", "2", True),
        ("Work out 52 - 38", "14", "52\n-38\n----\n14", True),
        ("Solve 2x = 8", "8", "2x = 8", False),
        ("How long is the film?", "1 hour 35 minutes", "95 min", True),
        (r"Write 1/3 as a decimal", r"\(0.\dot{3}\)", r"\(0.3\dot{3}\)", True),
        ("Share 45 in the ratio 4:5", "20:25", "4:5", False),
        ("Simplify 2m + 5m", "7m", "7", False),
        ("How many weeks?", "9", "9 weeks", True),
        ("How many weeks?", "9", "9 days", False),
        ("Find the length.", "7 m", "7", True),
        ("Find the length.", "7 m", "7 cm", False),
        ("What does it cost?", "40p", "£0.40", True),
        ("Solve x² - 3x - 4 = 0", "x=4 or x=-1", "-1, 4", True),
        ("Solve x² - 3x - 4 = 0", "x=4 or x=-1", "4", False),
        ("Solve 2x = 8", "x = 4", "4", True),
        ("Solve 2x = 8", "4", "x = 4", True),
        ("Solve 2x = 8", "x = 4", "2x = 8", False),
        ("Solve the equations", "x = 4, y = 1", "y = 1, x = 4", True),
        ("Solve the equations", "x = 4, y = 1", "(4, 1)", True),
        ("Solve the equations", "x = 4, y = 1", "(1, 4)", False),
        ("Find the area of a circle of radius 7", "153.94", "153.86", True),
        ("Find the area of a circle of radius 7", "153.94", "49π", True),
        ("Find the area of a circle of radius 7", "153.94", "43.98", False),
        ("Work out 1 ÷ 3", "1/3", "0.333", True),
        ("Work out 1 ÷ 3", "1/3", "0.3", False),
        ("Write 43 in hexadecimal", "2B", "2b", True),
        ("Write 43 in hexadecimal", "2B", "B2", False),
        ("Factorise 2x + 4", "2(x + 2)", "2x + 4", False),
        ("Factorise x² - 1", "(x + 1)(x - 1)", "(x - 1)(1 + x)", True),
        ("Expand 2(x + 2)", "2x + 4", "2(x + 2)", False),
        ("Write 3/4 as a decimal", "0.75", "3/4", False),
        ("Write 3/4 as a percentage", "75%", "75", True),
        ("Write 5000 in standard form", "5 × 10^3", "50 × 10^2", False),
        ("What time does it arrive?", "1:15 pm", "13:15", True),
        ("What time does it arrive?", "1:15", "2:30", False),
        ("Work out 7 + 5", "12", "Twelve", True),
        ("Work out 7 × 3", "twenty-one", "21", True),
        ("Work out 500000 × 5", "2.5 million", "2,500,000", True),
        ("Write 12 in words", "twelve", "12", False),
        ("Work out 7 + 5", "12", "= 12", True),
        ("Work out 7 + 5", "12", "7+5", False),
        ("Work out √49", "7", "√49", False),
        ("Make x the subject of y = 2x + 1", "x = (y - 1)/2", "y = 2x + 1", False),
        ("Find the diameter of a circle of radius 500", "1000", "1001", False),
        ("Write π to 2 decimal places", "3.14", "3.142", False),
        ("Solve x² = 9", "x = ±3", "3, -3", True),
        ("Solve x² - 5x + 6 = 0", "x = 2 or x = 3", "x = 3, 2", True),
        ("Solve x² - 4x + 3 > 0", "x < 1 or x > 3", "3 < x < 1", False),
        ("List the integers with -1 < n < 2", "0, 1", "1, 0", True),
        ("Share 45 in the ratio 4:5", "20, 25", "20 and 25", True),
        ("Write 0.35 as a percentage", "35", "35%", True),
        ("Convert 2.5 km to metres", "2500", "2500m", True),
        ("Convert 2.5 km to metres", "2500", "2500 km", False),
        ("Convert 2.5 km to metres", "2500 m", "2.5 km", False),
        ("Find the area of a 3 cm by 4 cm rectangle", "12", "12 cm2", True),
        ("Find the area of a 3 cm by 4 cm rectangle", "12", "12 cm", False),
        ("Find the angle", "40", "40°", True),
        ("Work it out", "---0.5", "---0.5", True),
        ("Work out 1/4 + 1/4", "1/2 or 0.5", "1/2 or 0.5", True),
        ("Work out 1/4 + 1/4", "1/2 or 0.5", "2/4", True),
        ("Berechne 1,5 + 2,25", "3,75", "3.75", True),
        ("How much change is there?", "2.50", "£2.50", True),
    ],
)
def test_marking_takes_the_question_into_account(stem, key, response, right):
    assert read_problem(Question(stem, key)).marker.is_right(response) == right


@pytest.mark.parametrize(
    ("key", "term", "option"),
    [
        (r"\(\frac{5}{6}\)", "0.4", r"\(\frac{2}{5}\)"),
        (r"\( 900 \mathrm{ml} \)", "2500", r"\( 2500 \mathrm{ml} \)"),
        (r"\( 2 \) minutes", "7", r"\( 7 \) minutes"),
        ("£2.30", "3.3", "£3.30"),
        ("$4", "6", "$6"),
        ("x = 4", "-2", "x = -2"),
        ("x=4 or x=-1", "1 or -4", "x=1 or x=-4"),
        ("10 ≤ n", "n ≥ 2", "2 ≤ n"),
        ("880,000", "870000", "870,000"),
        ("1 1/4", "7/4", "1 3/4"),
        ("0.25", "2/3", "0.67"),
        ("17 over 2", "17/4", "17 over 4"),
        ("270°", "90", "90°"),
    ],
)
def test_options_are_written_as_the_key_is(key, term, option):
    assert read_problem(Question("Work it out.", key)).notation(parse(term)) == option


def test_dollars_round_prices_are_money():
    assert not any(segment.latex for segment in segments("A pen costs $3 and a book $5"))
    assert [segment.latex for segment in segments("Solve $2x = 6$ now")] == [False, True, False]


@pytest.mark.parametrize("text", ["9^9^9^9", "1000000!", "(" * 5000 + "1" + ")" * 5000, "-(" * 200 + "x" + "+1)" * 200])
def test_huge_mathematics_is_refused(text):
    with pytest.raises(TooLarge):
        value(parse(text))
    assert not same_answer(text, "1")


def test_division_by_zero_has_no_value():
    with pytest.raises(MathsError, match="zero"):
        value(parse("1/0"))


def test_an_absolute_value_matters_even_where_a_root_keeps_the_letter_positive():
    assert not same_answer("√x × |x - 3|", "√x × (x - 3)")


def test_braces_that_latex_does_not_print_group_nothing():
    assert same_answer(r"\(3{ab}^2\)", "3ab²")
    assert same_answer(r"\({\left(x + 1\right)}^2\)", "x² + 2x + 1")
