"""A student is a record: matching, renaming, merging, splitting, undoing and erasing. All names are made up."""

import json
import re
from io import BytesIO
from urllib.parse import quote, urlencode
from zipfile import ZipFile

import polars as pl
import pytest
from web_client import hidden, options, radios, said

from misstep.store import classes, quizzes

HALF, QUARTER = "1/2 + 1/3", "1/4 + 1/5"
KEYS = {HALF: "5/6", QUARTER: "9/20"}


def sheet(*rows, columns="Name", stems=(HALF,)):
    """A teacher's mark sheet. Each row is its cells, with commas between them."""
    return "\n".join(
        [f"{columns},{','.join(stems)}", f"Key{',' * columns.count(',')},{','.join(map(KEYS.get, stems))}", *rows]
    )


def canvas(name, id_, response, stem=QUARTER):
    return f"name,id,submitted,103: {stem},1.0\n{name},{id_},2026-09-14 14:00:00 UTC,{response},0.0"


class Class:
    """One class, as its teacher sees it."""

    def __init__(self, teacher):
        self.teacher, self.address = teacher, teacher.new_class()

    def add(self, name, text, *answers):
        return self.teacher.add(self.address, {name: text}, *answers)

    def post(self, path, query, /, **fields):
        return self.teacher.post(f"{self.address}/{path}?{urlencode(query)}", **fields)

    def archive(self):
        return ZipFile(BytesIO(self.teacher.get(f"{self.address}/export").content))

    def stored(self):
        return json.loads(self.archive().read("class.json"))

    def answers(self):
        """Each student's responses, by their name and id."""
        roster, responses = (
            pl.read_csv(self.archive().read(f"{n}.csv"), infer_schema=False) for n in ("roster", "responses")
        )
        return {
            name if id_ == name else f"{name} [{id_}]": sorted(responses.filter(student=id_)["response"])
            for id_, name in roster.select("student", "name").rows()
        }

    def remove(self, name):
        (id_,) = (row["id"] for row in self.stored()["imports"] if row["name"] == name)
        self.teacher.post(f"{self.address}/remove-import", **{"import": id_}).raise_for_status()

    def split(self, student, *labels, **fields):
        page = self.teacher.get(f"{self.address}/student/record?id={quote(student)}")
        ticks = re.findall(r'type="checkbox" name="([^"]*)" value="([^"]*)">\s*<span><b>([^<]*)', page.text)
        chosen = {name: value for name, value, label in ticks if label in labels}
        return self.post("student/split", {"id": student}, **chosen, **fields)


@pytest.fixture
def seven_b(teacher):
    return Class(teacher)


def hand_in(phone, link, text):
    return phone.post(link, data={"q1": options(phone.get(link), 1)[text], "do": "hand-in"})


def test_the_receipt_offers_a_likely_match_and_remembers_the_answer(seven_b, teacher):
    seven_b.add("a.csv", sheet("Jonathan Smith,2/5"))
    later = sheet("Jon Smith,2/9", stems=[QUARTER])
    assert "Jon Smith has a name like" in said(teacher.drop(seven_b.address, {"b.csv": later}))
    seven_b.add("b.csv", later, "Jonathan Smith")
    assert seven_b.answers() == {"Jonathan Smith": ["2/5", "2/9"]}
    again = said(teacher.drop(seven_b.address, {"b.csv": later}))
    assert "Jon Smith is Jonathan Smith" in again
    assert "Who is who?" not in again


@pytest.mark.parametrize(
    "files",
    [
        [sheet(f"{name},kj@school.example,2/5", columns="Name,Email") for name in ("Katherine Jones", "Kate Jones")],
        [canvas(name, 101, "2/5", HALF) for name in ("Katherine Jones", "Kate Patel-Jones")],
    ],
)
def test_addresses_and_ids_are_remembered_for_a_student_who_was_first_only_a_name(seven_b, files):
    seven_b.post("students", {}, names="Katherine Jones")
    for number, text in enumerate(files):
        seven_b.add(f"{number}.csv", text)
    assert seven_b.answers() == {"Katherine Jones": ["2/5"]}


