r"""HTML as plain text, with its mathematics as LaTeX between \( and \)."""

import re
import unicodedata
from collections.abc import Callable
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import polars as pl

from misstep.formats.mathml import latex_of
from misstep.formats.safe_xml import MAX_DEPTH

_ATTRIBUTE = r"""\s+(?:[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)|data-[\w-]+|alt|hidden|controls|nowrap)"""
_NOT_A_TAG = re.compile(rf"<(?!/?(?:[abipqsu]|[a-z][\w:-]+)(?:{_ATTRIBUTE})*\s*/?>)", re.IGNORECASE)

_VOID = ("br", "img", "hr", "input", "meta", "link", "col", "wbr", "source", "mspace")
_BLOCKS = ("p", "div", "br", "hr", "li", "tr", "table", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_RAISED = dict(zip("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻", strict=True))
_LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_SET_FRACTION = re.compile(r"<sup>(\d+)</sup>\s*(?:/|⁄|&frasl;)\s*<sub>(\d+)</sub>")
_DISPLAYED = re.compile(r"\$\$([^$]+)\$\$|(?<!\\)\\\[((?:(?!\\\[).)+?)\\\]", re.DOTALL)


class Image(NamedTuple):
    """Where a picture is, and its alternative text."""

    address: str
    description: str


class _Parser(HTMLParser):
    """Builds a tree from HTML however broken it is. Past the limit on depth, elements become siblings."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("root")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        node = SubElement(self.open[-1], tag.rpartition(":")[2], {name: value or "" for name, value in attrs})
        if node.tag not in _VOID and len(self.open) < MAX_DEPTH:
            self.open.append(node)

    def handle_endtag(self, tag: str) -> None:
        tags = [node.tag for node in self.open[:0:-1]]
        if (tag := tag.rpartition(":")[2]) in tags:
            del self.open[-1 - tags.index(tag) :]

    def handle_data(self, data: str) -> None:
        parent = self.open[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def parse_html(html: str) -> Element:
    """The tree of a fragment. A `<` that opens no tag is a less-than sign, as its author meant."""
    parser = _Parser()
    commented, end, rest = html.rpartition("-->")
    parser.feed(_NOT_A_TAG.sub("&lt;", re.sub("<!--.*?-->", "", commented + end, flags=re.DOTALL) + rest))
    parser.close()
    return parser.open[0]


def plain_text(html: str, on_image: Callable[[Image], str] = lambda _: "") -> str:
    """The text of a fragment. `on_image` is told of each picture, and gives the text to stand in its place."""
    text = _text(parse_html(_SET_FRACTION.sub(r" \1/\2", html)), on_image)
    text = _DISPLAYED.sub(lambda found: rf"\({found[1] or found[2]}\)", unicodedata.normalize("NFC", text))
    return "\n".join(filter(None, (" ".join(line.split()).removeprefix("| ") for line in text.split("\n"))))


def cells_as_plain(cells: pl.Series) -> pl.Series:
    """A table's cells, converted only where they are surely HTML. Anything less stays as it was typed."""
    marked_up = cells.filter(cells.str.contains("</(?:sup|sub|math|p)>")).unique()
    return cells.replace({html: plain_text(html) for html in marked_up}) if len(marked_up) else cells


def _text(node: Element, on_image: Callable[[Image], str]) -> str:
    match node.tag:
        case "script" | "style" | "head":
            return ""
        case "math":
            return rf"\({latex_of(node).strip()}\)"
        case "img" | "object":
            return _image(node, on_image)
    inside = _spaced(node.text) + "".join(_text(child, on_image) + _spaced(child.tail) for child in node)
    match node.tag:
        case "sup" if inside.strip() in ("o", "°", "º"):
            return "°"
        case "sup" if inside.strip() not in ("st", "nd", "rd", "th"):
            return _script(inside, "^", _RAISED)
        case "sub":
            return _script(inside, "_", _LOWERED)
        case "td" | "th":
            return " | " + " ".join(inside.split())
    return f"\n{inside}\n" if node.tag in _BLOCKS else inside


def _spaced(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _script(inside: str, sign: str, small: dict[str, str]) -> str:
    text = inside.strip()
    written = "".join(small[c] for c in text) if all(c in small for c in text) else f"{sign}({text})"
    return written + inside[len(inside.rstrip()) :]


def _image(node: Element, on_image: Callable[[Image], str]) -> str:
    """Canvas and WIRIS draw formulae as pictures, and keep the source in an attribute."""
    description = node.get("alt", "")
    if latex := node.get("data-equation-content") or description.partition("LaTeX: ")[2]:
        return rf"\({latex.strip()}\)"
    if mathml := node.get("data-mathml"):
        formula = parse_html(mathml.translate(str.maketrans("«»¨§", '<>"&')))
        return rf"\({latex_of(formula).strip()}\)"
    return on_image(Image(node.get("src") or node.get("data", ""), description))
