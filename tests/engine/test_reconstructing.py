import pickle

import platform_log
import pytest

import misstep
from misstep.distractors.candidates import foresee
from misstep.engine.paths import reason
from misstep.reading import read_problem
from misstep.records import Question


def reconstruct(problem, responses):
    return reason(problem, responses, only_to_responses=True)


@pytest.mark.parametrize("asked", platform_log.questions(20).rows(named=True), ids=lambda asked: asked["question"])
def test_a_past_question_keeps_just_the_paths_of_a_full_listing_that_reach_its_responses(asked):
    question = Question(asked["question"], asked["answer"])
    given = set(map(read_problem(question).marker.identity, asked["responses"]))
    kept = [path[:3] for path in reconstruct(read_problem(question), asked["responses"]).paths]
    assert sorted(kept) == sorted(path[:3] for path in reason(read_problem(question)).paths if path.identity in given)


def test_a_question_that_no_one_got_right_is_still_trusted():
    assert reconstruct(read_problem(Question("2/3 + 1/4", "11/12")), ["999"]).trusted


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("2/3 ÷ 4/7", "7/6"),
        ("2 ÷ 3", "0.67"),
        ("1 ÷ 7", "0.1"),
        ("Solve 7x - 30 = 5", "x = 5"),
        ("Solve 7x + 3 = 1", "-0.29"),
        ("1 1/2 + 2/3", "2 1/6"),
        ("Write 2/3 as a percentage", "66.7"),
        ("Find the area of a circle of radius 7", "154"),
        ("Find 1/3 of £20", "£6.67"),
        ("3/4 - 3/4", "0"),
    ],
)
def test_any_listed_answer_is_found_again_when_it_is_the_only_response(stem, key):
    question = Question(stem, key)
    listed, marker = reason(read_problem(question)).paths, read_problem(question).marker
    assert len(listed) > 2
    for answer in {path.answer for path in listed}:
        wanted = {path[:3] for path in listed if path.identity == marker.identity(answer)}
        assert wanted <= {path[:3] for path in reconstruct(read_problem(question), [answer]).paths}, answer


def test_working_is_the_same_after_passing_between_processes():
    here = foresee(read_problem(Question("Solve 3x + 4 = 19", "x = 5")))
    there = pickle.loads(pickle.dumps(here))
    assert any(path.misconceptions for path in here.paths)
    assert [(*path[:3], [*path.steps]) for path in there.paths] == [(*path[:3], [*path.steps]) for path in here.paths]


@pytest.mark.parametrize(("stem", "key"), [("Expand 6(2 - 3p)", "12 - 18p"), ("£20 - 4 × £2.15", "£11.40")])
def test_working_ends_on_the_option_that_it_is_shown_beside(stem, key):
    (outcome,) = misstep.generate([{"question": stem, "answer": key}], distractors=20).outcomes
    reasoned = [distractor for distractor in outcome.group if distractor.steps]
    assert reasoned and all(distractor.steps[-1].result == distractor.text for distractor in reasoned)
