import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from stored_class import ANSWERS, QUESTIONS, fill

from misstep.api.demo import DEMO
from misstep.formats.history import read_history
from misstep.formats.sources import Upload
from misstep.quizzes.marks import Script
from misstep.records import InputError, Picture
from misstep.records.decisions import Edit
from misstep.store import classes, decisions, imports, quizzes, scripts
from misstep.store.cache import forget
from misstep.store.class_archive import restore_archive, write_archive
from misstep.store.database import ConflictError, MissingError
from misstep.store.erasure import erase_class, erase_student
from misstep.store.history import history_of
from misstep.store.schema import metadata
from misstep.store.scripts import SavedAnswer
from misstep.store.teachers import FIRST_ADMINISTRATOR


def stored(database, class_id="7b"):
    with database.reading() as tx:
        return history_of(tx, classes.find(tx, class_id))


def given(history):
    """Each response with its student, stem and number of options."""
    rows = history.responses.select("student", "question", "response", "options").iter_rows()
    return sorted((history.students["student"][who], history.questions[n].stem, *rest) for who, n, *rest in rows)


def add(database, history, id_, digest=""):
    with database.writing() as tx:
        classes.create(tx, "7B", owner=FIRST_ADMINISTRATOR, id_="7b")
        return imports.add(tx, "7b", history, id_=id_, digest=digest or id_, name=id_)


def everything(database):
    with database.reading() as tx:
        return {table.name: repr([*map(tuple, tx.execute(table.select()))]) for table in metadata.sorted_tables}


def test_overlapping_imports_give_the_history_that_one_file_gives(database):
    header, *lines = (DEMO / "simulated_responses.csv").read_bytes().splitlines(keepends=True)
    for name, part in (("late.csv", lines[150:]), ("early.csv", lines[:200])):
        add(database, read_history([Upload(name, header + b"".join(part))]), name)
    whole, kept = read_history([DEMO / "simulated_responses.csv"]), stored(database)
    assert kept.questions == whole.questions
    assert kept.responses.equals(whole.responses)
    assert kept.students.equals(whole.students)


def test_pictures_and_options_of_past_questions_survive(database):
    history = read_history([ANSWERS[:1]])
    picture = Picture("image/png", b"\x89PNG\0\xff", "Two pies")
    drawn = replace(history.questions[0], pictures=(picture,), distractors=("2/5", "1/6"), key_place=1)
    add(database, replace(history, questions=(drawn,)), "drawn")
    assert [(question, question.key_place) for question in stored(database).questions] == [(drawn, 1)]


def test_a_batch_counts_once_however_many_send_it_at_once(database):
    history = read_history([ANSWERS])
    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(lambda _: add(database, history, "batch"), range(6))) == [False] * 5 + [True]
    with pytest.raises(ConflictError, match="used for other responses"):
        add(database, history, "batch", digest="other")
    with database.reading() as tx:
        assert len(tx.execute(metadata.tables["responses"].select()).all()) == 6


def test_a_refused_import_leaves_nothing_behind(database):
    add(database, read_history([ANSWERS[:1]]), "first")
    before = everything(database)
    with pytest.raises(InputError, match="limited to 200 characters"):
        add(database, read_history([[*ANSWERS, ANSWERS[0] | {"student": "x" * 201, "name": "X"}]]), "second")
    assert everything(database) == before


def test_removing_an_import_takes_back_only_its_responses(database):
    add(database, read_history([ANSWERS[:3]]), "first")
    add(database, read_history([ANSWERS[2:]]), "second")
    with database.writing() as tx:
        imports.remove(tx, "7b", "second")
    assert [row[2] for row in given(stored(database))] == ["2/5", "3/8", "5/6"]


def test_only_what_is_handed_in_is_evidence_and_a_typed_answer_counts_as_written(database):
    quiz = fill(database)
    new = {("007", "2/3 + 1/4", "3/7", 5), ("007", "5 + 3 × 4", "170", 0), ("7", "2/3 + 1/4", "11/12", 5)}
    assert set(given(stored(database))) - set(given(read_history([ANSWERS]))) == new
    with database.writing() as tx:
        scripts.set_closed(tx, quiz, closed=True)
    assert ("zq9", "5 + 3 × 4", "98765", 0) in given(stored(database))


def test_answers_are_fixed_once_handed_in_and_paper_never_replaces_them(database):
    quiz = fill(database)
    with database.writing() as tx:
        sitting = scripts.sittings_of(tx, quiz)["007"]
        assert scripts.enter(tx, quiz, 1, [Script("007", sitting.sheet, ("11/12", "17"))]) == ["007"]
        with pytest.raises(ConflictError):
            scripts.save(tx, sitting, {0: SavedAnswer("11/12")})
        with pytest.raises(ConflictError, match="Students have answered"):
            quizzes.withdraw(tx, quiz)
        assert scripts.answers_of(tx, quiz)["007"][0] == SavedAnswer("3/7")


def test_marks_and_evidence_follow_a_corrected_or_voided_key(database):
    quiz = fill(database)
    with database.writing() as tx:
        quizzes.correct(tx, quiz, "Q1", None)
        quizzes.correct(tx, quiz, "Q2", "170")
        ((_, results),) = scripts.marked(tx, quizzes.find(tx, quiz))
    assert [(result.score, result.out_of) for result in results] == [(1, 1), (0, 1)]
    assert {(question.stem, question.key) for question in stored(database).questions if question.id[0] == "Q"} == {
        ("5 + 3 × 4", "170")
    }


