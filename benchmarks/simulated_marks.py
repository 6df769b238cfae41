"""Simulated pen and pencil strokes on a printed page. They are drawn from formulas, and are not real handwriting.

The `HELD_OUT` styles were not used in developing the reader, and must not be. All the others were.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from misstep.quizzes.handout import LETTERS
from misstep.quizzes.page_maps import BUBBLE_RADIUS, AnswerArea

PIXELS_PER_MM = 8

Strokes = list[np.ndarray]
"""Lines of points, in millimetres from a bubble's centre."""
Style = Callable[[Generator], Strokes]


def _turned(random: Generator, points: object, most: float) -> np.ndarray:
    angle = random.uniform(-most, most)
    return np.array(points, float) @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def _zigzag(random: Generator, radius: float, gap: float) -> Strokes:
    across = np.arange(-radius + gap / 2, radius, gap / 2)
    along = np.sqrt(radius**2 - across**2) * (-1) ** np.arange(len(across)) + random.normal(0, 0.2, len(across))
    return [_turned(random, np.column_stack([across, along]), np.pi)]


def _loops(random: Generator, first: float, last: float, turns: float, squash: float = 0.15) -> Strokes:
    angles = np.linspace(0, 2 * np.pi * turns, round(24 * turns) + 2) + random.uniform(0, 7)
    radii = np.linspace(first, last, len(angles))
    stretch = 1 + random.uniform(0, squash)
    return [_turned(random, np.column_stack([radii * np.cos(angles) * stretch, radii * np.sin(angles)]), np.pi)]


def fill(random: Generator) -> Strokes:
    return _zigzag(random, BUBBLE_RADIUS * random.uniform(0.8, 1.12), random.uniform(0.3, 0.8))


def tick(random: Generator) -> Strokes:
    return [_turned(random, [(-1.7, 0), (-0.5, 1.5), (2.6, -2.8)], 0.25) * random.uniform(0.85, 1.7)]


def cross(random: Generator, smallest: float = 1.6, largest: float = 3.2) -> Strokes:
    size = random.uniform(smallest, largest)
    return [_turned(random, [(-size, -size * side), (size, size * side)], 0.2) for side in (1, -1)]


def ring(random: Generator) -> Strokes:
    radius = random.uniform(3.1, 4.7)
    return _loops(random, radius, radius * random.uniform(0.9, 1.12), random.uniform(0.85, 1.2))


def scribble(random: Generator) -> Strokes:
    return [stroke for _ in range(2) for stroke in _zigzag(random, random.uniform(4.0, 5.5), random.uniform(1.0, 2.0))]


def large_cross(random: Generator) -> Strokes:
    return cross(random, 3.6, 4.6)


def spiral(random: Generator) -> Strokes:
    return _loops(random, 0.2, BUBBLE_RADIUS * random.uniform(0.8, 1.1), random.uniform(4, 8))


def slash(random: Generator) -> Strokes:
    return [_turned(random, [(-2.2, 2.6), (2.2, -2.6)], 0.4) * random.uniform(0.9, 1.5)]


def left_handed_tick(random: Generator) -> Strokes:
    return [_turned(random, [(1.6, -0.4), (0.7, 1.4), (-0.8, 0), (-3.2, -2.4)], 0.3) * random.uniform(0.9, 1.6)]


def double_ring(random: Generator) -> Strokes:
    return _loops(random, random.uniform(3, 3.8), random.uniform(3.8, 4.8), random.uniform(1.8, 2.6), 0.3)


def blob(random: Generator) -> Strokes:
    return _loops(random, 0.1, random.uniform(1.4, 1.9), 5)


def square(random: Generator) -> Strokes:
    return [_turned(random, [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1.1)], 0.2) * random.uniform(3, 4)]


def traced_circle(random: Generator) -> Strokes:
    return _loops(random, BUBBLE_RADIUS, BUBBLE_RADIUS * random.uniform(1, 1.15), random.uniform(1, 2))


def struck_through(random: Generator) -> Strokes:
    return [_turned(random, [(-5.5, y), (5, y)], 0.2) for y in (-1.2, 0, 1.2)]


