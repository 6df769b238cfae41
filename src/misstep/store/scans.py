"""Scanned pages as stored scripts: what was printed, each page that comes back, and the teacher's word on a doubt."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import Script
from misstep.quizzes.page_maps import PageMap
from misstep.quizzes.scanned_pages import ScannedPage
from misstep.quizzes.scanned_scripts import ScanStatus, scan_status, settled, with_page
from misstep.store import doubts, quizzes, scripts
from misstep.store.database import ConflictError
from misstep.store.scripts import PaperEntry


def record_printing(tx: Connection, quiz_id: str, number: int, page_maps: Sequence[PageMap]) -> None:
    """Store with layout `number` what is needed to read the papers that are about to be printed from it."""
    quizzes.locked_published(tx, quiz_id)
    handout = quizzes.handouts_of(tx, quiz_id)[number]
    if (printed := handout.printed(page_maps)) != handout:
        quizzes.write_layout(tx, quiz_id, printed)


def add_page(tx: Connection, quiz_id: str, scanned: ScannedPage, *, is_repeat: bool) -> Script:
    """Add a page to its student's script, and return that script. One that is empty is not handed in."""
    handout, seat = scanned.page.handout, scanned.page.seat
    earlier = _paper_script(tx, quiz_id, seat.student, seat.name)
    script = with_page(earlier and earlier[1], scanned, is_repeat=is_repeat)
    if not script.is_empty:
        _save(tx, quiz_id, handout, script)
    elif earlier and earlier[1].doubts:  # Its other pages had no marks either.
        scripts.clear(tx, quiz_id, seat.student)
    return script


def settle(tx: Connection, quiz_id: str, student: str, sheet: str, place: int, letter: str) -> None:
    """Set one answer on a paper. The doubt need not be open still, so that a wrong key can be put right."""
    stored = _paper_script(tx, quiz_id, student, student)
    if stored is None or stored[1].sheet != sheet or place >= len(stored[1].responses):
        raise ConflictError("These answers have been cleared or replaced. Reload the page.")
    handout, script = stored
    _save(tx, quiz_id, handout, settled(script, handout, place, letter))


def status(tx: Connection, quiz_id: str) -> ScanStatus:
    """The state of a quiz's papers. A student who has answered online is neither read nor missing."""
    sittings, answers = scripts.sittings_of(tx, quiz_id).values(), scripts.answers_of(tx, quiz_id)
    open_doubts, layouts = doubts.read(tx, quiz_id, with_pictures=True), []
    for number, handout in quizzes.handouts_of(tx, quiz_id).items():
        on_paper = {
            sitting.student_id: sitting for sitting in sittings if sitting.handout == number and not sitting.online
        }
        handed_in = {
            student: replace(
                scripts.script_of(sitting, handout, answers[student]), scanned=True, doubts=open_doubts[student]
            )
            for student, sitting in on_paper.items()
            if sitting.handed_in
        }
        seats = tuple(seat for seat in handout.seats if seat.student in on_paper)
        layouts.append((replace(handout, seats=seats), handed_in))
    return scan_status(layouts)


def _paper_script(tx: Connection, quiz_id: str, student: str, name: str) -> tuple[Handout, Script] | None:
    """What a student has handed in on paper so far, with its layout. This locks the quiz."""
    quizzes.locked_published(tx, quiz_id)
    if (sitting := scripts.sittings_of(tx, quiz_id).get(student)) is None:
        raise ConflictError("That student is no longer on this quiz.")
    if sitting.online:
        raise ConflictError(f"{name} answered through their link, and those answers were kept.")
    if not sitting.handed_in:
        return None
    handout = quizzes.handouts_of(tx, quiz_id)[sitting.handout]
    script = scripts.script_of(sitting, handout, scripts.answers_of(tx, quiz_id, student_id=student)[student])
    return handout, replace(script, doubts=doubts.read(tx, quiz_id, with_pictures=True, student_id=student)[student])


def _save(tx: Connection, quiz_id: str, handout: Handout, script: Script) -> None:
    entry = PaperEntry(script.student, script.sheet, dict(enumerate(script.responses)))
    if scripts.enter_responses(tx, quiz_id, handout.number, [entry]):
        raise ConflictError("That student has just answered through their link, and those answers were kept.")
    doubts.add(tx, quiz_id, script.student, script.doubts)