def test_a_namesake_is_kept_apart_and_a_bare_name_is_then_asked_about(seven_b, teacher):
    for number, response in ((1, "2/5"), (2, "5/6")):
        seven_b.add(f"{number}.csv", sheet(f"Sam Young,sy{number}@school.example,{response}", columns="Name,Email"))
    bare = sheet("Sam Young,2/9", stems=[QUARTER])
    refused = teacher.post(teacher.drop(seven_b.address, {"3.csv": bare}).url.path, do="add")
    assert (refused.status_code, "Nothing has been added yet" in said(refused)) == (422, True)
    seven_b.add("3.csv", bare, "Sam Young (sy2")
    seven_b.add("4.csv", bare.replace("2/9", "1/9"), "Leave out")
    assert seven_b.answers() == {
        "Sam Young [sy1@school.example]": ["2/5"],
        "Sam Young [sy2@school.example]": ["2/9", "5/6"],
    }


def test_a_question_that_arose_after_the_receipt_was_shown_is_asked(seven_b, teacher):
    receipt = teacher.drop(seven_b.address, {"a.csv": sheet("Jon Smith,2/5")})
    seven_b.post("students", {}, names="Jonathan Smith")
    assert "Who is who?" in said(teacher.post(receipt.url.path, do="add", asked="yes"))
    assert seven_b.answers() == {"Jonathan Smith": []}


def test_reversed_names_and_renumbered_ids_leave_each_child_their_own_answers(seven_b):
    seven_b.add("a.csv", sheet("Grace Lewis,1,2/5", "Lewis Grace,2,5/6", "Zak Ali,3,1/6", columns="Name,ID"))
    rows = "Zak Ali,1,1/20", "Grace Lewis,2,2/9", "Lewis Grace,3,9/20"
    seven_b.add("b.csv", sheet(*rows, columns="Name,ID", stems=[QUARTER]))
    assert seven_b.answers() == {
        "Grace Lewis [1]": ["2/5", "2/9"],
        "Lewis Grace [2]": ["5/6", "9/20"],
        "Zak Ali [3]": ["1/20", "1/6"],
    }


def test_a_typed_namesake_is_a_second_student_and_a_list_pasted_again_is_asked_about(seven_b):
    seven_b.post("students", {}, names="Sam Young\nAnn Lee")
    assert "2 students are called Sam Young" in said(seven_b.post("students", {}, names="Sam Young"))
    again = {"names": "Sam Young\nAnn Lee\nBo Rao"}
    assert "Add only the new names" in said(seven_b.post("students", {}, **again))
    seven_b.post("students", {}, **again, known="skip")
    assert list(seven_b.answers()) == ["Ann Lee", "Bo Rao", "Sam Young", "Sam Young [Sam Young (2)]"]


def test_removing_a_file_leaves_all_as_it_was(seven_b, teacher):
    seven_b.post("students", {}, names="ann lee")
    seven_b.add("a.csv", sheet("Bo Rao,2/5"))
    before = seven_b.stored()
    seven_b.add("b.csv", sheet("Bo Rao,br@school.example,5/6", "Cy Ng,,1/6", columns="Name,Email"), "This file is the")
    receipt = teacher.drop(seven_b.address, {"list.csv": "id,name,class\n07,Ann Lee,7B\n08,Di Fox,7B"}).url.path
    for _ in range(2):
        teacher.post(receipt, do="add", kind__0="roster")
    assert seven_b.answers() == {"Ann Lee [07]": [], "Di Fox [08]": [], "Bo Rao": ["5/6"], "Cy Ng": ["1/6"]}
    assert "remove 2 answers and 1 student" in said(teacher.get(f"{seven_b.address}/files"))
    for name in ("b.csv", "list.csv"):
        seven_b.remove(name)
    assert seven_b.stored() == before


def test_a_student_who_has_been_given_a_quiz_outlasts_their_file(seven_b, teacher, stranger):
    seven_b.add("a.csv", sheet("Bo Rao,2/5"))
    links = teacher.publish(teacher.new_quiz(seven_b.address, "2/3 + 1/4"))
    seven_b.remove("a.csv")
    hand_in(stranger, links["Bo Rao"], "11/12")
    assert seven_b.answers() == {"Bo Rao": ["11/12"]}


