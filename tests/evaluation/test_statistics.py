import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from misstep.evaluation.statistics import Bootstrap


def test_independent_records_get_the_textbook_interval():
    estimate = Bootstrap(range(400), 0).per_cent(np.arange(400) % 2 * 1.0)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((50, 50 - 4.9, 50 + 4.9), abs=0.5)


def test_more_of_the_same_answers_from_the_same_students_narrow_nothing():
    hits = np.arange(30) % 2 * 1.0
    assert Bootstrap(np.repeat(range(30), 10), 0).per_cent(hits.repeat(10)) == Bootstrap(range(30), 0).per_cent(hits)


def test_no_hit_among_ten_students_is_not_certainly_zero():
    assert Bootstrap(range(10), 0).per_cent(np.zeros(10)).high == pytest.approx(30.85, abs=0.01)  # Clopper–Pearson


def test_one_student_says_next_to_nothing():
    estimate = Bootstrap([0, 0], 0).per_cent(np.array([0.0, 1.0]))
    assert (estimate.low, estimate.value, estimate.high) == (1.25, 50, 98.75)


def test_the_interval_of_a_calibrated_method_reaches_zero():
    random = np.random.default_rng(0)
    promised = random.random(300)
    error = Bootstrap(range(300), 0).calibration(promised, (random.random(300) < promised) * 1.0).error
    assert error.low == 0 < error.value < error.high


def test_calibration_error_weighs_each_bin_by_its_records():
    promised, hits = np.array([0.25] * 4 + [1.0] * 4 + [np.nan]), np.array([1.0, 0, 0, 0, 1, 1, 0, 0, 1])
    estimate = Bootstrap(range(9), 0).calibration(promised, hits)
    assert estimate.error.value == 0.25
    assert [(bin_.records, bin_.observed.value) for bin_ in estimate.bins] == [(4, 25), (4, 50)]


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_an_interval_holds_its_figure(records):
    owners, hits = zip(*records, strict=True)
    estimate = Bootstrap(owners, 0).per_cent(np.array(hits, float))
    assert 0 <= estimate.low <= estimate.value <= estimate.high <= 100
