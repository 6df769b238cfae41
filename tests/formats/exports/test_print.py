import errno
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest
from made_up_class import MISCONCEPTIONS, PNG, made_up_run, run_of
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from misstep.formats.exports import FORMATS, Style, pack, pdf_parts
from misstep.formats.exports.stored import dump_handout, load_handout
from misstep.quizzes.handout import LayoutSettings, OptionRole, letter_for
from misstep.quizzes.layout import lay_out
from misstep.records import InputError, Picture, Question

HANDOUT = lay_out(made_up_run(3), LayoutSettings())


def pages(document):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(document.data)).pages]


def sheets(document):
    book = CalamineWorkbook.from_filelike(BytesIO(document.data))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def printed(*questions, names=()):
    return pack(lay_out(run_of(*questions, students=len(names), names=names), LayoutSettings()), "pdf")


def test_each_student_has_a_named_coded_paper_that_shows_no_diagnosis():
    papers = pages(pack(HANDOUT, "pdf", Style(single_sided=True)).documents[0])
    for seat, paper in zip(HANDOUT.seats, papers, strict=True):
        assert seat.name in paper
        assert seat.sheet in paper.replace(" ", "")
        assert not any(found.name[:12] in paper for found in MISCONCEPTIONS.values())


def test_three_page_papers_each_start_on_a_new_sheet():
    papers = pages(pack(lay_out(made_up_run(2, 25), LayoutSettings()), "pdf").documents[0])
    assert ["Student 01" in page for page in papers] == [True] * 3 + [False] * 4
    assert ["Student 02" in page for page in papers] == [False] * 4 + [True] * 3


@pytest.mark.parametrize("students", [3, 12])
def test_the_key_gives_letters_misconceptions_and_the_caution(students):
    handout = lay_out(made_up_run(students), LayoutSettings())
    key = " ".join(pages(pack(handout, "pdf").documents[1]))
    assert "for diagnosis, not for comparing students" in key
    assert "Adds the numerators and adds the denominators" in key
    for sheet in handout.sheets.values():
        assert sheet.code + "".join(letter_for(OptionRole.KEY, item) for item in sheet.options) in key.replace(" ", "")


def test_typst_code_in_names_and_stems_is_printed_and_not_run():
    stem = r'#import "x.typ" *b* $ \(\text{") #panic("a} \operatorname{#panic()}\) // #read("/etc/hostname")'
    text = pages(printed(Question(stem, "1", distractors=("#panic()",)), names=["=1+1 #panic()"]).documents[0])[0]
    for part in ('#import "x.typ" *b*', '#read("/etc/hostname")', "=1+1 #panic()"):
        assert part in text


def test_accented_and_chinese_text_is_printed():
    text = pages(printed(Question("计算 1/2+1/3", "5/6", distractors=("2/5",)), names=["Zoë Дарья"]).documents[0])[0]
    assert "Zoë Дарья" in text
    assert "计算" in text


def test_a_character_with_no_font_names_the_font_to_install():
    with pytest.raises(InputError, match=r"U\+1E290.*Noto Sans Toto"):
        printed(Question("\U0001e290 1 + 1", "2", distractors=("11",)))


def test_names_with_no_font_are_boxed_and_told_apart_and_the_rest_are_printed():
    names = ["Zoë Lee", "\U0001e290\U0001e291 Rai", "\U0001e292\U0001e293 Rai"]
    made = printed(Question("1 + 1", "2", distractors=("11",)), names=names)
    papers, key = (" ".join(pages(document)) for document in made.documents[:2])
    assert [notice.place for notice in made.notices] == names[1:]
    for notice, shown in zip(made.notices, ["□□ Rai (no. 2)", "□□ Rai (no. 3)"], strict=True):
        assert all(shown in text for text in (notice.reason, papers, key))
        assert "Noto Sans Toto" in notice.reason
    assert "Zoë Lee" in papers


def test_a_class_with_no_font_is_listed_once():
    handout = replace(HANDOUT, seats=tuple(replace(seat, group="7\U0001e290") for seat in HANDOUT.seats))
    made = pack(handout, "pdf")
    assert [notice.place for notice in made.notices] == ["7\U0001e290"]
    assert "7□" in pages(made.documents[0])[0]


