"""A table gives the same result however it was saved."""

import csv
import io
import json
import zipfile
from datetime import date, datetime

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from misstep import InputError, Question
from misstep.formats import grid
from misstep.formats.history import read_history
from misstep.formats.questions import read_questions
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import Upload
from misstep.formats.table import read_table

HEADER = ["student", "question", "answer", "response"]
ROWS = [["007", "½ × 5", "2.50", "None"], ["7", "½ × 5", "2.50", "1,271"], ["Zoë", "3 - 8", "-5", "5"]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = sorted(map(tuple, ROWS))
CSV = 'student,question,answer,response\n007,½ × 5,2.50,None\n7,½ × 5,2.50,"1,271"\nZoë,3 - 8,-5,5\n'


def separated(separator):
    return "\n".join(separator.join(row) for row in [HEADER, *ROWS])


@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.encode("cp1252"),
        CSV.replace("\n", "\r\n").encode(),
        CSV.replace("\n", "\r").encode(),
        f"Year 7, week 3\n\n{CSV}\n,,,\n".encode(),
        f"sep=;\n{separated(';')}".encode(),
        separated("\t").encode(),
        CSV.replace(",5", ", 5 ").replace(',"', ', "').replace("007", '"=""007"""').replace("-5", "'-5").encode(),
        CSV.replace("student,question,answer,response", "Pupil,Question Text,Correct Answer,Answer").encode(),
        CSV.replace("student", '"Student\nName"').encode(),
        CSV.replace("Zoë", "Zoe\u0308\u200b\xa0").encode(),
        "".join(json.dumps(record) + "\n" for record in RECORDS).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(files, data):
    name = "log.jsonl" if data.startswith(b"{") else "log.csv"
    assert files.answers(read_history([Upload(name, data)])) == EXPECTED


@pytest.mark.parametrize("separator", ",;\t|")
@given(
    st.lists(
        st.lists(st.sampled_from(["1,5", "0; 2", "|x|", "Lee, Ann", "a\tb", "7"]), min_size=3, max_size=3), min_size=1
    )
)
def test_the_separator_is_found_although_cells_are_full_of_the_others(separator, rows):
    for header in (["Name", "Q1", "Q2"], ["Имя", "Один", "Два"]):
        csv.writer(text := io.StringIO(), delimiter=separator).writerows([["Week 3"], header, *rows])
        assert grid.read_grids(Upload("a.csv", text.getvalue().encode()))[0].separator == separator


def test_a_single_column_is_not_split_at_its_bars(files):
    assert read_table(files.text("question\nSolve |x| = 3\nSolve |x| = 4")).rows()[0].cells == ["Solve |x| = 3"]


def parquet(frame):
    data = io.BytesIO()
    frame.write_parquet(data)
    return Upload("log.parquet", data.getvalue())


def test_frames_records_workbooks_and_zips_read_the_same(files, tmp_path):
    (tmp_path / "log [1].csv").write_text(CSV, encoding="utf-8")
    frame = pl.DataFrame(RECORDS)
    sources = [RECORDS, iter(RECORDS), frame, frame.lazy(), parquet(frame), str(tmp_path / "log [1].csv")]
    sources += [pd.DataFrame(RECORDS), pd.DataFrame(RECORDS).set_index("student")]
    sources += [
        files.workbook(Log=[HEADER, *ROWS]),
        files.zip({"log.csv": CSV}),
        files.text(json.dumps(RECORDS), "a.json"),
    ]
    for source in sources:
        assert files.answers(read_history([source])) == EXPECTED


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl"])
def test_a_streamed_log_reads_like_a_small_one(files, monkeypatch, name):
    text = f"Week 3\n\n{CSV}" if name == "log.csv" else "".join(json.dumps(record) + "\n" for record in RECORDS)
    small = read_history([files.text(text, name)])
    monkeypatch.setattr(grid, "STREAM_ABOVE_BYTES", 10)
    monkeypatch.setattr("misstep.formats.results.response_table._BATCH_ROWS", 2)
    streamed = read_history([files.text(text, name)])
    assert files.answers(streamed) == EXPECTED
    assert streamed.receipts == small.receipts


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\n")])
def test_a_streamed_log_may_be_saved_in_any_way(files, monkeypatch, encoding, line_end):
    monkeypatch.setattr(grid, "STREAM_ABOVE_BYTES", 10)
    history = read_history([Upload("a.csv", CSV.replace("\n", line_end).encode(encoding))])
    assert files.answers(history) == EXPECTED


def test_a_stray_comma_deep_in_a_streamed_log_is_refused(files, monkeypatch):
    monkeypatch.setattr(grid, "STREAM_ABOVE_BYTES", 10)
    monkeypatch.setattr(grid, "TOP_ROWS", 2)
    with pytest.raises(InputError, match="no row is longer than the header"):
        read_history([files.text(f"{CSV}a,1+1,2,1,271\n")])


def test_numbers_in_frames_read_as_people_write_them(files):
    columns = {"student": [1, 2, 3], "question": ["0.1 + 0.2"] * 3, "answer": [0.1 + 0.2] * 3}
    for kind in (pl.DataFrame, pd.DataFrame):
        history = read_history([kind(columns | {"response": [3.0, 2e-7, None]})])
        assert files.answers(history) == [("1", "0.1 + 0.2", "0.3", "3"), ("2", "0.1 + 0.2", "0.3", "0.0000002")]


def test_json_numbers_stay_as_typed(files):
    line = '{"student": 7, "question": "5 / 2", "answer": 2.50, "response": 2.0, "distractors": [2.1, "3"]}'
    history = read_history([files.text(line, "log.jsonl")])
    assert files.answers(history) == [("7", "5 / 2", "2.50", "2.0")]
    assert history.questions[0].distractors == ("2.1", "3")


def test_a_record_may_hold_a_question(files):
    question = Question("1 + 1", "2", "sum", ("11",))
    assert read_history([[{"student": "a", "question": question, "response": "11"}]]).questions == (question,)


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ((0.5, "0%"), "50%"),
        ((0.125, "0%"), "12.5%"),
        ((1, "0.00%"), "100.00%"),
        ((2 / 3, "# ?/?"), "2/3"),
        ((-1.25, "# ??/??"), "-1 1/4"),
        ((0.75, "?/8"), "6/8"),
        ((2.5, "0.00"), "2.50"),
        ((2.555, "0.00"), "2.555"),
        ((7, "000"), "007"),
        ((2.5, '"£"#,##0.00'), "£2.50"),
        ((-1200, r"[$£-809]#,##0.00_);[Red]\-[$£-809]#,##0.00"), "-£1200.00"),
        ((2.5, '#,##0.00\\ "€"'), "2.50 €"),
        ((1200, "#,##0"), "1200"),
        (12.0, "12"),
    ],
)
def test_a_workbook_cell_reads_as_it_is_shown(files, cell, shown):
    assert read_table(files.workbook(Sheet=[["answer"], [cell]])).rows()[0].cells == [shown]


