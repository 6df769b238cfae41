"""Converts presentation MathML to LaTeX."""

import re
from xml.etree.ElementTree import Element

_SYMBOLS = {
    "×": r"\times ", "÷": r"\div ", "−": "-", "·": r"\cdot ", "⋅": r"\cdot ", "±": r"\pm ", "≤": r"\le ", "≥": r"\ge ",
    "≠": r"\ne ", "≈": r"\approx ", "π": r"\pi ", "∞": r"\infty ", "%": r"\%", "{": r"\{", "}": r"\}", "$": r"\$",
    "#": r"\#", "&": r"\&", "_": r"\_", "\\": r"\backslash ", "\xa0": " ",
    "\u2061": "", "\u2062": "", "\u2063": "", "\u2064": "",  # These are the invisible operators.
}  # fmt: skip
_TO_LATEX = str.maketrans(_SYMBOLS)
_FUNCTIONS = ("sin", "cos", "tan", "log", "ln", "exp", "lim", "min", "max")
_ACCENTS = {"¯": "overline", "‾": "overline", "―": "overline", "˙": "dot", ".": "dot", "^": "hat", "→": "vec"}


def latex_of(node: Element) -> str:
    """The LaTeX for an element, without delimiters."""
    text = (node.text or "").strip()
    if node.tag in ("mi", "mn", "mo", "mtext", "ms"):
        if text in _FUNCTIONS:
            return rf"\{text} "
        if node.tag == "mtext" or (node.tag == "mi" and len(text) > 1):
            return rf"\text{{{(node.text or '').translate(_TO_LATEX)}}}" if text else " "
        return text.translate(_TO_LATEX)
    parts = [latex_of(child) for child in node]
    match node.tag, parts:
        case (("annotation" | "annotation-xml" | "mphantom"), _):
            return ""
        case "mspace", _:
            return " "
        case "mfrac", [top, bottom]:
            command = "binom" if node.get("linethickness") in ("0", "0pt") else "frac"
            return rf"\{command}{{{top}}}{{{bottom}}}"
        case "msqrt", _:
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mroot", [inside, index]:
            return rf"\sqrt[{index}]{{{inside}}}"
        case "mover", [base, _] if accent := _ACCENTS.get((node[1].text or "").strip()):
            return rf"\{accent}{{{base}}}"
        case (("msup" | "mover"), [base, power]):
            return f"{_base(base)}^{{{power}}}"
        case (("msub" | "munder"), [base, index]):
            return f"{_base(base)}_{{{index}}}"
        case (("msubsup" | "munderover"), [base, index, power]):
            return f"{_base(base)}_{{{index}}}^{{{power}}}"
        case "mfenced", _:
            opening = node.get("open", "(").translate(_TO_LATEX)
            closing = node.get("close", ")").translate(_TO_LATEX)
            separator = node.get("separators", ",")[:1].translate(_TO_LATEX)
            return opening + separator.join(parts) + closing
        case "mtable", _:
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr", _:
            return " & ".join(parts)
    return text.translate(_TO_LATEX) + "".join(parts)


def _base(latex: str) -> str:
    """The base of a power or an index, in braces unless it is already a single unit."""
    return latex if re.fullmatch(r"[\d.]+|.|\\[a-z]+ |\(.*\)", latex) else f"{{{latex}}}"
