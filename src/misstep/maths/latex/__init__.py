"""LaTeX in a stem or an answer. One reader makes a tree, and the grammar's text and every page are written from it."""

from misstep.maths.latex.delimiters import Segment, segments
from misstep.maths.latex.grammar_text import without_layout

__all__ = ["Segment", "segments", "without_layout"]
