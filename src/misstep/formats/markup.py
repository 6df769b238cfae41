r"""Converts HTML to plain text, with its mathematics as LaTeX between \( and \)."""

import re
import unicodedata
from collections.abc import Callable
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import polars as pl

from misstep.compiled import lazy_regex
from misstep.formats.mathml import latex_of
from misstep.formats.safe_xml import MAX_DEPTH

_ATTRIBUTE = r"""\s+(?:[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)|data-[\w-]+|alt|hidden|controls|nowrap)"""
_NOT_A_TAG = lazy_regex(rf"<(?!/?(?:[abipqsu]|[a-z][\w:-]+)(?:{_ATTRIBUTE})*\s*/?>)", re.IGNORECASE)

_VOID_TAGS = ("br", "img", "hr", "input", "meta", "link", "col", "wbr", "source", "mspace")
_BLOCK_TAGS = ("p", "div", "br", "hr", "li", "tr", "table", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_SUPERSCRIPTS = dict(zip("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻", strict=True))
_SUBSCRIPTS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_TYPESET_FRACTION = lazy_regex(r"<sup>(\d+)</sup>\s*(?:/|⁄|&frasl;)\s*<sub>(\d+)</sub>")
_DISPLAY_MATHS = lazy_regex(r"\$\$([^$]+)\$\$|(?<!\\)\\\[((?:(?!\\\[).)+?)\\\]", re.DOTALL)


class Image(NamedTuple):
    """A picture's address and its alternative text."""

    address: str
    description: str


class _Parser(HTMLParser):
    """Builds a tree from HTML, however broken it is. Elements that would be nested too deeply become siblings."""

    def __init__(self) -> None:
        super().__init__()
        self.open_elements = [Element("root")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        node = SubElement(self.open_elements[-1], tag.rpartition(":")[2], {name: value or "" for name, value in attrs})
        if node.tag not in _VOID_TAGS and len(self.open_elements) < MAX_DEPTH:
            self.open_elements.append(node)

    def handle_endtag(self, tag: str) -> None:
        innermost_first = [node.tag for node in reversed(self.open_elements[1:])]
        if (tag := tag.rpartition(":")[2]) in innermost_first:
            del self.open_elements[-1 - innermost_first.index(tag) :]

    def handle_data(self, data: str) -> None:
        parent = self.open_elements[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def parse_html(html: str) -> Element:
    """The tree of an HTML fragment. A `<` that does not open a tag is kept as a less-than sign."""
    parser = _Parser()
    # Comments are only looked for up to the last `-->`, since searching from many unclosed ones would be very slow.
    commented, end, rest = html.rpartition("-->")
    without_comments = re.sub("<!--.*?-->", "", commented + end, flags=re.DOTALL) + rest
    parser.feed(_NOT_A_TAG.sub("&lt;", without_comments))
    parser.close()
    return parser.open_elements[0]


def plain_text(html: str, on_image: Callable[[Image], str] = lambda _: "") -> str:
    """The text of an HTML fragment. `on_image` is called for each picture, and returns the text to put in its place."""
    text = _text(parse_html(_TYPESET_FRACTION.sub(r" \1/\2", html)), on_image)
    text = _DISPLAY_MATHS.sub(lambda match: rf"\({match[1] or match[2]}\)", unicodedata.normalize("NFC", text))
    lines = (" ".join(line.split()).removeprefix("| ") for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def cells_as_plain(cells: pl.Series) -> pl.Series:
    """A table's cells as plain text. Only a cell that is certainly HTML is converted, and others stay as typed."""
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
    inside = _on_one_line(node.text) + "".join(_text(child, on_image) + _on_one_line(child.tail) for child in node)
    match node.tag:
        case "sup" if inside.strip() in ("o", "°", "º"):
            return "°"
        case "sup" if inside.strip() not in ("st", "nd", "rd", "th"):
            return _script(inside, "^", _SUPERSCRIPTS)
        case "sub":
            return _script(inside, "_", _SUBSCRIPTS)
        case "td" | "th":
            return " | " + " ".join(inside.split())
    return f"\n{inside}\n" if node.tag in _BLOCK_TAGS else inside


def _on_one_line(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _script(inside: str, sign: str, small_forms: dict[str, str]) -> str:
    """A superscript or a subscript, in Unicode's small characters if it has them all, and otherwise after `sign`."""
    text, trailing_space = inside.strip(), inside[len(inside.rstrip()) :]
    if all(character in small_forms for character in text):
        return "".join(small_forms[character] for character in text) + trailing_space
    return f"{sign}({text}){trailing_space}"


def _image(node: Element, on_image: Callable[[Image], str]) -> str:
    """The text for a picture. Canvas and WIRIS draw formulae as pictures, and keep their source in an attribute."""
    description = node.get("alt", "")
    if latex := node.get("data-equation-content") or description.partition("LaTeX: ")[2]:
        return rf"\({latex.strip()}\)"
    if mathml := node.get("data-mathml"):
        formula = parse_html(mathml.translate(str.maketrans("«»¨§", '<>"&')))
        return rf"\({latex_of(formula).strip()}\)"
    return on_image(Image(node.get("src") or node.get("data", ""), description))
