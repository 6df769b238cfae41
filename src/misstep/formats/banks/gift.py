"""Parses GIFT as Moodle does, except that a question which Moodle would silently change is given a fault."""

import re
from collections.abc import Iterator
from dataclasses import replace

from misstep.formats.banks.html_question import HtmlAnswer, HtmlQuestion, as_html, number_in
from misstep.formats.banks.tolerances import NumericalAnswer, with_numerical_answers
from misstep.formats.raw_question import unsupported

# While a question is parsed, each escaped character is replaced by a Unicode noncharacter, which no text contains.
_PLACEHOLDERS = {character: chr(0xFDD0 + index) for index, character in enumerate("~=#{}:\\n")}
_UNESCAPE = str.maketrans(
    {placeholder: "\n" if character == "n" else character for character, placeholder in _PLACEHOLDERS.items()}
)
_ESCAPE = re.compile(r"\\([~=#{}:\\]|n(?!(?:eq?|eg|ot|otin|abla|u)(?![a-z])))")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
# An answer has a sign, an optional weight, a text and optional feedback.
_ANSWER = re.compile(r"([=~])\s*(?:%(-?[\d.]+)%)?([^=~#]*)#?([^=~]*)")
_GIFT_SYNTAX = re.compile(
    r"^[ \t]*(?:::.*::|\$CATEGORY:)|(?<![\\^_\w])\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])", re.MULTILINE
)
_ESCAPING_ADVICE = r"Put a backslash before each ~ = # { } that is part of the text."


def recognises(text: str) -> bool:
    """Whether text has a title, a category or a list of answers in GIFT."""
    return bool(_GIFT_SYNTAX.search(text))


def parse(text: str) -> Iterator[HtmlQuestion]:
    """The questions in a GIFT text. Blank lines separate them."""
    lines: list[str] = []
    first_line, question_id = 0, ""
    for number, line in enumerate([*map(str.strip, text.split("\n")), ""], 1):
        if line.startswith("//"):
            if match := re.search(r"\[id:(.{0,200}?)(?<!\\)\]", line):
                question_id = match[1].replace(r"\]", "]")
        elif not line:
            if lines:
                yield replace(_question("\n".join(lines), f"line {first_line}"), id=question_id)
            lines, question_id = [], ""
        elif not line.startswith("$CATEGORY:"):
            if not lines:
                first_line = number
            lines.append(line)


def _question(text: str, where: str) -> HtmlQuestion:
    text = _ESCAPE.sub(lambda match: _PLACEHOLDERS[match[1]], text)
    has_title = text.startswith("::") and "::" in text[2:]
    if has_title:
        text = text[2:].partition("::")[2]
    before, opening, rest = text.partition("{")
    block, closing, after = rest.partition("}")
    text_format = match[1] if (match := _FORMAT.match(before)) else "moodle"
    stem = _html(f"{before}_____{after}" if after.strip() else before, text_format)
    question = HtmlQuestion(where=where, stem=stem)
    if not opening:
        return replace(question, fault="it has no answers in braces. Add {=the key}.")
    if not closing or re.search("[{}]", block + after):
        return replace(question, fault=f"its braces do not make one list of answers. {_ESCAPING_ADVICE}")
    answers, _, general_feedback = block.partition("####")
    question = replace(question, general_feedback=_html(general_feedback, text_format))
    return _with_answers(question, answers.strip(), text_format)


def _with_answers(question: HtmlQuestion, block: str, text_format: str) -> HtmlQuestion:
    """The question with the answers from the `block` between its braces."""
    if not block:
        return replace(question, fault=unsupported("essay"))
    if (truth := block.partition("#")[0].strip()) in ("T", "TRUE", "F", "FALSE"):
        answers = [HtmlAnswer("True", credit=truth[0] == "T"), HtmlAnswer("False", credit=truth[0] == "F")]
        if_wrong, if_right = (_html(text, text_format) for text in f"{block}##".split("#")[1:3])
        return replace(question, answers=answers, feedback_if_right=if_right, feedback_if_wrong=if_wrong)
    is_numerical, has_options = block.startswith("#"), "~" in block
    block = block.removeprefix("#").strip()
    parts = _ANSWER.findall(block if block[:1] in "=~" else f"={block}")
    credited = [(text, number_in(weight) / 100 if weight else sign == "=") for sign, weight, text, _ in parts]
    feedback = [_html(part[-1], text_format) for part in parts]
    if is_numerical:
        if_right = next((said for said, (_, credit) in zip(feedback, credited, strict=True) if credit >= 1), "")
        question = replace(question, feedback_if_right=if_right)
        return _with_numbers(question, [text for text, credit in credited if credit >= 1])
    has_unescaped_equals = re.search(r"[=~][^=~#\n]*[^\s=~#]=", block)
    fault = ""
    if not has_options and "->" in block:
        fault = unsupported("matching")
    elif has_unescaped_equals or (has_options and sum(sign == "=" for sign, *_ in parts) > 1):
        fault = f"Moodle would mark more than one of its answers right. {_ESCAPING_ADVICE}"
    elif any(0 < credit < 1 and text[:1].isspace() for text, credit in credited):
        fault = "an option starts with a number between % signs, which GIFT takes for a weight. Reword the option."
    answers = [
        HtmlAnswer(_html(text, text_format if has_options else "plain"), credit, said)
        for (text, credit), said in zip(credited, feedback, strict=True)
    ]
    return replace(question, answers=answers, written=not has_options, fault=fault)


def _with_numbers(question: HtmlQuestion, right_answers: list[str]) -> HtmlQuestion:
    """A numerical question. Each right answer is written as `key`, `key:tolerance` or `low..high`."""
    answers = list(map(_numerical_answer, right_answers))
    keys = [HtmlAnswer(_html(answer.key, "plain"), credit=1) for answer in answers]
    return with_numerical_answers(replace(question, answers=keys, written=True), answers)


def _numerical_answer(text: str) -> NumericalAnswer:
    low, is_range, high = text.partition("..")
    if is_range:
        return NumericalAnswer.between(number_in(low), number_in(high))
    key, _, tolerance = text.strip().partition(":")
    return NumericalAnswer(key.strip(), number_in(tolerance))


def _html(text: str, text_format: str) -> str:
    if match := _FORMAT.match(text):
        text_format, text = match[1], text[match.end() :]
    text = text.translate(_UNESCAPE).strip()
    if text_format == "plain":
        return as_html(text)
    return text if text_format == "html" else text.replace("\n", "<br>")
