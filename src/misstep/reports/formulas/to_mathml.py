"""A formula as MathML, which browsers draw with no script or download."""

from html import escape

from misstep.reports.formulas.parts import NOTHING, Part, columns_of

_WIDE_MARKS = ("―", "¯")
_NO_BREAK_SPACE = "\xa0"  # MathML drops an ordinary space at either end of a leaf


def mathml_of(part: Part) -> str:
    """One MathML Core element. What Core lacks, such as rules and boxes, is a class in the stylesheet."""
    text = escape(part.text)
    if part.kind == "grid":
        return _grid(part)
    children = [mathml_of(child) for child in part.parts]
    inside = "".join(children)
    match part.kind:
        case "number":
            return f"<mn>{text.replace(' ', _NO_BREAK_SPACE)}</mn>"
        case "letter":
            return f"<mi>{text}</mi>"
        case "word":
            return f'<mi mathvariant="normal">{text}</mi>'
        case "function":
            return f'<mi mathvariant="normal" class="function">{text}</mi>'
        case "text":
            return f"<mtext>{text.replace(' ', _NO_BREAK_SPACE)}</mtext>"
        case "operator" if text == ":":  # a browser would space it as punctuation
            return '<mo lspace="0.25em" rspace="0.25em">:</mo>'
        case "operator":
            return f"<mo>{text}</mo>"
        case "sign":
            return f'<mo stretchy="false" lspace="0" rspace="{"0.2em" if text in (",", ";") else 0}">{text}</mo>'
        case "space":
            return f'<mspace width="{text}em"></mspace>'
        case "blank":
            return '<mspace class="blank" width="2em" height="0.8em"></mspace>'
        case "fenced":
            opening, _, closing = part.parts
            return f"<mrow><mo>{escape(opening.text)}</mo>{children[1]}<mo>{escape(closing.text)}</mo></mrow>"
        case "fraction":
            return f"<mfrac>{inside}</mfrac>"
        case "stack":
            return f'<mfrac linethickness="0">{inside}</mfrac>'
        case "root":
            return f"<msqrt>{children[0]}</msqrt>" if part.parts[1] == NOTHING else f"<mroot>{inside}</mroot>"
        case "scripts" if part.parts[1] == NOTHING:
            return f"<msup>{children[0]}{children[2]}</msup>"
        case "scripts" if part.parts[2] == NOTHING:
            return f"<msub>{children[0]}{children[1]}</msub>"
        case "scripts":
            return f"<msubsup>{inside}</msubsup>"
        case "over" | "under" if part.parts[1].text in _WIDE_MARKS:
            return f'<mrow class="{part.kind}line">{children[0]}</mrow>'
        case "over":
            return f'<mover accent="true">{inside}</mover>'
        case "under":
            return f"<munder>{inside}</munder>"
        case "phantom":
            return f"<mphantom>{inside}</mphantom>"
        case "bold" | "box" | "strike" | "colour":
            return f'<mrow class="{text or part.kind}">{inside}</mrow>'
    return f"<mrow>{inside}</mrow>"


def _grid(grid: Part) -> str:
    columns = columns_of(grid)
    rows = (
        "".join(
            f'<mtd class="{align}{" barred" * barred}{" ruled" * bool(line.text)}">{mathml_of(cell)}</mtd>'
            for cell, (align, barred) in zip(line.parts, columns, strict=False)
        )
        for line in grid.parts
    )
    return f"<mtable>{''.join(f'<mtr>{row}</mtr>' for row in rows)}</mtable>"
