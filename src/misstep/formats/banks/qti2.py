"""Parses QTI 2.1 and 3.0, which have the same structure under different names."""

import re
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
from misstep.formats.raw_question import unsupported

_NOT_IN_STEM = ("simpleChoice", "inlineChoice", "feedbackInline", "feedbackBlock", "rubricBlock")
_OPTION_TAGS = {"choiceInteraction": "simpleChoice", "inlineChoiceInteraction": "inlineChoice"}


def use_version_2_names(root: Element) -> None:
    """Gives a 3.0 document the names of 2.1: `qti-simple-choice` becomes `simpleChoice`."""
    for node in root.iter():
        if node.tag.startswith("qti-"):
            node.tag = _camel_case(node.tag[4:])
            node.attrib = {_camel_case(name): value for name, value in node.attrib.items()}


def _camel_case(name: str) -> str:
    return re.sub(r"-(\w)", lambda match: match[1].upper(), name)


def parse(item: Element, load_picture: PictureLoader) -> HtmlQuestion:
    """The question in an `assessmentItem` element."""
    body = next(item.iter("itemBody"), Element("itemBody"))
    interactions = [node for node in body.iter() if node.tag.endswith("Interaction")]
    # An item without exactly one interaction gets a stand-in, whose tag names the unsupported type in its fault.
    stand_in = Element("multi-part" if interactions else "text-only")
    interaction = interactions[0] if len(interactions) == 1 else stand_in
    declared = {node.get("identifier"): node for node in item.iter("responseDeclaration")}
    response = declared.get(interaction.get("responseIdentifier"), Element("responseDeclaration"))
    credits = _credits(response)
    written, fault = interaction.tag == "textEntryInteraction", ""
    if written:
        answers = [HtmlAnswer(as_html(value), credit) for value, credit in credits.items()]
    else:
        choices = interaction.iter(_OPTION_TAGS.get(interaction.tag, "simpleChoice"))
        options = [(choice.get("identifier", ""), choice) for choice in choices]
        answers = [
            HtmlAnswer(_inner_html(choice), credits.get(identifier, 0), _feedback(item, identifier))
            for identifier, choice in options
        ]
        if interaction.tag not in _OPTION_TAGS:
            fault = unsupported(interaction.tag.removesuffix("Interaction"))
        elif credits and not any(answer.credit for answer in answers):
            fault = KEY_IS_NO_OPTION
    if item.find("templateProcessing") is not None:
        fault = unsupported("template")
    return HtmlQuestion(
        id=item.get("identifier", ""),
        stem=_inner_html(body),
        answers=answers,
        written=written,
        shuffled=interaction.get("shuffle") in ("true", "1"),
        fault=fault,
        load_picture=load_picture,
        general_feedback=_feedback(item, "general"),
        feedback_if_right=_feedback(item, "correct"),
        feedback_if_wrong=_feedback(item, "incorrect"),
    )


def _feedback(item: Element, identifier: str) -> str:
    """The feedback that is named after an option or an outcome. Response processing, which may differ, is not run."""
    return "<br>".join(
        _inner_html(node)
        for node in item.iter()
        if node.tag in ("feedbackInline", "feedbackBlock", "modalFeedback")
        and node.get("showHide", "show") == "show"
        and re.sub(r"_?(feedback|fb)$", "", node.get("identifier", "").lower()) == identifier.lower()
    )


def _credits(response: Element) -> dict[str, float]:
    """The share of the marks that each response earns. The correct responses come first, and always earn all."""
    mapped = {node.get("mapKey", ""): number_in(node.get("mappedValue")) for node in response.iter("mapEntry")}
    right = {(node.text or "").strip(): 1.0 for node in response.iterfind("correctResponse/value")}
    shares = {value: score / max(mapped.values()) for value, score in mapped.items() if score > 0}
    return right | shares | right


def _inner_html(node: Element) -> str:
    return escape(node.text or "") + "".join(_outer_html(child) + escape(child.tail or "") for child in node)


def _outer_html(node: Element) -> str:
    if node.tag in _NOT_IN_STEM:
        return ""
    if node.tag in ("textEntryInteraction", "inlineChoiceInteraction"):
        return " _____ "
    tag = "div" if node.tag == "prompt" else node.tag
    attributes = "".join(f' {name.rpartition("}")[2]}="{escape(value)}"' for name, value in node.attrib.items())
    return f"<{tag}{attributes}>{_inner_html(node)}</{tag}>"
