import io
import zipfile
from pathlib import Path
from textwrap import dedent

import pytest
import xlsxwriter

from misstep.formats.sources import Upload


class Files:
    """Makes small input files in memory, and reads a history back in plain terms."""

    samples = Path(__file__).parent / "samples"

    @staticmethod
    def text(content, name="file.csv", encoding="utf-8"):
        return Upload(name, dedent(content).lstrip("\n").encode(encoding))

    @staticmethod
    def zip(members, name="file.zip"):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return Upload(name, data.getvalue())

    @staticmethod
    def workbook(**sheets):
        """A cell is a value, or a value and its number format."""
        data = io.BytesIO()
        with xlsxwriter.Workbook(data) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for row, cells in enumerate(rows):
                    for column, cell in enumerate(cells):
                        value, form = cell if isinstance(cell, tuple) else (cell, None)
                        sheet.write(row, column, value, form and book.add_format({"num_format": form}))
        return Upload("book.xlsx", data.getvalue())

    @staticmethod
    def answers(history):
        """Each response as its student, stem, key and text, sorted."""
        students = history.students["student"]
        return sorted(
            (students[student], history.questions[question].stem, history.questions[question].key, response)
            for student, question, response, *_ in history.responses.iter_rows()
        )

    @staticmethod
    def said(*receipts):
        return "\n".join(str(notice) for receipt in receipts for notice in (*receipt.left_out, *receipt.notes))


@pytest.fixture(scope="session")
def files():
    return Files
