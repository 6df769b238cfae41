"""Taking out of a flat page the shading that is too narrow for `darkness.py` to tell from a mark.

The rim of a shadow, or a band that a copier leaves, can be as wide and as dark as a fill. Unlike a fill it runs on
across the page, and unlike a pen's line it is broad and soft.
"""

import cv2
import numpy as np

from misstep.scanning.bubbles import PIXELS_PER_MM
from misstep.scanning.pictures import Grey, reduced

_REDUCTION = 3
_PIXELS_PER_MM = PIXELS_PER_MM // _REDUCTION  # Shading is smooth, so it is found on a small copy of the page.
_WIDEST_LINE = 1.2  # millimetres, of a pen, a pencil or print
_WIDEST_MARK = 14
_SHORTEST_BAND = 45
_SHORTEST_STRAIGHT = 11
_DIRECTIONS = 16
_FAINTEST_BAND, _DARKEST_BAND = 8, 160  # darkness, out of 255. Anything darker is a felt pen.
_MARGIN = 1.35  # Taking out the thin lines also takes the peak off a band.
_SQUARE = np.ones((3, 3), np.uint8)


def without_shading(darkness: Grey) -> Grey:
    """The darkness that the page would have in an even light, with the paper at 0."""
    width = round(_WIDEST_LINE * PIXELS_PER_MM)
    small = reduced(darkness, _REDUCTION)
    paper = cv2.medianBlur(small, _WIDEST_MARK * _PIXELS_PER_MM | 1)
    broad = cv2.morphologyEx(cv2.blur(darkness, (2, 2)), cv2.MORPH_OPEN, np.ones((width, width), np.uint8))
    bands = _bands(np.asarray(cv2.subtract(reduced(np.asarray(broad), _REDUCTION), paper)))
    shading = cv2.resize(cv2.add(paper, bands), None, fx=_REDUCTION, fy=_REDUCTION)
    shading = np.pad(shading, [(0, side % _REDUCTION) for side in darkness.shape], mode="edge")
    return np.asarray(cv2.divide(cv2.subtract(darkness, shading), 255 - shading, scale=255))


def _bands(broad: Grey) -> Grey:
    """The part of some broad darkness that belongs to long bands. A mark that lies on a band is left out."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((broad > _FAINTEST_BAND).view(np.uint8))
    is_long = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) > _SHORTEST_BAND * _PIXELS_PER_MM
    is_long[0] = False  # This is the paper.
    if not is_long.any():
        return np.zeros_like(broad)
    long = broad * is_long[np.asarray(labels, np.int32)]
    bands = np.max([cv2.morphologyEx(long, cv2.MORPH_OPEN, line) for line in _LINES], axis=0)
    # Straight lines miss the outside of a bend, so the bands are grown a little into the darkness beside them.
    grown = cv2.min(cv2.dilate(bands, _SQUARE), broad)
    return np.minimum(cv2.convertScaleAbs(grown, alpha=_MARGIN), _DARKEST_BAND)


def _line(angle: float) -> Grey:
    half = _SHORTEST_STRAIGHT * _PIXELS_PER_MM // 2
    x, y = np.rint(np.outer((np.cos(angle), np.sin(angle)), np.arange(-half, half + 1))).astype(int) + half
    line = np.zeros((2 * half + 1, 2 * half + 1), np.uint8)
    line[y, x] = 1
    return line


_LINES = [_line(angle) for angle in np.linspace(0, np.pi, _DIRECTIONS, endpoint=False)]
