import re
from dataclasses import replace

import pytest
from web_client import options, said

from misstep import pipeline
from misstep.web.pages import hand_marks


def type_answers(phone, link, *texts):
    page, form = phone.get(link), {"do": "hand-in"}
    for number, text in enumerate(texts, 1):
        form |= {f"q{number}": options(page, number)["None of the above"], f"own{number}": text}
    return phone.post(link, data=form)


def fields(page):
    """The name of each row's field, in order."""
    return list(dict.fromkeys(re.findall(r'name="(mark-\w+)"', page.text)))


def choose(teacher, address, *choices):
    return teacher.post(address, **dict(zip(fields(teacher.get(address)), choices, strict=False)))


@pytest.fixture
def answered(stranger, draft, links):
    for name, texts in {"Student 01": ("banana", "32"), "Student 02": ("Banana", "17")}.items():
        type_answers(stranger, links[name], *texts)
    return draft


def test_an_unsure_answer_is_never_called_wrong_and_the_score_is_provisional(teacher, stranger, group, answered, links):
    page = stranger.get(links["Student 02"])
    assert "1 out of 1 so far" in said(page)
    assert [
        words for words in ('class="wrong"', "The answer is", "missed", "A way that works") if words in page.text
    ] == []
    results = said(teacher.get(f"{answered}/results"))
    assert ("Student 02 1 /1 +1 unsure" in results, "50% of answers right, so far" in results) == (True, True)
    assert "2 answers to Quiz need your mark" in said(teacher.get(group))
    assert "2 to mark" in said(teacher.get(f"{group}/quizzes"))


def test_equal_answers_are_settled_in_one_go_and_that_can_be_undone(teacher, stranger, answered, links):
    marks = f"{answered}/marks"
    assert "by 2 students" in said(teacher.get(marks))
    assert "No answer is waiting" in said(choose(teacher, marks, "right"))
    assert "2 out of 2 Handed in. Every answer is right" in said(stranger.get(links["Student 02"]))
    choose(teacher, marks, "wrong")
    assert "1 out of 2 Handed in" in said(stranger.get(links["Student 02"]))
    assert "unsure of 2 answers" in said(choose(teacher, marks, "automatic"))


def test_an_answer_marked_right_leaves_the_diagnosis_and_the_options(teacher, platform, group, answered):
    def state():
        student = f"/api{group}/students/Student 01"
        offered = platform.post(f"{student}/distractors", json={"question": "5 + 3 × 4"}).json()["distractors"]
        held = platform.get(f"{student}/prototype").json()["misconceptions"]
        evidence = {seen["response"] for misconception in held for seen in misconception["evidence"]}
        return "32" in {option["text"] for option in offered}, "32" in evidence

    assert state() == (True, True)
    choose(teacher, f"{answered}/marks?student=Student+01", "", "right")
    assert state() == (False, False)


def test_responses_from_files_and_the_api_are_listed_and_settled_on_the_classs_pages(teacher, platform, group):
    sent = {"student": "Student 09", "question": "1/2 + 1/3", "answer": "5/6", "response": "kiwi"}
    platform.post(f"/api{group}/responses", json={"responses": [sent]})
    teacher.add(group, {"a.csv": "student,question,answer,response\nStudent 02,1/2 + 1/3,5/6,kiwi"}, "Both count")
    assert "2 answers in imported results need your mark" in said(teacher.get(group))
    assert "kiwi by 2 students" in said(choose(teacher, f"{group}/marks", "wrong"))
    assert "your mark" not in said(teacher.get(group))


def test_a_form_whose_answers_have_gone_saves_nothing(teacher, stranger, answered, links):
    type_answers(stranger, links["Student 03"], "11/12", "<script>kiwi")
    page = teacher.get(f"{answered}/marks")
    assert "<script>kiwi" not in page.text
    teacher.post(f"{answered}/links", clear="Student 03")
    assert teacher.post(f"{answered}/marks", **dict.fromkeys(fields(page), "right")).status_code == 409
    assert "unsure of 2 answers" in said(teacher.get(f"{answered}/marks"))


def test_a_long_list_comes_in_pages(teacher, group, monkeypatch):
    monkeypatch.setattr(hand_marks, "ROWS", 2)
    pages = [fields(teacher.get(f"{group}/marks?student=Student+01&page={number}")) for number in (1, 2, 9)]
    assert ([len(page) for page in pages], len({*pages[0], *pages[1]})) == ([2, 1, 1], 3)


def test_the_api_gives_a_verdict(platform):
    def verdict(response):
        explained = platform.post("/api/explain", json={"question": "2/3 + 1/4", "response": response}).json()
        return explained["verdict"], explained["correct"], bool(explained["explanations"])

    assert [verdict(response) for response in ("11/12", "3/7", "banana")] == [
        ("right", True, False),
        ("wrong", False, True),
        ("unsure", False, False),
    ]


def test_reasons_to_check_a_question_are_on_the_preview_and_the_review(teacher, group, monkeypatch):
    reason, real_run = "Your option <i>135p is a right answer, so it was left out.", pipeline.run

    def run_with_a_check(*arguments):
        run = real_run(*arguments)
        return replace(run, outcomes=tuple(replace(outcome, check=(reason,)) for outcome in run.outcomes))

    monkeypatch.setattr(pipeline, "run", run_with_a_check)
    preview = teacher.post(f"{group}/preview", source="paste", text="2/3 + 1/4")
    for page in (preview, teacher.get(teacher.new_quiz(group, "2/3 + 1/4"))):
        assert ("Check before printing" in page.text, "so it was left out" in page.text) == (True, True)
        assert "<i>135p" not in page.text


def test_a_student_with_an_unsure_answer_and_a_miss_is_told_of_both(stranger, links):
    link = links["Student 02"]
    letter = options(stranger.get(link), 1)["None of the above"]
    page = stranger.post(link, data={"q1": letter, "own1": "banana", "do": "hand-in"})
    assert "1 more answer to mark. Look at the ones you missed" in said(page)
