"""Reads question banks. Each format has a module of its own."""

import re
from collections.abc import Iterator, Sequence, ValuesView
from dataclasses import dataclass
from typing import Any

import polars as pl

from misstep.formats import autoconversion
from misstep.formats.archives import as_archive
from misstep.formats.banks import aiken_and_lists, gift, question_table, xml_packages
from misstep.formats.banks.html_question import to_raw_question
from misstep.formats.cells import cleaned
from misstep.formats.decimals import has_decimal_commas, with_plain_numbers
from misstep.formats.headers import find_roles
from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import MAX_PARSED, File, InputSource, as_file, decode, head_of, size_of, suffix_of
from misstep.records import InputError, Question, Receipt

MAX_LINES = 500_000
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".gift", ".aiken")


@dataclass(frozen=True, slots=True)
class Bank:
    """A file's questions, in its order. Those with a fault are included, since they still take up a number."""

    layout: str
    questions: Sequence[RawQuestion]
    import_log: ImportLog
    decimal_commas: bool = False

    def receipt(self) -> Receipt:
        """The receipt for a bank that was read in order to be matched to results."""
        for question in self.questions:
            if question.fault:
                self.import_log.leave_out(question.where, question.fault)
        return self.import_log.receipt(self.layout, questions=sum(not question.fault for question in self.questions))


def read_bank(source: InputSource, options: ReadOptions) -> Bank:
    """Reads the questions in a source of any supported format."""
    file = as_file(source)
    import_log = ImportLog(file.name if file else "the questions")
    if not file and isinstance(source, Iterator | Sequence | ValuesView):
        records: list[Any] = list(source)
        source = records
        if records and all(isinstance(record, Question) for record in records):
            questions = [RawQuestion.of(record, f"row {number}") for number, record in enumerate(records, 1)]
            return Bank("records", questions, import_log)
    if file and (parsed := _read_unless_table(file, options, import_log)):
        (layout, questions), separator = parsed, ""
    else:
        layout = "table"
        questions, separator = question_table.read(file or source, options, import_log)
        questions = [autoconversion.with_texts_as_typed(question, options, import_log) for question in questions]
    decimal_commas = has_decimal_commas(questions, None, separator, options, import_log)
    questions, _ = with_plain_numbers(questions, pl.Series(dtype=pl.String), decimal_commas=decimal_commas)
    return Bank(layout, questions, import_log, decimal_commas=decimal_commas)


def _read_unless_table(file: File, options: ReadOptions, import_log: ImportLog) -> tuple[str, list[RawQuestion]] | None:
    """The layout and the questions of a bank in XML or plain text, or None if the file should be read as a table."""
    if archive := as_archive(file):
        if archive.is_workbook or not any(name.lower().endswith(xml_packages.XML_SUFFIXES) for name in archive.names):
            return None
        layout, questions = xml_packages.read_package(archive)
    elif suffix_of(file) in xml_packages.XML_SUFFIXES or b"<?xml" in head_of(file, 16):
        layout, questions = xml_packages.read_document(file, options)
    elif suffix_of(file) not in _TEXT_SUFFIXES:
        return None
    elif gift.recognises(text := _checked_text(file, options, import_log)) or suffix_of(file) == ".gift":
        layout, questions = "GIFT", list(gift.parse(text))
    elif _has_header(text, options):
        return None
    else:
        layout = "Aiken" if aiken_and_lists.is_aiken(text) else "list"
        return layout, aiken_and_lists.parse(pl.select(cleaned(pl.lit(text))).item(), import_log)
    return layout, [to_raw_question(question, import_log) for question in questions]


def _checked_text(file: File, options: ReadOptions, import_log: ImportLog) -> str:
    if size_of(file) <= MAX_PARSED:
        text, encoding = decode(file, options)
        if text.count("\n") <= MAX_LINES:
            import_log.note_encoding(encoding)
            return text
    raise InputError(f"{file.name}: more than {MAX_PARSED >> 20} MB or {MAX_LINES:,} lines of questions. Split it.")


def _has_header(text: str, options: ReadOptions) -> bool:
    """Whether a text file starts like a table of questions. Spreadsheets can save a table as .txt."""
    first_lines = text.split("\n", 10)[:10]
    roles_by_line = (find_roles(re.split("[,;\t|]", line), options.columns) for line in first_lines)
    return any("question" in roles and len(roles) > 1 for roles in roles_by_line)