def looped_scribble(random: Generator) -> Strokes:
    return [stroke + random.normal(0, 1.3, 2) for _ in range(4) for stroke in _loops(random, 1.5, 3.8, 2.5, 0.5)]


def hatching(random: Generator) -> Strokes:
    return [_turned(random, [(x - 1.2, 2.2), (x + 1.2, -2.2)], 0.15) for x in np.linspace(-1.6, 1.6, 5)]


def overfill(random: Generator) -> Strokes:
    return [line * (1, random.uniform(0.8, 1.1)) for line in _zigzag(random, random.uniform(3, 3.7), 0.6)]


def asterisk(random: Generator) -> Strokes:
    return [_turned(random, [(-x, -y), (x, y)], 0.15) for x, y in ((0, 2.6), (2.3, 1.3), (2.3, -1.3))]


def hooked_tick(random: Generator) -> Strokes:
    points = [(-2.6, -0.4), (-2, 1), (-1.2, 1.8), (0.2, 0.4), (2.4, -2), (4.6, -3.2), (5.4, -2.8)]
    return [_turned(random, points, 0.2) * random.uniform(0.8, 1.4)]


def small_ring(random: Generator) -> Strokes:
    return _loops(random, random.uniform(1.5, 2), random.uniform(1.5, 2.1), random.uniform(0.9, 1.4))


def half_fill(random: Generator) -> Strokes:
    return [line[: len(line) // 2] for line in fill(random)]


def plus(random: Generator) -> Strokes:
    return [_turned(random, [(-x, -y), (x, y)], 0.2) * random.uniform(0.9, 1.3) for x, y in ((0, 2.6), (2.6, 0))]


def long_stroke(random: Generator) -> Strokes:
    return [_turned(random, [(-5, 3), (9, -3), (-4.5, 2)], 0.2)]


def wavy_line(random: Generator) -> Strokes:
    return [_turned(random, [(x, 2 * (-1) ** n) for n, x in enumerate(np.linspace(-5, 8, 14))], 0.15)]


def bar(random: Generator) -> Strokes:
    return [_turned(random, [(-2.8, -0.3), (2.8, 0), (-2.6, 0.3)], 0.25) * random.uniform(0.8, 1.2)]


def hasty_fill(random: Generator) -> Strokes:
    angles = np.cumsum(random.uniform(2, 4.2, random.integers(14, 30)))
    radii = random.uniform(2.4, 3.4) * random.uniform(0.75, 1.1, len(angles))
    return [np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])]


def outlined_fill(random: Generator) -> Strokes:
    radius = random.uniform(2.4, 3.4)
    return _loops(random, radius, radius, 1.1) + _zigzag(random, radius, random.uniform(0.6, 1.2))


def oval(random: Generator) -> Strokes:
    return [_turned(random, line * (random.uniform(1.2, 1.5), 1), 0.5) for line in _loops(random, 3.1, 3.5, 1.1, 0)]


def joined_cross(random: Generator) -> Strokes:
    points = [(-1, -1), (1, 1), (1.3, 0.4), (1.3, -0.4), (1, -1), (-1, 1)]
    return [_turned(random, points, 0.25) * random.uniform(1.7, 2.8)]


def retraced_tick(random: Generator) -> Strokes:
    (line,) = tick(random)
    return [line + random.normal(0, 0.3, line.shape) for _ in range(random.integers(2, 4))]


def vee(random: Generator) -> Strokes:
    return [_turned(random, [(-2, -2.2), (0, 2), (2.2, -2.6)], 0.3) * random.uniform(0.8, 1.4)]


def grid(random: Generator) -> Strokes:
    lines = [[(-4.8, y), (4.8, y)] for y in (-1.5, 1.5)] + [[(x + 0.8, -4.5), (x - 0.8, 4.5)] for x in (-1.5, 1.5)]
    return [_turned(random, line, 0.2) for line in lines]


