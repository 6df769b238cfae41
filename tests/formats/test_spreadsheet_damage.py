"""What spreadsheets and encodings do to answers is undone, or is never blamed on a student."""

import io
import tracemalloc
import zipfile
from datetime import date, datetime, time, timedelta

import polars as pl
import pytest
import xlsxwriter

from misstep import InputError
from misstep.formats.history import read_history
from misstep.formats.questions import read_questions
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import Upload
from misstep.formats.table import read_table

HEADER = ["student", "question", "answer", "response"]


def workbook(fill, **options):
    with xlsxwriter.Workbook(data := io.BytesIO(), options) as book:
        fill(book, book.add_worksheet())
    return Upload("book.xlsx", data.getvalue())


def edited_ods(files, *replacements):
    with zipfile.ZipFile(files.samples / "formatted.ods") as book:
        members = {name: book.read(name) for name in book.namelist()}
    content = members["content.xml"].decode()
    for old, new in replacements:
        content = content.replace(old, f"{old}{new}", 1)
    return files.zip(members | {"content.xml": content}, "a.ods")


@pytest.mark.parametrize("inline_strings", [False, True])
@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["Work out 3", "^2", " + 1"], "Work out 3² + 1"),
        (["10", "^-", "^3", " < x"], "10⁻³ < x"),
        (["2", "^n+1"], "2^(n+1)"),
        (["101", "_2"], "101₂"),
        (["The 3", "^rd", " term\nof 90", "^o"], "The 3rd term\nof 90°"),
    ],
)
def test_raised_and_lowered_characters_keep_their_meaning(parts, text, inline_strings):
    def fill(book, sheet):
        scripts = {"^": book.add_format({"font_script": 1}), "_": book.add_format({"font_script": 2})}
        sheet.write("A1", "question")
        sheet.write_rich_string(
            "A2",
            *(piece for part in parts for piece in ([scripts[part[0]], part[1:]] if part[0] in scripts else [part])),
        )

    assert read_table(workbook(fill, constant_memory=inline_strings)).rows()[0].cells == [text]


def test_powers_survive_in_xls_and_ods(files):
    questions, _ = read_questions(files.samples / "raised.xls")
    assert [question.stem for question in questions] == ["Work out 3² + 1", "Write 101₂ in base ten"]
    style = '<style:style style:name="Up" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>'
    row = '<table:table-row><table:table-cell office:value-type="string"><text:p>3<text:span text:style-name="Up">2</text:span> + 1</text:p></table:table-cell></table:table-row>'
    book = edited_ods(files, ("<office:automatic-styles>", style), ("</table:table-row>", row))
    assert read_table(book).rows()[0].cells[0] == "3² + 1"


@pytest.mark.parametrize("stray", ["AU1048576", "XFD1048576", "A1000000"])
def test_a_stray_cell_far_away_costs_little_and_keeps_its_row_number(files, stray):
    def fill(book, sheet):
        sheet.write_row("A2", HEADER)
        sheet.merge_range("A3:A4", "Ann")
        sheet.write_row("B3", ["1 + 1", 2, 3])
        sheet.write_row("B4", ["Write a half as a percentage", 0.5, 0.2], book.add_format({"num_format": "0%"}))
        sheet.write_blank("F900", None, book.add_format({"bold": True}))
        sheet.write(stray, "x")

    book = workbook(fill)
    read_history([files.workbook(Warm=[HEADER, ["Ann", "1 + 1", 2, 3]])])
    tracemalloc.start()
    history = read_history([book])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert files.answers(history) == [("Ann", "1 + 1", "2", "3"), ("Ann", "Write a half as a percentage", "50%", "20%")]
    assert read_table(book).rows()[-1].number == int(stray.lstrip("AUXFD"))
    assert peak < 5_000_000


def test_a_long_gap_in_an_ods_is_skipped(files):
    gap = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="90"/></table:table-row>'
    stray = '<table:table-row><table:table-cell table:number-columns-repeated="89"/><table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell></table:table-row>'
    rows = read_table(edited_ods(files, ("</table:table-row>", gap + stray))).rows()
    assert [(row.number, row.cells[-1]) for row in rows[:1]] == [(1_000_002, "x")]
    assert rows[1].number == 1_000_003
    assert "50%" in rows[1].cells


