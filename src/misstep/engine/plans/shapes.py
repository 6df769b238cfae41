"""A question's shape: its text without its numbers. One plan serves every question of a shape."""

import re
from hashlib import blake2b

from misstep.maths.spelling import MEASURE_WITH_A_COMMA
from misstep.records import Question

CODE_LENGTH = 8

_NUMBER = re.compile(
    MEASURE_WITH_A_COMMA + r"|[1-9]\d{0,2}(?:(?:,|\\,|\{,\})\d{3})+(?![\d,])(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+",
    re.ASCII,
)


def numbers_in(stem: str) -> list[str]:
    """A stem's numbers in order, without signs or separators. A plan calls the first one #1."""
    with_points = (re.sub(r",(?=\d{1,2}$)", ".", match[0]) for match in _NUMBER.finditer(stem))
    return [re.sub(r"[^\d.]", "", text) for text in with_points]


def shape_code(question: Question) -> str:
    """A short name for a question's shape, for a person or a model to copy."""
    return shape_digest(question)[:CODE_LENGTH]


def shape_digest(question: Question) -> str:
    """A hash of a question's shape. With no numbers in its stem, only its key tells it from others."""
    shape = "".join(_NUMBER.sub("#", f"{question.stem}\0{question.expression}").split())
    digest = blake2b(shape.encode(errors="replace"), digest_size=16)
    if not _NUMBER.search(question.stem):
        digest.update(question.key.encode(errors="replace"))
    for picture in question.pictures:
        digest.update(picture.data)
    return digest.hexdigest()
