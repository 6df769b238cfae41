"""Decides whether the sheets of one workbook are different classes, or different quizzes that one class took."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from misstep.formats.names import exact_key, is_name
from misstep.formats.results.sheet_results import SheetResults

_CLASS_NAME = re.compile(
    r"(?:y(?:ear|r)? ?)?\d{1,2}[ /.-]?[a-z]{1,3}\d?|(?:class|set|period|group|form|section|block) ?\w{1,4}",
    re.IGNORECASE,
)


def with_sheets_as_classes(sheets: Sequence[SheetResults]) -> list[SheetResults]:
    """Puts each sheet's students in a class named after it, if the sheets are classes. Namesakes then stay apart."""
    if len(sheets) < 2 or any((results.students["class"] != "").any() for results in sheets):
        return list(sheets)
    titles = [results.import_log.file.partition(", sheet ")[2] for results in sheets]
    if not all(titles):
        return list(sheets)
    names = [set(map(exact_key, results.students["name"])) - {""} for results in sheets]
    largest = max(names, key=len)
    returning = sum(map(len, names)) - len(set().union(*names))
    share_returning = returning / max(1, sum(map(len, names)) - len(largest))
    if all(map(_CLASS_NAME.fullmatch, titles)):
        are_classes = share_returning <= 0.5 or returning < 3  # Exercises may be called 1a and 1b too.
    else:
        are_classes = 0 < share_returning <= 0.2
    return list(map(_in_class, sheets, titles)) if are_classes else list(sheets)


def _in_class(results: SheetResults, title: str) -> SheetResults:
    """A name that stands in for an id stops doing so, since a namesake in another class would share it."""
    students = results.students
    is_only_a_name = (students["id"] == students["name"]) & pl.Series(map(is_name, students["name"]), dtype=pl.Boolean)
    in_class = students.with_columns(students["id"].set(is_only_a_name, ""), pl.lit(title).alias("class"))
    return replace(results, students=in_class)
