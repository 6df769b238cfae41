import re
from html import unescape
from io import BytesIO
from zipfile import ZipFile

import pytest
from pypdf import PdfReader
from web_client import hidden, options, said

import misstep
from misstep.api.demo import DEMO
from misstep.formats.exports import FORMATS
from misstep.formats.exports.handout_store import read_handouts
from misstep.store import quizzes


def students(platform, group):
    return {row["student"]: row["name"] for row in platform.get(f"/api{group}/students").json()}


def held(platform, group, student):
    misconceptions = platform.get(f"/api{group}/students/{student}/prototype").json()["misconceptions"]
    return {misconception["id"]: misconception["probability"] for misconception in misconceptions}


def hand_in(phone, link, *texts):
    page = phone.get(link)
    return phone.post(
        link, data={f"q{n}": options(page, n)[text] for n, text in enumerate(texts, 1)} | {"do": "hand-in"}
    )


def test_for_one_history_the_app_and_the_api_give_what_the_commands_give(teacher, platform, site, tmp_path):
    misstep.generate(DEMO / "questions.csv", DEMO / "simulated_responses.csv", out=tmp_path / "out")
    misstep.export(tmp_path / "out", format="xlsx", out=tmp_path, none_of_the_above=True)
    header, *rows = (DEMO / "simulated_responses.csv").read_text(encoding="utf-8").splitlines()
    group = teacher.new_class(late="\n".join([header, *rows[200:]]), early="\n".join([header, *rows[:250]]))
    asked = {"file": ("questions.csv", (DEMO / "questions.csv").read_bytes())}
    quiz = teacher.post(f"{group}/compose", asked, title="Quiz", source="upload").url.path
    teacher.publish(quiz)
    with site.database.reading() as tx:
        shown = quizzes.handouts_of(tx, quiz.removeprefix("/quizzes/"))[1]
    (printed,) = read_handouts(tmp_path / "out")
    assert (shown.sheets, shown.seats) == (printed.sheets, printed.seats)

    for question in printed.questions[:2]:
        body = {"question": question.stem, "answer": question.key}
        for student, _, wanted in misstep.generate([body], DEMO / "simulated_responses.csv").personal.iter_rows():
            offered = platform.post(f"/api{group}/students/{student}/distractors", json=body).json()["distractors"]
            assert [{name: option[name] for name in option if name != "steps"} for option in offered] == wanted


def test_nothing_is_added_until_the_receipt_is_accepted(teacher, platform, group):
    receipt = teacher.drop(
        group, {"more.csv": "student,question,answer,response\nStudent 01,1/2 + 1/3,5/6,2/5\nStudent 09,1 + 1,2,3"}
    )
    assert "1 new answer 1 new student 1 already counted" in said(receipt)
    teacher.post(receipt.url.path, do="discard")
    assert "Student 09" not in students(platform, group)
    assert teacher.post(receipt.url.path, do="add").status_code == 404


def test_a_changed_mapping_is_shown_before_it_is_added(teacher, platform, group):
    receipt = teacher.drop(group, {"more.csv": "student,Nickname,question,response\nx,Student 08,1 + 1,3"}).url.path
    assert teacher.post(receipt, do="add", student="Nickname").url.path == receipt
    teacher.post(receipt, do="add", student="Nickname")
    assert "Student 08" in students(platform, group)


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "it is empty"), (b"\0\1\2" * 9, "Save it as"), (b"a,b\n1,2", "choose it under Columns")],
)
def test_a_file_that_cannot_be_read_says_why_in_the_pages_terms(teacher, group, data, message):
    page = said(teacher.drop(group, {"odd.csv": data}))
    assert message in page
    assert "--" not in page


