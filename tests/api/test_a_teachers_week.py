"""Import, generate, export, mark and generate again, with made-up students whose sums are worked out here."""

import csv
import re
import subprocess
import sys
from datetime import datetime
from fractions import Fraction

import pytest
from made_up_class import made_up_run
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

import misstep
from misstep.formats.folder import write_run
from misstep.formats.history import read_history
from misstep.quizzes.handout import OptionRole, letter_for

HOMEWORK = [(2, 3, 1, 4), (1, 2, 1, 5), (3, 4, 1, 7), (1, 3, 2, 5), (2, 7, 1, 2), (1, 4, 2, 5)]
QUIZ = [(1, 2, 2, 7), (2, 3, 1, 5), (1, 4, 1, 3), (3, 5, 1, 4), (1, 3, 3, 7), (2, 5, 1, 2), (1, 7, 2, 3), (1, 5, 1, 6)]
NEXT_QUIZ = [(3, 7, 1, 4)]


def stem(a, b, c, d):
    return f"Work out {a}/{b} + {c}/{d}"


def right(a, b, c, d):
    return str(Fraction(a, b) + Fraction(c, d))


def adds_both(a, b, c, d):
    return f"{a + c}/{b + d}"


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def rows_of(workbook):
    return CalamineWorkbook.from_path(workbook).get_sheet_by_index(0, load_merged_cells=False).to_python()


def chances(run):
    """Each student's chance of adding numerators and denominators."""
    name = "numerators, and then the denominators"
    return {
        student: max(
            (misconception["probability"] for misconception in held if name in misconception["name"]), default=0
        )
        for student, held in run.profiles.iter_rows()
    }


def printed_letters(page):
    """For each question on a paper, the letter of each fraction, as a student would read them off it."""
    options = re.findall(r"([A-D])\s*(\d+)\s+(\d+)|([A-D])\s*\d", page.extract_text().partition("Work out")[2])
    assert len(options) == 4 * len(QUIZ)
    return [
        {Fraction(int(top), int(bottom)): letter for letter, top, bottom, _ in options[n : n + 4] if letter}
        for n in range(0, len(options), 4)
    ]


def test_two_weeks_of_a_class(tmp_path):
    habits = {"Student 01": adds_both, "Student 02": adds_both, "Student 03": right, "Student 04": right}
    homework = write(
        tmp_path / "homework.csv",
        [
            ["Name", *(stem(*sum_) for sum_ in HOMEWORK)],
            ["Key", *(right(*sum_) for sum_ in HOMEWORK)],
            *([name.lower(), *(habit(*sum_) for sum_ in HOMEWORK)] for name, habit in habits.items()),
        ],
    )
    roster = write(
        tmp_path / "class.csv", [["Student ID", "Name"], *([f"00{n}", f"Student 0{n}"] for n in range(1, 6))]
    )
    folder = tmp_path / "out"

    def generate(sums, *responses):
        questions = [{"question": stem(*sum_), "answer": right(*sum_)} for sum_ in sums]
        return misstep.generate(questions, [homework, *responses], roster=roster, out=folder)

    before = chances(generate(QUIZ))
    assert [before[student] > 0.8 for student in ("001", "002", "003", "004")] == [True, True, False, False]

    # Student 02 has been retaught, and Student 05 missed the homework and turns out to share the mistake.
    habits |= {"Student 02": right, "Student 05": adds_both}
    papers, _, sheet = misstep.export(folder, format="pdf", out=tmp_path / "week1.pdf", single_sided=True).files
    header, *rows = rows_of(sheet)
    for row, page in zip(rows, PdfReader(papers).pages, strict=True):
        assert row[1] in page.extract_text()
        answers = (Fraction(habits[row[1]](*sum_)) for sum_ in QUIZ)
        row[5:] = [letters.get(answer, "") for letters, answer in zip(printed_letters(page), answers, strict=True)]
    marked = misstep.mark(folder, write(tmp_path / "typed.csv", [header, *rows]))

    assert [result.score for result in marked.results] == [0, 8, 8, 8, 0]
    statuses = [[str(finding.status) for finding in result.findings[:1]] for result in marked.results]
    assert statuses == [["persisting"], ["cleared"], [], [], ["new"]]

    second = generate(NEXT_QUIZ, marked.folder / "responses.csv")
    after = chances(second)
    assert second.responses_read == 4 * len(HOMEWORK) + len(marked.responses)
    assert after["001"] > 0.8
    assert after["002"] < 0.3
    assert after["005"] > 0.8
    assert second.personal.filter(student="005")["distractors"][0][0]["text"] == "4/11"
    # Last week's papers can still be marked, though the folder has moved on.
    assert misstep.mark(folder, tmp_path / "typed.csv").results == marked.results


@pytest.fixture
def folder(tmp_path):
    write_run(made_up_run(4, 3, names=["=1+1"]), tmp_path / "out", {})
    return tmp_path / "out"


def all_keys(handout, students):
    return [
        {
            "sheet": seat.sheet,
            "letters": "".join(letter_for(OptionRole.KEY, item) for item in handout.sheets[seat.sheet].options),
        }
        for seat in handout.seats
        if seat.student in students
    ]


def test_exporting_again_gives_the_same_papers_and_keeps_a_filled_answer_sheet(folder, tmp_path):
    papers, _, answers = misstep.export(folder, format="pdf", out=tmp_path / "quiz.pdf").files
    first = papers.read_bytes()
    answers.write_bytes(b"typed into")
    write_run(made_up_run(4, 3, names=["=1+1"]), folder, {})
    misstep.export(folder, format="gift", out=tmp_path / "online.gift", versions=2)
    again = misstep.export(folder, format="pdf", out=tmp_path / "quiz.pdf")
    assert (again.reused, papers.read_bytes(), answers.read_bytes()) == (True, first, b"typed into")
    assert list(again.files)[-1].name == "quiz-answers-2.xlsx"


