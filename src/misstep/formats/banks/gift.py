"""GIFT, read as Moodle reads it, except where Moodle would silently change the question."""

import re
from collections.abc import Iterator
from dataclasses import replace

from misstep.formats.banks.html_question import Answer, Draft, as_html, number_in, tolerance_fault
from misstep.formats.raw_question import unsupported

# While a question is taken apart, each escaped character is held as a noncharacter, which no text contains.
_HELD = {character: chr(0xFDD0 + place) for place, character in enumerate("~=#{}:\\n")}
_RELEASED = str.maketrans({held: "\n" if character == "n" else character for character, held in _HELD.items()})
_ESCAPE = re.compile(r"\\([~=#{}:\\]|n(?!(?:eq?|eg|ot|otin|abla|u)(?![a-z])))")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_SIGNS = re.compile(
    r"^[ \t]*(?:::.*::|\$CATEGORY:)|(?<![\\^_\w])\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])", re.MULTILINE
)
_ESCAPING = r"Put a backslash before each ~ = # { } that is part of the text."


def recognises(text: str) -> bool:
    """Whether text has a title, a category or a list of answers in GIFT."""
    return bool(_SIGNS.search(text))


def drafts(text: str) -> Iterator[Draft]:
    """The questions, which blank lines part."""
    lines: list[str] = []
    start, question_id = 0, ""
    for number, line in enumerate([*map(str.strip, text.split("\n")), ""], 1):
        if line.startswith("//"):
            question_id = (
                found[1].replace(r"\]", "]")
                if (found := re.search(r"\[id:(.{0,200}?)(?<!\\)\]", line))
                else question_id
            )
        elif line and not line.startswith("$CATEGORY:"):
            start = start if lines else number
            lines.append(line)
        elif not line:
            if lines:
                yield replace(_draft("\n".join(lines), f"line {start}"), id=question_id)
            lines, question_id = [], ""


def _draft(text: str, where: str) -> Draft:
    text = _ESCAPE.sub(lambda found: _HELD[found[1]], text)
    if text.startswith("::") and "::" in text[2:]:
        text = text[2:].partition("::")[2]
    before, opened, rest = text.partition("{")
    block, closed, after = rest.partition("}")
    form = found[1] if (found := _FORMAT.match(before)) else "moodle"
    stem = _html(f"{before}_____{after}" if after.strip() else before, form)
    draft = Draft(where=where, stem=stem)
    if not opened:
        return replace(draft, fault="it has no answers in braces. Add {=the key}.")
    if not closed or re.search("[{}]", block + after):
        return replace(draft, fault=f"its braces do not make one list of answers. {_ESCAPING}")
    return _with_answers(draft, block.partition("####")[0].strip(), form)


def _with_answers(draft: Draft, block: str, form: str) -> Draft:
    if not block:
        return replace(draft, fault=unsupported("essay"))
    if (truth := block.partition("#")[0].strip()) in ("T", "TRUE", "F", "FALSE"):
        return replace(draft, answers=[Answer("True", truth[0] == "T"), Answer("False", truth[0] == "F")])
    numerical, chosen = block.startswith("#"), "~" in block
    block = block.removeprefix("#").strip()
    parts = re.findall(r"([=~])\s*(?:%(-?[\d.]+)%)?([^=~#]*)[^=~]*", block if block[:1] in "=~" else f"={block}")
    weighted = [(text, number_in(weight) / 100 if weight else sign == "=") for sign, weight, text in parts]
    if numerical:
        keys = [text.strip().partition(":") for text, credit in weighted if credit >= 1]
        faults = [tolerance_fault(key, float("inf") if ".." in key else number_in(margin)) for key, _, margin in keys]
        answers = [Answer(_html(key, "plain"), 1) for key, _, _ in keys]
        return replace(draft, answers=answers, written=True, fault=max(faults, default=""))
    fault = ""
    if not chosen and "->" in block:
        fault = unsupported("matching")
    elif re.search(r"[=~][^=~#\n]*[^\s=~#]=", block) or (chosen and sum(sign == "=" for sign, _, _ in parts) > 1):
        fault = f"Moodle would mark more than one of its answers right. {_ESCAPING}"
    elif any(0 < credit < 1 and text[:1].isspace() for text, credit in weighted):
        fault = "an option starts with a number between % signs, which GIFT takes for a weight. Reword the option."
    answers = [Answer(_html(text, form if chosen else "plain"), credit) for text, credit in weighted]
    return replace(draft, answers=answers, written=not chosen, fault=fault)


def _html(text: str, form: str) -> str:
    if found := _FORMAT.match(text):
        form, text = found[1], text[found.end() :]
    text = text.translate(_RELEASED).strip()
    return as_html(text) if form == "plain" else text if form == "html" else text.replace("\n", "<br>")
