import pytest
from made_up_responses import PAIRS, run, sums

from misstep.reports.class_report import render

COMPARISONS = [("0.5", "0.41"), ("0.7", "0.62"), ("0.3", "0.125"), ("2.4", "2.31"), ("0.9", "0.811"), ("1.6", "1.52")]


def answers(question, key, **responses):
    return [
        {"student": student, "question": question, "answer": key, "response": text}
        for student, text in responses.items()
    ]


def test_equal_wrong_answers_that_nothing_explains_are_listed_with_their_students():
    rows = answers(
        "2/3 + 1/4", "11/12", Ann="71/3", Bo="71 / 3", Cy="142/6", Di="3/7", Ed="3/7", Flo="59/2", Gil="11/12"
    )
    (shared,) = run(rows).unexplained.shared_answers
    assert (shared.question, shared.count, shared.answered, shared.students) == ("2/3 + 1/4", 3, 7, ("Ann", "Bo", "Cy"))


def test_one_students_repeated_answer_is_not_shared():
    rows = [row | {"time": f"2026-03-0{n}"} for n in (1, 3, 5) for row in answers("2/3 + 1/4", "11/12", Ann="71/3")]
    assert not run(rows).unexplained.shared_answers


def test_past_questions_that_are_not_understood_are_listed_with_their_marks():
    rows = sums("Ann", "right") + answers("What does the diagram show?", "17", Ann="17", Bo="4", Cy="5")
    result = run(rows)
    (unread,) = result.unexplained.unread_questions
    assert (unread.question, unread.answered, unread.wrong) == ("What does the diagram show?", 3, 2)
    assert "What does the diagram show?" in render(result)


def test_a_student_with_no_pattern_is_struggling_and_one_with_a_diagnosis_is_not():
    scattered = [row | {"response": f"{71 + n}/3"} for n, row in enumerate(sums("Ann", "right"))]
    rows = scattered + sums("Bo", "tops and bottoms") + sums("Cy", "right") + sums("Di", "right", PAIRS[1:])
    mistakes = run(rows + sums("Di", "tops and bottoms", PAIRS[:1])).mistakes
    assert mistakes.drop("latest").rows() == [
        ("Ann", 6, 6, 6, True),
        ("Bo", 6, 6, 0, False),
        ("Cy", 6, 0, 0, False),
        ("Di", 6, 1, 1, False),
    ]
    ann, _, _, di = mistakes["latest"].to_list()
    assert {(past["response"], past["misconception"]) for past in ann} == {(row["response"], None) for row in scattered}
    assert [past["misconception"] for past in di] == ["adds_tops_and_bottoms"]


def test_old_mistakes_stay_listed_but_a_student_who_now_does_well_is_not_struggling():
    old = [row | {"response": "71/3"} for row in sums("Ann", "right", time="2026-01-05")]
    recent = [row for n in range(12) for row in answers(f"{n} + 20", str(n + 20), Ann=str(n + 20))]
    (mistakes,) = run(old + [row | {"time": "2026-03-02"} for row in recent]).mistakes.to_dicts()
    assert (mistakes["struggling"], len(mistakes["latest"])) == (False, 6)


@pytest.mark.parametrize(
    ("stem", "is_struggling"), [("Which is larger, {} or {}?", False), ("Card {} beats card {}.", True)]
)
def test_a_students_page_shows_six_wrong_comparisons_whether_or_not_they_are_explained(stem, is_struggling):
    rows = [row for big, small in COMPARISONS for row in answers(stem.format(big, small), big, Ann=small)]
    page = render(run(rows))
    assert ("Struggling, with no pattern" in page) is is_struggling
    assert ("✗" * 6 in page) is not is_struggling
    student_page = page[page.index('id="student-1"') : page.index('id="read"')]
    assert sum(small in student_page for _, small in COMPARISONS) == (6 if is_struggling else 3)
