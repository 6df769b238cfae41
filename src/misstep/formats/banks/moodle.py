"""Moodle XML."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from misstep.formats.banks.html_question import Answer, Draft, as_html, decoded, number_in, tolerance_fault
from misstep.formats.raw_question import unsupported

_WRITTEN = ("shortanswer", "numerical")
_CHOSEN = ("multichoice", "truefalse")


def drafts(quiz: Element) -> Iterator[Draft]:
    """The questions under a `quiz` element. Categories and descriptions are not questions."""
    return (_draft(node) for node in quiz.iter("question") if node.get("type") not in ("category", "description"))


def _draft(node: Element) -> Draft:
    kind = node.get("type", "untyped")
    answers = [Answer(_answer(one, kind), number_in(one.get("fraction")) / 100) for one in node.findall("answer")]
    fault = "" if kind in _WRITTEN + _CHOSEN else unsupported(kind)
    if kind == "numerical":
        faults = (
            tolerance_fault(answer.html, number_in(one.findtext("tolerance")))
            for one, answer in zip(node.findall("answer"), answers, strict=True)
            if answer.credit >= 1
        )
        fault = max(faults, default="")
    files = {file.get("path", "/") + file.get("name", ""): file.text or "" for file in node.iter("file")}
    return Draft(
        id=node.findtext("idnumber", ""),
        stem=_html(node.find("questiontext")),
        answers=answers,
        written=kind in _WRITTEN,
        shuffled=kind == "multichoice" and node.findtext("shuffleanswers", "1").strip() not in ("0", "false"),
        fault=fault,
        files=lambda address: decoded(files.get(address.removeprefix("@@PLUGINFILE@@"), "")),
    )


def _answer(node: Element, kind: str) -> str:
    text = node.findtext("text", "").strip()
    if kind == "truefalse":
        return as_html(text.capitalize())
    return as_html(text.replace(r"\*", "*")) if kind in _WRITTEN else _html(node)


def _html(node: Element | None) -> str:
    if node is None:
        return ""
    text = node.findtext("text", "")
    match node.get("format"):
        case "plain_text":
            return as_html(text)
        case "markdown" | "moodle_auto_format":
            return text.strip().replace("\n", "<br>")
    return text
