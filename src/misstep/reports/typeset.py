"""Users' text as safe HTML, with its mathematics in MathML, which browsers draw with no script or download."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape

from markupsafe import Markup

from misstep.reports.formula import NOTHING, Node, columns_of, read_latex
from misstep.reports.text_segments import Blank, Formula, Piece, Table, pieces

_WIDE_MARKS = {"―": "overline", "¯": "overline", "‾": "overline"}


@lru_cache(maxsize=8192)
def typeset(text: str) -> Markup:
    """Typeset a stem, an answer or a step. Nothing in `text` can become markup, a link or a style."""
    return Markup(as_html(pieces(text), _drawn))


def as_html(parts: Iterable[Piece], draw: Callable[[Formula | Blank], str]) -> str:
    """Pieces as HTML: prose escaped, tables as tables, and formulas and blanks as `draw` writes them."""

    def write(piece: Piece) -> str:
        if isinstance(piece, str):
            return escape(piece, quote=False).replace("\n", "<br>")
        if isinstance(piece, Table):
            rows = ("".join(f"<td>{as_html(cell, draw)}</td>" for cell in row) for row in piece.rows)
            return f'<table class="tabular" border="1">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'
        return draw(piece)

    return "".join(map(write, parts))


def _drawn(piece: Formula | Blank) -> str:
    if isinstance(piece, Blank):
        return '<span class="blank" role="img" aria-label="blank"></span>'
    return f"<math{' display=block' * piece.display}>{_mathml(read_latex(piece.latex))}</math>"


def _mathml(node: Node) -> str:
    """One MathML Core element. What Core lacks, such as rules and boxes, is a class in the stylesheet."""
    text = escape(node.text)
    if node.kind == "grid":
        return _grid(node)
    parts = [_mathml(part) for part in node.parts]
    inside = "".join(parts)
    match node.kind:
        case "number":
            return f"<mn>{text}</mn>"
        case "letter":
            return f"<mi>{text}</mi>"
        case "word":
            return f'<mi mathvariant="normal"{" class=word" * (len(node.text) > 1)}>{text}</mi>'
        case "text":
            return f"<mtext>{text}</mtext>"
        case "operator":
            return f"<mo>{text}</mo>"
        case "sign":
            return f'<mo stretchy="false" lspace="0" rspace="{"0.2em" if text == "," else 0}">{text}</mo>'
        case "space":
            return f'<mspace width="{text}em"></mspace>'
        case "blank":
            return '<mspace class="blank" width="2em" height="0.8em"></mspace>'
        case "fenced":
            opening, _, closing = node.parts
            return f"<mrow><mo>{escape(opening.text)}</mo>{parts[1]}<mo>{escape(closing.text)}</mo></mrow>"
        case "fraction":
            return f"<mfrac>{inside}</mfrac>"
        case "stack":
            return f'<mfrac linethickness="0">{inside}</mfrac>'
        case "root":
            return f"<msqrt>{parts[0]}</msqrt>" if node.parts[1] == NOTHING else f"<mroot>{inside}</mroot>"
        case "scripts" if node.parts[1] == NOTHING:
            return f"<msup>{parts[0]}{parts[2]}</msup>"
        case "scripts" if node.parts[2] == NOTHING:
            return f"<msub>{parts[0]}{parts[1]}</msub>"
        case "scripts":
            return f"<msubsup>{inside}</msubsup>"
        case "over" | "under" if node.parts[1].text in _WIDE_MARKS:
            return f'<mrow class="{node.kind}line">{parts[0]}</mrow>'
        case "over":
            return f'<mover accent="true">{inside}</mover>'
        case "under":
            return f"<munder>{inside}</munder>"
        case "phantom":
            return f"<mphantom>{inside}</mphantom>"
        case "bold" | "box" | "strike" | "colour":
            return f'<mrow class="{text or node.kind}">{inside}</mrow>'
    return f"<mrow>{inside}</mrow>"


def _grid(grid: Node) -> str:
    columns = columns_of(grid)
    rows = (
        "".join(
            f'<mtd class="{align}{" barred" * barred}{" ruled" * bool(line.text)}">{_mathml(cell)}</mtd>'
            for cell, (align, barred) in zip(line.parts, columns, strict=False)
        )
        for line in grid.parts
    )
    return f"<mtable>{''.join(f'<mtr>{row}</mtr>' for row in rows)}</mtable>"
