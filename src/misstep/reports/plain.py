"""Text for places that cannot typeset, such as Google Forms and a workbook's cells."""

import re
from collections.abc import Iterable
from functools import lru_cache

from misstep.reports.formulas.to_plain import BLANK_LINE, PlainWriter
from misstep.reports.text_segments import Blank, Formula, Tabular, TextSegment, text_segments


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Text with its LaTeX spelt in Unicode, and brackets wherever the meaning needs them. The rest is as typed."""
    return plain_segments(text_segments(text, latex_only=True), PlainWriter())


def plain_segments(segments: Iterable[TextSegment], writer: PlainWriter) -> str:
    """Segments as text, with their formulas as `writer` spells them."""

    def write(segment: TextSegment) -> str:
        match segment:
            case Formula(tree=tree, display=display):
                return f"\n{writer.write(tree)}\n" if display else writer.write(tree)
            case Blank():
                return BLANK_LINE
            case Tabular(rows):
                lines = (" | ".join("".join(map(write, cell)) for cell in row) for row in rows)
                return "\n" + "\n".join(lines) + "\n"
            case str():
                return segment

    return re.sub(r" *\n\s*", "\n", "".join(map(write, segments))).strip()
