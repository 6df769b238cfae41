import pytest
from made_up_log import log

import misstep
from misstep import InputError
from misstep.evaluation.study import assign
from misstep.formats.history import read_history
from misstep.quizzes.handout import OptionRole, letter_for

QUIZ = [
    {"question": stem, "answer": key, "distractor_1": "1/99", "distractor_2": "1/98", "distractor_3": "1/97"}
    for stem, key in [("1/3 + 1/4", "7/12"), ("2/5 + 1/3", "11/15")]
]


def test_each_pair_shares_an_error_rate_and_the_coin_is_fair():
    history = read_history([log()])
    treated = []
    for seed in range(20):
        groups, _ = assign(history, seed)
        for _, pair in groups.group_by("pair"):
            assert (sorted(pair["arm"]), pair["past_error_rate"].n_unique()) == (["control", "treatment"], 1)
        treated += groups.filter(arm="treatment")["student"].to_list()
    assert all(4 <= treated.count(student) <= 16 for student in history.students["student"])


def test_a_study_from_assignment_to_its_three_rates(tmp_path):
    started = misstep.start_study(QUIZ, log(), out=tmp_path)
    with pytest.raises(InputError, match="control group has been marked"):
        misstep.measure_study(tmp_path)
    picks = {
        "control": [
            (OptionRole.ABSTAIN, OptionRole.ABSTAIN),
            (OptionRole.FREQUENT, OptionRole.KEY),
            (OptionRole.KEY, OptionRole.KEY),
            (OptionRole.KEY, OptionRole.KEY),
        ],
        "treatment": [
            (OptionRole.PERSONAL, OptionRole.PERSONAL),
            (OptionRole.PERSONAL, OptionRole.FREQUENT),
            (OptionRole.KEY, OptionRole.KEY),
        ],
    }
    for arm, quiz in started.quizzes.items():
        handout, answers = quiz.handout, []
        assert {seat.student for seat in handout.seats} == set(started.groups.filter(arm=arm)["student"])
        for seat, roles in zip(handout.seats, picks[arm], strict=False):
            options = handout.sheets[seat.sheet].options
            texts = {option.text for option in options[0]}
            assert (texts == {"7/12", "1/99", "1/98", "1/97", "None of the above"}) == (arm == "control")
            first, second = map(letter_for, roles, options)
            answers.append({"student": seat.student, "sheet": seat.sheet, "Q1": first, "Q2": second})
        misstep.mark(tmp_path / arm, answers)
    results = misstep.measure_study(tmp_path)
    rates = {
        arm: {name: round(rate.value) for name, rate in group.rates.items()} for arm, group in results.arms.items()
    }
    assert rates == {
        "control": {"error_rate": 12, "abstain_rate": 25},
        "treatment": {"error_rate": 67, "abstain_rate": 0, "personal_rate": 75},
    }
    assert results.differences["abstain_rate"].value == -25
    assert str(results.notices[0]) == "1 student: left out, having no marked answer."
    with pytest.raises(InputError, match="its groups must stay"):
        misstep.start_study(QUIZ, log(), out=tmp_path, seed=1)


def test_a_study_needs_the_teachers_distractors_and_enough_students(tmp_path):
    with pytest.raises(InputError, match="no distractors for the control group"):
        misstep.start_study([{"question": "1 + 1", "answer": "2"}], log(), out=tmp_path)
    with pytest.raises(InputError, match="needs 4 students"):
        misstep.start_study(QUIZ, log()[:21], out=tmp_path)
    with pytest.raises(InputError, match="holds no study"):
        misstep.measure_study(tmp_path)


def test_groups_that_answer_alike_leave_the_difference_in_doubt(tmp_path):
    for arm, quiz in misstep.start_study(QUIZ, log(), out=tmp_path).quizzes.items():
        seats, sheets = quiz.handout.seats, quiz.handout.sheets
        misstep.mark(tmp_path / arm, [{"student": s.student, "Q1": sheets[s.sheet].key_letters[0]} for s in seats])
    difference = misstep.measure_study(tmp_path).differences["abstain_rate"]
    assert difference.low < -30 < 30 < difference.high