def test_a_student_who_has_left_is_not_printed_but_can_still_be_marked(folder, tmp_path):
    first = misstep.export(folder, format="xlsx", out=tmp_path).handout
    write_run(made_up_run(3, 3), folder, {})
    again = misstep.export(folder, format="xlsx", out=tmp_path).handout
    assert (len(again.seats), len(again.sheets)) == (3, 3)
    assert misstep.mark(folder, all_keys(first, {"s04"})).results[0].score == 3


def test_a_file_is_never_named_as_a_type_that_it_is_not(folder, tmp_path):
    assert next(iter(misstep.export(folder, format="slides", out=tmp_path / "a.pptx").files)).name == "a.pptx.html"
    assert next(iter(misstep.export(folder, format="qti", out=tmp_path).files)) == tmp_path / "quiz.zip"


def test_a_failed_export_stores_no_layout(folder):
    with pytest.raises(misstep.InputError, match="cannot be written"):
        misstep.export(folder, format="xlsx", out=folder / "run.json" / "quiz.xlsx")
    with pytest.raises(misstep.InputError, match="no quiz has been exported"):
        misstep.mark(folder, [{"student": "s01", "letters": "ABC"}])


def test_latecomers_add_to_those_marked_and_the_responses_read_back(folder, tmp_path):
    handout = misstep.export(folder, format="xlsx", out=tmp_path).handout
    misstep.mark(folder, all_keys(handout, {"s01", "s02"}), date=datetime(2026, 3, 2))
    marked = misstep.mark(folder, all_keys(handout, {"s04"}))
    assert [(result.seat.student, result.score) for result in marked.results] == [("s01", 3), ("s02", 3), ("s04", 3)]
    assert "s01,'=1+1," in (marked.folder / "responses.csv").read_text(encoding="utf-8")
    assert rows_of(marked.folder / "scores.xlsx")[1][:2] == ["s01", "=1+1"]
    history = read_history([marked.folder / "responses.csv"])
    assert (history.students["name"][0], len(history.questions), history.responses.height) == ("=1+1", 3, 9)
    assert (history.responses["time"].min(), set(history.responses["options"])) == (datetime(2026, 3, 2), {4})


def test_an_emptied_row_withdraws_the_answers_that_its_file_gave(folder, tmp_path):
    misstep.export(folder, format="xlsx", out=tmp_path)
    misstep.mark(folder, write(tmp_path / "a.csv", [("Student", "Q1"), ("s01", "A"), ("s02", "")]))
    marked = misstep.mark(folder, write(tmp_path / "a.csv", [("Student", "Q1"), ("s01", ""), ("s02", "A")]))
    assert [result.seat.student for result in marked.results] == ["s02"]
    assert "withdrawn" in marked.notices[0].reason


def test_voids_and_corrected_keys_are_remembered_and_can_be_undone(folder, tmp_path):
    answers = all_keys(misstep.export(folder, format="xlsx", out=tmp_path).handout, {"s01"})

    def score(**options):
        (result,) = misstep.mark(folder, answers, **options).results
        return result.score, result.out_of

    assert score(void=[1], keys={2: "3/16"}) == (1, 2)
    assert score() == (1, 2)
    assert score(keys={1: "19/35", 2: "25/63"}) == (3, 3)


def test_a_key_corrected_in_the_questions_file_changes_the_marks_and_the_evidence(tmp_path):
    def generate(key, wrong):
        question = {"question": "Which river is longer?", "answer": key, "distractor_1": wrong}
        misstep.generate([question], roster=[{"student": "s01"}], out=tmp_path)

    generate("Thames", "Nile")
    answers = all_keys(misstep.export(tmp_path, format="xlsx", out=tmp_path).handout, {"s01"})
    assert misstep.mark(tmp_path, answers).results[0].score == 1
    generate("Nile", "Thames")
    marked = misstep.mark(tmp_path, answers)
    assert marked.results[0].score == 0
    assert marked.responses.select("answer", "response").rows() == [("Nile", "Thames")]
    assert "its key is now Nile" in (marked.folder / "marks.html").read_text(encoding="utf-8")


def test_a_corrected_key_that_its_question_contradicts_is_pointed_out(tmp_path):
    misstep.generate(
        [{"question": "2/3 + 1/4"}], [{"student": "s01", "question": "1 + 1", "response": "3"}], out=tmp_path
    )
    answers = all_keys(misstep.export(tmp_path, format="xlsx", out=tmp_path).handout, {"s01"})
    (notice,) = misstep.mark(tmp_path, answers, keys={1: "3/7"}).notices
    assert "works out to 11/12" in notice.reason


def test_the_commands_report_what_they_did_and_refuse_bad_input(folder, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", "from misstep.cli import main; main()", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    exported = run("export", folder, "--format", "gift", "--out", tmp_path / "quiz.gift", "--versions", "2")
    assert "3 questions in 2 versions for 4 students" in exported.stdout
    marked = run("mark", folder, write(tmp_path / "a.csv", [("Name", "Q1"), ("Student 02", "A")]), "--void", "1")
    assert re.search(r"0/2 +Student 02", marked.stdout)
    refused = run("mark", folder, write(tmp_path / "b.csv", [("Name", "Q1"), ("Nobody", "A")]))
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert '"Nobody" was not given this quiz' in refused.stderr
