"""Taking the lighting out of a picture, so that what is left is print and ink."""

import cv2
import numpy as np

from misstep.scanning.pictures import Grey

_WIDEST_MARK = 11  # millimetres. Anything dark that is wider is a shadow, a thumb or the desk.
_SMOOTHING = 5  # pixels
_WIDEST_STREAK = 17  # pixels. A wider one is left whole for `shading.py`.
_BANDS = 60


def paper_of(picture: Grey, pixels_per_mm: float) -> Grey:
    """The lightness that each pixel would have with no print or ink on it."""
    side = round(_WIDEST_MARK * pixels_per_mm) | 1
    # A median and a closing both follow the sharp edge of a shadow, which a blur would smear into a dark line.
    smooth = cv2.medianBlur(picture, _SMOOTHING)
    return np.asarray(cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)))


def darkness_of(picture: Grey, paper: Grey) -> Grey:
    """How much darker each pixel is than the paper round it, from 0 for paper to 255 for black."""
    darkness = np.asarray(255 - cv2.divide(picture, np.maximum(paper, 1), scale=255), np.uint8)
    return _without_streaks(darkness)


def _without_streaks(darkness: Grey) -> Grey:
    """Dirt on a copier's glass draws a line along the whole of a row or a column, as no print or handwriting does."""
    columns, rows = _streaks(darkness), _streaks(np.asarray(cv2.transpose(darkness)))
    return np.asarray(cv2.subtract(darkness, np.maximum(columns[None, :], rows[:, None])))


def _streaks(darkness: Grey) -> Grey:
    """For each column, the darkness that runs through nearly all of it, with a margin where it stands out."""
    bands = np.array_split(darkness[::2], min(_BANDS, len(darkness[::2])))
    means = np.vstack([cv2.reduce(band, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F) for band in bands])
    narrow = cv2.morphologyEx(means, cv2.MORPH_TOPHAT, np.ones((1, _WIDEST_STREAK), np.uint8))
    usual = np.median(np.sort(means, axis=0)[len(bands) // 5])
    through = np.sort(narrow, axis=0)[len(bands) // 5]
    excess = np.maximum(through - np.median(through), 0)
    widened = np.max([excess, np.roll(excess, 1) / 2, np.roll(excess, -1) / 2], axis=0)
    return np.asarray(np.minimum(np.rint(usual + 1.3 * widened), 255), np.uint8)
