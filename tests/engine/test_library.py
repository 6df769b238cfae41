"""The library's plans are well formed, reach their examples' keys, and are known to the reader."""

import re
from itertools import permutations

import pytest

import misstep
from misstep.engine.library import FOLDER, entries, mistakes
from misstep.engine.registry import METHODS, RULES
from misstep.maths.terms import Whole
from misstep.reading.clues import Clues
from misstep.reading.kinds.kind import kind_named
from misstep.reading.learned.linear import SparseLinear
from misstep.reading.learned.weights import load_weights
from misstep.reading.numbers import numbers_of
from misstep.reading.problem import unread_problem
from misstep.records import Question

TEXT = "\n".join(file.read_text(encoding="utf-8") for file in FOLDER.glob("*.txt"))
AREAS = sorted({entry.area for entry in entries().values()})


def test_every_name_and_id_is_used_for_one_thing():
    kinds, ids = (re.findall(rf"(?m)^{keyword} (\w+)", TEXT) for keyword in ("kind", "mistake"))
    assert sorted(kinds) == sorted(set(entries()) - set(METHODS))
    assert sorted(ids) == sorted(set(mistakes()) - set(RULES))


def test_every_turn_is_read_and_is_labelled_with_a_known_mistake():
    labels = set()
    for entry in entries().values():
        plan = entry.plan([Whole(1)] * len(entry.givens))
        assert len(plan.turns) == len(re.findall(r"(?m)^\d", entry.text)) > 0, entry.name
        labels |= {turn.label for turn in plan.turns}
    assert labels - set(RULES) == set(mistakes())


@pytest.mark.parametrize("area", AREAS)
def test_each_plan_reaches_the_key_of_its_first_example(area):
    for entry in (entry for entry in entries().values() if entry.area == area):
        question, kind = entry.examples[0], kind_named(entry.name)
        clues = Clues.of(question.stem, question.key)
        problem = unread_problem(question, clues, question.key)
        results = (kind.result(used, problem) for used in permutations(numbers_of(clues), len(entry.givens)))
        assert any(result is not None and problem.marker.reaches(result) for result in results), entry.name


def test_the_reader_was_fitted_to_this_library():
    labels = SparseLinear(load_weights("kinds"), "kinds").labels
    assert set(entries()) <= set(labels), "Run scripts/fit_reader.py."
    assert [label for label in labels if not kind_named(label)] == ["any other story", "plain mathematics"]


def compared(name, times, amount):
    stem = f"{name} has {amount} stamps. That is {times} times as many stamps as Jo has. How many stamps does Jo have?"
    return {"question": stem, "answer": str(amount // times), "response": str(amount * times)}


def test_a_mistake_from_the_library_is_diagnosed_and_followed_up(tmp_path):
    rows = [compared(*case) for case in [("Asha", 3, 24), ("Ben", 4, 36), ("Cy", 5, 35), ("Di", 6, 42)]]
    responses = [row | {"student": "one"} for row in rows]
    responses += [row | {"student": f"other {n}", "response": row["answer"]} for row in rows for n in range(5)]
    new = compared("Eve", 7, 56)
    run = misstep.generate([Question(new["question"], new["answer"])], responses, out=tmp_path / "out")
    diagnosis = run.profiles.filter(student="one")["misconceptions"][0][0]
    assert (diagnosis["id"], diagnosis["probability"] > 0.8) == ("follows_the_comparison_word", True)
    assert run.misconceptions[diagnosis["id"]].hint
    assert run.outcomes[0].group[0].text == "392"
    follow_up = misstep.quiz(follow_up=tmp_path / "out", count=2)
    assert len(follow_up.questions) == 2
    assert all("times as many" in question.stem for question in follow_up.questions)
