"""An option is written as its key is, so that its looks give nothing away."""

import re

import pytest

import misstep
from misstep import Question

SIDE = "In triangle ABC, angle B = 90°, AB = 11 cm and angle A = 37°. Calculate BC to 3 significant figures."
SLOPE = "A ski run slopes at 20° and is 500 m long. What horizontal distance does it cover, to the nearest metre?"


@pytest.mark.parametrize(
    ("stem", "key", "pattern"),
    [
        (SIDE, "8.29 cm", r"(\d\.\d\d|\d\d\.\d) cm"),
        (SLOPE, "470 m", r"\d+ m"),
        ("What is the bearing of south-east?", "135°", r"\d{3}°"),
        ("Convert 150° to radians.", "5π/6", r"\d*π/\d+"),
    ],
)
def test_options_have_the_precision_and_the_form_of_the_key(stem, key, pattern):
    (outcome,) = misstep.generate([Question(stem, key)]).outcomes
    assert [bool(re.fullmatch(pattern, option.text)) for option in outcome.group] == [True] * 3, outcome.group


def test_shares_of_money_are_rounded_to_the_penny():
    (outcome,) = misstep.generate([Question("Share £64 in the ratio 7 : 9", "£28 : £36")]).outcomes
    assert "£9.14 : £7.11" in [option.text for option in (*outcome.group, *outcome.spare)]


@pytest.mark.parametrize(
    ("stem", "key", "nonsense"),
    [("Solve x² < 36", "-6 < x < 6", "6 < x < -6"), ("Solve x² + 6x - 27 > 0", "x < -9 or x > 3", "x < 3 or x > -9")],
)
def test_no_option_is_a_range_of_nothing_or_of_everything(stem, key, nonsense):
    (outcome,) = misstep.generate([Question(stem, key)]).outcomes
    assert len(outcome.group) == 3
    assert nonsense not in [option.text for option in (*outcome.group, *outcome.spare)]
