"""Files that a teacher has dropped in and not yet added to a class. They are held in memory, and never stored."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cachetools import TTLCache

from misstep.formats.grid import read_grids
from misstep.formats.history import read_history
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.roster import Roster, RosterStudent, read_roster
from misstep.formats.sources import Upload, suffix_of
from misstep.formats.table import HeadedTable, tables_in
from misstep.records import InputError
from misstep.records.history import History
from misstep.store.database import MissingError, new_id

KINDS = {"results": "Students’ answers", "bank": "The questions", "roster": "A class list", "none": "Leave it out"}
MOST_HELD = 8
HELD_SECONDS = 3600
MOST_RESPONSES = 200_000
_BANK_ENDINGS = (".xml", ".gift", ".aiken", ".zip", ".imscc")


@dataclass(frozen=True)
class PendingUpload:
    """Files, what each holds (one of `KINDS`), and how to read them."""

    class_id: str
    files: tuple[tuple[Upload, str], ...] = ()
    options: ReadOptions = AUTOMATIC
    id: str = field(default_factory=new_id)

    def with_files(self, files: Sequence[Upload]) -> "PendingUpload":
        return replace(self, files=(*self.files, *((file, _likely_kind(file)) for file in files)))

    def of_kind(self, kind: str) -> list[Upload]:
        return [file for file, its in self.files if its == kind]

    def read(self, known: Sequence[RosterStudent]) -> tuple[History, list[RosterStudent]]:
        """The files' history, and the students of their class lists. Names are matched to those who are `known`."""
        lists = [read_roster(file, options=self.options) for file in self.of_kind("roster")]
        listed = recognised([student for roster, _ in lists for student in roster.students.values()], known)
        if not listed and not self.of_kind("results"):
            raise InputError(
                "None of these files is marked as students’ answers or a class list. Choose what each holds."
            )
        roster = Roster([*known, *listed]) if known or listed else None
        history = read_history(self.of_kind("results"), banks=self.of_kind("bank"), roster=roster, options=self.options)
        if history.responses.height > MOST_RESPONSES:
            raise InputError(f"These files hold more than {MOST_RESPONSES:,} responses. Add them in parts.")
        return replace(history, receipts=(*history.receipts, *(receipt for _, receipt in lists))), listed

    def table(self) -> HeadedTable | None:
        """The first results file under its likeliest header, for choosing columns."""
        try:
            grids = [grid for file in self.of_kind("results")[:1] for grid in read_grids(file, self.options)]
        except InputError:
            return None  # `read` has said why
        tables = (table for grid in grids for table in tables_in(grid, self.options))
        return max(tables, key=lambda table: (len(table.roles), sum(map(bool, table.header))), default=None)


def recognised(listed: Sequence[RosterStudent], known: Sequence[RosterStudent]) -> list[RosterStudent]:
    """Listed students under the ids that the class has for them. A name never unites two who have their own ids."""
    roster, names, found = Roster(known), Counter(student.name for student in listed), []
    for new in listed:
        alike = roster.find(new.id) or [old for old in roster.find(new.name) if old.id == old.name]
        if len(alike) == 1 and (alike[0].id == new.id or names[new.name] == 1):
            old = alike[0]
            spellings = {*old.aliases, *new.aliases, old.name, new.id, new.name} - {old.id}
            new = RosterStudent(
                old.id, old.name if new.name == new.id else new.name, new.group, tuple(sorted(spellings))
            )
        found.append(new)
    return found


def _likely_kind(file: Upload) -> str:
    return "bank" if suffix_of(file) in _BANK_ENDINGS else "results"


class PendingUploads:
    """The last few drops, each for an hour after it was last changed."""

    def __init__(self) -> None:
        self._drops: TTLCache[str, PendingUpload] = TTLCache(MOST_HELD, HELD_SECONDS)
        self._lock = threading.Lock()

    def put(self, drop: PendingUpload) -> None:
        with self._lock:
            self._drops[drop.id] = drop

    def get(self, class_id: str, id_: str) -> PendingUpload:
        with self._lock:
            drop = self._drops.get(id_)
        if drop is None or drop.class_id != class_id:
            raise MissingError("These files are no longer waiting. If they are not in the class, drop them in again.")
        return drop

    def clear(self, class_id: str, id_: str | None = None) -> None:
        """Let go of one drop, or all of a class's."""
        with self._lock:
            for drop_id in list(self._drops):
                if id_ in (None, drop_id) and (drop := self._drops.get(drop_id)) and drop.class_id == class_id:
                    self._drops.pop(drop_id, None)
