"""Every misconception has advice for the student, in words that a child can read."""

import re

import pytest

from misstep.engine.advice import advice_on, advise, built_in_advice
from misstep.engine.library import mistakes
from misstep.engine.registry import RULES
from misstep.reading import read_problem  # noqa: F401 (importing the reader registers the rules)

MOST_WORDS_IN_A_SENTENCE = 25


def test_every_built_in_misconception_has_advice_and_no_advice_is_left_over():
    rules = {id_ for id_, rule in RULES.items() if rule.apply._function.__module__.startswith("misstep.")}
    assert sorted((rules | set(mistakes())) ^ set(built_in_advice())) == []


def test_advice_speaks_to_the_student_in_short_sentences():
    def is_faulty(did, why):
        sentences = re.split(r"(?<=[.?]) ", f"{did} {why}")
        longest = max(len(re.findall(r"[A-Za-z']{2,}", sentence)) for sentence in sentences)
        is_one_sentence = re.fullmatch(r"You [^.]+\.", did)
        return not is_one_sentence or not why.endswith(".") or len(sentences) > 4 or longest > MOST_WORDS_IN_A_SENTENCE

    assert [id_ for id_, advice in built_in_advice().items() if is_faulty(*advice)] == []


def test_a_users_advice_takes_the_place_of_the_built_in(monkeypatch: pytest.MonkeyPatch):
    monkeypatch.setattr("misstep.engine.advice._ADDED", {})
    assert advice_on("a_rule_of_ours") is None
    advise("forgets_to_carry", did="You dropped a ten.", why="Regroup it.")
    assert advice_on("forgets_to_carry") == ("You dropped a ten.", "Regroup it.")


def test_a_student_with_an_unnamed_pattern_is_spoken_to_and_not_read_its_description():
    assert advice_on("pattern_0a1b2c3d").did.startswith("You may have ")
