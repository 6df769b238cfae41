from dataclasses import asdict

import pytest
from made_up_responses import NEW, PAIRS, TOPS_AND_BOTTOMS, UNSCALED, first, held, offered, run, sums

from misstep import pipeline
from misstep.distractors.candidates import IN_BRIEF, IN_FULL, foresee
from misstep.engine.paths import listing_of
from misstep.formats.history import read_history
from misstep.reading import read_problem
from misstep.records import CORRECT, Decisions, Question, Settings
from misstep.records.history import History

CLASS = sums("A", "tops and bottoms") + sums("B", "unscaled") + sums("C", "right")
ASKED_BEFORE = {"question": NEW.stem, "answer": NEW.key}


def test_students_with_different_mistakes_get_different_first_distractors():
    result = run(CLASS)
    assert (first(result, "A"), first(result, "B")) == (TOPS_AND_BOTTOMS, UNSCALED)
    assert offered(result, "B")[0]["source"] == "student"


def test_a_student_with_no_wrong_answers_is_not_said_to_be_the_source():
    rows = [{"student": "D", "question": f"{n} × 0.21", "answer": f"{n * 0.21:.2f}"} for n in (12, 13, 14)]
    result = run([row | {"response": row["answer"]} for row in rows], [Question("0.4 × 0.2", "0.08")])
    assert "student" not in {each["source"] for each in offered(result, "D")}


def test_the_class_is_the_prior_of_a_student_who_has_shown_nothing():
    rows = [row for n in range(8) for row in sums(f"B{n}", "unscaled")]
    rows += [{"student": "Z", "question": "3 + 4", "answer": "7", "response": "7"}]
    assert (offered(run(rows), "Z")[0]["text"], offered(run(rows), "Z")[0]["source"]) == (UNSCALED, "class")
    assert first(run(rows, class_prior=False), "Z") == TOPS_AND_BOTTOMS


def test_without_personal_rates_everyone_gets_the_same():
    result = run(CLASS, personal=False)
    assert offered(result, "A") == offered(result, "B") == offered(result, "C")


def test_recent_evidence_outweighs_old():
    rows = sums("A", "tops and bottoms", PAIRS[:3], time="2026-01-05") + sums(
        "A", "unscaled", PAIRS[3:], time="2026-09-05"
    )
    assert first(run(rows), "A") == UNSCALED

    def odds_of_the_old_mistake(*, fading):
        chances = {option["text"]: option["probability"] for option in offered(run(rows, fading=fading), "A")}
        return chances[TOPS_AND_BOTTOMS] / chances[UNSCALED]

    assert odds_of_the_old_mistake(fading=True) < odds_of_the_old_mistake(fading=False) / 2


def test_evidence_carries_to_the_sibling_operation():
    difference = [Question("5/7 - 1/4", "13/28")]
    with_it, without = (run(CLASS, difference, class_prior=False, back_off=each) for each in (True, False))
    assert first(with_it, "A") == first(without, "A") == "4/3"
    assert offered(with_it, "A")[0]["probability"] > offered(without, "A")[0]["probability"] + 0.1


def test_classmates_answers_to_the_very_question_count_even_with_no_path():
    rows = CLASS + [{"student": f"M{n}", **ASKED_BEFORE, "response": "71/3"} for n in range(12)]
    assert offered(run(rows), "C")[0] | {"probability": 0} == {
        "text": "71/3",
        "probability": 0,
        "misconception": None,
        "source": "class",
    }
    assert first(run(rows, classmates=False), "C") != "71/3"


def test_a_students_own_earlier_answer_comes_first_for_them_alone():
    result = run([*CLASS, {"student": "C", **ASKED_BEFORE, "response": "71/3"}])
    assert (first(result, "C"), offered(result, "C")[0]["source"]) == ("71/3", "student")
    assert "71/3" not in [each["text"] for each in offered(result, "A")]


def test_none_of_the_above_is_no_evidence_and_no_distractor():
    abstained = [row | {"response": "None of the above"} for row in sums("A", "right", [(1, 2, 1, 7), (1, 3, 1, 8)])]
    asked = [Question(NEW.stem, NEW.key, "new", ("None of the above",))]
    with_it, without = run(CLASS + abstained, asked), run(CLASS)
    assert offered(with_it, "A") == offered(without, "A")
    assert held(with_it, "A") == held(without, "A")


def test_a_rejected_diagnosis_leaves_that_students_profile_and_distractors():
    rows = CLASS + sums("D", "tops and bottoms") + [{"student": "A", **ASKED_BEFORE, "response": TOPS_AND_BOTTOMS}]
    result = run(rows, decisions=Decisions(rejected=frozenset({("A", "adds_tops_and_bottoms"), ("no one", "nothing")})))
    assert "adds_tops_and_bottoms" not in held(result, "A")
    assert first(result, "A") != TOPS_AND_BOTTOMS
    assert held(result, "D")["adds_tops_and_bottoms"] > 0.8
    assert first(result, "D") == TOPS_AND_BOTTOMS


def test_a_vetoed_distractor_is_offered_to_no_one_however_it_is_spelt():
    result = run(CLASS, decisions=Decisions(vetoed=frozenset({("new", r"\(\frac{5}{11}\)")})))
    assert TOPS_AND_BOTTOMS not in [each.text for each in result.outcomes[0].offered]
    assert all(len(offered(result, student)) == 3 for student in "ABC")


@pytest.mark.parametrize("student", "ABC")
def test_one_students_distractors_equal_those_of_a_whole_run(student):
    decisions = Decisions(rejected=frozenset({("A", "adds_tops_and_bottoms")}), vetoed=frozenset({("new", "5/7")}))
    alone = pipeline.prepare([NEW], read_history([CLASS]), Settings(), decisions).distractors(student, "new")
    assert all(each.steps for each in alone)
    without_steps = [{name: value for name, value in asdict(each).items() if name != "steps"} for each in alone]
    assert without_steps == offered(run(CLASS, decisions=decisions), student)


def test_a_stranger_gets_the_classs_distractors():
    classroom = pipeline.prepare([NEW], read_history([sums("B", "unscaled")]), Settings())
    best = classroom.distractors("a stranger", "new")[0]
    assert (best.text, best.source) == (UNSCALED, "class")


def test_with_no_responses_the_rare_compound_mistakes_are_left_out_and_the_best_options_stay():
    few, many = (pipeline.run([NEW], History(), Settings(distractors=count)).outcomes[0] for count in (3, 30))
    assert [option.text for option in few.group] == [option.text for option in many.group[:3]]

    brief, full = (foresee(read_problem(NEW), depth).paths for depth in (IN_BRIEF, IN_FULL))
    assert len(brief) < len(full) / 2
    assert {path.choices for path in full if _mistakes_on(path) == 1} <= {path.choices for path in brief}


def test_a_large_tree_keeps_only_its_likeliest_compound_mistakes():
    (reading,) = read_problem(Question("Solve 4(5n - 1) = 36", "2")).readings
    every, few = (
        sorted(end.weight for end in listing_of(reading, most_compound=most).ends if len(end.held) > 1)
        for most in (1_000, 5)
    )
    assert 0 < len(few) <= 5 < len(every)
    assert few[-1] == every[-1]


def _mistakes_on(path):
    return sum(choice.taken != CORRECT for choice in path.choices)
