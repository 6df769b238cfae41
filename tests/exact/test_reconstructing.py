import platform_log
import pytest

from misstep import exact
from misstep.maths import Marker
from misstep.records import Question


@pytest.mark.parametrize("asked", platform_log.questions(20).rows(named=True), ids=lambda asked: asked["question"])
def test_a_past_question_keeps_just_the_paths_of_a_full_listing_that_reach_its_responses(asked):
    question = Question(asked["question"], asked["answer"])
    given = set(map(Marker(question).identity, asked["responses"]))
    kept = [path[:3] for path in exact.reconstruct(question, asked["responses"]).paths]
    assert sorted(kept) == sorted(path[:3] for path in exact.reason(question).paths if path.identity in given)


def test_a_question_that_no_one_got_right_is_still_trusted():
    assert exact.reconstruct(Question("2/3 + 1/4", "11/12"), ["999"]).trusted