def test_the_same_answers_from_a_sheet_and_from_canvas_count_once(seven_b, teacher):
    seven_b.add("a.csv", "student,date,question_id,question,answer,response\nAnn Lee,2026-09-14,Q1,1/4+1/5,9/20,2 / 9")
    export = canvas("Ann Lee", 4801, "2/9")
    assert "0 new answers 0 new students 1 already counted" in said(teacher.drop(seven_b.address, {"c.csv": export}))
    seven_b.add("c.csv", export)
    assert seven_b.answers() == {"Ann Lee": ["2 / 9"]}
    seven_b.remove("a.csv")
    assert seven_b.answers() == {"Ann Lee": ["2/9"]}


@pytest.mark.parametrize(
    ("answer", "standing"), [("This file is the", ["5/6"]), ("The earlier", ["2/5"]), ("Both count", ["2/5", "5/6"])]
)
def test_the_teacher_says_which_copy_of_a_sheet_stands(seven_b, teacher, answer, standing):
    seven_b.add("a.csv", sheet("Ann Lee,2/5", "Bo Rao,1/6"))
    copy = sheet("Ann Lee,5/6", "Bo Rao,1/6", "Cy Ng,1/5")
    refused = teacher.post(teacher.drop(seven_b.address, {"b.csv": copy}).url.path, do="add")
    assert "Beside a.csv, it changes 1 answer" in said(refused)
    seven_b.add("b.csv", copy, answer)
    assert seven_b.answers() == {"Ann Lee": standing, "Bo Rao": ["1/6"], "Cy Ng": ["1/5"]}
    seven_b.remove("b.csv")
    assert seven_b.answers() == {"Ann Lee": ["2/5"], "Bo Rao": ["1/6"]}


def test_a_copy_with_a_corrected_key_is_asked_about_even_in_the_same_upload(seven_b, teacher):
    right = sheet("Ann Lee,5/6")
    teacher.add(seven_b.address, {"a.csv": right.replace("Key,5/6", "Key,2/5"), "b.csv": right}, "This file is the")
    assert pl.read_csv(seven_b.archive().read("responses.csv"))["answer"].to_list() == ["5/6"]


def test_a_copy_that_lacks_a_row_can_replace_the_whole_file(seven_b):
    rows = "Ann Lee,2/5", "Bo Rao,1/6", "Cy Ng,5/6"
    seven_b.add("a.csv", sheet(*rows, "Di Fox,1/5"))
    seven_b.add("b.csv", sheet(*rows), "This file replaces a.csv")
    assert list(seven_b.answers()) == ["Ann Lee", "Bo Rao", "Cy Ng"]
    assert [row["name"] for row in seven_b.stored()["imports"]] == ["b.csv"]


def test_the_same_question_on_another_day_is_no_correction(seven_b):
    for day, response in (("14", "2/5"), ("21", "5/6")):
        seven_b.add(f"{day}.csv", sheet(f"Ann Lee,2026-09-{day},{response}", columns="Name,Date"))
    assert seven_b.answers() == {"Ann Lee": ["2/5", "5/6"]}


def test_pressing_add_twice_adds_once(seven_b, teacher):
    receipt = teacher.drop(seven_b.address, {"a.csv": sheet("Ann Lee,2/5")}).url.path
    assert ["Added to the class" in said(teacher.post(receipt, do="add")) for _ in range(2)] == [True, True]
    assert len(seven_b.stored()["imports"]) == 1


def test_a_new_name_is_on_every_page_and_paper_and_the_old_one_still_matches(seven_b, teacher, stranger, site):
    seven_b.add("a.csv", sheet("Ann Lee,2/5"))
    quiz = teacher.new_quiz(seven_b.address, "2/3 + 1/4")
    links = teacher.publish(quiz)
    seven_b.post("student/rename", {"id": "Ann Lee"}, name="Ash Li")
    assert teacher.links(quiz) == {"Ash Li": links["Ann Lee"]}
    hand_in(stranger, links["Ann Lee"], "11/12")
    seven_b.add("b.csv", sheet("Ann Lee,2/9", stems=[QUARTER]))
    assert seven_b.answers() == {"Ash Li": ["11/12", "2/5", "2/9"]}
    for page in (seven_b.address, f"{seven_b.address}/students", f"{quiz}/results", f"{quiz}/slips", links["Ann Lee"]):
        assert "Ann Lee" not in teacher.get(page).text
    with site.database.reading() as tx:
        assert [seat.name for seat in quizzes.handouts_of(tx, quiz.rpartition("/")[2])[1].seats] == ["Ash Li"]


