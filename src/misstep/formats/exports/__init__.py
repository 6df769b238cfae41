"""A handout as files: for print, a projector, quiz platforms and spreadsheets. Only `handout_store` saves any."""

from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from misstep.formats.exports.documents import Pack, Style
from misstep.quizzes.handout import Handout
from misstep.records import InputError


class Format(NamedTuple):
    """`versions` is the default number of versions. None gives each student their own.

    Students answer a `lettered` format with letters, and the others on a platform, which exports the options' text.
    """

    module: str
    versions: int | None
    lettered: bool


FORMATS = {
    "pdf": Format("pdf", None, lettered=True),
    "slides": Format("slides", 1, lettered=True),
    "xlsx": Format("workbook", None, lettered=True),
    "moodle": Format("moodle", 1, lettered=False),
    "gift": Format("gift", 1, lettered=False),
    "qti": Format("qti", 1, lettered=False),
    "forms": Format("forms", 1, lettered=False),
}
USUAL = Style()

__all__ = ["FORMATS", "Pack", "Style", "format_named", "pack"]


def format_named(name: str) -> Format:
    """The format, or a message that lists them."""
    if name not in FORMATS:
        raise InputError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


def pack(handout: Handout, format: str, style: Style = USUAL) -> Pack:
    """A handout in one of the `FORMATS`, followed by its empty answer sheet. The same arguments give the same bytes."""
    from misstep.formats.exports.workbook import answer_sheet

    made: Pack = import_module(f"{__name__}.{format_named(format).module}").write(handout, style)
    return replace(made, documents=(*made.documents, answer_sheet(handout)), notices=(*handout.left_out, *made.notices))
