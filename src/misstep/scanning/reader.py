"""From one picture to the answers on each page in it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from misstep.quizzes.doubts import Doubt, DoubtReason
from misstep.quizzes.page_maps import AnswerArea, PageCode
from misstep.quizzes.scanned_pages import PageFinder, PictureResult, PrintedPage, ScannedPage, Skipped
from misstep.records import InputError
from misstep.scanning.answers import read_answers
from misstep.scanning.bubbles import PIXELS_PER_MM
from misstep.scanning.darkness import darkness_of, paper_of
from misstep.scanning.flattening import Flattening, flatten
from misstep.scanning.ink import PageInk, slices
from misstep.scanning.perspective import Placement, black_squares, likely_placements, scale_of
from misstep.scanning.pictures import Grey, PictureInFile, reduced, shrunk
from misstep.scanning.qr_codes import Points, find_codes

_LONG_SIDE = 2100  # pixels, which is about 180 dpi for a page that fills the picture
_LONG_SIDE_FOR_SMALL_PAGES = 3600
_COARSEST = 2.7  # pixels per millimetre
_BLURRIEST = 2.0  # pixels of the flat page
_ENOUGH_MATCHED, _FEWEST_MATCHED = 0.6, 0.25
_HEADER = 25  # millimetres
_A4 = (210, 297)
_TALLEST_CROP = 110  # millimetres

cv2.setNumThreads(1)  # Pages are already read side by side, and OpenCV's own threads would add a tenth to the CPU.


class _Layers(NamedTuple):
    """A picture and its name. `paper` is its lighting, and `darkness` is the print and ink that are left without it."""

    source: str
    grey: Grey
    paper: Grey
    darkness: Grey


class _UnreadableError(Exception):
    """A page gives no answers. The message says why, and ends a sentence that begins with the page's name."""


def read_picture(picture: PictureInFile, finder: PageFinder) -> list[PictureResult]:
    """What became of each page in a picture. There is usually one, but a copier can put two on a side."""
    try:
        grey = picture.load(_LONG_SIDE)
        if _is_blank(grey):
            return [Skipped.blank(picture.name)]
        codes = find_codes(grey)
        is_small = not codes or min(map(scale_of, codes.values())) < 0.7 * PIXELS_PER_MM
        if is_small and max(grey.shape) >= _LONG_SIDE - 1:
            closer = picture.load(_LONG_SIDE_FOR_SMALL_PAGES)
            if len(closer_codes := find_codes(closer)) >= max(1, len(codes)):
                grey, codes = closer, closer_codes
    except InputError as error:
        return [Skipped(picture.name, str(error).removeprefix(f"{picture.name}: "))]
    if not codes:
        return [finder.without_code(picture.name, has_corner_marks=_has_corner_marks(grey))]
    return list(_read_pages(grey, codes, finder, picture.name))


def _read_pages(
    grey: Grey, codes: Mapping[PageCode, Sequence[Points]], finder: PageFinder, source: str
) -> Iterator[PictureResult]:
    scale = min(map(scale_of, codes.values()))
    if scale > 1.4 * PIXELS_PER_MM:  # Flattening samples pixels, and would skip over fine lines.
        factor = 1.1 * PIXELS_PER_MM / scale
        grey, scale = shrunk(grey, factor), scale * factor
        codes = {code: [corners * factor for corners in places] for code, places in codes.items()}
    paper = paper_of(grey, scale)
    layers = _Layers(source, grey, paper, darkness_of(grey, paper))
    squares = black_squares(layers.darkness, scale)
    pages = {code: finder.find(code) for code in codes}
    placements = {
        code: likely_placements(codes[code], squares, _A4 if isinstance(page, str) else page.size)
        for code, page in pages.items()
    }
    for code, page in pages.items():
        if isinstance(page, str):
            yield Skipped(source, page)
            continue
        try:
            _check_on_top(code, placements)
            yield _read_page(layers, page, codes[code], placements[code])
        except _UnreadableError as error:
            yield Skipped(source, f"{page.name} {error}")


