"""A question's shape: its text without its numbers. One plan serves every question of a shape."""

from hashlib import blake2b

from misstep.maths.stem_numbers import FIGURES
from misstep.records import Question

CODE_LENGTH = 8


def shape_code(question: Question) -> str:
    """A short name for a question's shape, for a person or a model to copy."""
    return shape_digest(question)[:CODE_LENGTH]


def shape_digest(question: Question) -> str:
    """A hash of a question's shape. With no numbers in its stem, only its key tells it from others."""
    shape = "".join(FIGURES.sub("#", f"{question.stem}\0{question.expression}").split())
    digest = blake2b(shape.encode(errors="replace"), digest_size=16)
    if not FIGURES.search(question.stem):
        digest.update(question.key.encode(errors="replace"))
    for picture in question.pictures:
        digest.update(picture.data)
    return digest.hexdigest()
