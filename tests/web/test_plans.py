"""Copy, Paste and the receipt. The replies are written for these tests, so they test plumbing, never accuracy."""

import re
from html import unescape

import pytest

from misstep.formats.sources import Upload
from misstep.store.class_archive import restore_archive
from misstep.store.teachers import FIRST_ADMINISTRATOR

STEM = "Ein Verein hat {} Frauen und {} Männer. Auf wie viele Arten kann er eine Dreiergruppe auswählen?"
EDGES = "Ein vollständiger Graph hat 4 rote und 3 blaue Knoten. Wie viele Kanten hat er?"
SUBSETS = "Die Mengen A und B haben 2 und 3 Elemente. Wie viele echte Teilmengen hat ihre Vereinigung?"
MISTAKE = "Counts ordered selections."
PLAN = f"answer = choose(#1 + #2, 3)\n60% answer = 6 * choose(#1 + #2, 3) // {MISTAKE}"


def said(page):
    return " ".join(unescape(re.sub(r"<[^>]+>", "", page.text)).split())


def field(page, name):
    return unescape(re.search(rf'(?s)<textarea id="{name}"[^>]*>\n(.*?)</textarea>', page.text)[1])


def codes(page):
    """The code of each question that the page's message asks about."""
    return re.findall(r"(?m)^\[\w{8}\]", field(page, "message").partition("The questions:")[2])


def edit(teacher, quiz, **fields):
    question = re.search(r'name="question" value="(\w+)"', teacher.get(quiz).text)[1]
    return teacher.post(f"{quiz}/plan", question=question, **fields)


@pytest.fixture
def club(teacher):
    """A class in which Zainab counts ordered selections."""
    keys = {(4, 2): 20, (5, 2): 35, (5, 3): 56}
    rows = [
        f"{name},{STEM.format(*numbers)},{key},{key * factor}"
        for name, factor in (("Zainab", 6), ("Quentin", 1))
        for numbers, key in keys.items()
    ]
    return teacher.new_class(homework="\n".join(["student,question,answer,response", *rows]))


@pytest.fixture
def quiz(teacher, club):
    return teacher.new_quiz(club, f"{STEM.format(7, 5)} | 220", f"{EDGES} | 21", f"{SUBSETS} | 31", "5 + 3 × 4")


@pytest.fixture
def planned(teacher, quiz):
    teacher.post(f"{quiz}/plans", reply=f"{codes(teacher.get(quiz))[0]}\n{PLAN}").raise_for_status()
    return quiz


def test_the_message_holds_questions_and_keys_and_nothing_about_students(teacher, quiz):
    page = teacher.get(quiz)
    message = field(page, "message")
    assert EDGES in message
    assert 'key: "21"' in message
    assert not re.search("Zainab|Quentin|210|336", re.sub(r"\[\w{8}\]", "", message))
    assert "nothing about your students" in said(page)


def test_the_receipt_accounts_for_every_question_and_the_follow_up_asks_for_the_rest(teacher, quiz):
    asked = codes(teacher.get(quiz))
    plans = [PLAN, "answer = #1 * #2", "answer = 2^size - 1"]
    reply = (
        "Sure!\n```\n" + "\n\n".join(map("\n".join, zip(asked, plans, strict=False))) + "\n[00000000]\nanswer = 1\n```"
    )
    page = teacher.post(f"{quiz}/plans", reply=reply)
    for sentence in (
        "Kept 3 plans from the reply. Left out 1 plan that fits no question.",
        "checked for 1 of 4 questions",
        "Question 2. Its plan comes to 12, but its key is 21.",
        'Question 3. Its plan cannot be used, because "size" is not a name',
        "No plan yet: Question 4.",
    ):
        assert sentence in said(page)
    assert codes(page) == asked[2:]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("", "Paste the chatbot’s reply here first."),
        ("I cannot help with that.", "There are no plans in this text."),
        ("[00000000]\nanswer = 1", "These plans are for other questions."),
        pytest.param("x" * 100_001, "limited to 100,000 characters", id="too long"),
    ],
)
def test_a_useless_reply_is_refused_and_stays_on_the_page(teacher, quiz, reply, message):
    page = teacher.post(f"{quiz}/plans", reply=reply)
    assert (page.status_code, message in said(page), field(page, "reply")) == (422, True, reply)


