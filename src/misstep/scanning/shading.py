"""Taking out of a flat page the shading that is too narrow for `darkness.py` to tell from a mark.

The shadow of a finger, or a band that a copier leaves, can be as wide and as dark as a fill. Unlike a pen's line it is
broad, and unlike a fill it runs on well past the bubble.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from misstep.scanning.bubbles import PIXELS_PER_MM, patch_at, polar, quantile
from misstep.scanning.pictures import Grey, reduced

_REDUCTION = 3
_PIXELS_PER_MM = PIXELS_PER_MM // _REDUCTION  # Shading is smooth, so it is found on a small copy of the page.

# These lengths are millimetres.
_NARROWEST_SHADOW, _NARROWEST_BAND = 2, 1.2
_WIDEST_MARK = 14
_FILL_RADIUS, _FARTHEST_FILL = 4.2, 8
_SHORTEST_BAND, _SHORTEST_STRAIGHT = 45, 11

_FAINTEST_SHADING, _DARKEST_SHADING = 8, 160  # darkness, out of 255
_DIRECTIONS = 16
_MARGIN = 1.35  # Taking out the thin lines also takes the peak off a band.
_SQUARE = np.ones((3, 3), np.uint8)
_HALF = 5 * PIXELS_PER_MM
_RADII, _ = polar(_HALF, 1)
_INSIDE, _BEYOND = _RADII < 2.5, (_RADII > _FILL_RADIUS) & (_RADII < 5)


def without_shading(darkness: Grey, paper: Grey, bubbles: NDArray[np.intp]) -> Grey:
    """The darkness that the page would have in an even light. `paper` is the lightness that it was measured from."""
    ink = _without_bands(_without_shadows(darkness, paper, bubbles))
    for centre in bubbles:
        # A fill that touches a shadow has gone with it, and has left a round hole.
        before, after = patch_at(darkness, centre, _HALF), patch_at(ink, centre, _HALF)
        removed = cv2.subtract(before, after)
        if quantile(removed[_INSIDE], 0.2) > _FAINTEST_SHADING + 2 * quantile(removed[_BEYOND], 0.9):
            np.copyto(after, before, where=_RADII < _FILL_RADIUS)
    return ink


def _without_shadows(darkness: Grey, paper: Grey, bubbles: NDArray[np.intp]) -> Grey:
    lightness = cv2.multiply(255 - darkness, paper, scale=1 / 255)
    without_lines = cv2.morphologyEx(cv2.medianBlur(lightness, 3), cv2.MORPH_CLOSE, _square(_NARROWEST_SHADOW))
    without_fills = _enlarged(_without_fills(reduced(np.asarray(without_lines), _REDUCTION), bubbles), paper)
    light = cv2.max(without_lines, without_fills)
    # What is too dark for a shadow is a thumb or a felt pen. The print goes with it, so a letter there is hidden.
    is_lit = cv2.compare(light, cv2.convertScaleAbs(paper, alpha=1 - _DARKEST_SHADING / 255), cv2.CMP_GE)
    return np.asarray(cv2.bitwise_and(cv2.divide(cv2.subtract(light, lightness), light, scale=255), is_lit))


def _without_bands(darkness: Grey) -> Grey:
    """The darkest part of a band is too narrow to pass for a shadow, but it is longer than any mark."""
    # Grain makes bare paper look a little darker than the lightest of it.
    bare = cv2.medianBlur(reduced(darkness, _REDUCTION), _WIDEST_MARK * _PIXELS_PER_MM | 1)
    broad = cv2.morphologyEx(cv2.blur(darkness, (2, 2)), cv2.MORPH_OPEN, _square(_NARROWEST_BAND))
    bands = _bands(np.asarray(cv2.subtract(reduced(np.asarray(broad), _REDUCTION), bare)))
    shading = _enlarged(np.asarray(cv2.add(bare, bands)), darkness)
    return np.asarray(cv2.divide(cv2.subtract(darkness, shading), 255 - shading, scale=255))


def _without_fills(lightness: Grey, bubbles: NDArray[np.intp]) -> Grey:
    """A morphological reconstruction: near a bubble, only the darkness that is joined to some farther away stays."""
    reach = _FARTHEST_FILL * _PIXELS_PER_MM
    light = lightness.copy()
    for x, y in bubbles:
        cv2.circle(light, (x // _REDUCTION, y // _REDUCTION), reach, 255, cv2.FILLED)
    for _ in range(2 * reach):
        light = np.maximum(cv2.erode(light, _SQUARE), lightness)
    # Enlarging softens the edge of a shadow. Without this margin, its dark side would be left as a line.
    return np.asarray(cv2.erode(light, _SQUARE))


def _bands(broad: Grey) -> Grey:
    """The part of some broad darkness that belongs to long bands. A mark that lies on a band is left out."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((broad > _FAINTEST_SHADING).view(np.uint8))
    is_long = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) > _SHORTEST_BAND * _PIXELS_PER_MM
    is_long[0] = False  # This is the paper.
    if not is_long.any():
        return np.zeros_like(broad)
    long = broad * is_long[np.asarray(labels, np.int32)]
    bands = np.max([cv2.morphologyEx(long, cv2.MORPH_OPEN, line) for line in _LINES], axis=0)
    # Straight lines miss the outside of a bend, so the bands are grown a little into the darkness beside them.
    grown = cv2.min(cv2.dilate(bands, _SQUARE), broad)
    return np.minimum(cv2.convertScaleAbs(grown, alpha=_MARGIN), _DARKEST_SHADING)


def _line(angle: float) -> Grey:
    half = _SHORTEST_STRAIGHT * _PIXELS_PER_MM // 2
    x, y = np.rint(np.outer((np.cos(angle), np.sin(angle)), np.arange(-half, half + 1))).astype(int) + half
    line = np.zeros((2 * half + 1, 2 * half + 1), np.uint8)
    line[y, x] = 1
    return line


_LINES = [_line(angle) for angle in np.linspace(0, np.pi, _DIRECTIONS, endpoint=False)]


def _square(millimetres: float) -> Grey:
    side = round(millimetres * PIXELS_PER_MM) | 1
    return np.ones((side, side), np.uint8)


def _enlarged(small: Grey, page: Grey) -> Grey:
    large = cv2.resize(small, None, fx=_REDUCTION, fy=_REDUCTION)
    return np.asarray(np.pad(large, [(0, side % _REDUCTION) for side in page.shape], mode="edge"), np.uint8)
