"""What an unmarked bubble looks like: as it is printed, and as it comes out in a picture."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TypeAlias

import cv2
import numpy as np
import typst
from numpy.typing import NDArray

from misstep.quizzes.handout import LETTERS
from misstep.quizzes.page_maps import BUBBLE_RADIUS
from misstep.scanning.pictures import Pixel

Patch: TypeAlias = NDArray[np.float32]
"""Darkness from 0 to 1, [rows, columns], at `PIXELS_PER_MM`."""

PIXELS_PER_MM = 6
HALF = 22
"""A bubble's patch has this many pixels on each side of its centre."""
_SIDE = 2 * HALF + 1
_OVERSAMPLING = 4
_BLURS = (0.4, 0.6, 0.8, 1.0, 1.3, 1.6, 2.0, 2.5)  # standard deviations, in pixels
_SECTORS = 16
_FARTHEST_OFF = 8  # pixels


def polar(half: int, sectors: int) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """For each pixel of a square patch, its millimetres from the centre, and the sector that it lies in."""
    y, x = np.mgrid[-half : half + 1, -half : half + 1]
    return np.hypot(x, y) / PIXELS_PER_MM, ((np.arctan2(y, x) / (2 * np.pi) % 1) * sectors).astype(np.intp)


_RADII, _SECTOR = polar(HALF, _SECTORS)
_ROUND_THE_CIRCLE = abs(_RADII - BUBBLE_RADIUS) < 0.8
_ROUND_THE_LETTER = _RADII < 1.7
_ON_THE_CIRCLE = abs(_RADII - BUBBLE_RADIUS) < 0.2


def patch_at(page: NDArray[Pixel], centre: Sequence[int], half: int = HALF) -> NDArray[Pixel]:
    x, y = centre
    return page[y - half : y + half + 1, x - half : x + half + 1]


def quantile(values: NDArray[np.number], share: float) -> float:
    """On arrays as small as a patch, `np.quantile` takes many times longer."""
    return float(np.sort(values, axis=None)[int(share * values.size)])


@cache
def printed(option: int, blur: float) -> Patch:
    """The bubble of a question's first, second or later option."""
    return np.asarray(cv2.GaussianBlur(_typeset()[option], (0, 0), blur), np.float32)


@cache
def _typeset() -> list[Patch]:
    side = _SIDE / PIXELS_PER_MM
    source = (files("misstep.formats.exports") / "bubble.typ").read_text(encoding="utf-8") + (
        f"#set page(width: {side * len(LETTERS)}mm, height: {side}mm, margin: 0pt)\n"
        f"#grid(columns: ({side}mm,) * {len(LETTERS)}, rows: {side}mm, align: center + horizon, "
        f'.."{LETTERS}".clusters().map(letter => bubble(letter, {BUBBLE_RADIUS})))'
    )
    ppi = 25.4 * PIXELS_PER_MM * _OVERSAMPLING
    png = typst.compile(source.encode(), format="png", ppi=ppi, ignore_system_fonts=True)
    large = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert large is not None
    row = cv2.resize(large, (_SIDE * len(LETTERS), _SIDE), interpolation=cv2.INTER_AREA)
    return np.hsplit(1 - row.astype(np.float32) / 255, len(LETTERS))


class BubblePrint:
    """How the bubbles of one page came out. Most are unmarked, so their median shows the print alone."""

    def __init__(self, patches: Sequence[Patch]) -> None:
        # With two options, half of the bubbles are marked, so a value below the median is taken.
        self._circle = np.where(_ROUND_THE_CIRCLE, np.percentile(patches, 40, axis=0), 0).astype(np.float32)
        seen = self._circle[_ROUND_THE_CIRCLE]

        def fit(blur: float) -> tuple[float, float, float]:
            model = printed(0, blur)[_ROUND_THE_CIRCLE]
            weight = float(model @ seen / (model @ model))
            return float(np.square(weight * model - seen).sum()), blur, weight

        _, self.blur, self._weight = min(map(fit, _BLURS))
        self._usual_sectors = _circle_sectors(self._circle)
        self._darkest: dict[int, Patch] = {}

    def expected(self, option: int, patch: Patch) -> Patch:
        """The most darkness that print alone could give in a bubble's patch.

        Glare and weak toner make print lighter in places. Ink can darken the circle or the letter, but seldom copies
        both, so the lighter of the two gives the print's weight here.
        """
        model = self._weight * printed(option, self.blur)
        weight = min(_slope(model[zone], patch[zone]) for zone in (_ROUND_THE_CIRCLE, _ROUND_THE_LETTER))
        return self._darkest_print(option) * np.float32(np.clip(weight, 0.85, 1.8))

    def _darkest_print(self, option: int) -> Patch:
        """This allows for focus and alignment that vary over the page."""
        if option not in self._darkest:
            blurred = [self._weight * printed(option, self.blur * factor) for factor in (0.85, 1.2)]
            in_place = np.max([*blurred, self._circle], axis=0)
            # This allows for a tenth more toner, and a shift of 0.4 of a pixel.
            self._darkest[option] = 1.1 * (0.6 * in_place + 0.4 * cv2.dilate(in_place, np.ones((3, 3))))
        return self._darkest[option]

    def is_visible(self, patch: Patch) -> bool:
        """Whether the circle is there, marked or not. Glare, a thumb or a bad alignment takes part of it away."""
        return bool(np.sum(_circle_sectors(patch) < 0.25 * self._usual_sectors) <= 2)

    def located(self, page: Patch, centre: Sequence[int], option: int) -> Sequence[int]:
        """Where a bubble is. A marked one does not help to flatten the page, so a crease can leave it a little off."""
        if self.is_visible(patch_at(page, centre)):
            return centre
        model = self._weight * printed(option, self.blur)
        # Ink that is darker than the print is no better a match for it.
        window = np.minimum(patch_at(page, centre, HALF + _FARTHEST_OFF), model.max() / 2)
        x, y = cv2.minMaxLoc(cv2.matchTemplate(window, model, cv2.TM_CCORR))[3]
        return centre[0] + x - _FARTHEST_OFF, centre[1] + y - _FARTHEST_OFF


def _slope(model: Patch, seen: Patch) -> float:
    """How much darker the seen pixels get as the model's do. An even layer of ink makes no difference to it."""
    centred = model - model.mean()
    return float(centred @ seen / max(centred @ centred, 1e-6))


def _circle_sectors(patch: Patch) -> NDArray[np.float64]:
    """The darkness in each sector of the circle."""
    return np.asarray(np.bincount(_SECTOR[_ON_THE_CIRCLE], weights=patch[_ON_THE_CIRCLE]), np.float64)