def test_a_plan_serves_past_questions_later_quizzes_and_the_api_but_no_other_class(teacher, platform, club, planned):
    assert MISTAKE in said(teacher.get(club))
    later = f"{STEM.format(7, 2)} | 84"
    assert "checked for 1 of 1 question" in said(teacher.get(teacher.new_quiz(club, later)))
    assert MISTAKE not in said(teacher.get(teacher.new_quiz(teacher.new_class("8C"), later)))
    reply = platform.post(
        f"/api{club}/students/Zainab/distractors", json={"question": STEM.format(7, 2), "answer": "84"}
    )
    assert reply.json()["distractors"][0]["text"] == "504"


def test_a_teacher_corrects_and_removes_a_plan(teacher, club, planned):
    assert field(teacher.get(planned), "plan-1") == f"numbers 7, 5\n{PLAN}"
    assert (
        "Adds up."
        in said(edit(teacher, planned, plan__1=f"{PLAN}\n90% answer = #1 + #2 // Adds up.")).partition("Save plan")[2]
    )
    assert field(edit(teacher, planned, do="remove"), "plan-1") == ""
    assert MISTAKE not in said(teacher.get(club))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Type the plan’s steps"),
        ("answer = #9", "has no number #9"),
        (f"add them up\n{PLAN}", '"add them up" is not'),
    ],
)
def test_a_teachers_malformed_plan_is_refused_and_the_old_one_stays(teacher, planned, text, message):
    page = edit(teacher, planned, plan__1=text)
    assert (page.status_code, message in said(page), field(page, "plan-1")) == (422, True, text)
    assert PLAN in field(teacher.get(planned), "plan-1")


def test_a_plan_that_came_in_a_file_can_be_removed(teacher, club):
    file = ("file", ("quiz.csv", f'question,answer,plan\n{STEM.format(7, 5)},220,"{PLAN}"'))
    quiz = teacher.post(f"{club}/compose", files=[file], title="Quiz", source="upload").url.path
    assert MISTAKE in said(teacher.get(club))
    assert MISTAKE not in said(edit(teacher, quiz, do="remove"))


def test_pasted_markup_stays_text(teacher, quiz):
    markup = "</textarea><img src=x>"
    first, second, *_ = codes(teacher.get(quiz))
    reply = f"{first}\n{PLAN}\n90% answer = #1 // {markup}\n{second}\nanswer = {markup}"
    page = teacher.post(f"{quiz}/plans", reply=reply)
    assert (markup in field(page, "plan-1"), "<img" in page.text) == (True, False)


def test_an_earlier_quiz_gets_new_numbers_through_its_plans(teacher, club, planned):
    about = f"like:{planned.rpartition('/')[2]}"
    page = said(teacher.post(f"{club}/preview", source="generate", about=about, count="2", seed="1"))
    assert "Ein Verein hat" in page
    assert STEM.format(7, 5) not in page
    assert "the key comes from a plan" in page


def test_a_published_quiz_takes_no_plans(teacher, planned):
    reply = f"{codes(teacher.get(planned))[0]}\nanswer = #1"
    teacher.publish(planned)
    assert teacher.post(f"{planned}/plans", reply=reply).status_code == 409


def test_a_class_archive_keeps_its_plans(teacher, platform, site, club, planned):
    archive = Upload("class.zip", platform.get(f"/api{club}/export").content)
    with site.database.writing() as tx:
        restored = restore_archive(tx, archive, owner=FIRST_ADMINISTRATOR)
    assert MISTAKE in said(teacher.get(f"/classes/{restored.id}"))


def test_the_api_takes_a_plan_with_a_question(platform):
    answered = {"question": STEM.format(4, 2), "answer": "20", "plan": PLAN, "response": "120"}
    (explanation, *_) = platform.post("/api/explain", json=answered).json()["explanations"]
    assert explanation["misconceptions"][0]["name"] == MISTAKE


def test_a_key_that_was_worked_out_is_a_note_and_no_warning(teacher, group, draft):
    for page in (teacher.get(draft), teacher.post(f"{group}/preview", source="paste", text="2/3 + 1/4")):
        assert re.search(r'<p class="note">It had no key', page.text)
        assert "Check before" not in page.text
