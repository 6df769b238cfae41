"""Asking the typesetter where each letter falls, and drawing the marks by which a scan of the page is read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import segno

from misstep.formats.exports.typst import Texts, evaluate
from misstep.quizzes import page_maps
from misstep.quizzes.page_maps import AnswerArea, Box, PageCode, PageMap, Point

PAGE_SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGINS = "margins.json"
"""The file from which papers.typ takes each paper's name and codes."""

_SIDE_MARGIN = 8.0
_BELOW_OPTIONS = 4.0
_LANDMARKS = """query(<landmark>).map(landmark => {
  let (page, x, y) = landmark.location().position()
  (..landmark.value, page, x.mm(), y.mm())
})"""


class _Landmark(NamedTuple):
    """The `start` or `end` corner of a paper, a question, a bubble or a text, as papers.typ reports it."""

    kind: str
    corner: str
    page: int
    x: float
    y: float


@dataclass
class _Question:
    """The landmarks of one question. Each bubble and text has a start and an end."""

    start: _Landmark
    bubbles: list[tuple[_Landmark, _Landmark]] = field(default_factory=list)
    texts: list[tuple[_Landmark, _Landmark]] = field(default_factory=list)


def scanning_marks(size: Point) -> dict[str, object]:
    """The sizes and places that papers.typ shares with the reader of scans."""
    return {
        "bubble_radius": page_maps.BUBBLE_RADIUS,
        "corner_marks": page_maps.corner_marks(size),
        "corner_mark_side": page_maps.CORNER_MARK_SIDE,
        "qr_boxes": page_maps.qr_boxes(size),
        "qr_side": page_maps.QR_SIDE,
    }


def qr_codes(page_map: PageMap, paper: str) -> list[str]:
    """For each page of one student's paper, its code as SVG."""
    map_code = page_map.code
    codes = (PageCode(page_map.sheet, paper, map_code, page) for page in range(1, len(page_map.pages) + 1))
    # Trying every mask would take most of the time, and the standard allows any of them.
    symbols = (segno.make_qr(str(code), error="Q", mask=2) for code in codes)
    return [
        symbol.svg_inline(border=0).replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"') for symbol in symbols
    ]


def map_sheets(data: Mapping[str, Any], size: Point, texts: Texts, pictures: Mapping[str, bytes]) -> dict[str, PageMap]:
    """The page map of each of the `papers` in the data for papers.typ."""
    files = {**pictures, MARGINS: b"null"}
    landmarks = [_Landmark(*values) for values in evaluate("papers.typ", data, texts, files, _LANDMARKS)]
    papers = zip(data["papers"], _questions_by_paper(landmarks), strict=True)
    return {code: _page_map(code, size, questions) for code, questions in papers}


def _questions_by_paper(landmarks: Sequence[_Landmark]) -> list[list[_Question]]:
    """Each paper's questions, with pages counted from that paper's first, which is 0."""
    papers: list[list[_Question]] = []
    for landmark in landmarks:
        if landmark.kind == "paper":
            first_page = landmark.page
            papers.append([])
            continue
        landmark = landmark._replace(page=landmark.page - first_page)
        if landmark.kind == "question":
            papers[-1].append(_Question(landmark))
        elif landmark.corner == "start":
            start = landmark
        else:
            question = papers[-1][-1]
            (question.bubbles if landmark.kind == "bubble" else question.texts).append((start, landmark))
    return papers


def _page_map(sheet: str, size: Point, questions: Sequence[_Question]) -> PageMap:
    """A question whose letters fall on two pages has no area, so its answer has to be typed."""
    pages: list[list[AnswerArea]] = [[] for _ in range(max(end.page for _, end in questions[-1].texts) + 1)]
    for place, question in enumerate(questions):
        page = question.bubbles[0][0].page
        if all(start.page == page for start, _ in question.bubbles):
            pages[page].append(_answer_area(place, question, page, size))
    return PageMap(sheet, size, tuple(map(tuple, pages)))


def _answer_area(place: int, question: _Question, page: int, size: Point) -> AnswerArea:
    texts = tuple(_boxes_on(page, question.texts, size))
    bubbles = list(_boxes_on(page, question.bubbles, size))
    top = min(box[1] for box in (*texts, *bubbles))
    bottom = min(max(box[3] for box in (*texts, *bubbles)) + _BELOW_OPTIONS, size[1])
    centres = tuple((round((box[0] + box[2]) / 2, 1), round((box[1] + box[3]) / 2, 1)) for box in bubbles)
    return AnswerArea(place, _rounded(_SIDE_MARGIN, top - 2, size[0] - _SIDE_MARGIN, bottom), centres, texts)


def _boxes_on(page: int, spans: Sequence[tuple[_Landmark, _Landmark]], size: Point) -> Iterator[Box]:
    """The parts of some spans that lie on a page. One that runs over a page break is taken to reach the edge."""
    for start, end in spans:
        if start.page == end.page == page:
            yield _rounded(start.x, start.y, end.x, end.y)
        elif start.page <= page <= end.page:
            yield _rounded(0, start.y if start.page == page else 0, size[0], end.y if end.page == page else size[1])


def _rounded(left: float, top: float, right: float, bottom: float) -> Box:
    return round(left, 1), round(top, 1), round(right, 1), round(bottom, 1)
