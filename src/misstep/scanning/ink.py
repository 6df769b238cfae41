"""Measuring what a student has added to a flat page, once the print is taken away."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from misstep.quizzes.page_maps import AnswerArea, Box, Point, qr_boxes
from misstep.scanning.bubbles import PIXELS_PER_MM, BubblePrint, Patch, patch_at, polar
from misstep.scanning.flattening import to_pixels
from misstep.scanning.pictures import Grey

_REACH = 40  # pixels from a bubble's centre within which ink is measured
_SECTORS = 24
_RADII, _SECTOR = polar(_REACH, _SECTORS)
_CENTRE = _RADII < 1.7
_INSIDE = _RADII < 2.5
_TOUCHING = _RADII < 3.2
_NEAR = _RADII < 4.6
_WELL_OUTSIDE, _FARTHEST = 3.8, 6.6
_OUTSIDE = (_RADII > _WELL_OUTSIDE) & (_RADII < _FARTHEST)
_ROUND = (_RADII > 1.8) & (_RADII < _FARTHEST)

_SMALLEST_STROKE = 0.6  # square millimetres. Anything less is a speck, or the dot of a resting pen.
_RING_SHARE = 0.6  # A ring may be open, and may run through the print beside it.
_ROUND_TEXT = (-0.9, -1.0, 1.2, 1.5)  # Letters overhang their boxes, most of all below.
_WIDEST_GAP = 7  # pixels. The print that is taken away leaves such gaps in a stroke that crosses it.


@dataclass(frozen=True)
class BubbleInk:
    """The ink at one bubble. A *level* is the darkness, from 0 to 1, that enough ink reaches to be a stroke."""

    centre: Sequence[int]
    ink: Patch
    is_visible: bool

    @cached_property
    def inside_level(self) -> float:
        """Of a fill, a tick or a cross."""
        return _level(self.ink[_INSIDE], _SMALLEST_STROKE)

    @cached_property
    def near_level(self) -> float:
        """Of anything in or beside the bubble."""
        return _level(self.ink[_NEAR], 2 * _SMALLEST_STROKE)

    @cached_property
    def level(self) -> float:
        """Of a mark of any kind. The print hides much of a tick, so the part of it that lies outside counts too."""
        return max(self.inside_level, min(self.near_level, 2 * self.inside_level), self._ring_level(_ROUND))

    @property
    def is_ring(self) -> bool:
        return self._ring_level(_ROUND) > 0.5 * self.level

    @property
    def is_ringed_and_struck(self) -> bool:
        """Whether there is both a ring and a stroke through the letter."""
        return min(self._ring_level(_OUTSIDE), _level(self.ink[_CENTRE], _SMALLEST_STROKE / 2)) > 0.4 * self.level

    @property
    def share_filled(self) -> float:
        """How much of the inside is inked. The letter hides some, so a solid fill gives about three quarters."""
        return float(np.mean(self.ink[_INSIDE] > 0.3 * self.level))

    @property
    def area(self) -> float:
        """The square millimetres of ink."""
        return float(np.sum(self._is_inked)) / PIXELS_PER_MM**2

    @property
    def area_outside(self) -> float:
        """The square millimetres of ink that would lie well outside the circle, even if the mark were centred."""
        rows, columns = np.nonzero(self._is_inked)
        distances = np.hypot(rows - rows.mean(), columns - columns.mean()) / PIXELS_PER_MM
        return float(np.sum((distances > _WELL_OUTSIDE) & _OUTSIDE[rows, columns])) / PIXELS_PER_MM**2

    @cached_property
    def _is_inked(self) -> NDArray[np.bool_]:
        return (self.ink > 0.35 * self.level) & (_RADII < _FARTHEST)

    def _ring_level(self, zone: NDArray[np.bool_]) -> float:
        darkest = np.zeros(_SECTORS, np.float32)
        np.maximum.at(darkest, _SECTOR[zone], self.ink[zone])
        return float(np.sort(darkest)[round((1 - _RING_SHARE) * _SECTORS)])


@dataclass(frozen=True, slots=True)
class Mark:
    """All the ink that is joined to one bubble's. `span` is its width or height in millimetres, whichever is more.

    `touches` are the other options whose circles it meets. `stray_near` are those that have other ink beside them.
    """

    span: float
    touches: list[int]
    stray_near: list[int]


class PageInk:
    """The ink on a flat page. `noise` is the level that the grain of the picture, or print on the back, can reach."""

    def __init__(self, darkness: Grey, areas: Sequence[AnswerArea], size: Point) -> None:
        self._ink = _above_paper(darkness, size)
        centres = {area.place: to_pixels(area.bubbles) for area in areas}
        everywhere = np.vstack(list(centres.values()))
        self.print = BubblePrint([patch_at(self._ink, centre) for centre in everywhere])
        is_visible = {tuple(centre): self.print.is_visible(patch_at(self._ink, centre)) for centre in everywhere}
        for area in areas:
            for option, centre in enumerate(centres[area.place]):
                patch = patch_at(self._ink, centre)
                patch -= self.print.expected(option, patch)
            for box in area.texts:
                self._ink[slices(np.add(box, _ROUND_TEXT))] = 0
        self._ink = np.asarray(cv2.GaussianBlur(np.maximum(self._ink, 0), (3, 3), 0.6), np.float32)
        self.bubbles = {
            place: [BubbleInk(centre, patch_at(self._ink, centre, _REACH), is_visible[tuple(centre)]) for centre in row]
            for place, row in centres.items()
        }
        self.noise = float(np.percentile([bubble.near_level for row in self.bubbles.values() for bubble in row], 40))

    def mark_at(self, area: AnswerArea, option: int, level: float) -> Mark:
        """The mark at an option, taking as ink whatever is darker than `level`."""
        bubbles = self.bubbles[area.place]
        centres = np.array([bubble.centre for bubble in bubbles])
        left, top = np.maximum(centres.min(axis=0) - 3 * _REACH, 0)
        right, bottom = centres.max(axis=0) + 3 * _REACH
        is_ink = self._ink[top:bottom, left:right] > level
        joined = cv2.dilate(is_ink.view(np.uint8), np.ones((_WIDEST_GAP, _WIDEST_GAP), np.uint8))
        count, labels = cv2.connectedComponents(joined)
        strokes = np.asarray(labels, np.int32) * is_ink  # Each pixel of ink has its stroke's number, and paper has 0.
        nearby = [patch_at(strokes, centre - (left, top), _REACH) for centre in centres]
        is_own = np.zeros(count, bool)
        is_own[nearby[option][_RADII < 5.5 if bubbles[option].is_ring else _TOUCHING]] = True
        is_own[0] = False
        extent = cv2.boundingRect(is_own[strokes].view(np.uint8))[2:]
        others = [(other, patch, is_own[patch]) for other, patch in enumerate(nearby) if other != option]
        return Mark(
            span=max(extent) / PIXELS_PER_MM,
            touches=[other for other, _, own in others if own[_TOUCHING].any()],
            stray_near=[
                other
                for other, patch, own in others
                if np.sum((patch > 0) & ~own & _NEAR) > 2 * _SMALLEST_STROKE * PIXELS_PER_MM**2
            ],
        )

    def writing_level(self, area: AnswerArea) -> float:
        """The level of anything that is written in a question's area."""
        return _level(self._ink[slices(area.bounds)].ravel(), 4 * _SMALLEST_STROKE)


def slices(box: Box | NDArray[np.float64]) -> tuple[slice, slice]:
    """The rows and columns of the flat page that a box covers."""
    left, top, right, bottom = (max(0, round(side * PIXELS_PER_MM)) for side in box)
    return slice(top, bottom), slice(left, right)


def _above_paper(darkness: Grey, size: Point) -> Patch:
    """Darkness on a scale where the paper nearby is 0, soft shadows included, and the page's own black is 1."""
    small = cv2.resize(darkness, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    paper = cv2.resize(cv2.medianBlur(small, 21), darkness.shape[::-1])
    black = max(128, *(float(np.percentile(darkness[slices(box)], 95)) for box in qr_boxes(size)))
    return np.asarray(cv2.subtract(darkness, paper), np.float32) / np.float32(black)


def _level(ink: Patch, square_mm: float) -> float:
    """The darkness that so much of the ink reaches."""
    pixels = round(square_mm * PIXELS_PER_MM**2)
    return float(np.partition(ink, -pixels)[-pixels])
