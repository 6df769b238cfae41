import math
import re

import pytest

import misstep
from misstep import InputError, Question
from misstep.records import Picture


def variants(stem, key, count=5, **details):
    return misstep.quiz(like=[Question(stem, key, **details)], count=count).questions


def numbers(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


@pytest.mark.parametrize(
    ("stem", "key", "stems", "keys"),
    [
        (r"\( \frac{5}{9}-\frac{2}{9}= \)", r"\( \frac{1}{3} \)", r"\\\( \\frac\{\d+\}\{(\d+)\}-\\frac\{\d+\}\{\1\}= \\\)", r"\\\( \\frac\{\d+\}\{\d+\} \\\)"),
        ("Round 46.372 to 2 decimal places", "46.37", r"Round \d\d\.\d{3} to 2 decimal places", r"\d\d\.\d\d"),
        ("Round 87,559 to the nearest 1,000", "88,000", r"Round \d\d,\d{3} to the nearest 1,000", r"\d+,000"),
        ("Solve x² - 7x + 12 = 0", "x = 3 or x = 4", r"Solve x² - \d+x \+ \d+ = 0", r"x = \d+ or x = \d+"),
        ("Write 13 in base 2", "1101", r"Write \d+ in base 2", "[01]+"),
        ("3.4 ÷ 100", "0.034", r"\d\.\d ÷ 100", r"0\.0\d\d"),
        ("Work out 852 ÷ 4", "213", r"Work out \d{3} ÷ \d+", r"\d+"),
        ("Work out 2½ + 1¼", "3 3/4", r"Work out \d(½| 1/\d+) \+ 1(¼| 1/\d+)", r"\d+ \d+/\d+"),
        ("计算 ３６÷４", "9", r"计算 [０-９]+÷[０-９]+", r"\d+"),
        ("Share £60 in the ratio 2 : 3. How much is the first share?", "£24", r"Share £\d\d in the ratio \d+ : \d+\..*", r"£\d+"),
        ("A square has area 36 cm². How long is each side?", "6 cm", r"A square has area \d+ cm²\..*", r"\d+ cm"),
        ("A comic costs £2.70. Sam pays with a £5 note. How much change is there?", "£2.30", r".*£\d\.\d0\..* £5 note.*", r"£\d\.\d0"),
        ("A film starts at 09:45 and lasts 35 minutes. What time does it end?", "10:20", r".* at [01]\d:[0-5][05] and lasts [1-5][05] .*", r"[01]\d:[0-5][05]"),
    ],
)  # fmt: skip
def test_wording_notation_and_structural_numbers_survive(stem, key, stems, keys):
    questions = variants(stem, key, count=3)
    assert len({stem, *(variant.stem for variant in questions)}) == 4
    for variant in questions:
        assert re.fullmatch(stems, variant.stem)
        assert re.fullmatch(keys, variant.key)


def test_a_pythagorean_triple_stays_one():
    for variant in variants("A right-angled triangle has shorter sides 6 and 8. Find the hypotenuse.", "10", count=2):
        assert math.hypot(*numbers(variant.stem)) == int(variant.key)


def test_a_linear_sequence_stays_linear_and_a_geometric_one_geometric():
    for variant in variants("What is the next term of the sequence 5, 8, 11, 14", "17"):
        a, b, c, d = numbers(variant.stem)
        assert b - a == c - b == d - c == int(variant.key) - d
    for variant in variants("What is the next term of the sequence 3, 6, 12, 24", "48", count=2):
        a, b, c, d = numbers(variant.stem)
        assert b / a == c / b == d / c == int(variant.key) / d


def test_a_sum_without_carrying_gains_none():
    for variant in variants("Work out 32 + 45", "77"):
        a, b = numbers(variant.stem)
        assert a % 10 + b % 10 < 10


def test_a_digit_that_is_asked_about_stands_once_in_its_number():
    for variant in variants("What is the value of the digit 7 in 4735?", "700", count=20):
        digit, number = re.findall(r"\d+", variant.stem)
        assert number.count(digit) == 1
        assert int(variant.key) == int(digit) * 10 ** number[::-1].index(digit)


def test_a_probability_stays_below_one_however_many_are_asked_for():
    stem = "The probability of red is 0.2. How many times would you expect red in 50 spins?"
    assert all(" is 0." in variant.stem for variant in variants(stem, "10", count=60))


def test_a_story_keeps_the_order_of_its_numbers():
    for variant in variants("A price rises from 40 to 50. What is the percentage increase?", "25%"):
        old, new = numbers(variant.stem)
        assert variant.key == f"{100 * (new - old) // old}%"


def test_ordinals_and_articles_agree_with_their_new_numbers():
    endings = {1: "st", 2: "nd", 3: "rd"}
    for variant in variants("Find the 22nd term of the sequence 4, 7, 10", "67", count=8):
        place = numbers(variant.stem)[0]
        assert f"{place}{'th' if 10 < place < 14 else endings.get(place % 10, 'th')} term" in variant.stem
    for variant in variants("Find 200 after an 8% increase", "216", count=8):
        assert (" an " in variant.stem) == (numbers(variant.stem)[1] in (8, 11))


def test_an_expression_changes_with_its_stem():
    for variant in variants("Ana has 7 bags of 6 plums and eats 4.", "38", expression="7 × 6 - 4"):
        bags, plums, eaten = numbers(variant.stem)
        assert (variant.expression, variant.key) == (f"{bags} × {plums} - {eaten}", str(bags * plums - eaten))


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        (Question("Who wrote Hamlet?", "Shakespeare"), "not sure what it asks"),
        (Question("Ana's puzzle uses 7, 6 and 4. What does she get?", "38"), "not sure what it asks"),
        (Question("2/3 + 1/4", "3/7"), "works out to 11/12"),
        (Question("0.2 = 1/5 = ?%", "20%"), "plays no part"),
        (Question("Simplify x × x", "x²"), "no number in figures"),
        (Question("Which is equal to 6/9?", "8/12"), "picks among its options"),
        (Question("Work out 3 × 4", "12", pictures=(Picture("image/png", b"dots"),)), "picture"),
    ],
)
def test_a_question_that_cannot_safely_change_is_listed_with_the_reason(question, reason):
    quiz = misstep.quiz(like=[question, Question("Work out 47 + 38", "85")])
    assert len(quiz.questions) == 1
    (notice,) = quiz.left_out
    assert question.stem in notice.place
    assert reason in notice.reason


