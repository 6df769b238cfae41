"""Whatever is in a form or an address, the answer is a page or a refusal that names its cause."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from web_client import hidden

SAMPLES = Path(__file__).parents[1] / "formats/samples"
ODD = ["", "0", "1", "2", "-1", "9" * 30, "²", "A", "Z", "=", "3/7", "1/0", "\0", "\\(", "Student 01", "x" * 300]
WORDS = ["veto", "undo", "remove", "void", "add", "newcomers", "generate", "upload", "gift", "topic:x", "like:x", "a"]
WORDS += ["right", "automatic"]
FORMS = {
    "{group}/students": "names",
    "{group}/reject": "student misconception quiz number",
    "{group}/restore": "student misconception",
    "{group}/remove-import": "import",
    "{group}/job": "quiz",
    "{group}/preview": "source text about count seed vary",
    "{group}/compose?quiz=x": "source text title",
    "{drop}": "do kind-0 student response time date_order decimal",
    "{draft}/options": "question before do field a",
    "{draft}/question": "question stem-1 key-1 wrong-1",
    "{draft}/files": "format versions",
    "{draft}/enter?layout=1": "student-0",
    "{draft}/correct": "number",
    "{quiz}/files": "format versions paper",
    "{quiz}/links": "do renew clear",
    "{quiz}/enter?layout=1&page=-3": "student-0 sheet-0 cell-0-0 cell-0-1 marked-0 was-0",
    "{quiz}/enter?layout=7": "student-0 sheet-0",
    "{quiz}/correct": "number do key-1",
    "{quiz}/marks?student=x&page=0": "mark-x",
    "{group}/marks?question=x": "mark-x mark-",
    "{link}": "q1 own1 q2",
    "{link}/answers": "q1 own1 q2",
}


def test_no_form_meets_a_server_error(teacher, group, draft):
    quiz = teacher.new_quiz(group, "2/3 + 1/4", "5 + 3 × 4")
    places = {"group": group, "draft": draft, "quiz": quiz, "link": teacher.publish(quiz)["Student 02"]}
    sound = {
        "question": hidden(teacher.get(draft), "question"),
        "sheet-0": hidden(teacher.get(f"{quiz}/enter"), "sheet-0"),
    }
    sound |= {"student-0": "Student 01", "field": "a", "number": "1", "seed": "1", "format": "gift"}

    @settings(max_examples=150)
    @given(st.sampled_from(list(FORMS)), st.data())
    def send(form, data):
        odd = st.sampled_from(ODD + WORDS)
        fields = {name: data.draw(st.just(sound[name]) | odd if name in sound else odd) for name in FORMS[form].split()}
        drop = (
            teacher.drop(group, {"a.csv": "student,question,response\nA,1 + 1,3"}).url.path if form == "{drop}" else ""
        )
        assert teacher.post(form.format(**places, drop=drop), **fields).status_code in (200, 204, 404, 409, 422)

    send()
    for path in (group, draft, f"{quiz}/results", f"{quiz}/enter", f"{group}/progress", places["link"]):
        assert teacher.get(path).status_code == 200


@pytest.mark.parametrize(
    "path", ["/files/9/pdf", "/files/1/odd", f"/files/{'9' * 30}/pdf", "/enter?layout=x", "/marks?student=%00", "%00"]
)
def test_an_odd_address_is_refused(teacher, draft, links, path):
    assert teacher.get(draft + path).status_code in (404, 422)


def test_a_platforms_results_are_read_with_their_bank_and_its_questions_reach_a_student(teacher, stranger):
    group, files = (
        teacher.new_class(),
        {name: (SAMPLES / name).read_bytes() for name in ("moodle_responses.csv", "moodle_bank.xml")},
    )
    receipt = teacher.drop(group, files)
    assert ("Moodle XML" in receipt.text, "--bank" in receipt.text) == (True, False)
    teacher.post(receipt.url.path, do="add")
    asked = {"file": ("bank.xml", files["moodle_bank.xml"])}
    seen = teacher.post(f"{group}/preview", asked, source="upload").text.partition('name="seen" value="')[2][0]
    quiz = teacher.post(f"{group}/compose", asked, source="upload", title="Again", seen=seen).url.path
    link, *_ = teacher.publish(quiz).values()
    assert "Handed in" in stranger.post(link, data={"q1": "A", "do": "hand-in"}).text