def test_a_grid_that_was_open_during_a_renaming_says_which_row_was_not_saved(teacher, group, draft, links):
    page = teacher.get(f"{draft}/enter")
    row = {name: hidden(page, name) for name in ("student-0", "sheet-0", "shown-0")}
    teacher.post(f"{group}/student/rename?id=Student 01", name="Ann Lee")
    saved = teacher.post(f"{draft}/enter?layout=1", **row, marked__0="on", cell__0__0="A", cell__0__1="A")
    assert "Student 01 has been renamed, merged or deleted" in said(saved)


def test_two_students_are_merged_and_split_again(seven_b, teacher, stranger):
    seven_b.add("a.csv", sheet("Jonathan Smith,2/5"))
    seven_b.add("b.csv", sheet("Jon Smith,2/9", stems=[QUARTER]))
    links = teacher.publish(teacher.new_quiz(seven_b.address, "2/3 + 1/4"))
    hand_in(stranger, links["Jon Smith"], "11/12")
    apart = seven_b.answers()
    seven_b.post("student/merge", {"id": "Jon Smith", "other": "Jonathan Smith"}, keep="second").raise_for_status()
    assert seven_b.answers() == {"Jonathan Smith": ["11/12", "2/5", "2/9"]}
    assert [stranger.get(link).status_code for link in (links["Jon Smith"], links["Jonathan Smith"])] == [200, 404]
    assert "Leave something unticked" in said(seven_b.split("Jonathan Smith", "a.csv", "b.csv", "Quiz"))
    seven_b.split("Jonathan Smith", "b.csv", "Quiz").raise_for_status()
    assert seven_b.answers() == apart
    seven_b.add("c.csv", sheet("Jon Smith,1/6"))
    assert seven_b.answers()["Jon Smith"] == ["1/6", "11/12", "2/9"]


def test_merging_two_who_both_answered_a_quiz_asks_whose_answers_stand(seven_b, teacher, stranger):
    seven_b.add("a.csv", sheet("Ann Lee,2/5", "Anne Lee,2/5"))
    links = teacher.publish(teacher.new_quiz(seven_b.address, "2/3 + 1/4"))
    for name, text in (("Ann Lee", "3/7"), ("Anne Lee", "11/12")):
        hand_in(stranger, links[name], text)
    pair = {"id": "Ann Lee", "other": "Anne Lee"}
    refused = seven_b.post("student/merge", pair)
    assert "They may be two children" in said(refused)
    assert len(seven_b.answers()) == 2
    seven_b.post("student/merge", pair, **radios(refused, "Anne Lee: 1 answer"))
    assert seven_b.answers() == {"Ann Lee": ["11/12", "2/5"]}


def test_a_wrong_match_is_split_off_with_its_address(seven_b):
    seven_b.add("a.csv", sheet("Sam Young,sy1@school.example,2/5", columns="Name,Email"))
    seven_b.add("b.csv", sheet("Sam Young,sy2@school.example,2/9", columns="Name,Email", stems=[QUARTER]), "Sam Young")
    seven_b.split("sy1@school.example", "a.csv", new_name="Sam B Young")
    seven_b.add("c.csv", sheet("S Young,sy1@school.example,9/20", columns="Name,Email", stems=[QUARTER]))
    assert {name.partition(" [")[0]: given for name, given in seven_b.answers().items()} == {
        "Sam B Young": ["2/5", "9/20"],
        "Sam Young": ["2/9"],
    }


def test_a_spelling_is_remembered_and_forgotten(seven_b, teacher):
    seven_b.post("students", {}, names="Ann Lee\nBo Rao")
    assert "is Bo Rao’s" in said(seven_b.post("student/spellings", {"id": "Ann Lee"}, spelling="bo rao"))
    page = seven_b.post("student/spellings", {"id": "Ann Lee"}, spelling="Dragon77")
    kahoot_name = {"k.csv": sheet("dragon77,2/5")}
    assert "dragon77 is Ann Lee" in said(teacher.drop(seven_b.address, kahoot_name))
    seven_b.post("student/spellings", {"id": "Ann Lee"}, forget=re.search(r'name="forget" value="(\d+)"', page.text)[1])
    assert "1 new student" in said(teacher.drop(seven_b.address, kahoot_name))