def test_an_edit_follows_its_question_and_not_its_id(database):
    fill(database)
    next_week = [replace(QUESTIONS[1], id="Q7"), replace(QUESTIONS[0], id="Q2")]
    with database.reading() as tx:
        assert decisions.edits_of(tx, "7b", next_week) == {"Q7": (Edit("12", ""),), "Q2": ()}


def test_the_cache_can_be_thrown_away(database):
    fill(database)
    before = stored(database)
    forget("7b")
    assert stored(database) is not before
    assert given(stored(database)) == given(before)


def test_deleting_a_student_leaves_no_trace_of_them(database, tmp_path):
    quiz = fill(database)
    with database.reading() as tx:
        sitting = scripts.sittings_of(tx, quiz)["zq9"]
    traces = ("zq9", "Student 03", "4321/8765", "98765", sitting.link, sitting.sheet)
    assert all(trace in str(everything(database)) for trace in traces)
    others = [row for row in given(stored(database)) if row[0] != "zq9"]

    erase_student(database, "7b", "zq9")
    files = b"".join(file.read_bytes() for file in tmp_path.glob("misstep.sqlite*"))
    assert [trace for trace in traces if trace in str(everything(database)) or trace.encode() in files] == []
    assert given(stored(database)) == others
    with database.reading() as tx, pytest.raises(MissingError):
        scripts.by_link(tx, sitting.link)


def test_deleting_a_class_empties_its_rows_and_no_others(database):
    fill(database, "other")
    before = everything(database) | {"sessions": "", "teachers": ""}
    fill(database)
    erase_class(database, "7b")
    assert everything(database) | {"sessions": "", "teachers": ""} == before


def test_a_class_exports_whole_in_files_that_the_commands_read(database):
    quiz = fill(database)
    fill(database, "other")
    with database.reading() as tx:
        archive, sittings = ZipFile(BytesIO(write_archive(tx, classes.find(tx, "7b")))), scripts.sittings_of(tx, quiz)
    responses, roster = (Upload(name, archive.read(name)) for name in ("responses.csv", "roster.csv"))
    assert given(read_history([responses], roster=roster)) == given(stored(database))

    text = archive.read("class.json").decode()
    rows = {name: len(table) for name, table in json.loads(text).items() if isinstance(table, list)}
    accounts = {"teachers", "class_teachers", "sessions", "account_links", "api_tokens"}
    school = {"library", "library_questions", "library_uses", "retention"}
    assert rows.keys() == metadata.tables.keys() - {"classes", "jobs", *accounts, *school}
    assert (rows["responses"], rows["handouts"], rows["answers"], rows["rejections"], rows["edits"]) == (6, 1, 4, 1, 1)
    assert not any(sitting.link in text for sitting in sittings.values())


def taken(database, class_id="7b"):
    with database.reading() as tx:
        return Upload("7B.zip", write_archive(tx, classes.find(tx, class_id)))


def whole(file):
    return json.loads(ZipFile(BytesIO(file.data)).read("class.json"))


@pytest.mark.parametrize("erased", [True, False])
def test_a_class_that_was_taken_away_comes_back_whole_with_new_links(database, erased):
    quiz, file, history = fill(database), taken(database), given(stored(database))
    with database.reading() as tx:
        links = {sitting.link for sitting in scripts.sittings_of(tx, quiz).values()}
    if erased:
        erase_class(database, "7b")
    with database.writing() as tx:
        group = restore_archive(tx, file, owner=FIRST_ADMINISTRATOR)
        (again,) = quizzes.listed(tx, group.id)
        assert links.isdisjoint(sitting.link for sitting in scripts.sittings_of(tx, again.id).values())
    assert (group.id == "7b") == erased
    assert given(stored(database, group.id)) == history
    before, after = whole(file), whole(taken(database, group.id))
    for content in (before, after):
        for row in (content, *content["responses"], *content["edits"]):
            del row["id"]
        del content["created"]
    assert json.dumps(after).replace(again.id, quiz) == json.dumps(before)


@pytest.mark.parametrize(
    "damage",
    [
        {"students": []},
        {"quizzes": None},
        {"name": 7},
        {"questions": [{"digest": "a", "content": {}}], "responses": []},
        {"format_version": 99},
        {
            "hand_marks": [
                {"quiz_id": None, "student_id": None, "question_id": "q", "response": "1", "verdict": "half", "key": ""}
            ]
        },
    ],
    ids=str,
)
def test_a_damaged_class_is_refused_and_leaves_nothing(database, damage):
    fill(database)
    with ZipFile(data := BytesIO(), "w") as archive:
        archive.writestr("class.json", json.dumps(whole(taken(database)) | damage))
    before = everything(database)
    with pytest.raises(InputError, match=r"damaged|newer Misstep"), database.writing() as tx:
        restore_archive(tx, Upload("7B.zip", data.getvalue()), owner=FIRST_ADMINISTRATOR)
    assert everything(database) == before


def test_text_stays_text(database):
    with database.writing() as tx:
        group = classes.create(tx, "'; DROP TABLE classes; -- 计算 \0", owner=FIRST_ADMINISTRATOR)
        assert classes.listed(tx, FIRST_ADMINISTRATOR) == [(group, 0)]
    assert group.name == "'; DROP TABLE classes; -- 计算 \ufffd"
