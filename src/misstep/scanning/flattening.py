"""Making a page flat. Paper curls and lenses bend, so each bubble is looked for near where perspective puts it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from misstep.quizzes.page_maps import AnswerArea, Point, corner_marks
from misstep.scanning.bubbles import HALF, PIXELS_PER_MM, patch_at, printed
from misstep.scanning.perspective import Homography, project
from misstep.scanning.pictures import Grey
from misstep.scanning.qr_codes import Points

_SEARCH = round(4.5 * PIXELS_PER_MM)  # Half of the least distance between two bubbles.
_GOOD_MATCH = 0.62
_WORST_DISAGREEMENT = 3.0  # standard deviations
_GRID_STEP = 24  # pixels


@dataclass(frozen=True, slots=True)
class Flattening:
    """For each pixel of the flat page, where it is in the picture: [rows, columns, 2].

    `matched` is the share of the page's bubbles that were recognised. Marked ones often are not.
    """

    sources: NDArray[np.float32]
    matched: float

    def apply(self, picture: Grey, rows: slice = slice(None)) -> Grey:
        return np.asarray(cv2.remap(picture, self.sources[rows], None, cv2.INTER_LINEAR))


def to_pixels(points: Sequence[Point]) -> NDArray[np.intp]:
    """The pixels of the flat page at some points."""
    return np.asarray(np.rint(np.array(points) * PIXELS_PER_MM), np.intp)


def flatten(darkness: Grey, homography: Homography, areas: Sequence[AnswerArea], size: Point) -> Flattening:
    """The flattening that puts the centre of each bubble on its own pixel."""
    centres = np.vstack([to_pixels(area.bubbles) for area in areas])
    options = [option for area in areas for option in range(len(area.bubbles))]
    width, height = to_pixels([size])[0]
    from_pixels = homography @ np.diag([1 / PIXELS_PER_MM, 1 / PIXELS_PER_MM, 1])
    page = cv2.warpPerspective(darkness, from_pixels, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    matches = np.array([_best_match(np.asarray(page), *bubble) for bubble in zip(centres, options, strict=True)])
    is_good = matches[:, 2] > _GOOD_MATCH
    points, shifts = _consistent(centres[is_good], matches[is_good, :2], to_pixels(corner_marks(size)))

    # The shifts are smooth, so they are worked out on a coarse grid, at the pixels where `resize` will put them.
    columns, rows = width // _GRID_STEP, height // _GRID_STEP
    xs, ys = (np.arange(columns) + 0.5) * width / columns - 0.5, (np.arange(rows) + 0.5) * height / rows - 0.5
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    shifted = grid + _covariance(grid, points) @ np.linalg.solve(_noisy_covariance(points), shifts)
    sources = project(from_pixels, shifted).reshape(rows, columns, 2).astype(np.float32)
    matched = (len(points) - len(corner_marks(size))) / len(centres)
    return Flattening(np.asarray(cv2.resize(sources, (width, height)), np.float32), matched)


def _best_match(page: NDArray[np.generic], centre: Sequence[int], option: int) -> tuple[float, float, float]:
    """How far across and down a bubble is from its `centre`, and its correlation with the printed one."""
    window = patch_at(page, centre, HALF + _SEARCH).astype(np.float32)
    scores = cv2.matchTemplate(window, printed(option, 1.0)[3:-3, 3:-3], cv2.TM_CCOEFF_NORMED)
    y, x = np.add(np.unravel_index(scores[1:-1, 1:-1].argmax(), np.subtract(scores.shape, 2)), 1)
    middle = len(scores) // 2
    return x - middle + _peak(*scores[y, x - 1 : x + 2]), y - middle + _peak(*scores[y - 1 : y + 2, x]), scores[y, x]


def _peak(before: float, at: float, after: float) -> float:
    """Where the parabola through three values is highest, from the middle one."""
    return float(np.clip((after - before) / max(2 * (2 * at - before - after), 1e-6), -0.5, 0.5))


def _consistent(centres: NDArray[np.intp], shifts: Points, corners: NDArray[np.intp]) -> tuple[Points, Points]:
    """The corners, which do not shift, and the bubbles whose shifts agree with those of the others."""
    points = np.vstack([corners, centres]).astype(float)
    shifts = np.vstack([np.zeros(corners.shape), shifts])
    while len(points) > len(corners):
        precision = np.linalg.inv(_noisy_covariance(points))
        # This is how far each shift is from what all the others predict, in standard deviations.
        surprise = (np.linalg.norm(precision @ shifts, axis=1) / np.sqrt(np.diag(precision)))[len(corners) :]
        if surprise.max() < _WORST_DISAGREEMENT:
            break
        points, shifts = (np.delete(array, len(corners) + surprise.argmax(), axis=0) for array in (points, shifts))
    return points, shifts


def _covariance(first: Points, second: Points) -> NDArray[np.float64]:
    """Shifts are a Gaussian process: a broad bend of about 2.5 mm, and creases of about 0.3 mm."""
    squared = np.square(first[:, :1] - second[:, 0]) + np.square(first[:, 1:] - second[:, 1])
    squared /= PIXELS_PER_MM**2
    bend, creases = 2.5**2 * np.exp(-squared / (2 * 80**2)), 0.3**2 * np.exp(-squared / (2 * 20**2))
    return np.asarray((bend + creases) * PIXELS_PER_MM**2)


def _noisy_covariance(points: Points) -> NDArray[np.float64]:
    return _covariance(points, points) + np.eye(len(points)) * (0.06 * PIXELS_PER_MM) ** 2
