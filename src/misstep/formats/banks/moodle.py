"""Parses Moodle XML."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from misstep.formats.banks.html_question import (
    HtmlAnswer,
    HtmlQuestion,
    as_html,
    from_base64,
    number_in,
)
from misstep.formats.banks.tolerances import NumericalAnswer, with_numerical_answers
from misstep.formats.raw_question import unsupported

_WRITTEN_TYPES = ("shortanswer", "numerical")
_CHOICE_TYPES = ("multichoice", "truefalse")


def parse(quiz: Element) -> Iterator[HtmlQuestion]:
    """The questions under a `quiz` element. Categories and descriptions are not questions."""
    return (_question(node) for node in quiz.iter("question") if node.get("type") not in ("category", "description"))


def _question(node: Element) -> HtmlQuestion:
    kind = node.get("type", "untyped")
    answers = [
        HtmlAnswer(
            _answer_html(element, kind), number_in(element.get("fraction")) / 100, _html(element.find("feedback"))
        )
        for element in node.findall("answer")
    ]
    fault = "" if kind in _WRITTEN_TYPES + _CHOICE_TYPES else unsupported(kind)
    numbers = [
        NumericalAnswer(element.findtext("text", "").strip(), number_in(element.findtext("tolerance")))
        for element, answer in zip(node.findall("answer"), answers, strict=True)
        if kind == "numerical" and answer.credit >= 1
    ]
    files = {file.get("path", "/") + file.get("name", ""): file.text or "" for file in node.iter("file")}
    question = HtmlQuestion(
        id=node.findtext("idnumber", ""),
        stem=_html(node.find("questiontext")),
        answers=answers,
        written=kind in _WRITTEN_TYPES,
        shuffled=kind == "multichoice" and node.findtext("shuffleanswers", "1").strip() not in ("0", "false"),
        fault=fault,
        load_picture=lambda address: from_base64(files.get(address.removeprefix("@@PLUGINFILE@@"), "")),
        general_feedback=_html(node.find("generalfeedback")),
        feedback_if_right=_html(node.find("correctfeedback")),
        feedback_if_wrong=_html(node.find("incorrectfeedback")),
    )
    return with_numerical_answers(question, numbers)


def _answer_html(node: Element, kind: str) -> str:
    text = node.findtext("text", "").strip()
    if kind == "truefalse":
        return as_html(text.capitalize())
    return as_html(text.replace(r"\*", "*")) if kind in _WRITTEN_TYPES else _html(node)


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
