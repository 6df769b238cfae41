"""Taking the lighting out of a picture, so that what is left is print and ink."""

import cv2
import numpy as np

from misstep.scanning.pictures import Grey

_WIDEST_MARK = 11  # millimetres. Anything dark that is wider is a shadow, a thumb or the desk.


def darkness_of(picture: Grey, pixels_per_mm: float) -> Grey:
    """How much darker each pixel is than the paper round it, from 0 for paper to 255 for black."""
    side = round(_WIDEST_MARK * pixels_per_mm) | 1
    # A closing follows the sharp edge of a shadow, which a blur would smear into a dark band.
    paper = cv2.morphologyEx(cv2.blur(picture, (5, 5)), cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    darkness = np.asarray(255 - cv2.divide(picture, np.maximum(paper, 1), scale=255), np.uint8)
    return _without_streaks(darkness)


def _without_streaks(darkness: Grey) -> Grey:
    """Dirt on a copier's glass draws a line along the whole of a row or a column, as no print or handwriting does."""
    columns = np.percentile(darkness[::24], 20, axis=0).astype(np.uint8)
    rows = np.percentile(darkness[:, ::24], 20, axis=1).astype(np.uint8)
    return np.asarray(cv2.subtract(darkness, np.maximum(columns[None, :], rows[:, None])))
