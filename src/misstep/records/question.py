"""A question, as the teacher wrote it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b

from misstep.records.verdict import Verdict


@dataclass(frozen=True, slots=True)
class Picture:
    """An image that belongs to a stem."""

    media_type: str
    data: bytes
    description: str = ""


@dataclass(frozen=True, slots=True)
class Feedback:
    """What the teacher wrote for students to read after answering.

    `general` is for everyone, and `if_wrong` for any wrong answer. `by_answer` pairs an answer with its own feedback.
    """

    general: str = ""
    if_wrong: str = ""
    by_answer: tuple[tuple[str, str], ...] = ()

    def with_answers_rewritten(self, rewrite: Callable[[str], str]) -> "Feedback":
        return Feedback(self.general, self.if_wrong, tuple((rewrite(answer), text) for answer, text in self.by_answer))


NO_FEEDBACK = Feedback()


@dataclass(frozen=True, slots=True)
class Question:
    r"""A stem and its key. All text is plain, with any LaTeX between `\(` and `\)`, and never HTML.

    `distractors` are the teacher's own wrong options. `key_place` is how many of them came before the key, if that is
    known. `expression` is the calculation behind a diagram or an awkward stem, and students never see it. If no `id`
    is given, one is made from the content.

    `plan` is the text of a worked solution with its wrong turns. A number is right if it is within any `tolerance`
    of the key, such as `0.05`. Neither of these, nor `feedback`, is part of the id.

    In a history, `marked_by_hand` may hold a response and the teacher's verdict on it, which overrules the marker's.
    It is not part of the id.
    """

    stem: str
    key: str
    id: str = ""
    distractors: tuple[str, ...] = ()
    concept: str = ""
    expression: str = ""
    pictures: tuple[Picture, ...] = ()
    key_place: int | None = field(default=None, compare=False)
    marked_by_hand: tuple[str, Verdict] | None = None
    plan: str = ""
    feedback: Feedback = NO_FEEDBACK
    tolerance: str = ""

    def __post_init__(self) -> None:
        if not self.id:
            content = self.stem, self.key, self.expression, sorted(self.distractors)
            digest = blake2b(repr(content).encode(), digest_size=6)
            for picture in self.pictures:
                digest.update(picture.data)
            object.__setattr__(self, "id", f"q{digest.hexdigest()}")
