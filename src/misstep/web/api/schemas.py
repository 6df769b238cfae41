"""What the API takes and gives. These become the OpenAPI schema."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from misstep.engine.plans.syntax import LONGEST_PLAN
from misstep.records import Explanation, Question, Source, Step
from misstep.records.diagnoses import Status
from misstep.store.classes import ID, LONGEST_NAME
from misstep.store.jobs import State
from misstep.store.quizzes import MOST_QUESTIONS

MOST_IN_A_BATCH = 10_000

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]
Stem = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]
PlanText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_PLAN)]
# The teacher's forms could not send back an id with any other control character than a tab or a line feed.
StudentId = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x08\x0b-\x1f\x7f]+$", max_length=LONGEST_NAME)]
ClassId = Annotated[str, StringConstraints(pattern=ID)]


class Sent(BaseModel):
    """A field that Misstep does not know is refused, since it is most likely a misspelling."""

    model_config = ConfigDict(extra="forbid")


class NewClass(Sent):
    name: Name = Field(examples=["Year 7 maths"])
    id: ClassId | None = Field(None, description="Your own id for the class, which makes this safe to retry.")


class Asked(Sent):
    question: Stem = Field(description="Plain text, with any LaTeX between `\\(` and `\\)`.", examples=["2/3 + 1/4"])
    answer: Text = Field("", description="The key. Left out, it is worked out where that can be done.")
    question_id: Label = ""
    distractors: list[Text] = Field([], max_length=25, description="The teacher's own wrong options.")
    concept: Label = ""
    expression: Text = Field("", description="The calculation behind a diagram or an awkward stem.")
    plan: PlanText = Field("", description="A worked solution with its wrong turns. The class's own plan comes first.")

    def record(self) -> Question:
        wrong = tuple(filter(None, self.distractors))
        return Question(
            self.question, self.answer, self.question_id, wrong, self.concept, self.expression, plan=self.plan
        )


class Given(Asked):
    student: StudentId = Field(description="An id, taken exactly as it is.", examples=["s07"])
    name: Label = ""
    response: Text = Field(description="The text that was chosen or written. A blank is no evidence.", examples=["3/7"])
    time: datetime | None = None
    option_count: int | None = Field(None, ge=0, le=26, description="How many options were shown. 0 if it was written.")


class Batch(Sent):
    responses: list[Given] = Field(min_length=1, max_length=MOST_IN_A_BATCH)
    batch_id: Name | None = Field(None, description="Left out, the batch is known by its content.")
    decimal: Literal["point", "comma"] | None = Field(None, description="The decimal mark, where it is ambiguous.")


class Answered(Asked):
    response: Stem = Field(examples=["3/7"])


class Preparation(Sent):
    """Let the model read what the rules cannot, in a class's history and in some new questions."""

    kind: Literal["prepare"]
    class_id: ClassId
    questions: list[Asked] = Field([], max_length=MOST_QUESTIONS)


class Explaining(Answered):
    """Explain a response, with the model's help."""

    kind: Literal["explain"]


class Problem(BaseModel):
    detail: str = Field(description="The place, the cause and the remedy.")


class Class(BaseModel):
    id: str
    name: str
    students: int


class Student(BaseModel):
    student: str
    name: str


class Note(BaseModel):
    place: str
    reason: str
    count: int


class Receipt(BaseModel):
    batch_id: str
    repeated: bool = Field(description="The batch had been posted before, and nothing was added.")
    responses: int
    left_out: list[Note] = Field(description="Rows are counted from 1.")
    notes: list[Note]


class Evidence(BaseModel):
    question_id: str
    question: str
    answer: str
    response: str
    date: date | None


class Lesson(BaseModel):
    date: date | None
    shown: int = Field(description="How many responses showed the misconception.")
    right: int = Field(description="How many were right, where it would have made them wrong.")
    other: int = Field(description="How many were wrong in another way.")
    probability: float = Field(description="The chance that the student held it at the end of the lesson.")
    status: Status


class Held(BaseModel):
    id: str
    name: str
    concept: str
    probability: float | None = Field(description="The chance that the student holds it now.")
    evidence: list[Evidence]
    status: Status
    last_tested: date | None
    lessons: list[Lesson] = Field(description="The lessons that tested it, in order.")


class Derived(BaseModel):
    partial: bool = Field(description="The server's model has not yet read all that it could. A job will do that.")


class Prototype(Derived):
    student: str
    misconceptions: list[Held]


class Distractor(BaseModel):
    text: str
    probability: float | None = Field(description="The chance that the student gives it, if they answer wrongly.")
    misconception: str | None
    source: Source
    steps: list[Step]


class Distractors(Derived):
    student: str
    question_id: str
    answer: str
    distractors: list[Distractor] = Field(description="Best first. The key is never among them.")
    note: str = Field(description="Why there are too few, or what is wrong with the question.")


class Explained(BaseModel):
    verdict: Literal["right", "wrong", "unsure"] = Field(description="An unsure response has no explanations.")
    correct: bool = Field(description="True only if the verdict is `right`.")
    understood: bool = Field(True, description="If false, there is no working, and `note` says what to do.")
    explanations: list[Explanation] = Field(description="Best first. None if nothing believable reaches the response.")
    note: str


class Job(BaseModel):
    id: str
    state: State
    stage: str
    done: int = Field(description="Items of this stage that are done.")
    total: int
    message: str = Field(description="Why it failed.")
    result: Explained | None = Field(description="For `explain`. After `prepare`, ask for prototypes and distractors.")