def test_a_class_list_gives_ids_and_spellings_to_students_who_are_there(teacher, platform):
    group = teacher.new_class()
    teacher.post(f"{group}/students", names="Ann Example\nBo Example")
    listed = "student id,name,email\n007,Ann Example,ann@school.example\n7,Cy Example,"
    receipt = teacher.drop(group, {"list.csv": listed}).url.path
    for _ in range(2):
        teacher.post(receipt, do="add", kind__0="roster")
    results = 'name,email,question,response\n,ann@school.example,1 + 1,3\n"Example, Bo",,1 + 1,3'
    teacher.post(teacher.drop(group, {"week.csv": results}).url.path, do="add")
    assert students(platform, group) == {"7": "Cy Example", "Ann Example": "Ann Example", "Bo Example": "Bo Example"}


@pytest.mark.parametrize(
    ("path", "fields", "field", "message"),
    [
        ("/rename", {"name": "x" * 201}, "name", "Shorten this"),
        ("/students", {"names": "Student 01\nStudent 02"}, "names", "in the class already"),
        ("/compose", {"title": " ", "text": "1 + 1"}, "title", "Type a name"),
        ("/compose", {"title": "Kept", "text": "\n".join(f"{n} + 1" for n in range(61))}, "text", "limited to 60"),
        ("/compose", {"title": "Kept", "text": "1 + 1\n1 + 1"}, "text", "will be left out"),
        ("/delete", {"confirm": "8C"}, "confirm", "Type the class’s name"),
    ],
)
def test_a_refused_form_says_why_beside_the_field_and_keeps_what_was_typed(
    teacher, group, path, fields, field, message
):
    page = teacher.post(group + path, **fields)
    assert page.status_code == 422
    assert re.search(f'id="{field}-error" role="alert">[^<]*{message}', page.text)
    assert f'aria-describedby="{field}-error"' in page.text
    assert all(typed in page.text for typed in fields.values())


def stems_of(site, page):
    with site.database.reading() as tx:
        return [question.stem for question in quizzes.find(tx, page.url.path.removeprefix("/quizzes/")).questions]


def test_generated_questions_are_those_of_the_command(teacher, site, group, draft):
    def compose(**fields):
        return stems_of(site, teacher.post(f"{group}/compose", title="Quiz", seed="5", count="2", **fields))

    def wanted(**options):
        return [question.stem for question in misstep.quiz(seed=5, count=2, **options).questions]

    alike = wanted(like=[misstep.Question("2/3 + 1/4", ""), misstep.Question("5 + 3 × 4", "")])
    assert compose(source="generate", about="topic:order of operations") == wanted(topic="order of operations")
    assert compose(source="generate", about=f"like:{draft.removeprefix('/quizzes/')}") == alike
    assert compose(source="paste", text="2/3 + 1/4\n5 + 3 × 4", vary="on") == alike
    assert all(re.fullmatch(r"\d+/\d+ \+ \d+/\d+", stem) for stem in compose(source="generate", about="follow-up"))


def test_a_class_with_nothing_to_follow_up_is_told_to_choose_a_topic(teacher):
    page = teacher.post(f"{teacher.new_class()}/preview", source="generate", about="follow-up", count="3", seed="0")
    assert "Choose a topic for a first diagnostic quiz" in page.text


def test_vetoes_and_added_options_reach_students_the_api_and_later_quizzes(teacher, stranger, platform, group, draft):
    question = hidden(teacher.get(draft), "question")
    teacher.post(f"{draft}/options", question=question, before="3/7", do="veto")
    teacher.post(f"{draft}/options", question=question, field="add-1", add__1="77/78")
    later = teacher.new_quiz(group, "2/3 + 1/4")
    sheets = [options(stranger.get(link), 1) for quiz in (draft, later) for link in teacher.publish(quiz).values()]
    offered = platform.post(f"/api{group}/students/Student 01/distractors", json={"question": "2/3 + 1/4"}).json()
    for texts in (*sheets, [option["text"] for option in offered["distractors"]]):
        assert ("3/7" in texts, "77/78" in texts) == (False, True)
    assert {len(sheet) for sheet in sheets} == {5}
    assert teacher.post(f"{draft}/options", question=question, before="77/78", do="veto").status_code == 409


