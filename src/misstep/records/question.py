"""A question, as the teacher wrote it."""

from dataclasses import dataclass, field
from hashlib import blake2b


@dataclass(frozen=True, slots=True)
class Picture:
    """An image that belongs to a stem."""

    media_type: str
    data: bytes
    description: str = ""


@dataclass(frozen=True, slots=True)
class Question:
    r"""A stem and its key. All text is plain, with any LaTeX between `\(` and `\)`, and never HTML.

    `distractors` are the teacher's own wrong options. `expression` is the calculation behind a diagram or an awkward
    stem, which students never see. A missing `id` comes from the content.
    """

    stem: str
    key: str
    id: str = ""
    distractors: tuple[str, ...] = ()
    concept: str = ""
    expression: str = ""
    pictures: tuple[Picture, ...] = ()
    key_place: int | None = field(default=None, compare=False)  # how many distractors stood before the key, if known

    def __post_init__(self) -> None:
        if not self.id:
            digest = blake2b(
                repr((self.stem, self.key, self.expression, sorted(self.distractors))).encode(), digest_size=6
            )
            for picture in self.pictures:
                digest.update(picture.data)
            object.__setattr__(self, "id", f"q{digest.hexdigest()}")
