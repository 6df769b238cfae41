"""Pages that have come back on paper: whose each one is, and what was read from it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from misstep.quizzes.doubts import Doubt
from misstep.quizzes.handout import Handout, Seat
from misstep.quizzes.page_maps import NO_STUDENT, AnswerArea, PageCode, PageMap, Point


@dataclass(frozen=True, slots=True)
class PrintedPage:
    """One page of one student's paper. `number` counts from 1."""

    handout: Handout
    seat: Seat
    page_map: PageMap
    number: int

    @property
    def areas(self) -> tuple[AnswerArea, ...]:
        return self.page_map.pages[self.number - 1]

    @property
    def size(self) -> Point:
        return self.page_map.size

    @property
    def name(self) -> str:
        return f"page {self.number} of {self.seat.name}"


@dataclass(frozen=True, slots=True)
class ScannedPage:
    """A page that was read from the picture called `source`.

    By their questions' places, `answers` are letters, empty texts for blanks, or doubts, and `pictures` are JPEGs.
    """

    page: PrintedPage
    source: str
    answers: Mapping[int, str | Doubt]
    pictures: Mapping[int, bytes] = field(default_factory=dict)

    def illustrated(self, place: int, doubt: Doubt) -> Doubt:
        """A doubt about one of this page's questions, with its picture."""
        return replace(doubt, source=self.source, picture=self.pictures.get(place, b""))


@dataclass(frozen=True, slots=True)
class Skipped:
    """A picture that gave no answers."""

    source: str
    reason: str
    is_blank: bool = False

    @classmethod
    def blank(cls, source: str) -> Self:
        return cls(source, "it is blank.", is_blank=True)

    @classmethod
    def unmarked(cls, scanned: ScannedPage) -> Self:
        """The page that completes a paper with no marks on it. Its student was probably absent."""
        name = scanned.page.seat.name
        return cls(scanned.source, f"no marks were found on the paper of {name}, so it counts as not handed in.")


PictureResult: TypeAlias = ScannedPage | Skipped


class PageFinder:
    """Finds the printed page that a code stands for, among some handouts."""

    def __init__(self, handouts: Sequence[Handout]) -> None:
        self._handouts = {sheet: handout for handout in handouts for sheet in handout.sheets}
        self._maps = {
            (page_map.sheet, page_map.code): page_map for handout in handouts for page_map in handout.page_maps
        }
        self._seats = defaultdict(list)
        for handout in handouts:
            for seat in handout.seats:
                for sheet, paper in seat.papers:
                    self._seats[sheet, paper].append(replace(seat, sheet=sheet, paper=paper))
        self._has_old_papers = any("pdf" in handout.formats and not handout.page_maps for handout in handouts)

    def find(self, code: PageCode) -> PrintedPage | str:
        """The page, or the reason why it cannot be marked."""
        if code.sheet not in self._handouts:
            return f"sheet {code.sheet} is from another quiz, or its student has been deleted."
        if code.paper == NO_STUDENT:
            return "it was printed with no name, so Misstep cannot tell whose it is. Type its letters instead."
        if len(seats := self._seats.get((code.sheet, code.paper), [])) != 1:
            return f"this copy of sheet {code.sheet} is not that of a student on this quiz. Check its name and class."
        page_map = self._maps.get((code.sheet, code.page_map))
        if page_map is None or not 1 <= code.page <= len(page_map.pages):
            return f"the paper of {seats[0].name} was printed from another copy of this quiz. Type its letters instead."
        return PrintedPage(self._handouts[code.sheet], seats[0], page_map, code.page)

    def without_code(self, source: str, *, has_corner_marks: bool) -> Skipped:
        """What to say of a picture that has print on it, but no code that can be read."""
        if has_corner_marks:
            return Skipped(source, "its QR codes cannot be read. Take it again, sharp and with the whole page in view.")
        if self._has_old_papers:
            return Skipped(
                source,
                "it has no page code. This quiz was printed before Misstep could read scans, so type its letters "
                "into the answer sheet. Papers that you print from now on can be scanned.",
            )
        return Skipped(
            source,
            "no page code was found. If it is a paper with QR codes, take it again. One without them was printed "
            "before Misstep could read scans, so type its letters.",
        )