def test_a_veto_can_be_undone(teacher, draft):
    veto = {"question": hidden(teacher.get(draft), "question"), "before": "3/7"}
    assert (
        'id="option-1-1" name="option-1-1" value="3/7"' not in teacher.post(f"{draft}/options", **veto, do="veto").text
    )
    assert 'name="option-1-1" value="3/7"' in teacher.post(f"{draft}/options", **veto, do="undo").text


def test_a_rejected_diagnosis_stays_away_until_it_is_restored(teacher, platform, group):
    about = {"student": "Student 01", "misconception": "adds_tops_and_bottoms"}
    assert held(platform, group, "Student 01")["adds_tops_and_bottoms"] > 0.8
    assert "Rejected by you" in teacher.post(f"{group}/reject", **about).text
    teacher.post(
        teacher.drop(group, {"more.csv": "student,question,response\nStudent 01,1/7 + 1/2,2/9"}).url.path, do="add"
    )
    assert "adds_tops_and_bottoms" not in held(platform, group, "Student 01")
    teacher.post(f"{group}/restore", **about)
    assert "adds_tops_and_bottoms" in held(platform, group, "Student 01")


def test_options_that_the_teacher_has_not_seen_are_not_published(teacher, group, draft):
    seen = hidden(teacher.get(draft), "reviewed")
    teacher.post(f"{group}/compose?quiz={draft.removeprefix('/quizzes/')}", text="0.4 × 0.2")
    assert "The options have changed" in teacher.post(f"{draft}/publish", reviewed=seen).text


def test_a_published_quiz_stays_as_it_was_while_prototypes_move_on(teacher, stranger, platform, group, links):
    before, page = held(platform, group, "Student 02"), stranger.get(links["Student 03"]).text
    feedback = said(hand_in(stranger, links["Student 02"], "3/7", "17"))
    assert "1 out of 2" in feedback
    assert "What you may have done" in feedback
    assert held(platform, group, "Student 02")["adds_tops_and_bottoms"] > before.get("adds_tops_and_bottoms", 0)
    assert stranger.get(links["Student 03"]).text == page
    assert "1 out of 2" in said(stranger.post(links["Student 02"], data={"q1": "A", "q2": "A", "do": "hand-in"}))
    assert stranger.post(f"{links['Student 02']}/answers", data={"q1": "A"}).status_code == 409


def test_results_group_the_students_and_print_their_slips(teacher, stranger, draft, links):
    assert teacher.get(f"{draft}/feedback.pdf").status_code == 409
    assert "the size of the pieces" in said(hand_in(stranger, links["Student 02"], "3/7", "17"))
    assert "Student 02 · Q1" in said(teacher.get(f"{draft}/results"))
    slips, groups = (teacher.get(f"{draft}/feedback.pdf?part={part}&paper=letter") for part in ("slips", "groups"))
    slip, sheet = (PdfReader(BytesIO(file.content)).pages[0] for file in (slips, groups))
    assert slip.mediabox.width == 612
    assert all(words in slip.extract_text() for words in ("Student 02", "the size of the", "Now try these"))
    assert "Groups for reteaching" in sheet.extract_text()
    assert not stranger.get(f"{draft}/feedback.pdf").content.startswith(b"%PDF")


def test_an_answer_that_is_too_long_is_kept_on_the_page_and_the_rest_is_saved(stranger, links):
    link = links["Student 01"]
    page = stranger.post(link, data={"q1": "E", "own1": "9" * 201, "q2": "B", "do": "hand-in"})
    assert (page.status_code, "9" * 201 in page.text, "limited to 200" in page.text) == (422, True, True)
    assert re.findall(r'name="(q\d)" value="(\w)"[^>]* checked', stranger.get(link).text) == [("q2", "B")]


@pytest.mark.parametrize(("typed", "score"), [("22/24", 1), ("9^9^9^9", 0), ("1/0", 0), ("(" * 200, 0), ("", 0)])
def test_a_typed_answer_is_marked_on_its_merits(teacher, stranger, group, links, typed, score):
    page = stranger.post(links["Student 01"], data={"q1": "E", "own1": typed, "do": "hand-in"})
    assert f"{score} out of " in said(page)
    assert teacher.get(group).status_code == 200


