"""Each student's marks against their own sheet. Marks are never stored, so they follow any later correction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from misstep.quizzes.corrections import right_options
from misstep.quizzes.doubts import Doubt
from misstep.quizzes.hand_marks import HandMark, HandMarkIndex
from misstep.quizzes.handout import Handout, Option, OptionRole, Seat, lettered
from misstep.reading import read_problem
from misstep.records import Misconception, Question, Verdict
from misstep.records.diagnoses import Status


@dataclass(frozen=True, slots=True)
class Script:
    """What one student gave on one sheet: for each question an option's text, a written answer, or nothing.

    If it was `scanned`, `doubts` has the questions that could not be read, by their place. They have no response.
    `other_files` names the file of each response that did not come from the latest `file`.
    """

    student: str
    sheet: str
    responses: tuple[str, ...]
    time: datetime | None = None
    file: str = ""
    scanned: bool = False
    doubts: Mapping[int, Doubt] = field(default_factory=dict)
    other_files: Mapping[int, str] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not any(self.responses) and not self.doubts


@dataclass(frozen=True, slots=True, kw_only=True)
class Mark:
    """One response, marked. `options` are those that the student saw, and `letter` is empty if they chose none.

    `automatic` is Misstep's verdict. A hand mark for everyone who gave this answer overrules it, and a hand mark for
    this student overrules both.
    """

    question: Question
    response: str
    automatic: Verdict
    options: tuple[Option, ...] = ()
    letter: str = ""
    for_everyone: HandMark | None = None
    for_student: HandMark | None = None

    @property
    def hand_mark(self) -> HandMark | None:
        return self.for_student or self.for_everyone

    @property
    def verdict(self) -> Verdict:
        return self.hand_mark.verdict if self.hand_mark else self.automatic

    @property
    def chosen(self) -> Option | None:
        return lettered(self.options).get(self.letter)

    @property
    def is_evidence(self) -> bool:
        """Whether the response says anything about its student. A blank never does, whatever mark it is given."""
        return bool(self.response) and self.verdict in (Verdict.RIGHT, Verdict.WRONG)

    @property
    def misconceptions(self) -> tuple[str, ...]:
        """The ids of the misconceptions behind the wrong option that was chosen."""
        return self.chosen.misconceptions if self.chosen and self.verdict is Verdict.WRONG else ()


@dataclass(frozen=True, slots=True)
class StudentFinding:
    """A student's misconception as it stands now. Of one quiz's responses, so many `tested` it and had it `shown`."""

    misconception: Misconception
    status: Status
    probability: float | None
    last_tested: date | None
    tested: int
    shown: int


@dataclass(frozen=True, slots=True)
class MarkedScript:
    """One student's marks. While any answer is `unsure`, the score is provisional and leaves that question out."""

    seat: Seat
    script: Script
    marks: tuple[Mark, ...]
    findings: tuple[StudentFinding, ...] = ()  # `evidence.with_findings` adds them.

    @property
    def score(self) -> int:
        return sum(mark.verdict is Verdict.RIGHT for mark in self.marks)

    @property
    def out_of(self) -> int:
        return sum(mark.verdict not in (Verdict.VOID, Verdict.UNSURE) for mark in self.marks)

    @property
    def unsure(self) -> int:
        """How many answers are waiting for the teacher."""
        return sum(mark.verdict is Verdict.UNSURE for mark in self.marks)

    @property
    def unread(self) -> int:
        """How many of the unsure answers are those that a scan left in doubt."""
        return sum(self.marks[place].verdict is Verdict.UNSURE for place in self.script.doubts)


def mark_scripts(
    handout: Handout,
    scripts: Iterable[Script],
    *,
    corrections: Mapping[int, Question | None] | None = None,
    hand_marks: Sequence[HandMark] = (),
) -> list[MarkedScript]:
    """Mark scripts, and sort them by class and name.

    `corrections` replace questions by their place in the handout, from 0, and None voids one. A question whose new key
    was not among a student's options is void for that student, unless they could choose "None of the above".
    """
    markers = [
        _QuestionMarker(printed, (corrections or {}).get(place, printed), hand_marks)
        for place, printed in enumerate(handout.questions)
    ]
    seats = {seat.student: seat for seat in handout.seats}
    results = []
    for script in scripts:
        columns = zip(markers, handout.sheets[script.sheet].options, script.responses, strict=True)
        marks = tuple(marker.mark(script.student, options, response) for marker, options, response in columns)
        marks = tuple(_in_doubt(mark) if place in script.doubts else mark for place, mark in enumerate(marks))
        seat = seats.get(script.student) or Seat(script.student, script.student, "", script.sheet)
        results.append(MarkedScript(seat, script, marks))
    return sorted(results, key=lambda result: (result.seat.group, result.seat.name.casefold(), result.seat.student))


def _in_doubt(mark: Mark) -> Mark:
    """An answer that a scan did not settle is unsure, and not blank."""
    return mark if mark.automatic is Verdict.VOID else replace(mark, automatic=Verdict.UNSURE)


class _QuestionMarker:
    """Marks one question on any sheet. `corrected` is the question as it stands now, or None if it is void."""

    def __init__(self, printed: Question, corrected: Question | None, hand_marks: Iterable[HandMark]) -> None:
        self._question = corrected or printed
        self._is_void = corrected is None
        self._marker = read_problem(self._question).marker
        own_marks = [hand_mark for hand_mark in hand_marks if hand_mark.question_id == printed.id]
        self._hand_marks = HandMarkIndex(self._question, [] if self._is_void else own_marks)

    def mark(self, student: str, options: tuple[Option, ...], response: str) -> Mark:
        letter = next((letter for letter, option in lettered(options).items() if option.text == response), "")
        right = right_options(self._question, options)
        return Mark(
            question=self._question,
            response=response,
            automatic=self._verdict(response, lettered(options).get(letter), right),
            # An option that has turned out to be right no longer stands for a misconception.
            options=tuple(
                Option(option.text, OptionRole.KEY)
                if option in right or self._is_marked_right(student, option)
                else option
                for option in options
            ),
            letter=letter,
            for_everyone=self._hand_marks.for_everyone(response),
            for_student=self._hand_marks.for_student(student, response),
        )

    def _verdict(self, response: str, chosen: Option | None, right: Sequence[Option]) -> Verdict:
        """A printed option is right or wrong by its place on the sheet. Only a written answer can be unsure."""
        if self._is_void or not right:
            return Verdict.VOID
        if not response:
            return Verdict.BLANK
        if chosen is None:
            return self._marker.verdict(response)
        if chosen in right:
            return Verdict.RIGHT
        return Verdict.ABSTAINED if chosen.role is OptionRole.ABSTAIN else Verdict.WRONG

    def _is_marked_right(self, student: str, option: Option) -> bool:
        hand_mark = self._hand_marks.for_student(student, option.text) or self._hand_marks.for_everyone(option.text)
        return hand_mark is not None and hand_mark.verdict is Verdict.RIGHT
