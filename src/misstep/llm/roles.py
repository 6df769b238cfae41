"""The paper's roles: what each is asked for. Their instructions are in `prompts/`."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from misstep.llm.client import Reply, ReplyText, Role
from misstep.records import Question, Step


def _not_blank(text: str) -> str:
    if not text:
        raise ValueError("blank")
    return text


NonBlankText = Annotated[ReplyText, AfterValidator(_not_blank)]


class Line(Reply):
    """A line of working, as a model writes it."""

    work: ReplyText
    result: NonBlankText

    def step(self, misconception: str | None = None) -> Step:
        if not self.work or self.work == self.result:
            return Step(self.result, self.result, misconception)
        if self.work.replace(" ", "").endswith("=" + self.result.replace(" ", "")):
            return Step(self.work, self.result, misconception)
        joint = "→" if set("=<>≤≥") & set(self.work + self.result) else "="
        return Step(f"{self.work} {joint} {self.result}", self.result, misconception)


class Concepts(Reply):
    concepts: list[NonBlankText] = Field(min_length=1)


class Next(Line):
    """A step of the paper's search. It is `final` if its result answers the question."""

    final: bool = False


class Mistake(Reply):
    mistake: ReplyText = ""


class WrongNext(Next, Mistake):
    """The mistake is the first field, so that the model names it before acting it out."""


class Expansion(Reply):
    correct: Next
    wrong: list[WrongNext]


class Rollout(Reply):
    steps: list[Line]


class Rating(Reply):
    plausibility: int = Field(ge=0, le=10)


class Summary(Reply):
    misconception: NonBlankText


class Fit(Reply):
    fits: bool = True


class PredictedWorking(Mistake, Fit):
    """`fits` is the first field. It is false if the student's own way of working gives no wrong answer here."""

    steps: list[Line] = Field(min_length=1)


CONCEPTS = Role("concepts", Concepts, tokens=20)
EXPAND = Role("expand", Expansion, tokens=140)
ROLLOUT = Role("rollout", Rollout, tokens=60)
RATE = Role("rate", Rating, tokens=8)
SUMMARISE = Role("summarise", Summary, tokens=30)
PREDICT = Role("predict", PredictedWorking, tokens=100)


def stem(question: Question) -> str:
    """The question as a model is shown it: the stem, and whatever is known of its diagram."""
    unseen = [picture.description for picture in question.pictures] + [question.expression]
    return " ".join([question.stem, *(f"[{text}]" for text in unseen if text)])


def working(lines: Sequence[Line]) -> list[dict[str, str]]:
    """Steps as a model is shown them."""
    return [{"work": line.work, "result": line.result} for line in lines]