@pytest.mark.parametrize(
    ("stem", "key", "cell", "typed"),
    [
        ("A film starts at 14:50 and lasts 45 minutes. When does it end?", "15:35", (time(15, 35), "h:mm"), "15:35"),
        ("A bus leaves at 08:50 and takes a quarter of an hour", "09:05", (time(8, 5), "hh:mm"), "08:05"),
        ("Write 14:30 in the 12-hour clock", "2:30 pm", (time(14, 30), "h:mm AM/PM"), "2:30 PM"),
        ("Simplify 60:80", "3:4", (timedelta(hours=30, minutes=40), "[h]:mm:ss"), "30:40"),
        ("Simplify 60:80", "3:4", (time(6, 8), "h:mm"), "6:8"),
        ("Simplify 60:80", "3:4", "30:40:00", "30:40"),
        ("Write 2 to 4 to 6 as a ratio", "1:2:3", (time(2, 4, 6), "h:mm:ss"), "2:4:6"),
        ("Write 3900 seconds in hours, minutes and seconds", "1:05:00", "01:05:00", "01:05:00"),
    ],
)
def test_a_time_or_a_ratio_is_read_as_it_was_typed(files, stem, key, cell, typed):
    history = read_history([files.workbook(Log=[HEADER, ["Ann", stem, key, cell]])])
    assert files.answers(history) == [("Ann", stem, key, typed)]


def test_keys_that_became_times_are_read_as_they_were_typed(files):
    rows = [["Simplify 6:8", (time(3, 4), "h:mm")], ["What time is 45 minutes after 14:50?", (time(15, 35), "h:mm")]]
    questions, _ = read_questions(files.workbook(Quiz=[["question", "answer"], *rows]))
    assert [question.key for question in questions] == ["3:4", "15:35"]


def test_a_number_that_may_have_lost_its_zeros_is_no_evidence(files):
    stem = "Round 4.96 to one decimal place"
    rows = [
        ["Ann", stem, "5.0", 5],
        ["Bo", stem, "5.0", "5"],
        ["Cy", stem, "5.0", (5, "0.0")],
        ["Di", stem, "5.0", 4.9],
    ]
    history = read_history([files.workbook(Log=[HEADER, *rows, ["Ed", "Work out £2 + 50p", "£2.50", 2.5]])])
    assert [(row[0], row[3]) for row in files.answers(history)] == [
        ("Bo", "5"),
        ("Cy", "5.0"),
        ("Di", "4.9"),
        ("Ed", "2.5"),
    ]
    assert 'row 2: the cell holds the number 5, which may have been typed as "5.0"' in files.said(*history.receipts)


ROUNDING = "Round 4.96 to one decimal place"


def rounding_log(files, key, responses):
    rows = [f"Student {n},{ROUNDING},{key},{response}" for n, response in enumerate(responses)]
    return files.text("\n".join([",".join(HEADER), *rows]))


@pytest.mark.parametrize(
    ("key", "responses", "kept"),
    [
        ("", ["5", "4.9"], ["4.9"]),
        ("5.0", ["5", "5", "5", "4.9"], ["4.9"]),
        ("5.0", ["5", "5", "5", "5.0"], ["5", "5", "5", "5.0"]),
        ("5.0", ["5", "4.9"], ["5", "4.9"]),
    ],
)
def test_a_csv_file_is_trusted_to_have_its_zeros_only_if_it_shows_some(files, key, responses, kept):
    bank = [{"question": ROUNDING, "answer": "5.0"}]
    history = read_history([rounding_log(files, key, responses)], banks=[bank])
    assert [row[3] for row in files.answers(history)] == kept