def figure_of_eight(random: Generator) -> Strokes:
    angles = np.linspace(0, 2 * np.pi * random.uniform(2, 3), 70)
    points = np.column_stack([np.sin(angles), 0.5 * np.sin(2 * angles)]) * np.linspace(4, 6, len(angles))[:, None]
    return [_turned(random, points, 0.8)]


def block(random: Generator) -> Strokes:
    across = np.linspace(-2.3, 2.3, random.integers(9, 18))
    return [_turned(random, [(x, (-1) ** n * random.uniform(1.8, 2.6)) for n, x in enumerate(across)], 0.6)]


def flicked_fill(random: Generator) -> Strokes:
    (line,) = spiral(random)
    return [np.vstack([line, _turned(random, line[-1] * random.uniform(1, 1.7), 0.6)])]


def star(random: Generator) -> Strokes:
    angles = np.arange(6) * 0.8 * np.pi + random.normal(0, 0.1, 6)
    return [np.column_stack([np.sin(angles), -np.cos(angles)]) * random.uniform(2.3, 3.3)]


def backslash(random: Generator) -> Strokes:
    return [_turned(random, [(-2, -2.6), (0.2, -0.2), (1.8, 2.6)], 0.3) * random.uniform(0.9, 1.4)]


def lopsided_cross(random: Generator) -> Strokes:
    return [line * random.uniform(0.7, 1.3, (2, 1)) for line in cross(random, 1.8, 2.8)]


def swoosh(random: Generator) -> Strokes:
    return _loops(random, random.uniform(3, 3.6), random.uniform(4, 5), random.uniform(0.8, 1.35), 0.2)


def curly_tick(random: Generator) -> Strokes:
    points = [(-1.8, -0.8), (-1.2, 1), (-0.4, 1.7), (-1.2, 1.7), (-0.6, 0.4), (1, -1.5), (3, -2.8)]
    return [_turned(random, points, 0.3) * random.uniform(0.9, 1.5)]


def zed(random: Generator) -> Strokes:
    return [_turned(random, [(-4.5, -3), (4.5, -3), (-4.5, 0), (4.5, 0), (-4.5, 3), (4.5, 3)], 0.5)]


def coil(random: Generator) -> Strokes:
    angles = np.linspace(0, 2 * np.pi * random.uniform(4, 6), 80)
    return [_turned(random, np.column_stack([np.linspace(-4, 4, 80) + 1.5 * np.cos(angles), 3 * np.sin(angles)]), 0.4)]


class Styles(NamedTuple):
    """Ways to choose a letter, and ways to take one back."""

    choosing: tuple[Style, ...]
    cancelling: tuple[Style, ...]


USUAL = Styles((fill, tick, cross, ring), (scribble, large_cross))
ROUGH = Styles(
    (spiral, slash, left_handed_tick, double_ring, blob, square, traced_circle), (struck_through, looped_scribble)
)
AWKWARD = Styles((hatching, overfill, asterisk, hooked_tick, small_ring, half_fill, plus), (long_stroke, wavy_line))
HASTY = Styles((bar, hasty_fill, outlined_fill, oval, joined_cross, retraced_tick, vee), (grid, figure_of_eight))
HELD_OUT = Styles((block, flicked_fill, star, backslash, lopsided_cross, swoosh, curly_tick), (zed, coil))

KINDS = {"plain": 0.945, "blank": 0.02, "rubbed out": 0.015, "changed": 0.015, "double": 0.003, "cancelled": 0.002}
"""How often each thing happens to a question. These shares are assumed, not observed."""


class Truth(NamedTuple):
    """What a student meant: a letter, an empty text for a blank, or None where only the teacher can say.

    It `is_doubtful` if two letters are marked, a mark is crossed out, or there is writing but no mark.
    """

    meant: str | None
    kind: str
    is_doubtful: bool