@pytest.mark.parametrize("name", ["formatted.ods", "formatted.xls"])
def test_every_kind_of_workbook_reads_as_it_is_shown(files, name):
    questions, _ = read_questions(files.samples / name)
    keys = [question.key for question in questions]
    assert keys == ["50%", "2/3", "2.50", "1 1/4", "-5", "12.5%", "0.3", "£2.50", "25.00%"]
    assert [question.concept for question in questions[:4]] == ["number", "number", "number", ""]


def with_a_row(files, cell, row=""):
    """The sample ODS with one more row below its header."""
    with zipfile.ZipFile(files.samples / "formatted.ods") as book:
        members = {name: book.read(name) for name in book.namelist()}
    end = "</table:table-row>"
    content = members["content.xml"].decode().replace(end, f"{end}<table:table-row {row}>{cell}{end}", 1)
    return files.zip(members | {"content.xml": content}, "a.ods")


@pytest.mark.parametrize(
    ("value", "shown", "read"),
    [
        ("2.5", "2,50", "2.50"),
        ("2.5", "2,500", "2.500"),
        ("2500", "2,500", "2500"),
        ("2500.5", "2.500,50 €", "2500.50€"),
        ("0.5", "50,00 %", "50.00%"),
        ("0.75", "6/8", "6/8"),
        ("1.25", "5/4", "5/4"),
        ("0.416666666666667", "3/7", "5/12"),
        ("7", "007", "007"),
        ("0.0000002", "2E-07", "0.0000002"),
    ],
)
def test_an_ods_number_keeps_its_value_whatever_the_language_that_shows_it(files, value, shown, read):
    said = f'table:number-columns-repeated="2" office:value-type="float" office:value="{value}"'
    book = with_a_row(files, f"<table:table-cell {said}><text:p>{shown}</text:p></table:table-cell>")
    assert read_table(book).rows()[0].cells[:2] == [read, read]


