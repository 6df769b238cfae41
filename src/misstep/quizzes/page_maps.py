"""Where things are on a printed paper, and the code that tells its pages apart.

Lengths are millimetres from the top left of the page. Papers that have been printed rely on the constants here, so
they must not change.
"""

import re
from base64 import b32encode
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple, Self

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

BUBBLE_RADIUS = 2.6
CORNER_MARK_SIDE = 5.0
QR_SIDE = 14.0
_FROM_EDGE = 8.0  # Printers cannot reach the last 5 or 6 mm.
_QR_FROM_SIDE = 18.0

_PAPER_CODE_LENGTH = 6
_MAP_CODE_LENGTH = 3
NO_STUDENT = "0" * _PAPER_CODE_LENGTH
"""The code of a paper that has no name printed on it."""
_PAGE_CODE = re.compile(rf"([A-Z]{{5}})(\w{{{_PAPER_CODE_LENGTH}}})(\w{{{_MAP_CODE_LENGTH}}})([0-9]{{2,4}})", re.ASCII)


@dataclass(frozen=True, slots=True)
class AnswerArea:
    """The part of a page that belongs to the question at `place`.

    `bubbles` are the centres of its lettered circles, in order. `texts` cover all else that is printed in `bounds`.
    """

    place: int
    bounds: Box
    bubbles: tuple[Point, ...]
    texts: tuple[Box, ...]


@dataclass(frozen=True, slots=True)
class PageMap:
    """One sheet as it was typeset. It has another map on other paper, in other fonts, or with room for working."""

    sheet: str
    size: Point
    pages: tuple[tuple[AnswerArea, ...], ...]

    @property
    def code(self) -> str:
        areas = [[(area.place, area.bubbles) for area in page] for page in self.pages]
        return _digest((self.size, areas), _MAP_CODE_LENGTH)


class PageCode(NamedTuple):
    """What a page's QR code says. It holds no name and no key, and means nothing without the stored layout."""

    sheet: str
    paper: str
    page_map: str
    page: int

    def __str__(self) -> str:
        return f"{self.sheet}{self.paper}{self.page_map}{self.page:02}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """None for a QR code that is not Misstep's."""
        parts = _PAGE_CODE.fullmatch(text)
        return cls(parts[1], parts[2], parts[3], int(parts[4])) if parts else None


def paper_code(*about_student: str) -> str:
    """A code that tells a student's paper from those of others who have the same sheet."""
    return _digest(about_student, _PAPER_CODE_LENGTH)


def corner_marks(size: Point) -> list[Point]:
    """The centres of a page's four black squares, clockwise from the top left."""
    inset = _FROM_EDGE + CORNER_MARK_SIDE / 2
    return corners_of((inset, inset, size[0] - inset, size[1] - inset))


def qr_boxes(size: Point) -> list[Box]:
    """Where a page's code is printed. It is there twice, in case of a staple, a tear or a doodle."""
    width, height = size
    near, far = _QR_FROM_SIDE, _QR_FROM_SIDE + QR_SIDE
    return [
        (width - far, _FROM_EDGE, width - near, _FROM_EDGE + QR_SIDE),
        (near, height - _FROM_EDGE - QR_SIDE, far, height - _FROM_EDGE),
    ]


def corners_of(box: Box) -> list[Point]:
    """Clockwise from the top left."""
    left, top, right, bottom = box
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _digest(value: object, length: int) -> str:
    return b32encode(blake2b(ascii(value).encode()).digest()).decode()[:length]
