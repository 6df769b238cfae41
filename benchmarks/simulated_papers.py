"""A made-up class's printed papers, page by page, ready for simulated marks."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from simulated_marks import PIXELS_PER_MM

import misstep
from misstep.formats.exports.handout_store import read_handouts
from misstep.quizzes.handout import Handout
from misstep.quizzes.scanned_pages import PrintedPage

_SHAPES = ("square", "rhombus", "kite", "rectangle")


def question(number: int) -> misstep.Question:
    """Most have their options in a row. Every fifth has them in two columns, or one above another."""
    if number % 5 < 4:
        first, second = 17 + 9 * number, 3 + number % 6
        return misstep.Question(f"Work out {first} × {second}", str(first * second))
    ending = "has equal sides" if number % 10 == 4 else "has four equal sides and four right angles too"
    key, *distractors = (f"A {shape} {ending}" for shape in _SHAPES)
    return misstep.Question(f"Which is true of shape {number}?", key, distractors=tuple(distractors))


def print_quiz(folder: Path, *, students: int, questions: int, **options: object) -> tuple[Handout, Path]:
    """Generate and export a quiz in a new folder. Returns its stored layout, and the PDF of its papers."""
    responses = [
        {
            "student": f"s{n:03}",
            "name": f"Pupil {n:03}",
            "question": "Work out 14 × 3",
            "answer": "42",
            "response": "32",
        }
        for n in range(1, students + 1)
    ]
    misstep.generate(questions=list(map(question, range(questions))), responses=responses, out=folder)
    misstep.export(folder, format="pdf", out=folder / "quiz.pdf", single_sided=True, **options)
    return read_handouts(folder)[-1], folder / "quiz.pdf"


def printed_pages(handout: Handout, papers: Path | bytes) -> Iterator[tuple[PrintedPage, np.ndarray]]:
    """Each page of a single-sided PDF of papers, and its lightness from 0 to 1."""
    maps = {page_map.sheet: page_map for page_map in handout.page_maps}
    pages = [
        PrintedPage(handout, seat, maps[seat.sheet], number)
        for seat in handout.seats
        for number in range(1, len(maps[seat.sheet].pages) + 1)
    ]
    with pdfium.PdfDocument(papers) as document:
        for page, printed in zip(pages, document, strict=True):
            picture = printed.render(scale=PIXELS_PER_MM * 25.4 / 72, grayscale=True).to_pil()
            yield page, np.asarray(picture, np.float32) / 255