def test_an_ods_cell_that_repeats_for_ever_is_refused_before_it_is_loaded(files):
    cell = '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    with pytest.raises(InputError, match="cells"):
        read_table(with_a_row(files, cell, 'table:number-rows-repeated="1000000"'))


def test_a_name_merged_down_its_rows_belongs_to_each(files):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, ["", "1 + 1", 2, 3], ["", "2 + 2", 4, 5]]):
            sheet.write_row(number, 0, row)
        sheet.merge_range("A2:A3", "Student 01")
    assert [row[0] for row in files.answers(read_history([Upload("a.xlsx", data.getvalue())]))] == ["Student 01"] * 2


@pytest.mark.parametrize("stem", ["2 × 3", "6 ÷ 2", "½ + ¼", "x²", "£5", "90°"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_short_file_with_one_symbol_keeps_it(files, stem, encoding):
    assert read_table(files.text(f"question,answer\n{stem},6", encoding=encoding)).rows()[0].cells == [stem, "6"]


def test_every_sheet_is_read_or_listed(files):
    book = files.workbook(Notes=[["Set on Monday"]], A=[HEADER, ROWS[0]], B=[HEADER, *ROWS[1:]])
    history = read_history([book])
    assert files.answers(history) == EXPECTED
    assert "book.xlsx, sheet Notes: no responses" in files.said(*history.receipts)


def test_repeated_headers_are_read_by_position(files):
    table = read_table(files.text("name,1.0,1.0\nA,1,2"), needs=["name"])
    assert (table.header, table.rows()) == (["name", "1.0", "1.0"], [(2, ["A", "1", "2"])])


@pytest.mark.parametrize("cell", ["01-Feb", "2-Jan", "2027-02-01", "01/02/2027", (date(2027, 1, 2), "d-mmm")])
def test_a_fraction_that_became_a_date_is_recovered_from_the_options(files, cell):
    book = files.workbook(Log=[[*HEADER, "distractor_1"], ["a", "1/4 + 1/2", "3/4", cell, r"\(\frac{1}{2}\)"]])
    assert files.answers(read_history([book]))[0][3] == r"\(\frac{1}{2}\)"


@pytest.mark.parametrize("cell", [(datetime(2027, 2, 1), "d-mmm"), "#NAME?"])
def test_a_mangled_answer_with_no_options_is_listed(files, cell):
    history = read_history([files.workbook(Log=[HEADER, ROWS[2], ["a", "1/4 + 1/2", "3/4", cell]])])
    assert history.responses.height == 1
    assert "book.xlsx, row 3: a spreadsheet seems" in files.said(*history.receipts)


def test_a_date_is_an_answer_to_a_question_about_dates(files):
    log = files.text("student,question,answer,response\na,What date is 3 days after 30 Jan?,2-Feb,3-Feb")
    assert files.answers(read_history([log]))[0][2:] == ("2-Feb", "3-Feb")


def test_columns_and_encodings_can_be_named(files):
    log = files.text("Ученик,Задача,answer,Ответ\nИ,1 + 1,2,3", encoding="cp1251")
    options = ReadOptions(columns={"student": "ученик", "question": "Задача", "response": "Ответ"}, encoding="cp1251")
    assert files.answers(read_history([log], options=options)) == [("И", "1 + 1", "2", "3")]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("no such file.csv", "no such file.csv: cannot be opened"),
        (".", "this is a folder"),
        (Upload("a.csv", b""), "a.csv: it is empty"),
        (Upload("a.csv", b"student,question,answer,response\n"), "a.csv: there are no responses"),
        (Upload("a.csv", b"student,question,answer\nA,1+1,2"), 'no "response" column.*--column response='),
        (Upload("a.csv", b"Name,question,answer\nA,1+1,2"), 'no "response" column'),
        (Upload("a.csv", b"question,answer,response\n1+1,2,3"), 'no "student" column'),
        (Upload("a.csv", b'student,question,response\nA,"1+1,2\nB,1+1,3\n'), "a.csv, row 2: a quotation mark"),
        (Upload("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xff\xfe\x81"), "a.csv: not"),
        (Upload("a.jsonl", b'{"student": 1}\n{oops'), "a.jsonl, line 2: not JSON"),
        (Upload("a.jsonl", b"[" * 100_000), "not JSON"),
        (Upload("a.parquet", b"PAR1 and no more"), "a.parquet: cannot be read"),
        (Upload("a.xlsx", b"PK\x03\x04 and no more"), "a.xlsx: damaged"),
        (Upload("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)), "a.xls: not a readable workbook"),
        ([1, 2], "row 1: not a record"),
        (5, "cannot be read"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(source, message):
    with pytest.raises(InputError, match=message):
        read_history([source])


@pytest.mark.parametrize("options", [{"columns": {"pupil": "A"}}, {"date_order": "ymd"}, {"decimal": ","}])
def test_an_unknown_option_is_refused(options):
    with pytest.raises(InputError, match="Choose"):
        ReadOptions(**options)


def test_a_named_column_that_no_file_has_is_refused(files):
    with pytest.raises(InputError, match='"Learner"'):
        read_history([files.text(CSV)], options=ReadOptions(columns={"student": "Learner"}))


def test_a_cell_that_a_workbook_gives_twice_is_read_once(files):
    with zipfile.ZipFile(io.BytesIO(files.workbook(Sheet=[["answer"], [(0.5, "0%")]]).data)) as book:
        members = {name: book.read(name) for name in book.namelist()}
    cell = b'<c r="A2" s="1"><v>0.5</v></c>'
    members["xl/worksheets/sheet1.xml"] = members["xl/worksheets/sheet1.xml"].replace(cell, cell * 2)
    assert read_table(files.zip(members, "a.xlsx")).rows()[0].cells == ["50%"]


def test_a_zip_that_unpacks_too_far_is_refused(files, monkeypatch):
    monkeypatch.setattr("misstep.formats.archives.MAX_UNPACKED", 2**20)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_history([files.zip({"log.csv": bytes(2**21)})])


def test_more_tables_than_can_be_looked_through_are_refused(files):
    with pytest.raises(InputError, match="more than 1,000 sheets or CSV files"):
        read_history([files.zip({f"{n}.csv": CSV for n in range(1001)})])


def test_a_json_array_too_large_to_take_apart_is_refused(files, monkeypatch):
    monkeypatch.setattr(grid, "MAX_PARSED", 100)
    with pytest.raises(InputError, match="Save it as JSON Lines"):
        read_history([files.text(json.dumps(RECORDS), "log.json")])