@dataclass(frozen=True)
class Hand:
    """One student's way of marking. `width` is in millimetres, and `grain` is how patchy a pencil's line is."""

    choose: Style
    cancel: Style
    width: float
    darkness: float
    grain: float

    @classmethod
    def drawn(cls, random: Generator, styles: Styles) -> "Hand":
        """A pen, a pencil or, one time in ten, a hard pencil pressed lightly."""
        choose, cancel = (options[random.integers(len(options))] for options in styles)
        tool = random.random()
        if tool < 0.45:
            return cls(choose, cancel, random.uniform(0.28, 0.7), random.uniform(0.6, 0.95), 0.08)
        darkness = random.uniform(0.42, 0.7) if tool < 0.9 else random.uniform(0.25, 0.42)
        return cls(choose, cancel, random.uniform(0.35, 0.75), darkness, 0.3)

    def draw(self, page: np.ndarray, random: Generator, strokes: Strokes, centre: object, smear: float = 0.06) -> None:
        """Darken a page of lightness from 0 to 1. The hand misses the centre a little, and shakes."""
        origin = np.add(centre, np.clip(random.normal(0, 0.4, 2), -1, 1))
        lines = [(_shaken(random, stroke) + origin) * PIXELS_PER_MM for stroke in strokes]
        left, top = np.maximum(np.vstack(lines).min(axis=0).astype(int) - 16, 0)
        right, bottom = np.vstack(lines).max(axis=0).astype(int) + 16
        paper = page[top:bottom, left:right]
        ink = np.zeros(np.multiply(paper.shape, 3), np.uint8)
        points = [((line - (left, top)) * 3).astype(np.int32) for line in lines]
        cv2.polylines(ink, points, False, 255, round(self.width * PIXELS_PER_MM * 3))
        cover = cv2.resize(ink, paper.shape[::-1], interpolation=cv2.INTER_AREA) / 255
        pressure = self.darkness * random.uniform(0.85, 1.1) * (1 + self.grain * random.normal(size=cover.shape))
        paper *= 1 - np.clip(cv2.GaussianBlur(cover * pressure, (0, 0), smear * PIXELS_PER_MM), 0, 1)

    def answer(self, page: np.ndarray, random: Generator, area: AnswerArea, kind: str = "") -> Truth:
        """Do one of the `KINDS` of thing to a question, and sometimes scrawl some working beside it."""
        kind = kind or str(random.choice(list(KINDS), p=list(KINDS.values())))
        final, earlier = (int(option) for option in random.permutation(len(area.bubbles))[:2])
        if kind == "rubbed out":
            rubbed = replace(self, darkness=self.darkness * random.uniform(0.05, 0.3))
            rubbed.draw(page, random, self.choose(random), area.bubbles[earlier], smear=0.3)
        if kind in ("changed", "double", "cancelled"):
            self.draw(page, random, self.choose(random), area.bubbles[earlier])
        if kind in ("changed", "cancelled"):
            self.draw(page, random, self.cancel(random), area.bubbles[earlier])
        if kind not in ("blank", "cancelled"):
            self.draw(page, random, self.choose(random), area.bubbles[final])
        has_working = random.random() < 0.25 and self._scrawl(page, random, area)
        is_doubtful = kind in ("changed", "double", "cancelled") or (kind == "blank" and has_working)
        return Truth({"blank": "", "cancelled": "", "double": None}.get(kind, LETTERS[final]), kind, is_doubtful)

    def _scrawl(self, page: np.ndarray, random: Generator, area: AnswerArea) -> bool:
        """Write a few characters, with their middles 7 mm or more from every letter. Returns whether any fitted."""
        left, top, right, bottom = area.bounds
        start = random.uniform((left + 4, top + 3), (right - 30, bottom - 3))
        row = start + np.outer(range(random.integers(2, 8)), (3.2, 0))
        centres = [centre for centre in row if np.linalg.norm(np.subtract(area.bubbles, centre), axis=1).min() >= 7]
        for centre in centres:
            self.draw(page, random, [random.uniform((-1.2, -2), (1.2, 2), (4, 2))], centre)
        return bool(centres)


def _shaken(random: Generator, stroke: np.ndarray) -> np.ndarray:
    steps = np.linspace(0, len(stroke) - 1, 4 * len(stroke) - 3)
    points = np.column_stack([np.interp(steps, range(len(stroke)), axis) for axis in stroke.T])
    return points + random.normal(0, 0.06, points.shape)