def _check_on_top(code: PageCode, placements: Mapping[PageCode, Sequence[Placement]]) -> None:
    """The code of a page that peeps out of a pile must not be given the marks of the page on top."""
    likeliest = {other: likely[0] for other, likely in placements.items() if likely}
    own = likeliest.pop(code, None)
    if own and any(map(own.may_lie_under, likeliest.values())):
        raise _UnreadableError("may lie under another page. If it has not been read, take it by itself.")


def _read_page(
    layers: _Layers, page: PrintedPage, qr_codes: Sequence[Points], placements: Sequence[Placement]
) -> ScannedPage:
    if scale_of(qr_codes) < _COARSEST:
        raise _UnreadableError("is too small to read. Take it again from closer, or scan it at 150 dpi or more.")
    if not page.areas:
        return ScannedPage(page, layers.source, {})
    in_view = [placement for placement in placements if not placement.is_covered(layers.grey)]
    if (flattening := _best_flattening(layers.darkness, in_view, page)) is None:
        raise _UnreadableError("cannot be lined up. Take it again, flat and sharp, with all four corners in view.")
    ink = PageInk(flattening.apply(layers.darkness), flattening.apply(layers.paper), page.areas, page.size)
    if ink.print.blur > _BLURRIEST:
        raise _UnreadableError("is too blurred to read. Take it again.")
    answers = read_answers(ink, page.areas)
    hidden = sum(isinstance(answer, Doubt) and answer.reason is DoubtReason.HIDDEN for answer in answers.values())
    if hidden > len(answers) / 2 and hidden > 1:
        raise _UnreadableError("is mostly covered, in glare or out of the picture. Take it again.")
    if hidden and len(qr_codes) == 1:
        # A page on top whose own codes cannot be read may line up with this one, but for a row or a column.
        raise _UnreadableError(
            "is partly covered, or lies under another page. Take it again by itself, with both QR codes in view."
        )
    crops = {area.place: _crop(layers.grey, flattening, area) for area in page.areas}
    return ScannedPage(page, layers.source, answers, crops)


def _best_flattening(darkness: Grey, placements: Sequence[Placement], page: PrintedPage) -> Flattening | None:
    best = None
    for placement in placements:
        flattening = flatten(darkness, placement.homography, page.areas, page.size)
        if flattening.matched >= _ENOUGH_MATCHED:
            return flattening
        if flattening.matched >= (best.matched + 0.1 if best else _FEWEST_MATCHED):
            best = flattening
    return best


def _crop(grey: Grey, flattening: Flattening, area: AnswerArea) -> bytes:
    """A question as the student left it, as a JPEG. The student's name is never in it."""
    left, top, right, bottom = area.bounds
    first_bubble = min(y for _, y in area.bubbles)
    rows, columns = slices((left, max(top, min(bottom - _TALLEST_CROP, first_bubble - 8), _HEADER), right, bottom))
    crop = flattening.apply(grey, rows)[:, columns]
    brightened = cv2.convertScaleAbs(crop, alpha=250 / max(float(np.percentile(crop[::4, ::4], 90)), 50))
    return cv2.imencode(".jpg", brightened, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes()


def _rough_darkness(grey: Grey) -> tuple[Grey, float]:
    """The darkness of a small copy, and its pixels per millimetre if a page nearly fills it."""
    small = reduced(grey, max(1, round(max(grey.shape) / 700)))
    scale = max(small.shape) / 330
    return darkness_of(small, paper_of(small, scale)), scale


def _is_blank(grey: Grey) -> bool:
    """Whether there is no print. The edges are left out, since a copier shows the paper's edge and its holes."""
    darkness = _rough_darkness(grey)[0]
    height, width = darkness.shape
    inner = darkness[height // 40 : height - height // 40, width // 12 : width - width // 12]
    return bool(np.mean(inner > 50) < 0.0003)


def _has_corner_marks(grey: Grey) -> bool:
    """Whether black squares are spread as widely as those of a paper are."""
    darkness, scale = _rough_darkness(grey)
    squares = black_squares(darkness, scale).astype(np.float32)
    return len(squares) >= 3 and cv2.contourArea(cv2.convexHull(squares)) > 0.35 * darkness.size