def test_none_of_the_above_looks_the_same_and_scores_when_it_is_the_key(teacher, stranger, group):
    quiz = teacher.new_quiz(group, "What is 2 + 2?\nA. 3\nB. 5\nC. None of the above\nANSWER: C")
    link = teacher.publish(quiz)["Student 01"]
    assert "What did you get?" in stranger.get(link).text
    assert 'value="4"' in stranger.post(link, data={"q1": "C", "own1": "4", "do": "save"}).text
    assert "1 out of 1" in said(stranger.post(link, data={"do": "hand-in"}))


def test_closing_hands_in_what_was_begun_and_shuts_the_rest(teacher, stranger, draft, links):
    stranger.post(f"{links['Student 01']}/answers", data={"q1": "A"})
    assert "1 of 3 handed in" in said(teacher.post(f"{draft}/links", do="close"))
    assert "This quiz is closed" in stranger.get(links["Student 02"]).text
    assert stranger.post(f"{links['Student 02']}/answers", data={"q1": "A"}).status_code == 409
    teacher.post(f"{draft}/links", do="reopen")
    assert options(stranger.get(links["Student 02"]), 1)


def grid_of(page):
    """The grid's fields as a browser would send them untouched."""
    cells = re.findall(r'<select name="([\w-]+)".*?<option value="([^"]*)"[^>]* selected', page.text, re.DOTALL)
    ticks = [(name, "on") for name in re.findall(r'name="(marked-\d+)" checked', page.text)]
    return dict(re.findall(r'name="((?:student|sheet|was|shown)-\d+)" value="([^"]*)"', page.text) + cells + ticks)


def test_on_the_grid_an_untouched_row_is_absent_and_unticking_withdraws_one(teacher, draft, links):
    fields = grid_of(teacher.get(f"{draft}/enter"))
    page = teacher.post(f"{draft}/enter?layout=1", **fields | {"cell-0-0": "=3/7", "marked-0": "on", "marked-2": "on"})
    assert re.findall(r"(Student \d+) (\d) /2", said(page)) == [("Student 01", "1"), ("Student 03", "2")]
    fields = grid_of(teacher.get(f"{draft}/enter"))
    del fields["marked-2"]
    page = teacher.post(f"{draft}/enter?layout=1", **fields)
    assert re.findall(r"(Student \d+) (\d) /2", said(page)) == [("Student 01", "1")]


def test_a_file_of_letters_is_marked_against_each_students_own_paper(teacher, stranger, draft, links):
    teacher.post(f"{draft}/files", format="xlsx")
    page = stranger.get(links["Student 02"])
    letters = f"student,1,2\nStudent 02,{options(page, 1)['11/12']},{options(page, 2)['17']}\nStudent 77,A,A"
    assert "was not given this quiz" in said(teacher.post(f"{draft}/answers", {"file": ("letters.csv", letters)}))
    assert "Student 02 2 /2" in said(teacher.get(f"{draft}/results"))


def test_a_corrected_key_reaches_the_marks_and_the_students_feedback(teacher, stranger, draft, links):
    hand_in(stranger, links["Student 01"], "3/7", "32")
    teacher.post(f"{draft}/correct", number="1", do="void")
    assert "Student 01 1 /1" in said(teacher.post(f"{draft}/correct", number="2", key__2="32"))
    assert "1 out of 1" in said(stranger.get(links["Student 01"]))


def test_every_format_downloads_and_leaves_the_links_alone(teacher, draft, links):
    for name in FORMATS:
        page = teacher.post(f"{draft}/files", format=name)
        file = teacher.get(unescape(re.search(r'href="([^"]*file=0)"', page.text)[1]))
        assert (file.status_code, file.headers["content-disposition"][:10], len(file.content) > 200) == (
            200,
            "attachment",
            True,
        )
    assert "3 sheets" in said(teacher.post(f"{draft}/files", format="pdf"))
    assert "Choose a number from 1 to 100" in teacher.post(f"{draft}/files", format="qti", versions="0").text
    assert teacher.links(draft) == links


