"""Where a page lies in a picture, from its QR codes and its corner marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from misstep.quizzes.page_maps import CORNER_MARK_SIDE, QR_SIDE, Point, corner_marks, corners_of, qr_boxes
from misstep.scanning.pictures import Grey
from misstep.scanning.qr_codes import Points

Homography: TypeAlias = NDArray[np.float64]
"""[3, 3], from millimetres on the page to pixels in the picture."""

_CANDIDATES_FOR_A_MARK = 2
_WORST_FIT = 1.6  # millimetres, which allows for a curled corner
_MOST_GUESSES = 4


@dataclass(frozen=True, slots=True)
class Placement:
    """One way in which a page could lie. Points are in the picture, and `miss` is the fit's worst error in pixels.

    `outline` joins the corner marks. `unseen` has the places of the marks and codes that were not found.
    """

    homography: Homography
    outline: Points
    unseen: Points
    miss: float

    def is_covered(self, picture: Grey) -> bool:
        """Whether more landmarks are lacking than one torn corner or the edge of the picture would explain."""
        margin = 0.03 * max(picture.shape)
        in_picture = (self.unseen > margin) & (self.unseen < np.subtract(picture.shape[::-1], margin))
        return bool(in_picture.all(axis=1).sum() > 2)

    def may_lie_under(self, other: "Placement") -> bool:
        own, others = self.outline.astype(np.float32), other.outline.astype(np.float32)
        overlaps = cv2.intersectConvexConvex(own, others)[0] > 0.02 * cv2.contourArea(own)
        return overlaps and len(self.unseen) >= len(other.unseen)


def project(homography: Homography, points: Points) -> Points:
    return np.asarray(cv2.perspectiveTransform(points.reshape(-1, 1, 2), homography), np.float64).reshape(-1, 2)


def scale_of(qr_codes: Sequence[Points]) -> float:
    """Pixels per millimetre, near the QR codes."""
    return float(np.mean([cv2.contourArea(corners.astype(np.float32)) ** 0.5 for corners in qr_codes])) / QR_SIDE


def black_squares(darkness: Grey, pixels_per_mm: float) -> Points:
    """The centres of the solid shapes that could be corner marks."""
    side = CORNER_MARK_SIDE * pixels_per_mm
    width = max(1, round(side / 4)) | 1
    dark = cv2.threshold(cv2.blur(darkness, (3, 3)), 100, 255, cv2.THRESH_BINARY)[1]
    solid = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((width, width), np.uint8))
    centres = []
    for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, sides, _ = cv2.minAreaRect(outline)
        is_right_size = 0.5 * side < min(sides) and max(sides) < min(1.7 * side, 1.7 * min(sides))
        if is_right_size and cv2.contourArea(outline) > 0.75 * sides[0] * sides[1]:
            centres.append(centre)
    return np.array(centres, float).reshape(-1, 2)


def likely_placements(qr_codes: Sequence[Points], squares: Points, size: Point) -> list[Placement]:
    """The ways in which the page could lie. Those that account for the most landmarks come first."""
    printed = [np.array(corners_of(box)) for box in qr_boxes(size)]
    # A page's two codes are alike, so each order is tried. Any further ones belong to another copy of the page.
    matchings = [(printed, list(pair)) for pair in permutations(qr_codes[:4], 2)]
    matchings += [([box], [seen]) for box in printed for seen in qr_codes[:4]]
    placements: list[Placement] = []
    for on_page, in_picture in matchings:
        placements += _with_corner_marks(np.vstack(on_page), np.vstack(in_picture), squares, size)
        if any(not len(placement.unseen) for placement in placements):
            break
    return sorted(placements, key=lambda placement: (len(placement.unseen), placement.miss))[:_MOST_GUESSES]


def _with_corner_marks(on_page: Points, in_picture: Points, squares: Points, size: Point) -> Iterator[Placement]:
    """Each placement that fits some QR codes' corners and some of the squares."""
    scale = scale_of([in_picture[:4]])
    rough = _fit(on_page, in_picture, in_perspective=len(on_page) > 4)
    if rough is None or _worst_miss(rough, on_page, in_picture) > 2 * _WORST_FIT * scale:
        return
    marks = np.array(corner_marks(size))
    landmarks = np.vstack([marks, [corners_of(box)[0] for box in qr_boxes(size)]])
    candidates: list[list[int | None]] = []
    for mark, expected in zip(marks, project(rough, marks), strict=True):
        reach = (3 + 0.35 * np.linalg.norm(on_page - mark, axis=1).min()) * scale
        distances = np.linalg.norm(squares - expected, axis=1)
        # One code alone says little about where the far corners are, so more squares are tried there.
        is_far = len(on_page) == 4 and reach > 20 * scale
        nearest = np.argsort(distances)[: _CANDIDATES_FOR_A_MARK * (2 if is_far else 1)]
        candidates.append([*(int(square) for square in nearest if distances[square] < reach), None])
    for choice in product(*candidates):
        used = [place for place, square in enumerate(choice) if square is not None]
        sources = np.vstack([on_page, marks[used]])
        targets = np.vstack([in_picture, squares[[square for square in choice if square is not None]]])
        homography = _fit(sources, targets, in_perspective=len(on_page) > 4 or len(used) > 2)
        if homography is not None and (miss := _worst_miss(homography, sources, targets)) < _WORST_FIT * scale:
            is_seen = (landmarks[:, None] == sources).all(axis=2).any(axis=1)
            yield Placement(homography, project(homography, marks), project(homography, landmarks)[~is_seen], miss)


def _fit(on_page: Points, in_picture: Points, *, in_perspective: bool) -> Homography | None:
    """Landmarks that are few and close together say too little about perspective, so it is then left out."""
    if in_perspective:
        homography = cv2.findHomography(on_page, in_picture)[0]
        return None if homography is None else np.asarray(homography, np.float64)
    affine = np.linalg.lstsq(np.column_stack([on_page, np.ones(len(on_page))]), in_picture)[0]
    return np.vstack([affine.T, (0, 0, 1)])


def _worst_miss(homography: Homography, on_page: Points, in_picture: Points) -> float:
    return float(np.linalg.norm(project(homography, on_page) - in_picture, axis=1).max())
