"""The marking grid's rows: what each one shows, and what the teacher has changed in it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from misstep.quizzes.handout import NO_LETTER, Handout, Option, Seat, Sheet, lettered
from misstep.records import InputError
from misstep.store.database import ConflictError, digest_of
from misstep.store.scripts import PaperEntry, SavedAnswer, Sitting, script_of
from misstep.web.limits import LONGEST_ANSWER
from misstep.web.request_context import Form

BLANK, WRITTEN, UNREAD = NO_LETTER, "=", "?"


@dataclass(frozen=True, slots=True)
class StudentRow:
    """A student's line. A cell is a letter, `BLANK`, `UNREAD`, or `WRITTEN` and then their answer."""

    seat: Seat
    sheet: Sheet
    marked: bool
    cells: list[str]

    @classmethod
    def of(
        cls, seat: Seat, handout: Handout, sitting: Sitting, answers: Mapping[int, SavedAnswer], unread: Collection[int]
    ) -> Self | None:
        """None for a student who has answered online, or on another layout.

        `unread` has the places that a scan left in doubt, or that are on a missing page.
        """
        if sitting.online or (sitting.handed_in and sitting.handout != handout.number):
            return None
        if not sitting.handed_in:
            return cls(seat, handout.sheets[seat.sheet], False, handout.sheets[seat.sheet].key_letters)
        sheet = handout.sheets[sitting.sheet]
        responses = script_of(sitting, handout, answers).responses
        cells = map(_cell, responses, sheet.options)
        return cls(seat, sheet, True, [UNREAD if place in unread else cell for place, cell in enumerate(cells)])

    @property
    def shown(self) -> str:
        """A record of the cells, which comes back with the form so that changes can be told."""
        return " ".join(map(_code, self.cells))


@dataclass(frozen=True, slots=True)
class SentRow:
    """A row as it came back. `changed` has the places of the cells that differ from those that the page showed."""

    student: str
    sheet: Sheet
    was_ticked: bool
    is_ticked: bool
    cells: list[str]
    changed: list[int]

    @classmethod
    def of(cls, form: Form, number: int, handout: Handout | None) -> Self:
        if handout is None or (sheet := handout.sheets.get(form[f"sheet-{number}"])) is None:
            raise ConflictError("These sheets have been withdrawn. Reload the page.")
        cells = [form[f"cell-{number}-{place}"] for place in range(len(sheet.options))]
        shown = dict(enumerate(form[f"shown-{number}"].split()))
        return cls(
            form.exact(f"student-{number}"),
            sheet,
            was_ticked=bool(form[f"was-{number}"]),
            is_ticked=bool(form[f"marked-{number}"]),
            cells=cells,
            changed=[place for place, cell in enumerate(cells) if _code(cell) != shown.get(place)],
        )

    @property
    def is_untouched(self) -> bool:
        return self.is_ticked == self.was_ticked and not self.changed

    def entry(self, *, is_stored: bool) -> PaperEntry:
        """A new paper has all its cells. One that is stored gets only the changes, as another tab may have saved it."""
        if not is_stored and UNREAD in self.cells:
            raise ConflictError("A scanned paper has been cleared since this page was loaded. Reload the page.")
        places = self.changed if is_stored else range(len(self.cells))
        responses = {place: _response(self.cells[place], self.sheet.options[place]) for place in places}
        return PaperEntry(self.student, self.sheet.code, responses)


def _code(cell: str) -> str:
    return cell if len(cell) == 1 else digest_of(cell)[:8]


def _cell(response: str, options: Sequence[Option]) -> str:
    letters = {option.text: letter for letter, option in lettered(options).items()}
    return letters.get(response, WRITTEN + response if response else BLANK)


def _response(cell: str, options: Sequence[Option]) -> str:
    texts = {letter: option.text for letter, option in lettered(options).items()} | {BLANK: ""}
    if cell not in texts and (not cell.startswith(WRITTEN) or len(cell) > LONGEST_ANSWER + 1):
        raise InputError(f"A cell takes one of its sheet's letters, or an answer of up to {LONGEST_ANSWER} characters.")
    return texts.get(cell, " ".join(cell[1:].split()))