def test_a_newcomer_gets_a_link_and_nobody_elses_changes(teacher, stranger, group, draft, links):
    page = stranger.get(links["Student 01"]).text
    teacher.post(f"{group}/students", names="Student 04")
    teacher.post(f"{draft}/links", do="newcomers")
    now = teacher.links(draft)
    assert "11/12" in options(stranger.get(now.pop("Student 04")), 1)
    assert (now, stranger.get(links["Student 01"]).text) == (links, page)


def test_cleared_answers_are_no_evidence_and_the_student_can_start_again(
    teacher, stranger, platform, group, draft, links
):
    before, page = held(platform, group, "Student 02"), stranger.get(links["Student 02"]).text
    hand_in(stranger, links["Student 02"], "3/7", "32")
    teacher.post(f"{draft}/links", clear="Student 02")
    assert (held(platform, group, "Student 02"), stranger.get(links["Student 02"]).text) == (before, page)


def test_going_back_to_the_draft_ends_the_links(teacher, stranger, draft, links):
    assert "Publish" in teacher.post(f"{draft}/links", do="withdraw").text
    assert stranger.get(links["Student 01"]).status_code == 404


def test_every_page_opens_once_all_the_students_are_deleted(teacher, stranger, group, draft, links):
    hand_in(stranger, links["Student 01"], "3/7", "17")
    for student in links:
        teacher.post(f"{group}/erase", student=student, sure="on")
    pages = [teacher.get(group + path) for path in ("", "/students", "/progress", "/quizzes", "/files", "/marks")]
    pages += [
        teacher.get(draft + path)
        for path in ("", "/hand-out", "/slips", "/enter", "/marks", "/results", "/scores.xlsx")
    ]
    pages += [teacher.post(f"{draft}/files", format="gift")]
    assert [page.url.path for page in pages if page.status_code != 200 or "Student 0" in page.text] == []
    assert b"Student 0" not in ZipFile(BytesIO(teacher.get(f"{group}/export").content)).read("class.json")


def test_progress_shows_a_misconception_falling_away(teacher):
    wrong = [f"Student 01,1/{n} + 1/{n + 1},2/{2 * n + 1},2026-09-01" for n in (2, 3, 4)]
    right = [f"Student 01,1/{n} + 1/{n + 1},{2 * n + 1}/{n * (n + 1)},2027-03-03" for n in range(5, 15)]
    page = said(
        teacher.get(teacher.new_class(term="\n".join(["student,question,response,time", *wrong, *right])) + "/progress")
    )
    assert re.search(r"Week of 31 Aug Week of 1 Mar .* 1 diagnosed 0 diagnosed .*1 fewer", page)


def test_a_downloaded_class_is_brought_back_from_the_list_of_classes(teacher):
    address = teacher.post("/demo").url.path
    zipped, before = teacher.get(f"{address}/export").content, said(teacher.get(address))
    teacher.post(f"{address}/delete", confirm="Demo class")
    assert "damaged" in said(teacher.post("/classes/bring-back", files={"file": ("a.zip", zipped[:99])}))
    assert said(teacher.post("/classes/bring-back", files={"file": ("a.zip", zipped)})) == before


def test_the_review_lists_doubts_and_filler_apart(teacher, group):
    page = teacher.get(teacher.new_quiz(group, "Work out 1 + 1", "2/3 + 1/4")).text
    assert page.count("filler: ") == 1
    assert "Filler, or too few options:" in page
    assert "Check before publishing" not in page


def test_a_large_classs_grid_is_saved_a_page_at_a_time(teacher, draft, links, monkeypatch):
    monkeypatch.setattr("misstep.web.pages.answer_grid.ROWS", 2)
    first = teacher.get(f"{draft}/enter")
    assert "Page 1 of 2" in said(first)
    address = unescape(re.search(r'action="([^"]*/enter[^"]*)"', first.text)[1])
    second = teacher.post(address, then="next")
    assert "Page 2 of 2" in said(second)
    assert hidden(second, "student-0") == "Student 03"
