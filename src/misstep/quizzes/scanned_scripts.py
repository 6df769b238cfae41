"""Building students' scripts from scanned pages, which come in any order, in several batches, and sometimes twice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from misstep.quizzes.doubts import NOT_SCANNED, Doubt, DoubtReason
from misstep.quizzes.handout import NO_LETTER, Handout, Seat, lettered
from misstep.quizzes.marks import Script
from misstep.quizzes.scanned_pages import ScannedPage
from misstep.records import InputError

_WRITTEN = "="  # It stands for an answer that is none of the letters.


@dataclass(frozen=True, slots=True)
class OpenDoubt:
    """A doubt about a student's answer to the question at `place`."""

    seat: Seat
    sheet: str
    place: int
    doubt: Doubt
    letters: str  # those that the question has


@dataclass(frozen=True, slots=True)
class ScanStatus:
    """How far the marking of a pile has got.

    `missing` students have no answers at all. `unscanned` has the questions on the missing pages of the others.
    """

    papers: tuple[Seat, ...]
    missing: tuple[Seat, ...]
    doubts: tuple[OpenDoubt, ...]
    unscanned: tuple[OpenDoubt, ...]

    @property
    def incomplete(self) -> list[tuple[Seat, list[int]]]:
        """Each student who has a page missing, with the numbers of its questions."""
        numbers: dict[str, tuple[Seat, list[int]]] = {}
        for question in self.unscanned:
            numbers.setdefault(question.seat.student, (question.seat, []))[1].append(question.place + 1)
        return list(numbers.values())


def scan_status(quizzes: Iterable[tuple[Handout, Mapping[str, Script]]]) -> ScanStatus:
    """The status of some handouts, each with its scripts by student."""
    papers, missing, doubts = [], [], []
    for handout, scripts in quizzes:
        for seat in handout.seats:
            if (script := scripts.get(seat.student)) is None:
                missing.append(seat)
                continue
            papers += [seat] * script.scanned
            options = handout.sheets[script.sheet].options
            doubts += [
                OpenDoubt(seat, script.sheet, place, doubt, "".join(lettered(options[place])))
                for place, doubt in sorted(script.doubts.items())
            ]
    return ScanStatus(
        papers=tuple(papers),
        missing=tuple(missing),
        doubts=tuple(question for question in doubts if question.doubt != NOT_SCANNED),
        unscanned=tuple(question for question in doubts if question.doubt == NOT_SCANNED),
    )


def with_page(earlier: Script | None, scanned: ScannedPage, *, is_repeat: bool = False) -> Script:
    """A student's script after one more page of their paper.

    An answer that stands is not reopened by a doubtful picture, since the teacher may have settled that very doubt.
    But if the page `is_repeat`, having already come in this batch, then neither copy outranks the other.
    """
    handout, seat = scanned.page.handout, scanned.page.seat
    is_unmarked = not any(scanned.answers.values())
    if earlier and earlier.sheet != seat.sheet:
        if is_unmarked or any(earlier.responses) or any(doubt != NOT_SCANNED for doubt in earlier.doubts.values()):
            raise InputError(
                f"{seat.name} was marked before on another sheet, {earlier.sheet}. Those answers were kept."
            )
        earlier = None  # Only unmarked pages of the other sheet have come, so that one was a spare.
    places = range(len(handout.questions))
    script = earlier or Script(seat.student, seat.sheet, ("",) * len(places), doubts=dict.fromkeys(places, NOT_SCANNED))
    before = {place: _answer_in(script, handout, place) for place in scanned.answers}
    # A page with no marks may be a spare copy, or may have been scanned before the student reached it.
    has_letters = any(answer and isinstance(answer, str) for answer in scanned.answers.values())
    replaces_unmarked = not any(before.values()) and (has_letters or is_repeat)

    for place, new in scanned.answers.items():
        old = before[place]
        if old == NOT_SCANNED or replaces_unmarked:
            answer = new
        elif is_unmarked or (isinstance(old, str) and isinstance(new, Doubt) and not is_repeat):
            continue
        else:
            answer = _reconciled(old, new)
        if answer == old:
            continue
        if isinstance(answer, str):
            script = settled(script, handout, place, answer or NO_LETTER)
        else:
            doubts = {**script.doubts, place: scanned.illustrated(place, answer)}
            script = replace(script, responses=_with_response(script, place, ""), doubts=doubts)
    return replace(script, scanned=True)


def settled(script: Script, handout: Handout, place: int, letter: str) -> Script:
    """The script with a letter, or `NO_LETTER`, as the answer at `place`. Any doubt about it goes, with its picture."""
    options = lettered(handout.sheets[script.sheet].options[place])
    if letter != NO_LETTER and letter not in options:
        raise InputError(f"Question {place + 1} takes a letter from A to {max(options)}, or {NO_LETTER} for no answer.")
    doubts = {other: doubt for other, doubt in script.doubts.items() if other != place}
    response = "" if letter == NO_LETTER else options[letter].text
    return replace(script, responses=_with_response(script, place, response), doubts=doubts)


def _reconciled(old: str | Doubt, new: str | Doubt) -> str | Doubt:
    """One answer from two readings of it. A clear reading settles a doubt only if a poor picture would explain that."""
    if isinstance(old, str) and isinstance(new, str):
        return old if old == new else Doubt(DoubtReason.DIFFERS, "".join(sorted(old + new)).replace(_WRITTEN, ""))
    for clear, doubt in ((old, new), (new, old)):
        if isinstance(clear, str) and isinstance(doubt, Doubt):
            was_hard_to_see = doubt.reason in (DoubtReason.FAINT, DoubtReason.HIDDEN)
            return clear if was_hard_to_see and doubt.letters in ("", clear) else doubt
    return new if isinstance(old, Doubt) and old.reason is DoubtReason.HIDDEN else old


def _answer_in(script: Script, handout: Handout, place: int) -> str | Doubt:
    if place in script.doubts:
        return script.doubts[place]
    options = lettered(handout.sheets[script.sheet].options[place])
    letters = {option.text: letter for letter, option in options.items()} | {"": ""}
    return letters.get(script.responses[place], _WRITTEN)


def _with_response(script: Script, place: int, response: str) -> tuple[str, ...]:
    return (*script.responses[:place], response, *script.responses[place + 1 :])
