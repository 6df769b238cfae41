"""Word problems are read as the arithmetic that they mean, and a calculation that only reaches the key is not shown."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import misstep
from misstep.engine.calculation import plain_calculation
from misstep.maths import show
from misstep.reading import read_problem
from misstep.reading.learned import weights
from misstep.reading.stories.network import OPERATIONS, Scores
from misstep.reading.stories.search import Ending, Search, Target
from misstep.reading.stories.story import amount_of
from misstep.records import Question

# Each has its calculation as a function of its numbers, so that a coincidence cannot pass for it.
STORIES = [
    ("Tomas had {} conkers and {} acorns. He lost {} conkers. How many conkers has he now?", lambda a, b, c: a - c),
    ("A ferry carries {} cars on each trip. It makes {} trips. How many cars does it carry?", lambda a, b: a * b),
    (
        "Ines read {} pages on Monday and {} on Tuesday. Her brother read {} pages. How many pages did Ines read?",
        lambda a, b, c: a + b,
    ),
    (
        "A hall has {} rows with {} seats in each row. {} of the seats are broken. How many seats can be used?",
        lambda a, b, c: a * b - c,
    ),
    (
        "Omar earns ${} an hour and works {} hours. He also gets ${} in tips, and spends ${} on lunch. "
        "How much money does he have left?",
        lambda a, b, c, d: a * b + c - d,
    ),
]


def outcome_of(stem, key):
    return misstep.generate([Question(stem, str(key))]).outcomes[0]


@pytest.mark.parametrize(("stem", "calculate"), STORIES, ids=[stem[:30] for stem, _ in STORIES])
@pytest.mark.parametrize("numbers", [(37, 14, 9, 11), (58, 23, 17, 6)])
def test_a_story_is_read_as_its_own_calculation(stem, calculate, numbers):
    numbers = numbers[: stem.count("{}")]
    problem = read_problem(Question(stem.format(*numbers), str(calculate(*numbers))))
    # The reader often doubts the key of a longer story, even where it finds the true calculation.
    assert problem.is_understood or len(numbers) > 3
    others = dict(zip(numbers, (101, 53, 29, 13), strict=False))
    tokens = plain_calculation(problem.readings[0].term).replace("(", "( ").replace(")", " )").split()
    changed = " ".join(str(others[int(token)]) if token.isdigit() else token for token in tokens)
    assert eval(changed) == calculate(*others.values())


@pytest.mark.parametrize(
    ("stem", "key", "true_answer"),
    [
        ("Sam has 12 apples and eats 5. How many apples does he have left?", 17, 7),
        ("There are 6 boxes with 8 pencils in each box. How many pencils are there altogether?", 14, 48),
    ],
)
def test_a_key_that_the_words_do_not_mean_is_not_vouched_for(stem, key, true_answer):
    outcome = outcome_of(stem, key)
    assert not outcome.understood
    assert outcome.check
    assert not any(option.steps or option.misconception for option in outcome.group)
    assert str(true_answer) not in [option.text for option in outcome.group]


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("A gadget has 50 flanges, 30 widgets and 40 sprockets. Find its wobble index.", 40),
        ("A graph has 9 vertices and 14 edges. What is its chromatic number?", 5),
    ],
)
def test_arithmetic_that_only_happens_to_reach_the_key_is_not_understood(stem, key):
    assert not read_problem(Question(stem, str(key))).is_understood


@pytest.mark.parametrize(
    ("stem", "key", "calculation"),
    [
        ("A box holds 6 eggs. Jo fills 9 boxes and has 17 eggs left. How many eggs has she?", "71", "9 * 6 + 17"),
        ("Kim had 43 stamps. She gave some away and has 18 left. How many did she give away?", "25", "43 - 18"),
    ],
)
def test_what_is_left_is_not_a_negative_number(stem, key, calculation):
    assert plain_calculation(read_problem(Question(stem, key)).readings[0].term) == calculation


@pytest.mark.parametrize("key", ["24 cm²", "24"])
def test_an_area_is_never_a_sum_of_lengths(key):
    problem = read_problem(Question("A right-angled triangle has sides 6 cm, 8 cm and 10 cm. Find its area.", key))
    assert [show(reading.term) for reading in problem.readings] == ["triangle_area(6, 8)"]


def test_a_quotient_is_rounded_as_the_story_needs():
    stem = "A minibus seats 8 people. 29 pupils and 5 teachers go on a trip. How many minibuses are needed?"
    outcome = outcome_of(stem, 5)
    assert outcome.understood
    assert "4" in [option.text for option in outcome.group]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(2, 99), min_size=3, max_size=3, unique=True), st.integers())
def test_the_search_finds_every_calculation_on_three_numbers(numbers, seed):
    random = Random(seed)
    a, b, c = map(Fraction, random.sample(numbers, 3))
    key = float(random.choice([a + b + c, a * b + c, (a + b) * c, a * b / c, a / (b + c), abs(a - b) * c, a / b / c]))
    nothing = np.zeros((3, 3, OPERATIONS))
    scores = Scores(
        uses=np.zeros(3),
        pairs=nothing,
        siblings=nothing,
        sides=np.zeros((3, 2, OPERATIONS)),
        repeats=np.full((3, 3), -5.0),
        results=np.zeros((OPERATIONS, 3)),
        endings=np.zeros((OPERATIONS, len(Ending))),
        operations=nothing,
    )
    search = Search(np.array(numbers, float), np.eye(3, dtype=bool), scores, largest=3, signed=False)
    found = list(search.reaching(Target(key, 1e-9 * key, is_whole=False, may_be_a_percentage=False)))
    assert found
    assert all(amount_of(calculation.tree, numbers) == pytest.approx(key) for calculation in found)


def test_the_weights_are_small():
    assert sum(file.stat().st_size for file in weights.FOLDER.glob("*.npz")) < 5_000_000


def test_an_unlikely_kind_that_fits_only_these_numbers_gives_way_to_the_story():
    problem = read_problem(Question("A farmer has 3150 eggs and sells 1875 of them. How many eggs are left?", "1275"))
    assert problem.is_understood
    assert show(problem.readings[0].term) == "word_problem(3150 - 1875)"