def test_with_nothing_usable_the_first_reason_is_the_error():
    with pytest.raises(InputError, match=r"Hamlet.*not sure"):
        variants("Who wrote Hamlet?", "Shakespeare")


def test_each_question_is_used_in_its_order_before_any_is_used_again():
    own = [Question("Work out 47 + 38", "85", concept="adding"), Question("Solve 3x = 12", "4", concept="solving")]
    assert [variant.concept for variant in misstep.quiz(like=own, count=4).questions] == ["adding", "solving"] * 2


def test_a_shortfall_is_noted():
    quiz = misstep.quiz(like=[Question("Work out 5!", "120")], count=30)
    assert len({variant.stem for variant in quiz.questions}) == len(quiz.questions) < 30
    assert "of the 30 asked for" in quiz.notes[-1].reason


def test_a_story_that_is_read_by_chance_gets_no_wrong_key():
    """The difference of these numbers is also their remainder, which the words "are left" suggest."""
    eggs = Question("A farmer has 2350 eggs and sells 1475 of them. How many eggs are left?", "875")
    for question in misstep.quiz(like=[eggs], count=12).questions:
        had, sold = map(int, re.findall(r"\d+", question.stem))
        assert int(question.key) == had - sold


def test_a_sum_of_fractions_that_does_not_cancel_never_comes_to_cancel():
    for question in misstep.quiz(like=[Question("Work out 3/10 + 4/10", "7/10")], count=12).questions:
        assert question.stem.endswith("/" + question.key.partition("/")[2])


@pytest.mark.parametrize(
    ("before", "sum_", "key", "after"),
    [("", "45 + 38", "83", " (2 marks)"), ("", "2/3 + 1/4", "11/12", " (3 marks)"), ("Q3. ", "3 × 14", "42", " [3]")],
)
def test_a_questions_number_and_its_marks_stay(before, sum_, key, after):
    for variant in variants(f"{before}Work out {sum_}{after}", key):
        assert variant.stem.startswith(before) and variant.stem.endswith(after)
        assert sum_ not in variant.stem


def test_a_triangle_can_still_be_drawn():
    for variant in variants("A triangle has sides 5 cm, 6 cm and 10 cm. Find its perimeter.", "21 cm", count=12):
        a, b, c = sorted(numbers(variant.stem))
        assert a + b > c


@pytest.mark.parametrize(
    ("sides", "wanted", "key"), [((3, 4, 5), "perimeter", "12 cm"), ((6, 8, 10), "area", "24 cm²")]
)
def test_a_right_angled_triangle_stays_one_and_gets_no_wrong_key(sides, wanted, key):
    """The sides 6, 8 and 10 have the same area as perimeter. A question that gets no variants is left out."""
    stem = "A right-angled triangle has sides {} cm, {} cm and {} cm. Find its {}.".format(*sides, wanted)
    quiz = misstep.quiz(like=[Question("Work out 47 + 38", "85"), Question(stem, key)], count=6)
    for variant in (question for question in quiz.questions if "triangle" in question.stem):
        a, b, c = sorted(numbers(variant.stem))
        assert a * a + b * b == c * c
        assert int(variant.key.split()[0]) == (a * b / 2 if wanted == "area" else a + b + c)


@pytest.mark.parametrize(
    ("stem", "key", "fact"),
    [
        ("A fair 6-sided dice is rolled 120 times. How many sixes are expected?", "20", "6-sided"),
        ("A hexagon has 6 sides of 9 cm. Find its perimeter.", "54 cm", "6 sides"),
        ("Use 5 miles = 8 km. Convert 30 miles to km.", "48 km", "5 miles = 8 km"),
    ],
)
def test_a_fact_about_the_world_stays(stem, key, fact):
    assert all(fact in variant.stem for variant in variants(stem, key))


def test_a_named_polygon_keeps_the_sum_of_its_angles():
    with pytest.raises(InputError, match="no number in figures that could change"):
        variants("The interior angles of a regular hexagon add up to 720°. Find each one.", "120°")
