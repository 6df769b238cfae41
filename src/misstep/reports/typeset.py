"""Users' text as safe HTML, with its mathematics typeset."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape

from markupsafe import Markup

from misstep.reports.formulas.to_mathml import mathml_of
from misstep.reports.text_segments import Blank, Formula, Tabular, TextSegment, text_segments


@lru_cache(maxsize=8192)
def typeset(text: str) -> Markup:
    """Typeset a stem, an answer or a step. Nothing in `text` can become markup, a link or a style."""
    return drawn(text_segments(text))


def drawn(segments: Iterable[TextSegment]) -> Markup:
    """Segments as HTML, with their formulas in MathML."""
    return Markup(as_html(segments, _as_mathml))


def as_html(segments: Iterable[TextSegment], draw: Callable[[Formula | Blank], str]) -> str:
    """Segments as HTML: prose escaped, tables as tables, and formulas and blanks as `draw` writes them."""

    def write(segment: TextSegment) -> str:
        if isinstance(segment, str):
            return escape(segment, quote=False).replace("\n", "<br>")
        if isinstance(segment, Tabular):
            rows = ("".join(f"<td>{as_html(cell, draw)}</td>" for cell in row) for row in segment.rows)
            return f'<table class="tabular" border="1">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'
        return draw(segment)

    return "".join(map(write, segments))


def _as_mathml(segment: Formula | Blank) -> str:
    if isinstance(segment, Blank):
        return '<span class="blank" role="img" aria-label="blank"></span>'
    return f"<math{' display=block' * segment.display}>{mathml_of(segment.tree)}</math>"
