"""Finding the page codes in a picture."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from misstep.quizzes.page_maps import PageCode
from misstep.scanning.pictures import Grey

Points: TypeAlias = NDArray[np.float64]
"""[points, 2], as x and y."""

_QR_CODES = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCodeModel2)


def find_codes(picture: Grey) -> dict[PageCode, list[Points]]:
    """For each code, the corners of each place where it is seen, clockwise from its own top left."""
    for version, scale in _versions(picture):
        codes = defaultdict(list)
        for symbol in zxingcpp.read_barcodes(version, formats=_QR_CODES, try_invert=False):
            if code := PageCode.parse(symbol.text):
                at = symbol.position
                corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
                codes[code].append(np.array([(corner.x, corner.y) for corner in corners]) / scale)
        if codes:
            return codes
    return {}


def _versions(picture: Grey) -> Iterator[tuple[Grey, float]]:
    """The picture, then versions that undo speckle, blur and coarse pixels, each with its scale."""
    yield picture, 1
    smooth = cv2.GaussianBlur(picture, (0, 0), 1)
    yield np.asarray(smooth), 1
    sharp = cv2.addWeighted(smooth, 3, cv2.GaussianBlur(picture, (0, 0), 3), -2, 0)
    yield np.asarray(sharp), 1
    sharp = cv2.addWeighted(picture, 2.5, cv2.GaussianBlur(picture, (0, 0), 1.5), -1.5, 0)
    yield np.asarray(cv2.resize(sharp, None, fx=1.6, fy=1.6, interpolation=cv2.INTER_CUBIC)), 1.6
