"""A response that comes twice counts once, and two responses never count as one."""

import pytest

from misstep.formats.history import read_history

CANVAS = "name,id,submitted,103: Work out 1/2 + 1/3,1.0\nAnn Lee,4801,2026-09-14 14:00:00 UTC,2/5,0.0"


def response(question="1/2 + 1/3", given="2/5", **others):
    return {"student": "Ann Lee", "question": question, "answer": "5/6", "response": given} | others


@pytest.mark.parametrize("columns", ["student,date,question", "student,date,question,question_id"])
def test_a_typed_sheet_and_a_platforms_export_of_it_count_once_and_keep_the_key(files, columns):
    cells = ["Ann Lee", "2026-09-14", "work out 1/2+1/3", "Q1"][: columns.count(",") + 1]
    sources = [files.text(f"{columns},answer,response\n{','.join(cells)},5/6,2 / 5"), files.text(CANVAS, "canvas.csv")]
    for history in (read_history(sources), read_history(sources[::-1])):
        assert [row[2:] for row in files.answers(history)] == [("5/6", "2 / 5")]
        assert "repeats a response that is already counted" in files.said(*history.receipts)


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ({"time": "2026-09-14"}, {"time": "2026-09-14 14:00"}, 1),
        ({"time": "2026-09-14"}, {"time": "2026-09-14 23:59"}, 1),
        ({"time": "2026-09-14"}, {"time": "2026-09-15"}, 2),
        ({"time": "2026-09-14"}, {"time": "2026-09-15 09:00"}, 2),
        ({"time": "2026-09-14 08:00"}, {"time": "2026-09-14 21:00"}, 2),
        ({}, {"question": "1/2+1/3"}, 1),
        ({}, {"question": r"\(\frac{1}{2}+\frac{1}{3}\) = ?"}, 1),
        ({"given": "-1/6"}, {"given": "− 1 / 6"}, 1),
        ({"given": "1 1/2"}, {"given": "11/2"}, 2),
        ({"question": "1 1/2 + 1"}, {"question": "11/2 + 1"}, 2),
        ({"question": "Find x."}, {"question": "Find x.", "answer": "7"}, 2),
        ({"question": "Find x.", "question_id": "a"}, {"question": "Find x.", "question_id": "b"}, 2),
        ({"distractor_1": "2/5"}, {"distractor_1": "1/6"}, 2),
    ],
)
def test_what_counts_as_the_same_response(first, second, count):
    rows = [response(**first), response(**second)]
    assert read_history([rows]).responses.height == read_history([rows[:1], rows[1:]]).responses.height == count


def test_the_response_that_is_kept_has_any_time_that_is_known():
    history = read_history([[response()], [response("1/2+1/3", answer="", time="2026-09-14 14:00")]])
    assert [str(time) for time in history.responses["time"]] == ["2026-09-14 14:00:00"]