@pytest.mark.parametrize("single_sided", [True, False])
def test_papers_that_are_typeset_in_parts_have_the_same_pages_and_page_maps(monkeypatch, single_sided):
    whole = pack(HANDOUT, "pdf", Style(single_sided=single_sided))
    monkeypatch.setattr(pdf_parts, "QUESTIONS_AT_ONCE", 8)
    in_parts = pack(HANDOUT, "pdf", Style(single_sided=single_sided))
    assert pages(in_parts.documents[0]) == pages(whole.documents[0])
    assert in_parts.page_maps == whole.page_maps


def test_a_key_that_is_typeset_in_parts_has_everything_once_and_always_the_same_bytes(monkeypatch):
    monkeypatch.setattr(pdf_parts, "QUESTIONS_AT_ONCE", 2)
    made = pack(HANDOUT, "pdf")
    key = pages(made.documents[1])
    text = " ".join(key)
    assert [text.count(heading) for heading in ("Who gets which", "Questions", "Each sheet")] == [1, 1, 1]
    assert [text.count(seat.name) for seat in HANDOUT.seats] == [2, 2, 2]  # in the list, and above their sheet
    assert [page.split()[-1] for page in key] == [str(number) for number in range(1, len(key) + 1)]
    assert pack(HANDOUT, "pdf") == made


def test_a_full_disk_is_named(monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(InputError, match=r"No space left on device.*Free some disk space"):
        pack(HANDOUT, "pdf")


def test_a_stem_longer_than_a_page_is_printed_to_its_end():
    stem = "A line.\n" * 90 + "The end."
    assert "The end." in " ".join(pages(printed(Question(stem, "1", distractors=("2",))).documents[0])[1:])


def test_unusual_latex_is_printed():
    stem = (
        r"\(\left. \frac{}{} \right\} \binom{5}{2} \boxed{\sqrt[3]{x_1^2}} \cancel{4}\phantom{0} \overline{AB} \vec{v}"
        r"\underline{3} \overset{a}{=} \underset{b}{x} \mathbf{y} \color{red} \_\_ \)\[\begin{array}{r|l} 1 & 2 \\"
        r"\hline 3 \end{array}\] \(\) \(\frac{1\) \begin{tabular}{c}\end{tabular} ___ Last"
    )
    assert "Last" in pages(printed(Question(stem, "1", distractors=("2",))).documents[0])[0]


def test_a_picture_is_printed_or_listed():
    pictures = (Picture("image/png", PNG), Picture("image/bmp", b"BM", "a kite"))
    made = printed(Question("Name it", "kite", distractors=("dart",), pictures=pictures))
    assert len(PdfReader(BytesIO(made.documents[0].data)).pages[0].images) == 1
    assert "Picture: a kite" in pages(made.documents[0])[0]
    assert [notice.place for notice in made.notices] == ["Question 1"]


def test_slides_have_the_working_of_each_wrong_option_and_no_names():
    page = pack(lay_out(made_up_run(), LayoutSettings(versions=1)), "slides").documents[0].data.decode()
    assert page.count("The sum is taken to be") == 4 * 3
    assert "Student 0" not in page
    assert "s01" not in page


def test_workbook_cells_stay_text():
    handout = lay_out(made_up_run(3, names=["=1+1", "007", "<r>x</r>"]), LayoutSettings())
    workbook, answers = pack(handout, "xlsx").documents
    assert {row[1].strip() for row in sheets(answers)["Answers"][1:]} == {"=1+1", "007", "<r>x</r>"}
    assert sheets(answers)["Answers"][0][4:] == ["Sheet", "Q1", "Q2", "Q3", "Q4"]
    quiz = sheets(workbook)["Quiz"]
    assert (quiz[1][1], quiz[1][6], sorted(quiz[1][7:])) == (
        "007",
        "Work out 2/5 + 1/7",
        ["19/35", "2/35", "3/35", "3/7"],
    )


@pytest.mark.parametrize("format", FORMATS)
def test_a_stored_handout_gives_the_same_bytes(format):
    assert pack(load_handout(dump_handout(HANDOUT), "layout"), format) == pack(HANDOUT, format)


def test_a_stored_handout_keeps_its_pictures():
    question = replace(HANDOUT.questions[0], pictures=(Picture("image/png", PNG, "dot"),), distractors=("1",))
    handout = replace(HANDOUT, questions=(question,), formats=("pdf",))
    assert load_handout(dump_handout(handout), "layout") == handout


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b'{"format_version": 99}', "newer Misstep"), (b'{"format_version": 1}', "damaged"), (b"{", "damaged")],
)
def test_a_newer_or_damaged_layout_is_refused(data, cause):
    with pytest.raises(InputError, match=f"layout.json: .*{cause}"):
        load_handout(data, "layout.json")
