"""Measuring what a student has added to a flat page, once the print is taken away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from misstep.quizzes.page_maps import AnswerArea, Box, Point, qr_boxes
from misstep.scanning.bubbles import PIXELS_PER_MM, BubblePrint, Patch, patch_at, polar, quantile
from misstep.scanning.flattening import to_pixels
from misstep.scanning.pictures import Grey, reduced
from misstep.scanning.shading import without_shading

_REACH = 40  # pixels from a bubble's centre within which ink is measured
_SURROUNDINGS = 3 * _REACH  # A mark that runs farther than this is too long in any case.
_SECTORS = 24
_RADII, _SECTOR = polar(_REACH, _SECTORS)
_DIRECTIONS = np.exp(2j * np.pi * _SECTOR / _SECTORS)
_CENTRE = _RADII < 1.7
_INSIDE = _RADII < 2.5
_TOUCHING = _RADII < 3.2
_NEAR = _RADII < 4.6
_RINGING = _RADII < 5.5
_WELL_OUTSIDE, _FARTHEST = 3.8, 6.6
_OUTSIDE = (_RADII > _WELL_OUTSIDE) & (_RADII < _FARTHEST)
_ROUND = (_RADII > 1.8) & (_RADII < _FARTHEST)

_SMALLEST_STROKE = 0.6  # square millimetres. Anything less is a speck, or the dot of a resting pen.
_RIM = 0.8  # millimetres by which the edge of a round fill may wander
_RING_SHARE = 0.6  # A ring may be open, and may run through the print beside it.
_ROUND_TEXT = (-0.9, -1.0, 1.2, 1.5)  # Letters overhang their boxes, most of all below.
_WIDEST_GAP = 7  # pixels. The print that is taken away leaves such gaps in a stroke that crosses it.


@dataclass(frozen=True)
class BubbleInk:
    """The ink at one bubble. A *level* is the darkness, from 0 to 1, that enough ink reaches to be a stroke.

    `grain` is the mean darkness of the bare paper nearby. A camera's grain is coarsest where the light is poorest.
    `shading` is the darkness inside the circle that was taken for a narrow shadow, and is not in `ink`.
    """

    centre: Sequence[int]
    ink: Patch
    is_visible: bool
    grain: float
    shading: float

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
        return max(self.inside_level, min(self.near_level, 2 * self.inside_level), self._round_level)

    @cached_property
    def is_ring(self) -> bool:
        return self._round_level > 0.5 * self.level

    @cached_property
    def is_ringed_and_struck(self) -> bool:
        """Whether there is both a ring and a stroke through the letter."""
        return min(self._ring_level(_OUTSIDE), _level(self.ink[_CENTRE], _SMALLEST_STROKE / 2)) > 0.4 * self.level

    @cached_property
    def share_filled(self) -> float:
        """How much of the inside is inked. The letter hides some, so a solid fill gives about three quarters."""
        return float(np.mean(self.ink[_INSIDE] > 0.3 * self.level))

    @property
    def area(self) -> float:
        """The square millimetres of ink in the mark."""
        return len(self._distances) / PIXELS_PER_MM**2

    @cached_property
    def radius(self) -> float:
        """The millimetres from the middle of the mark within which nearly all of it lies."""
        return quantile(self._distances, 0.97) if self.area else 0

    @property
    def area_outside(self) -> float:
        """The square millimetres of ink that would lie well outside the circle, even if the mark were centred."""
        return self._area_beyond(_WELL_OUTSIDE)

    @cached_property
    def area_sticking_out(self) -> float:
        """The part of `area_outside` that is not just the rim of a large, round fill."""
        return self._area_beyond(np.clip(np.sqrt(self.area / np.pi) + _RIM, _WELL_OUTSIDE, _WELL_OUTSIDE + _RIM))

    def direction_beyond(self, radius: float) -> complex:
        """The mean direction of the mark's ink past a radius. Its length is near 1 if all of that lies one way."""
        directions = _DIRECTIONS[self._is_inked & (radius < _RADII)]
        return complex(directions.mean()) if len(directions) else 0

    def _area_beyond(self, radius: float) -> float:
        return float(np.sum((self._distances > radius) & _OUTSIDE[self._is_inked])) / PIXELS_PER_MM**2

    @cached_property
    def _distances(self) -> NDArray[np.float64]:
        """For each pixel of the mark, its millimetres from the mark's middle."""
        pixels = np.argwhere(self._is_inked)
        middle = pixels.sum(axis=0) / max(len(pixels), 1)
        return np.asarray(np.linalg.norm(pixels - middle, axis=1) / PIXELS_PER_MM)

    @cached_property
    def _is_inked(self) -> NDArray[np.bool_]:
        """The mark, without any working that is written beside it."""
        strokes = _strokes((self.ink > 0.35 * self.level) & (_RADII < _FARTHEST))
        return self.own_ink(strokes, (_REACH, _REACH))

    def own_ink(self, strokes: NDArray[np.int32], centre: Sequence[int]) -> NDArray[np.bool_]:
        """Which pixels of some numbered strokes make up this bubble's mark. It lies at `centre` among them."""
        is_wide_ring = self.is_ring and self._ring_level(_ROUND & _TOUCHING) < 0.5 * self.level
        is_own = np.zeros(strokes.max() + 1, bool)
        is_own[patch_at(strokes, centre, _REACH)[_RINGING if is_wide_ring else _TOUCHING]] = True
        is_own[0] = False
        return is_own.take(strokes)

    @cached_property
    def _round_level(self) -> float:
        return self._ring_level(_ROUND)

    def _ring_level(self, zone: NDArray[np.bool_]) -> float:
        darkest = np.zeros(_SECTORS, np.float32)
        np.maximum.at(darkest, _SECTOR[zone], self.ink[zone])
        return float(np.sort(darkest)[round((1 - _RING_SHARE) * _SECTORS)])


