"""Cells in which some characters are raised or lowered. Calamine reads such a 3² as 32."""

from collections.abc import Iterable
from html import escape
from itertools import groupby
from operator import itemgetter

from misstep.formats.markup import plain_text

TextRun = tuple[str, str]
"""Some of a cell's text, and `sup` if it is raised, `sub` if it is lowered, or else the empty string."""


def with_scripts(runs: Iterable[TextRun]) -> str:
    """The text of a cell's runs, with its powers and subscripts spelt out. It is empty if the cell has none."""
    joined = [("".join(map(itemgetter(0), group)), tag) for tag, group in groupby(runs, key=itemgetter(1))]
    if not any(tag and text.strip() for text, tag in joined):
        return ""
    markups = (f"<{tag}>{escape(text)}</{tag}>" if tag else escape(text) for text, tag in joined)
    return plain_text("".join(markups).replace("\n", "<br>"))
