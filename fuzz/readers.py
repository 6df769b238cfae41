"""Fuzzes the file readers. Whatever the bytes, they must return or raise InputError.

    python fuzz/readers.py questions CORPUS -max_total_time=120
    python fuzz/readers.py history CORPUS -max_total_time=120

The targets are `questions`, `history` and `roster`, for which CORPUS starts as a copy of tests/formats/samples, and
`xlsx` and `ods`, for which it starts as a sheet's XML: a zip's checksums stop most changes to a whole file. `all`
gives each input to every target.
"""

import io
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import atheris
import xlsxwriter

with atheris.instrument_imports(include=["misstep.formats"]):
    import misstep.formats.workbooks.ods
    import misstep.formats.workbooks.xlsx  # noqa: F401 (these two load late)
    from misstep.formats.history import read_history
    from misstep.formats.questions import read_questions
    from misstep.formats.roster import read_roster
    from misstep.formats.sources import Upload
    from misstep.records import InputError

SAMPLES = Path(__file__).parent.parent / "tests/formats/samples"
BANK = SAMPLES / "moodle_inequalities.xml"


def upload(data: bytes, otherwise: str) -> Upload:
    """The bytes, under the kind of name that such content would have."""
    return Upload("file" + {b"<": ".xml", b"{": ".jsonl", b"[": ".json"}.get(data[:1], otherwise), data)


def questions(data: bytes) -> None:
    read, receipt = read_questions(upload(data, ".txt"))
    assert receipt.questions == len({question.id for question in read}) == len(read)
    assert all(question.key not in question.distractors for question in read)


def history(data: bytes) -> None:
    read = read_history([upload(data, ".csv")], banks=[BANK] * (len(data) % 2))
    responses = read.responses
    assert responses.height == sum(receipt.responses for receipt in read.receipts)
    assert responses["student"].max() < read.students.height
    assert responses["question"].max() < len(read.questions)
    assert (responses["response"].str.len_bytes() > 0).all()


def roster(data: bytes) -> None:
    listed, _ = read_roster(upload(data, ".csv"))
    assert all(listed.find(student.id) == [student] for student in listed.students.values())


def xlsx(data: bytes) -> None:
    blank = io.BytesIO()
    with xlsxwriter.Workbook(blank, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for column, code in enumerate(("0%", "# ?/?", "0.00", "d-mmm")):
            sheet.write(0, column, 1, book.add_format({"num_format": code}))
    read_questions(with_part(blank, "sheet1.xml", data))


def ods(data: bytes) -> None:
    read_questions(with_part(SAMPLES / "formatted.ods", "content.xml", data))


def with_part(workbook: io.BytesIO | Path, part: str, data: bytes) -> Upload:
    with zipfile.ZipFile(workbook) as source, zipfile.ZipFile(packed := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, data if name.endswith(part) else source.read(name))
    return Upload("workbook", packed.getvalue())


TARGETS = {target.__name__: target for target in (questions, history, roster, xlsx, ods)}


def main() -> None:
    name = sys.argv.pop(1)
    targets = list(TARGETS.values()) if name == "all" else [TARGETS[name]]

    def run(data: bytes) -> None:
        for target in targets:
            with suppress(InputError):
                target(data)

    atheris.Setup(sys.argv, run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
