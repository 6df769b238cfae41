"""The part of `misstep.mark` that takes scans, photos and the table of doubts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from misstep.formats.exports.doubts import TypedLetter, doubts_table, read_doubts_table
from misstep.formats.exports.handout_store import DOUBTS_PAGE, DOUBTS_TABLE, MARKED
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import File, InputSource, as_file
from misstep.parallel import with_progress
from misstep.quizzes.handout import Handout
from misstep.quizzes.mark_book import MarkBook
from misstep.quizzes.scanned_pages import ScannedPage, Skipped
from misstep.quizzes.scanned_scripts import ScanStatus, scan_status, settled, with_page
from misstep.records import InputError, Notice, Progress, Receipt
from misstep.reports.marks import render_doubts
from misstep.reports.wording import count
from misstep.scanning import Pile, is_scan

_MOST_NAMED = 5


@dataclass
class ScanBatch:
    """What one run made of its pictures. `pages` has the answers on each, by handout code, student and page number."""

    files: Sequence[File]
    pages: dict[tuple[str, str, int], list[int]] = field(default_factory=dict)
    repeats: int = 0
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def handouts(self) -> set[str]:
        return {handout for handout, _, _ in self.pages}

    def receipt(self) -> Receipt:
        others = len(self.files) - 1
        name = self.files[0].name + (f" and {count(others, 'other file')}" if others else "")
        sources = defaultdict(list)
        for picture in self.skipped:
            if not picture.is_blank:
                sources[picture.reason].append(picture.source)
        blanks = sum(picture.is_blank for picture in self.skipped)
        notes = [f"passed over {count(blanks, 'blank page')}."] if blanks else []
        if self.repeats:
            notes.append(f"{count(self.repeats, 'page')} came again, and counted once.")
        return Receipt(
            name,
            f"{count(len(self.pages), 'page')} of papers",
            students=len({(handout, student) for handout, student, _ in self.pages}),
            questions=len({place for places in self.pages.values() for place in places}),
            responses=sum(map(len, self.pages.values())),
            left_out=tuple(Notice(_listed(names), reason, len(names)) for reason, names in sources.items()),
            notes=tuple(Notice(name, note) for note in notes),
        )


def sort_sources(
    sources: Iterable[InputSource], handouts: Sequence[Handout], options: ReadOptions
) -> tuple[list[File], list[TypedLetter], list[InputSource]]:
    """The pictures, the letters in any tables of doubts, and the other sources."""
    pictures, letters, others = [], [], []
    for source in sources:
        if (file := as_file(source)) is None:
            others.append(source)
        elif is_scan(file):
            pictures.append(file)
        elif (typed := read_doubts_table(file, handouts, options)) is not None:
            letters.extend(typed)
        else:
            others.append(file)
    return pictures, letters, others


def add_scans(
    books: dict[str, MarkBook],
    files: Sequence[File],
    handouts: Sequence[Handout],
    *,
    date: datetime | None,
    progress: Progress,
) -> ScanBatch:
    """Read pictures into the mark `books`, which are by handout code. A batch with no page to mark is refused."""
    batch = ScanBatch(files)
    if not files:
        return batch
    pile = Pile(files)
    for results in with_progress(pile.read(handouts), "Reading pages", len(pile), progress):
        for result in results:
            if isinstance(result, Skipped):
                batch.skipped.append(result)
            else:
                _add_page(books, result, batch, date)
    if not batch.pages:
        receipt = batch.receipt()
        reason = max(receipt.left_out, key=lambda notice: notice.count, default=f"{receipt.file}: every page is blank.")
        raise InputError(f"No page can be marked. {reason}")
    return batch


def letters_typed_in(folder: Path, handouts: Sequence[Handout]) -> list[TypedLetter]:
    """The letters in a folder's own table of doubts."""
    table = folder / MARKED / DOUBTS_TABLE
    return (read_doubts_table(table, handouts, AUTOMATIC) or []) if table.is_file() else []


def add_letters(books: dict[str, MarkBook], letters: Iterable[TypedLetter]) -> None:
    """Settle doubts in the mark `books`."""
    for row, handout, student, place, letter in letters:
        book = books[handout.code]
        try:
            if student in book.scripts:
                books[handout.code] = book.with_revised(settled(book.scripts[student], handout, place, letter))
        except InputError as error:
            raise InputError(f"{row}: {error}") from error


def status_of(handouts: Iterable[Handout], books: Mapping[str, MarkBook]) -> ScanStatus:
    return scan_status((handout, books[handout.code].scripts) for handout in handouts)


def files_of_doubts(handouts: Sequence[Handout], books: Mapping[str, MarkBook], command: str) -> dict[str, bytes]:
    """The table and the page of all that is still open, in any of a folder's quizzes. `command` reads the table."""
    unsettled = [
        handout for handout in handouts if any(script.doubts for script in books[handout.code].scripts.values())
    ]
    if not unsettled:
        return {}
    status = status_of(unsettled, books)
    page = render_doubts(status, table=DOUBTS_TABLE, command=command)
    return {DOUBTS_TABLE: doubts_table(status), DOUBTS_PAGE: page.encode()}


def _add_page(books: dict[str, MarkBook], scanned: ScannedPage, batch: ScanBatch, date: datetime | None) -> None:
    code, seat = scanned.page.handout.code, scanned.page.seat
    key = (code, seat.student, scanned.page.number)
    try:
        script = with_page(books[code].scripts.get(seat.student), scanned, is_repeat=key in batch.pages)
    except InputError as error:
        batch.skipped.append(Skipped(scanned.source, str(error)))
        return
    books[code] = books[code].with_revised(script, date=date)
    batch.repeats += key in batch.pages
    batch.pages[key] = [place for place in scanned.answers if script.responses[place]]
    if script.is_empty:
        batch.skipped.append(Skipped.unmarked(scanned))


def _listed(sources: Sequence[str]) -> str:
    more = len(sources) - _MOST_NAMED
    return "; ".join(sources[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
