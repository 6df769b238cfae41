"""Parses QTI 1.2, which Canvas exports."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element

from misstep.formats.banks.html_question import (
    KEY_IS_NO_OPTION,
    HtmlAnswer,
    HtmlQuestion,
    PictureLoader,
    as_html,
    number_in,
)
from misstep.formats.banks.tolerances import NumericalAnswer, with_numerical_answers
from misstep.formats.raw_question import unsupported

_SUPPORTED_TYPES = (
    "",
    "multiple_choice_question",
    "true_false_question",
    "short_answer_question",
    "numerical_question",
)


def parse(root: Element, load_picture: PictureLoader) -> Iterator[HtmlQuestion]:
    """The questions under a `questestinterop` element."""
    for item in root.iter("item"):
        if (kind := _kind(item)) != "text_only_question":
            yield _question(item, kind, load_picture)


def _kind(item: Element) -> str:
    fields = {field.findtext("fieldlabel"): field.findtext("fieldentry", "") for field in item.iter("qtimetadatafield")}
    return fields.get("question_type", "").strip()


def _question(item: Element, kind: str, load_picture: PictureLoader) -> HtmlQuestion:
    presentation = next(item.iter("presentation"), Element("presentation"))
    responses = [
        node for node in presentation.iter() if node.tag.startswith("response_") and node.tag != "response_label"
    ]
    has_options = any(node.tag == "response_lid" for node in responses)
    conditions = _credited_conditions(item)
    credits = {value: credit for condition, credit in reversed(conditions) for value in _values(condition)}
    numbers = [answer for condition, credit in conditions if credit >= 1 for answer in _numerical_answers(condition)]
    feedback = _Feedback(item)
    fault = ""
    if kind not in _SUPPORTED_TYPES or len(responses) != 1:
        fault = unsupported(kind.removesuffix("_question").replace("_", " ") or "multi-part")
    elif responses[0].get("rcardinality", "Single") != "Single":
        fault = unsupported("multiple answers")
    elif not (has_options or credits or numbers):
        fault = unsupported("essay")
    if has_options:
        labels = presentation.iter("response_label")
        options = [(label.get("ident", ""), _html(label)) for label in labels]
        answers = [HtmlAnswer(html, credits.get(ident, 0), feedback.by_value[ident]) for ident, html in options]
        if credits and not any(answer.credit for answer in answers):
            fault = fault or KEY_IS_NO_OPTION
    else:
        suffix = ".0" if kind == "numerical_question" else ""  # Canvas stores 6 as 6.0.
        answers = [
            HtmlAnswer(as_html(value.removesuffix(suffix)), credit, feedback.by_value[value])
            for value, credit in credits.items()
        ]
    question = HtmlQuestion(
        id=item.get("label") or item.get("ident", ""),
        stem=_html(presentation),
        answers=answers,
        written=not has_options,
        shuffled=any(node.get("shuffle", "").lower() == "yes" for node in item.iter("render_choice")),
        fault=fault,
        load_picture=load_picture,
        general_feedback=feedback.general,
        feedback_if_wrong=feedback.if_wrong,
    )
    return with_numerical_answers(question, numbers)


class _Feedback:
    """An item's feedback as HTML, by the responses for which its conditions display it.

    A condition that names no response is for everyone, unless an earlier one has stopped at the right answer.
    """

    def __init__(self, item: Element) -> None:
        self.general = self.if_wrong = ""
        self.by_value: dict[str, str] = defaultdict(str)
        texts = {node.get("ident"): f"<p>{_html(node)}</p>" for node in item.iter("itemfeedback")}
        has_stopped = False
        for rule in item.iter("respcondition"):
            shown = "".join(texts.get(link.get("linkrefid"), "") for link in rule.iter("displayfeedback"))
            values = _values(rule)
            for value in values:
                self.by_value[value] += shown
            if values:
                has_stopped = has_stopped or rule.get("continue", "No") == "No"
            elif has_stopped or rule.find("conditionvar/not") is not None:
                self.if_wrong += shown
            else:
                self.general += shown


def _credited_conditions(item: Element) -> list[tuple[Element, float]]:
    """The conditions that earn marks, each with its share of the highest mark. The others only choose feedback."""
    scored = []
    for rule in item.iter("respcondition"):
        scores = [number_in(node.text) for node in rule.iter("setvar") if node.get("action") != "Subtract"]
        scored += [(condition, max(scores, default=0)) for condition in rule.findall("conditionvar")]
    highest = max((score for _, score in scored), default=0)
    return [(condition, score / highest) for condition, score in scored if score > 0]


def _values(node: Element) -> list[str]:
    """The responses that a condition accepts."""
    if node.tag == "varequal":
        return [(node.text or "").strip()]
    return [value for child in node if child.tag != "not" for value in _values(child)]


def _numerical_answers(condition: Element) -> list[NumericalAnswer]:
    """What a condition accepts. Canvas gives an answer with a margin as that answer and a pair of bounds."""
    keys = [value.removesuffix(".0") for value in _values(condition)]
    bounds = [number_in(node.text) for node in condition.iter() if node.tag in ("vargt", "vargte", "varlt", "varlte")]
    if len(bounds) < 2:
        return [NumericalAnswer(key) for key in keys]
    whole_range = NumericalAnswer.between(min(bounds), max(bounds))
    return [whole_range._replace(key=keys[0]) if keys else whole_range]


def _html(node: Element) -> str:
    """The text and pictures in a node, apart from those of any options within it."""
    match node.tag:
        case "mattext" | "matemtext" | "mat_formattedtext":
            text = "".join(node.itertext())
            return text if "html" in (node.get("texttype") or node.get("type", "")).lower() else as_html(text)
        case "matimage":
            address = node.get("uri") or f"data:{node.get('imagtype', 'image/jpeg')};base64,{node.text or ''}"
            return f'<img src="{escape(address)}">'
        case "matbreak":
            return "<br>"
    return " ".join(filter(None, (_html(child) for child in node if child.tag != "response_label")))