def test_a_deleted_students_name_goes_from_files_batches_and_quizzes(seven_b, teacher, platform, tmp_path):
    seven_b.add(
        "Zebedee Quill resit.csv", sheet("Zebedee Quill,zq77@school.example,2/5", "Bo Rao,,5/6", columns="Name,Email")
    )
    seven_b.add("quill_z-late.csv", sheet("Bo Rao,2/9", stems=[QUARTER]))
    teacher.post(f"{seven_b.address}/compose", title="Catch-up for Zebedee Quill", source="paste", text="1 + 1")
    rows = [{"student": student, "question": "1 + 1", "response": "3"} for student in ("zq77@school.example", "Bo Rao")]
    batch = {"batch_id": "zq77-week-1", "responses": rows}
    platform.post(f"/api{seven_b.address}/responses", json=batch)
    seven_b.post("erase", {}, student="zq77@school.example", sure="on").raise_for_status()

    assert platform.post(f"/api{seven_b.address}/responses", json=batch).json()["repeated"]
    assert seven_b.answers() == {"Bo Rao": ["2/9", "3", "5/6"]}
    pages = [teacher.get(f"{seven_b.address}/{page}").content for page in ("files", "quizzes")]
    assert b"[deleted] resit.csv" in pages[0]
    database = [file.read_bytes() for file in (tmp_path / "data").glob("misstep.sqlite*")]
    for place in (*pages, *database, *map(seven_b.archive().read, seven_b.archive().namelist())):
        assert not re.search(rb"(?i)zebedee|quill|zq77", place)


IDS = [
    "ANN",
    "ANN ",
    " ANN",
    "ann",
    "\u00e9",
    "e\u0301",
    "Total",
    "student",
    "1.2E+10",
    "'=1",
    "a\nb",
    "ANN\n",
    "12.0",
    "12",
    " ",
]


def test_the_apis_ids_are_exactly_as_given(seven_b, platform, teacher):
    rows = [{"student": id_, "name": "One Name", "question": HALF, "response": "2/5"} for id_ in IDS]
    api = f"/api{seven_b.address}"
    assert platform.post(f"{api}/responses", json={"responses": rows}).json()["responses"] == len(IDS)
    for id_ in IDS:
        assert platform.get(f"{api}/students/{quote(id_, safe='')}/prototype").json()["student"] == id_
    platform.delete(f"{api}/students/ANN%0A").raise_for_status()
    seven_b.post("erase", {}, student="ANN ", sure="on").raise_for_status()
    assert {row["student"] for row in platform.get(f"{api}/students").json()} == set(IDS) - {"ANN\n", "ANN "}
    assert platform.post(f"{api}/responses", json={"responses": [rows[0] | {"student": "a\0"}]}).status_code == 422


def test_a_batch_whose_answers_are_all_1_is_accepted(seven_b, platform):
    rows = [{"student": f"s{n}", "question": f"{n} + 1", "answer": f"{n + 1}", "response": "1"} for n in range(1, 9)]
    assert platform.post(f"/api{seven_b.address}/responses", json={"responses": rows}).json()["responses"] == 8


def test_a_platforms_id_outlasts_a_merge_and_the_teachers_name_outlasts_a_batch(seven_b, platform, site):
    def post(question, response):
        row = {"student": "u-17", "name": "A. Lee", "question": question, "response": response}
        platform.post(f"/api{seven_b.address}/responses", json={"responses": [row]}).raise_for_status()

    seven_b.post("students", {}, names="Ann Lee")
    post(HALF, "2/5")
    seven_b.post("student/merge", {"id": "Ann Lee", "other": "u-17"})
    post(QUARTER, "2/9")
    assert seven_b.answers() == {"Ann Lee": ["2/5", "2/9"]}
    assert platform.get(f"/api{seven_b.address}/students/u-17/prototype").json()["misconceptions"]
    platform.delete(f"/api{seven_b.address}/students/u-17").raise_for_status()
    with site.database.reading() as tx:
        assert classes.students_of(tx, seven_b.address.rpartition("/")[2]) == []
