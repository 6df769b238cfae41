"""No hidden answer reaches a method."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_log import MONDAY, SUMS, log

from misstep.evaluation.methods import catalogue
from misstep.evaluation.runner import Runner
from misstep.evaluation.scorer import Scorer
from misstep.evaluation.splits import shortened, split_responses
from misstep.formats.history import read_history
from misstep.records import Settings


def split_of(rows, **options):
    return split_responses(read_history([rows]), **options)


def with_other_answers(rows, fold, answers):
    """The rows with any answer, right ones too, in place of most that a fold hides."""
    students, questions = fold.history.students["student"], fold.history.questions
    seen = {(students[who], questions[place].id) for who, place in fold.history.responses["student", "question"].rows()}
    kept = fold.wanted[0]
    return [
        row if pair in seen or pair == kept else row | {"response": answers[n % len(answers)] or row["answer"]}
        for n, row in enumerate(rows)
        for pair in [(row["student"], row["question_id"])]
    ]


def scored(split, number):
    """What each method is scored on in one fold, after all the folds have run and had their chance to leak."""
    methods = catalogue(Settings(), split.folds, {}, {"history": [2]})
    runner, scorer = Runner(), Scorer(split, 0)
    result_of = cache(lambda recipe: runner.run(recipe, split.folds))
    return {
        (method.name, case.pair): predictions
        for method in methods
        if not method.left_out
        for case, predictions in zip(split.cases, scorer.by_case(method, result_of(method.recipe)), strict=True)
        if case.pair in split.folds[number].wanted
    }


@pytest.mark.parametrize("kind", ["time", "question", "response"])
def test_changing_the_hidden_answers_changes_no_prediction_of_any_method(kind):
    rows = log(timed=True, sums=SUMS[:5])
    split = split_of(rows, kind=kind)
    changed = with_other_answers(rows, split.folds[0], ["1/9", "7/3", "2/11", "9/2", "8/3", "1/8", None])
    before, after = scored(split, 0), scored(split_of(changed, kind=kind), 0)
    both = before.keys() & after.keys()
    assert len({pair for _, pair in both}) >= 3
    assert all(before[key] == after[key] and before[key][0].texts for key in both)


@settings(max_examples=15)
@given(st.lists(st.fractions(2, 9, max_denominator=9).map(str), min_size=1), st.integers(0, 99))
def test_what_a_method_is_shown_does_not_depend_on_the_hidden_answers(answers, seed):
    rows = log()
    fold = split_of(rows, seed=seed).folds[0]
    other = split_of(with_other_answers(rows, fold, answers), seed=seed).folds[0]
    assert (other.questions, other.history.questions) == (fold.questions, fold.history.questions)
    assert other.history.responses.equals(fold.history.responses)


def test_a_question_is_hidden_with_its_variants_and_its_copies_under_other_ids():
    rows = log()
    rows += [row | {"question_id": "copy"} for row in rows if row["question_id"] == "q0"]
    rows = [row | {"question_id": "q1"} if row["question_id"] == "q2" else row for row in rows]
    folds = split_of(rows).folds
    assert sorted(len(fold.questions) for fold in folds) == [1, 1, 1, 1, 2, 2]
    for fold in folds:
        assert len({question.id for question in fold.questions}) == len(fold.questions)
        assert not {question.stem for question in fold.questions} & {
            question.stem for question in fold.history.questions
        }


def test_a_split_by_time_hides_the_latest_and_scores_no_question_met_before():
    rows = log(timed=True)
    split = split_of([*rows, rows[0] | {"time": "2026-02-01 09:00:00"}, rows[1] | {"response": "1", "time": ""}])
    assert {case.question.id for case in split.cases if case.student == "Student 02"} == {"q5", "q6"}
    assert {case.question.id for case in split.cases if case.student == "Student 01"} == {"q6"}
    assert [notice.count for notice in split.notices] == [1, 1]
    assert [question.id for question in shortened(split.folds[0], 1, 0).history.questions] == ["q4", "q5"]


def test_one_sitting_gives_no_order_so_questions_are_hidden():
    assert split_of([row | {"time": str(MONDAY)} for row in log()]).kind == "question"


def test_the_teachers_options_are_hidden_unless_they_are_asked_for():
    rows = [row | {"distractor_1": "1/99"} for row in log()]
    assert split_of(rows).folds[0].questions[0].distractors == ()
    assert split_of(rows, options=True).folds[0].questions[0].distractors == ("1/99",)
