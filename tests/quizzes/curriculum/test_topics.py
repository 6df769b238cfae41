import pytest
from sympy_keys import is_right_by_sympy

import misstep
from misstep.engine.library import entries
from misstep.quizzes.curriculum.codes import read_code
from misstep.quizzes.writing.exercises import written_questions
from misstep.quizzes.writing.trial import numbers_of
from misstep.reading import read_problem

TOPICS = misstep.topics()
STRANDS = sorted({topic.strand for topic in TOPICS})


def test_every_topic_has_eight_questions_as_written_and_codes_that_can_be_read():
    for topic in TOPICS:
        assert len({q.stem for exercise in topic.exercises for q in written_questions(exercise)}) >= 8, topic
        assert all(read_code(code).number for code in topic.codes), topic


def test_every_topic_has_enough_to_ask_its_youngest_class():
    for topic in TOPICS:
        exercises = topic.for_age(topic.ages[0]).exercises
        written = sum(len(written_questions(exercise)) for exercise in exercises)
        assert written >= 8 or sum(exercise.gets_new_numbers for exercise in exercises) >= 3, topic


def test_every_kind_is_in_the_library_with_the_examples_that_are_named():
    for exercise in (exercise for topic in TOPICS for exercise in topic.exercises if exercise.kind):
        assert 1 <= min(exercise.examples) <= max(exercise.examples) <= len(entries()[exercise.kind].examples)


@pytest.mark.parametrize("strand", STRANDS)
def test_the_rules_reach_the_key_of_every_model_question(strand):
    models = (exercise.model for topic in TOPICS if topic.strand == strand for exercise in topic.exercises)
    assert [model.stem for model in models if model and not read_problem(model).is_understood] == []


def test_no_story_gives_away_the_answer_to_another_of_its_topic():
    for topic in TOPICS:
        kinds = (exercise for exercise in topic.exercises if exercise.kind)
        facts = [numbers for exercise in kinds for numbers in set(map(numbers_of, written_questions(exercise)))]
        assert len(set(facts)) == len(facts), topic


def test_sympy_agrees_with_every_key_of_bare_arithmetic():
    models = {exercise.model for topic in TOPICS for exercise in topic.exercises if exercise.model}
    sums = [model for model in models if model.stem.startswith("Work out ") and not set(model.stem) & set("[!")]
    verdicts = {model.stem: is_right_by_sympy(model) for model in sums}
    assert [stem for stem, verdict in verdicts.items() if verdict is False] == []
    assert sum(verdict is True for verdict in verdicts.values()) > 100