def test_a_frames_column_of_numbers_may_have_lost_zeros_but_posted_text_has_not(files):
    rows = [{"student": f"s{n}", "question": ROUNDING, "answer": "5.0", "response": "5"} for n in range(3)]
    rows.append(rows[0] | {"student": "s3", "response": "4.9"})
    assert len(files.answers(read_history([rows]))) == 4
    assert len(files.answers(read_history([pl.DataFrame(rows).cast({"response": pl.Float64})]))) == 1


def fractions_as_dates(files):
    return files.workbook(
        Sheet=[
            ["Name", "1/2 + 1/4", "What is 1/3 times 2/5?", "What fraction of a week is 2 days?"],
            ["Key", (date(2026, 4, 3), "d-mmm"), (date(2015, 2, 1), "mmm-yy"), "02-Jul"],
            ["Ann", (date(2026, 6, 2), "d-mmm"), "3/8", "07/02/2026"],
        ]
    )


def test_a_sheet_full_of_dates_is_recovered_once_the_teacher_gives_their_order(files):
    with pytest.raises(InputError, match="Pass --date-order dmy or --date-order mdy to read such dates as fractions"):
        read_history([fractions_as_dates(files)])
    history = read_history([fractions_as_dates(files)], options=ReadOptions(date_order="dmy"))
    assert [row[2:] for row in files.answers(history)] == [("3/4", "2/6"), ("2/7", "7/2"), ("2/15", "3/8")]
    assert "read as fractions, with 1 February as 1/2" in files.said(*history.receipts)
    history = read_history([fractions_as_dates(files)], options=ReadOptions(date_order="mdy"))
    assert files.answers(history)[0][2:] == ("4/3", "6/2")


THOUSANDS = [["Ann", "Work out 1,250 + 2,125", "3,375", "3,365"], ["Bo", "Work out 4,000 - 1,500", "2,500", "3,500"]]


@pytest.mark.parametrize(
    "stray",
    [
        ["Cy", "Work out 3 × 4", "12", "12,00"],
        ["Cy", "Work out 3 × 4", "12,00", "7"],
        ["Cy", "Work out 1,5 + 2", "3,5", "4"],
    ],
)
def test_one_stray_decimal_comma_does_not_turn_thousands_into_decimals(files, stray):
    records = [dict(zip(HEADER, row, strict=True)) for row in (*THOUSANDS, stray)]
    assert files.answers(read_history([records]))[:2] == list(map(tuple, THOUSANDS))
    semicolons = files.text("\n".join(";".join(row) for row in (HEADER, *THOUSANDS, stray)))
    with pytest.raises(InputError, match="--decimal comma or --decimal point"):
        read_history([semicolons])


@pytest.mark.parametrize(
    ("encoding", "name", "stem"),
    [
        ("mac_roman", "José García", "Work out 12 ÷ 4"),
        ("cp1250", "Łukasz Wiśniewski", "Oblicz 12 ÷ 4"),
        ("cp1251", "Иван Петров", "Вычислите 12 : 4"),
        ("cp1252", "Zoë Müller", "Work out £12 ÷ 4"),
        ("utf-8-sig", "Zoë Łęcka", "Work out 12 ÷ 4"),
    ],
)
def test_common_encodings_are_read_and_the_receipt_names_any_but_utf_8(files, encoding, name, stem):
    log = files.text(f"student,question,answer,response\n{name},{stem},3,8\n", encoding=encoding)
    history = read_history([log], banks=[log], roster=log)
    assert files.answers(history) == [(name, stem, "3", "8")]
    assert ["its text was read as" in files.said(receipt) for receipt in history.receipts] == [
        encoding != "utf-8-sig"
    ] * 3


def test_an_answer_dated_far_in_the_future_is_undated_and_noted(files):
    rows = [f"Ann,1 + {n},{n + 1},0,{year}-03-0{n}" for n, year in enumerate((2026, 2026, 2162), 1)]
    history = read_history([files.text("\n".join(["student,question,answer,response,time", *rows]))])
    assert set(history.responses["time"]) == {datetime(2026, 3, 1), datetime(2026, 3, 2), None}
    assert "row 4: its date, 2162-03-03, is far in the future" in files.said(*history.receipts)
