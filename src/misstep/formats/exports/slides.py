"""Slides, as one web page."""

from misstep.formats.exports.documents import Document, Pack, Style
from misstep.quizzes.handout import Handout
from misstep.reports.slides import render


def write(handout: Handout, style: Style) -> Pack:
    """The slides of each version in turn."""
    page = render(handout, title=style.title)
    return Pack((Document(".html", "slides to open in a browser", "text/html", page.encode()),))
