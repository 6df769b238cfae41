"""What every format of bank is read into, and the one place that decides whether such a question can be used."""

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
from misstep.formats.raw_question import RawQuestion, one_answer, unsupported
from misstep.records import Picture

MAX_PICTURE = 20 * 2**20
_MEDIA = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp", "svg": "svg+xml"}
_DATA = re.compile(r"data:image/(\w+)[^,]*;base64,(.*)", re.DOTALL)
_TOLERANCE = 0.01  # a share of the key: any wider, and a distractor could be marked right

Files = Callable[[str], bytes | None]
"""The bytes that a bank holds under a picture's address."""


class Answer(NamedTuple):
    """An option or an accepted answer, as HTML, with the share of the marks that it earns."""

    html: str
    credit: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A question in HTML. With `written`, students type their answer and `answers` are not shown to them."""

    stem: str
    where: str = ""
    answers: Sequence[Answer] = ()
    id: str = ""
    written: bool = False
    shuffled: bool = False
    fault: str = ""
    files: Files = lambda _: None


def as_html(text: str) -> str:
    """Plain text as the HTML that shows it."""
    return escape(text.strip(), quote=False).replace("\n", "<br>")


def number_in(text: str | None) -> float:
    """A weight or a tolerance. Anything that is not a number counts as none."""
    found = re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", (text or "").strip().replace(",", "."))
    return float(found[0]) if found else 0.0


def tolerance_fault(key: str, tolerance: float) -> str:
    """The fault, if any, of a numerical question that takes answers this far from its key."""
    return unsupported("number range") if tolerance > _TOLERANCE * abs(number_in(key)) else ""


def decoded(text: str) -> bytes | None:
    """The bytes of some base64, unless it is damaged."""
    try:
        return base64.b64decode(text)
    except ValueError:
        return None


def finish(draft: Draft, ledger: ImportLog) -> RawQuestion:
    """The draft as plain text with its pictures, or with the fault that stops it being used."""
    pictures: list[Picture] = []
    lost: list[Image] = []

    def keep(image: Image) -> str:
        if picture := _picture(image, draft.files):
            pictures.append(picture)
            return ""
        lost.append(image)
        return f" [picture: {image.description}] " if image.description else ""

    stem = plain_text(draft.stem, keep)
    texts = [_option(answer.html) for answer in draft.answers]
    right = [text for text, answer in zip(texts, draft.answers, strict=True) if answer.credit >= 1]
    fault = draft.fault or _key_fault(draft, right)
    for image in lost:
        missing = f"its picture {quoted(image.address)} is not in the file"
        if image.description:
            ledger.note(draft.where, f"{missing}, so its description stands in for it.")
        else:
            fault = fault or f"{missing}. Export the bank with its pictures, as PNG, JPEG, GIF, WebP or SVG."
    options = ["" if 0 < answer.credit < 1 else text for text, answer in zip(texts, draft.answers, strict=True)]
    if not (draft.written or fault or all(options)):
        ledger.note(draft.where, "an option that is a picture, is empty or earns part marks is not used.")
    return RawQuestion(
        id=draft.id.strip(),
        stem=stem,
        key=right[0] if right else "",
        options=() if draft.written else tuple(options),
        ordered=not (draft.written or draft.shuffled),
        pictures=tuple(pictures),
        markup=(draft.stem, *(answer.html for answer in draft.answers if not draft.written)),
        where=draft.where,
        fault=fault,
    )


def _option(html: str) -> str:
    """An option's text, or nothing if it needs a picture."""
    images: list[Image] = []

    def see(image: Image) -> str:
        images.append(image)
        return ""

    text = plain_text(html, see)
    return "" if images else text


def _key_fault(draft: Draft, right: Sequence[str]) -> str:
    if not all(right):
        return "its right answer is a picture or is empty. Write the answer as text."
    if not one_answer(right) or (not right and any(answer.credit > 0 for answer in draft.answers)):
        return "it has several right answers. Keep one."
    return ""


def _picture(image: Image, files: Files) -> Picture | None:
    """A picture that the bank itself holds. Nothing is ever fetched."""
    if inline := _DATA.fullmatch(image.address):
        kind, address = inline[1], ""
    else:
        address = unquote(image.address.partition("?")[0])
        kind = PurePosixPath(address).suffix[1:]
    if kind.lower() not in _MEDIA:
        return None
    data = decoded(unquote(inline[2])) if inline else files(address)
    if not data or len(data) > MAX_PICTURE:
        return None
    return Picture(f"image/{_MEDIA[kind.lower()]}", data, image.description)
