"""The record that GIFT, Moodle XML and QTI are parsed into, and the checks on whether such a question is usable."""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from misstep.formats.import_log import ImportLog, quoted
from misstep.formats.markup import Image, plain_text
from misstep.formats.raw_question import RawQuestion, all_same_answer
from misstep.records import Feedback, Picture

MAX_PICTURE = 20 * 2**20
_MEDIA_TYPES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp", "svg": "svg+xml"}
_DATA_URL = re.compile(r"data:image/(\w+)[^,]*;base64,(.*)", re.DOTALL)
KEY_IS_NO_OPTION = "its key names none of its options. Correct the key."

PictureLoader = Callable[[str], bytes | None]
"""A function that gives the bytes that a bank holds at a picture's address, or None if it holds none."""


class HtmlAnswer(NamedTuple):
    """An option or an accepted answer, as HTML, with the share of the marks that it earns and its feedback."""

    html: str
    credit: float
    feedback: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class HtmlQuestion:
    """A question in HTML. If it is `written`, students type their answer, and the `answers` are not shown to them."""

    stem: str
    where: str = ""
    answers: Sequence[HtmlAnswer] = ()
    id: str = ""
    written: bool = False
    shuffled: bool = False
    fault: str = ""
    load_picture: PictureLoader = lambda _: None
    tolerance: str = ""
    general_feedback: str = ""
    feedback_if_right: str = ""
    feedback_if_wrong: str = ""


def as_html(text: str) -> str:
    """The HTML that shows a plain text."""
    return escape(text.strip(), quote=False).replace("\n", "<br>")


def number_in(text: str | None) -> float:
    """Reads a weight or a tolerance. Anything that is not a number counts as 0."""
    match = re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", (text or "").strip().replace(",", "."))
    return float(match[0]) if match else 0.0


def from_base64(text: str) -> bytes | None:
    """The bytes that a Base64 text encodes, or None if it is damaged."""
    try:
        return base64.b64decode(text)
    except ValueError:
        return None


def to_raw_question(question: HtmlQuestion, import_log: ImportLog) -> RawQuestion:
    """The question in plain text, with its pictures, and with its fault if it cannot be used."""
    pictures: list[Picture] = []
    missing_images: list[Image] = []

    def load(image: Image) -> str:
        if picture := _picture(image, question.load_picture):
            pictures.append(picture)
            return ""
        missing_images.append(image)
        return f" [picture: {image.description}] " if image.description else ""

    stem = plain_text(question.stem, load)
    texts = [_option_text(answer.html) for answer in question.answers]
    right = [text for text, answer in zip(texts, question.answers, strict=True) if answer.credit >= 1]
    fault = question.fault or _key_fault(question, right)
    for image in missing_images:
        missing = f"its picture {quoted(image.address)} is not in the file"
        if image.description:
            import_log.note(question.where, f"{missing}, so its description stands in for it.")
        else:
            fault = fault or f"{missing}. Export the bank with its pictures, as PNG, JPEG, GIF, WebP or SVG."
    options = ["" if 0 < answer.credit < 1 else text for text, answer in zip(texts, question.answers, strict=True)]
    if not (question.written or fault or all(options)):
        import_log.note(question.where, "an option that is a picture, is empty or earns part marks is not used.")
    return RawQuestion(
        id=question.id.strip(),
        stem=stem,
        key=right[0] if right else "",
        options=() if question.written else tuple(options),
        ordered=not (question.written or question.shuffled),
        pictures=tuple(pictures),
        markup=(question.stem, *(answer.html for answer in question.answers if not question.written)),
        tolerance=question.tolerance,
        where=question.where,
        fault=fault,
        feedback=_feedback(question, texts),
    )


def _feedback(question: HtmlQuestion, answer_texts: Sequence[str]) -> Feedback:
    by_answer = (
        (text, plain_text(f"{answer.feedback}<br>{question.feedback_if_right if answer.credit >= 1 else ''}"))
        for text, answer in zip(answer_texts, question.answers, strict=True)
    )
    return Feedback(
        general=plain_text(question.general_feedback),
        if_wrong=plain_text(question.feedback_if_wrong),
        by_answer=tuple(filter(all, by_answer)),
    )


def _option_text(html: str) -> str:
    """An option's text, or "" if it has a picture."""
    images: list[Image] = []

    def collect(image: Image) -> str:
        images.append(image)
        return ""

    text = plain_text(html, collect)
    return "" if images else text


def _key_fault(question: HtmlQuestion, right: Sequence[str]) -> str:
    if not all(right):
        return "its right answer is a picture or is empty. Write the answer as text."
    only_part_marks = not right and any(answer.credit > 0 for answer in question.answers)
    if only_part_marks or not all_same_answer(right):
        return "it has several right answers. Keep one."
    return ""


def _picture(image: Image, load_picture: PictureLoader) -> Picture | None:
    """The picture, if the bank itself holds it. Nothing is ever fetched."""
    if inline := _DATA_URL.fullmatch(image.address):
        kind, address = inline[1], ""
    else:
        address = unquote(image.address.partition("?")[0])
        kind = PurePosixPath(address).suffix[1:]
    if kind.lower() not in _MEDIA_TYPES:
        return None
    data = from_base64(unquote(inline[2])) if inline else load_picture(address)
    if not data or len(data) > MAX_PICTURE:
        return None
    return Picture(f"image/{_MEDIA_TYPES[kind.lower()]}", data, image.description)
