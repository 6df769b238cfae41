"""QTI 2.1 and 3.0, which are one model under two spellings."""

import re
from html import escape
from xml.etree.ElementTree import Element

from misstep.formats.banks.html_question import Answer, Draft, Files, as_html, number_in
from misstep.formats.raw_question import unsupported

_UNSEEN = ("simpleChoice", "inlineChoice", "feedbackInline", "feedbackBlock", "rubricBlock")
_CHOICES = {"choiceInteraction": "simpleChoice", "inlineChoiceInteraction": "inlineChoice"}


def respell(root: Element) -> None:
    """Gives a 3.0 document the names of 2.1: `qti-simple-choice` becomes `simpleChoice`."""
    for node in root.iter():
        if node.tag.startswith("qti-"):
            node.tag = _camel(node.tag[4:])
            node.attrib = {_camel(name): value for name, value in node.attrib.items()}


def _camel(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)


def draft(item: Element, files: Files) -> Draft:
    """An `assessmentItem`."""
    body = next(item.iter("itemBody"), Element("itemBody"))
    interactions = [node for node in body.iter() if node.tag.endswith("Interaction")]
    interaction = interactions[0] if len(interactions) == 1 else Element("multi-part" if interactions else "text-only")
    declared = {node.get("identifier"): node for node in item.iter("responseDeclaration")}
    response = declared.get(interaction.get("responseIdentifier"), Element("responseDeclaration"))
    credits = _credits(response)
    written, fault = interaction.tag == "textEntryInteraction", ""
    if written:
        answers = [Answer(as_html(value), credit) for value, credit in credits.items()]
    else:
        choices = interaction.iter(_CHOICES.get(interaction.tag, "simpleChoice"))
        answers = [Answer(_inside(choice), credits.get(choice.get("identifier", ""), 0)) for choice in choices]
        if interaction.tag not in _CHOICES:
            fault = unsupported(interaction.tag.removesuffix("Interaction"))
        elif credits and not any(answer.credit for answer in answers):
            fault = "its key names none of its options. Correct the key."
    if item.find("templateProcessing") is not None:
        fault = unsupported("template")
    return Draft(
        id=item.get("identifier", ""),
        stem=_inside(body),
        answers=answers,
        written=written,
        shuffled=interaction.get("shuffle") in ("true", "1"),
        fault=fault,
        files=files,
    )


def _credits(response: Element) -> dict[str, float]:
    mapped = {node.get("mapKey", ""): number_in(node.get("mappedValue")) for node in response.iter("mapEntry")}
    right = {(node.text or "").strip(): 1.0 for node in response.iterfind("correctResponse/value")}
    shares = {value: score / max(mapped.values()) for value, score in mapped.items() if score > 0}
    return right | shares | right


def _inside(node: Element) -> str:
    return escape(node.text or "") + "".join(_html(child) + escape(child.tail or "") for child in node)


def _html(node: Element) -> str:
    if node.tag in _UNSEEN:
        return ""
    if node.tag in ("textEntryInteraction", "inlineChoiceInteraction"):
        return " _____ "
    tag = "div" if node.tag == "prompt" else node.tag
    attributes = "".join(f' {name.rpartition("}")[2]}="{escape(value)}"' for name, value in node.attrib.items())
    return f"<{tag}{attributes}>{_inside(node)}</{tag}>"