@dataclass(frozen=True, slots=True)
class InkMark:
    """All the ink that is joined to one bubble's. `span` is its width or height in millimetres, whichever is more.

    `touches` are the other options whose circles it meets. `stray_near` are those that have other ink beside them.
    """

    span: float
    touches: list[int]
    stray_near: list[int]


class PageInk:
    """The ink on a flat page. `noise` is the level that the grain of the picture, or print on the back, can reach."""

    def __init__(self, darkness: Grey, paper: Grey, areas: Sequence[AnswerArea], size: Point) -> None:
        centres = {area.place: to_pixels(area.bubbles) for area in areas}
        even = without_shading(darkness, paper, np.vstack(list(centres.values())))
        black = max(128, *(float(np.percentile(darkness[slices(box)], 95)) for box in qr_boxes(size)))
        page: Patch = even * np.float32(1 / black)
        self.print = BubblePrint([patch_at(page, centre) for row in centres.values() for centre in row])
        for row in centres.values():
            row[:] = [self.print.located(page, centre, option) for option, centre in enumerate(row)]
        everywhere = np.vstack(list(centres.values()))
        is_visible = {tuple(centre): self.print.is_visible(patch_at(page, centre)) for centre in everywhere}
        coarse = reduced(page, PIXELS_PER_MM)
        self._ink = _without_print(page, self.print, areas, centres)

        def ink_at(centre: Sequence[int]) -> BubbleInk:
            patch = patch_at(self._ink, centre, _REACH)
            shading = cv2.subtract(patch_at(darkness, centre, _REACH), patch_at(even, centre, _REACH))
            return BubbleInk(
                centre,
                patch,
                is_visible=is_visible[tuple(centre)],
                grain=_grain(coarse, centre),
                shading=quantile(shading[_INSIDE] / black, 0.7),
            )

        self.bubbles = {place: list(map(ink_at, row)) for place, row in centres.items()}
        self.noise = float(np.percentile([bubble.near_level for row in self.bubbles.values() for bubble in row], 40))

    def mark_at(self, area: AnswerArea, option: int, level: float) -> InkMark:
        """The mark at an option, taking as ink whatever is darker than `level`."""
        bubbles = self.bubbles[area.place]
        x, y = bubbles[option].centre
        left, top = max(x - _SURROUNDINGS, 0), max(y - _SURROUNDINGS, 0)
        window = np.s_[top : y + _SURROUNDINGS, left : x + _SURROUNDINGS]
        strokes = _strokes(self._ink[window] > level)
        is_own = np.zeros(self._ink.shape, bool)
        is_own[window] = bubbles[option].own_ink(strokes, (x - left, y - top))
        others = [
            (other, bubble.ink > level, patch_at(is_own, bubble.centre, _REACH))
            for other, bubble in enumerate(bubbles)
            if other != option
        ]
        return InkMark(
            span=max(cv2.boundingRect(is_own[window].astype(np.uint8))[2:]) / PIXELS_PER_MM,
            touches=[other for other, _, own in others if own[_TOUCHING].any()],
            stray_near=[
                other
                for other, is_ink, own in others
                if np.sum(is_ink & ~own & _NEAR) > 2 * _SMALLEST_STROKE * PIXELS_PER_MM**2
            ],
        )

    def has_writing(self, area: AnswerArea, level: float) -> bool:
        """Whether a question's area has strokes that are darker than `level`. Specks do not add up to one."""
        is_ink = self._ink[slices(area.bounds)] > level
        sizes = cv2.connectedComponentsWithStats(is_ink.view(np.uint8))[2][1:, cv2.CC_STAT_AREA] / PIXELS_PER_MM**2
        return bool(sizes[sizes > _SMALLEST_STROKE].sum() > 2 * _SMALLEST_STROKE)


def _without_print(
    page: Patch, bubble_print: BubblePrint, areas: Sequence[AnswerArea], centres: Mapping[int, NDArray[np.intp]]
) -> Patch:
    """The darkness that neither the bubbles nor the questions' text accounts for."""
    ink = page.copy()
    for area in areas:
        for option, centre in enumerate(centres[area.place]):
            patch = patch_at(ink, centre)
            patch -= bubble_print.expected(option, patch)
        for box in area.texts:
            ink[slices(np.add(box, _ROUND_TEXT))] = 0
    return np.asarray(cv2.GaussianBlur(np.maximum(ink, 0), (3, 3), 0.6), np.float32)


def slices(box: Box | NDArray[np.float64]) -> tuple[slice, slice]:
    """The rows and columns of the flat page that a box covers."""
    left, top, right, bottom = (max(0, round(side * PIXELS_PER_MM)) for side in box)
    return slice(top, bottom), slice(left, right)


def _strokes(is_ink: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Each pixel of ink has its stroke's number, and paper has 0."""
    joined = cv2.dilate(is_ink.view(np.uint8), np.ones((_WIDEST_GAP, _WIDEST_GAP), np.uint8))
    return np.asarray(cv2.connectedComponents(joined)[1], np.int32) * is_ink


def _grain(millimetres: Patch, centre: Sequence[int]) -> float:
    """From the mean darkness of each square millimetre. Most of those round a bubble are bare, whatever its mark."""
    around = patch_at(millimetres, [pixel // PIXELS_PER_MM for pixel in centre], _REACH // PIXELS_PER_MM + 1)
    return quantile(around, 0.35)


def _level(ink: Patch, square_mm: float) -> float:
    """The darkness that so much of the ink reaches."""
    pixels = round(square_mm * PIXELS_PER_MM**2)
    return float(np.partition(ink, -pixels)[-pixels])
