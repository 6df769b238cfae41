"""Marking each student against their own sheet. Only responses are stored, so marks follow any later correction."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from misstep.problems import Marker
from misstep.quizzes.handout import Handout, Option, OptionRole, Seat, lettered
from misstep.reading import read_problem
from misstep.records import Misconception, Question, Verdict


@dataclass(frozen=True, slots=True)
class Script:
    """What one student gave on one sheet: for each question an option's text, a written answer, or nothing."""

    student: str
    sheet: str
    responses: tuple[str, ...]
    time: datetime | None = None
    file: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    """One response, marked. `options` are those that the student saw, and `letter` is empty if they chose none."""

    question: Question
    options: tuple[Option, ...]
    response: str
    letter: str
    verdict: Verdict

    @property
    def chosen(self) -> Option | None:
        return lettered(self.options).get(self.letter)

    @property
    def is_evidence(self) -> bool:
        """Whether the response says anything about its student."""
        return self.verdict in (Verdict.RIGHT, Verdict.WRONG)

    @property
    def misconceptions(self) -> tuple[str, ...]:
        """The ids of those behind the wrong option that was chosen."""
        return self.chosen.misconceptions if self.chosen and self.verdict is Verdict.WRONG else ()


class Status(StrEnum):
    """What a quiz showed about a student's misconception."""

    CONFIRMED = "confirmed"  # it was diagnosed or suspected, and they chose its option
    SEEN_LESS = "seen less"  # they chose it, but more often chose the key over it
    NOT_SEEN_AGAIN = "not seen again"  # they answered questions that offered it, and never chose it
    NEW = "new"  # they chose its option, though it was not suspected
    NOT_TESTED = "not tested"


@dataclass(frozen=True, slots=True)
class StudentFinding:
    """A student's misconception: how often it was `offered` on the questions that they answered, and `chosen`."""

    misconception: Misconception
    status: Status
    offered: int
    chosen: int


@dataclass(frozen=True, slots=True)
class MarkedScript:
    """One student's marked script."""

    seat: Seat
    script: Script
    marks: tuple[Mark, ...]
    findings: tuple[StudentFinding, ...]

    @property
    def score(self) -> int:
        return sum(mark.verdict is Verdict.RIGHT for mark in self.marks)

    @property
    def out_of(self) -> int:
        return sum(mark.verdict is not Verdict.VOID for mark in self.marks)


def mark_scripts(
    handout: Handout, scripts: Iterable[Script], *, corrections: Mapping[int, Question | None] | None = None
) -> list[MarkedScript]:
    """Mark scripts, in the order of the handout's seats.

    `corrections` replace questions by their place in the handout, from 0, and None voids one. A question whose new key
    was not among a student's options is void for that student, unless they could choose "None of the above".
    """
    questions = [(corrections or {}).get(n, question) for n, question in enumerate(handout.questions)]
    markers = [read_problem(question).marker if question else None for question in questions]
    seats = {seat.student: seat for seat in handout.seats}
    results = []
    for script in scripts:
        columns = zip(
            handout.questions, questions, markers, handout.sheets[script.sheet].options, script.responses, strict=True
        )
        marks = tuple(
            _mark(now or printed, marker, options, response, corrected=now is not None and now.key != printed.key)
            for printed, now, marker, options, response in columns
        )
        seat = seats.get(script.student) or Seat(script.student, script.student, "", script.sheet)
        results.append(MarkedScript(seat, script, marks, _findings(seat, marks, handout.misconceptions)))
    return sorted(results, key=lambda result: (result.seat.group, result.seat.name.casefold(), result.seat.student))


def _mark(
    question: Question, marker: Marker | None, options: tuple[Option, ...], response: str, *, corrected: bool
) -> Mark:
    letter, chosen = next(((a, b) for a, b in lettered(options).items() if b.text == response), ("", None))
    right = [option for option in options if option.role is OptionRole.KEY]
    if marker and corrected:
        right = [option for option in options if marker.is_right(option.text)]
        right = right or [
            option for option in options if option.role is OptionRole.ABSTAIN and "none" in option.text.lower()
        ]

    if marker is None or not right:
        verdict = Verdict.VOID
    elif not response:
        verdict = Verdict.BLANK
    elif chosen in right if chosen else marker.is_right(response):
        verdict = Verdict.RIGHT
    else:
        verdict = Verdict.ABSTAINED if chosen and chosen.role is OptionRole.ABSTAIN else Verdict.WRONG
    # An option that has turned out to be right no longer stands for a misconception.
    options = tuple(Option(option.text, OptionRole.KEY) if option in right else option for option in options)
    return Mark(question, options, response, letter, verdict)


def _on_offer(mark: Mark) -> set[str]:
    return {id_ for option in mark.options for id_ in option.misconceptions}


def _findings(seat: Seat, marks: Sequence[Mark], known: Mapping[str, Misconception]) -> tuple[StudentFinding, ...]:
    answered = [mark for mark in marks if mark.is_evidence]
    offered = Counter(id_ for mark in answered for id_ in _on_offer(mark))
    chosen = Counter(id_ for mark in answered for id_ in mark.misconceptions)
    passed = Counter(id_ for mark in answered if mark.verdict is Verdict.RIGHT for id_ in _on_offer(mark))

    def status(id_: str) -> Status:
        if id_ not in seat.held:
            return Status.NEW
        if chosen[id_]:
            return Status.CONFIRMED if chosen[id_] >= passed[id_] else Status.SEEN_LESS
        return Status.NOT_SEEN_AGAIN if offered[id_] else Status.NOT_TESTED

    return tuple(
        StudentFinding(known[id_], status(id_), offered[id_], chosen[id_])
        for id_ in dict.fromkeys([*seat.held, *chosen])
        if not known[id_].slip
    )
