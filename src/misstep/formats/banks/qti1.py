"""QTI 1.2, which Canvas exports."""

from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element

from misstep.formats.banks.html_question import Answer, Draft, Files, as_html, number_in, tolerance_fault
from misstep.formats.raw_question import unsupported

_HANDLED = ("", "multiple_choice_question", "true_false_question", "short_answer_question", "numerical_question")


def drafts(root: Element, files: Files) -> Iterator[Draft]:
    """The items under a `questestinterop` element."""
    for item in root.iter("item"):
        if (kind := _kind(item)) != "text_only_question":
            yield _draft(item, kind, files)


def _kind(item: Element) -> str:
    fields = {field.findtext("fieldlabel"): field.findtext("fieldentry", "") for field in item.iter("qtimetadatafield")}
    return fields.get("question_type", "").strip()


def _draft(item: Element, kind: str, files: Files) -> Draft:
    presentation = next(item.iter("presentation"), Element("presentation"))
    responses = [node for node in presentation.iter() if node.tag.startswith("response_") and node.tag[9:] != "label"]
    chosen = any(node.tag == "response_lid" for node in responses)
    conditions = _scoring(item)
    credits = {value: credit for condition, credit in reversed(conditions) for value in _values(condition)}
    fault = ""
    if kind not in _HANDLED or len(responses) != 1:
        fault = unsupported(kind.removesuffix("_question").replace("_", " ") or "multi-part")
    elif responses[0].get("rcardinality", "Single") != "Single":
        fault = unsupported("multiple answers")
    elif not chosen:
        fault = max((_range_fault(condition) for condition, credit in conditions if credit >= 1), default="")
        fault = fault or ("" if credits else unsupported("essay"))
    if chosen:
        labels = presentation.iter("response_label")
        answers = [Answer(_html(label), credits.get(label.get("ident", ""), 0)) for label in labels]
        if credits and not any(answer.credit for answer in answers):
            fault = fault or "its key names none of its options. Correct the key."
    else:
        numbers = kind == "numerical_question"  # Canvas stores 6 as 6.0
        answers = [Answer(as_html(v.removesuffix(".0") if numbers else v), credit) for v, credit in credits.items()]
    return Draft(
        id=item.get("label") or item.get("ident", ""),
        stem=_html(presentation),
        answers=answers,
        written=not chosen,
        shuffled=any(node.get("shuffle", "").lower() == "yes" for node in item.iter("render_choice")),
        fault=fault,
        files=files,
    )


def _scoring(item: Element) -> list[tuple[Element, float]]:
    """The conditions that earn marks, each with its share of the most. The others only choose feedback."""
    scored = [
        (
            condition,
            max((number_in(node.text) for node in rule.iter("setvar") if node.get("action") != "Subtract"), default=0),
        )
        for rule in item.iter("respcondition")
        for condition in rule.findall("conditionvar")
    ]
    most = max((score for _, score in scored), default=0)
    return [(condition, score / most) for condition, score in scored if score > 0]


def _values(node: Element) -> list[str]:
    if node.tag == "varequal":
        return [(node.text or "").strip()]
    return [value for child in node if child.tag != "not" for value in _values(child)]


def _range_fault(condition: Element) -> str:
    bounds = [number_in(node.text) for node in condition.iter() if node.tag in ("vargt", "vargte", "varlt", "varlte")]
    return tolerance_fault("".join(_values(condition)[:1]), (max(bounds) - min(bounds)) / 2) if bounds else ""


def _html(node: Element) -> str:
    """The material in a node, apart from that of the options within it."""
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
