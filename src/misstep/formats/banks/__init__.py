"""Question banks: a module for each format."""

import re
from collections.abc import Iterator, Sequence, ValuesView
from dataclasses import dataclass
from typing import Any

import polars as pl

from misstep.formats import autoconversion
from misstep.formats.archives import as_archive
from misstep.formats.banks import aiken_and_lists, gift, question_table, xml_packages
from misstep.formats.banks.html_question import finish
from misstep.formats.cells import cleaned
from misstep.formats.decimals import has_decimal_commas, with_plain_numbers
from misstep.formats.headers import find_roles
from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import RawQuestion
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import MAX_PARSED, File, InputSource, as_file, head_of, size_of, suffix_of, text_of
from misstep.records import InputError, Question, Receipt

MAX_LINES = 500_000
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".gift", ".aiken")


@dataclass(frozen=True, slots=True)
class Bank:
    """A file's questions in its own order, those with a fault included, since they still take up a number."""

    layout: str
    items: Sequence[RawQuestion]
    ledger: ImportLog
    decimal_commas: bool = False

    def receipt(self) -> Receipt:
        """The account of a bank that was read to be joined to results."""
        for item in self.items:
            if item.fault:
                self.ledger.leave_out(item.where, item.fault)
        return self.ledger.receipt(self.layout, questions=sum(not item.fault for item in self.items))


def read_bank(source: InputSource, options: ReadOptions) -> Bank:
    """The questions in a source of any supported format."""
    file = as_file(source)
    ledger = ImportLog(file.name if file else "the questions")
    if not file and isinstance(source, Iterator | Sequence | ValuesView):
        records: list[Any] = list(source)
        source = records
        if records and all(isinstance(record, Question) for record in records):
            return Bank("records", [RawQuestion.of(one, f"row {n}") for n, one in enumerate(records, 1)], ledger)
    if file and (found := _not_a_table(file, options, ledger)):
        (layout, items), separator = found, ""
    else:
        items, separator = question_table.read(file or source, options, ledger)
        layout, items = "table", [item._replace(fault=item.fault or autoconversion.fault_in(item)) for item in items]
    commas = has_decimal_commas(items, None, separator, options, ledger)
    return Bank(layout, with_plain_numbers(items, pl.Series(dtype=pl.String), commas=commas)[0], ledger, commas)


def _not_a_table(file: File, options: ReadOptions, ledger: ImportLog) -> tuple[str, list[RawQuestion]] | None:
    if archive := as_archive(file):
        if archive.is_workbook or not any(name.lower().endswith(xml_packages.XML_SUFFIXES) for name in archive.names):
            return None
        layout, drafts = xml_packages.read_package(archive)
    elif suffix_of(file) in xml_packages.XML_SUFFIXES or b"<?xml" in head_of(file, 16):
        layout, drafts = xml_packages.read_document(file, options)
    elif suffix_of(file) not in _TEXT_SUFFIXES:
        return None
    elif gift.recognises(text := _text(file, options)) or suffix_of(file) == ".gift":
        layout, drafts = "GIFT", list(gift.drafts(text))
    elif _has_header(text, options):
        return None
    else:
        return "Aiken" if aiken_and_lists.is_aiken(text) else "list", aiken_and_lists.items(
            pl.select(cleaned(pl.lit(text))).item(), ledger
        )
    return layout, [finish(draft, ledger) for draft in drafts]


def _text(file: File, options: ReadOptions) -> str:
    if size_of(file) > MAX_PARSED or (text := text_of(file, options)).count("\n") > MAX_LINES:
        raise InputError(f"{file.name}: more than {MAX_PARSED >> 20} MB or {MAX_LINES:,} lines of questions. Split it.")
    return text


def _has_header(text: str, options: ReadOptions) -> bool:
    """Spreadsheets save tables as .txt too."""
    lines = text.split("\n", 10)[:10]
    found = (find_roles(re.split("[,;\t|]", line), options.columns) for line in lines)
    return any("question" in roles and len(roles) > 1 for roles in found)
