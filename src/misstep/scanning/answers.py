"""Deciding what the ink at each question means. Anything but one plain mark, or clean paper, goes to the teacher."""

from cmath import phase
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from statistics import median, quantiles

from misstep.quizzes.doubts import Doubt, DoubtReason
from misstep.quizzes.handout import LETTERS
from misstep.quizzes.page_maps import BUBBLE_RADIUS, AnswerArea
from misstep.scanning.ink import BubbleInk, PageInk

# Levels are darkness, from 0 for paper to 1 for black.
_FAINTEST_TRACE = 0.06
_FAINTEST_MARK = 0.12
_LIGHT_MARK = 0.17
_RIVAL_SHARE = 0.22  # A trace that is fainter than this share of a clear mark is what a rubber left behind.

_SHORTEST_MARK, _LONGEST_MARK = 2.5, 17.0  # millimetres
_MOST_OUTSIDE_A_FILL = 0.9  # square millimetres
_MOST_OUTSIDE_ANY_MARK = 14.0
_SOLID = 0.55  # of the inside of a circle
_MOST_LARGER, _MOST_LARGER_FILL, _MOST_LONGER = 1.4, 1.65, 1.8  # times the student's other marks
_MOST_LARGER_TICK = 3.0
_TAIL_START = 3.8  # millimetres from the centre
_WIDEST_TAIL_ANGLE = 0.6  # radians
_FEWEST_FOR_A_HABIT = 3


def read_answers(ink: PageInk, areas: Sequence[AnswerArea]) -> dict[int, str | Doubt]:
    """For each question's place, its letter, an empty text for a blank, or a doubt.

    Each question is read alone. Its mark is then compared with the student's other marks on the page.
    """
    darkest = {place: max(bubbles, key=attrgetter("level")) for place, bubbles in ink.bubbles.items()}
    usual = median(bubble.level for bubble in darkest.values())
    answers = {area.place: _answer(ink, area, usual) for area in areas}
    chosen = {place: darkest[place] for place, answer in answers.items() if answer and isinstance(answer, str)}
    altered = _crossed_out(chosen)
    has_faint = any(isinstance(answer, Doubt) and answer.reason is DoubtReason.FAINT for answer in answers.values())
    if has_faint or any(bubble.level < _LIGHT_MARK for bubble in chosen.values()):
        # Where one mark barely shows, another may not show at all, and one that shows well may be scribbled out.
        answers = {place: answer or Doubt(DoubtReason.FAINT) for place, answer in answers.items()}
        altered |= {place for place, bubble in chosen.items() if bubble.level > 2 * usual}
    return answers | {place: Doubt(DoubtReason.ALTERED, str(answers[place])) for place in altered}


def _answer(ink: PageInk, area: AnswerArea, usual: float) -> str | Doubt:
    """`usual` is the level of the student's marks on this page."""
    bubbles = ink.bubbles[area.place]
    trace = _faintest_trace(ink, bubbles)
    darkest = max(bubble.level for bubble in bubbles)
    rival = max(trace, _RIVAL_SHARE * darkest)
    marked = [option for option, bubble in enumerate(bubbles) if bubble.level > rival]

    if not all(bubble.is_visible for bubble in bubbles):
        return _doubt(DoubtReason.HIDDEN, marked)
    if not marked:
        # What was taken for a shadow could be a highlighter's stroke, so it does not pass as a blank.
        beside = [option for option, bubble in enumerate(bubbles) if max(bubble.near_level, bubble.shading) > trace]
        if beside or ink.has_writing(area, max(1.5 * trace, _RIVAL_SHARE * usual)):
            return _doubt(DoubtReason.UNCLEAR, beside)
        could_be_lost_in_grain = trace > max(_FAINTEST_MARK, 0.5 * usual)
        return Doubt(DoubtReason.FAINT) if could_be_lost_in_grain else ""
    if len(marked) > 1:
        is_altered = any(_looks_crossed_out(bubbles[option]) for option in marked)
        return _doubt(DoubtReason.ALTERED if is_altered else DoubtReason.DOUBLE, marked)
    if darkest < max(_FAINTEST_MARK, 1.5 * trace):
        return _doubt(DoubtReason.FAINT, marked)

    (option,) = marked
    mark = ink.mark_at(area, option, max(trace, 0.3 * darkest))
    # A wide ring may brush the next circle. A tick that does so may have been meant for it.
    touched = [] if bubbles[option].is_ring else mark.touches
    if others := mark.stray_near + touched:
        return _doubt(DoubtReason.DOUBLE, [option, *others])
    if not _SHORTEST_MARK < mark.span < _LONGEST_MARK:
        return _doubt(DoubtReason.UNCLEAR, marked)
    return LETTERS[option]


def _faintest_trace(ink: PageInk, bubbles: Sequence[BubbleInk]) -> float:
    """The level above which darkness at a question is ink. Grain alone reaches about eight times its own mean."""
    return max(_FAINTEST_TRACE, 0.03 + 1.7 * ink.noise, 0.02 + 10 * max(bubble.grain for bubble in bubbles))


def _crossed_out(chosen: Mapping[int, BubbleInk]) -> set[int]:
    """The places of the marks that seem to have been taken back, though no other letter was marked."""
    if len(chosen) < _FEWEST_FOR_A_HABIT:
        return {place for place, bubble in chosen.items() if _looks_crossed_out(bubble)}
    return {
        place
        for place, bubble in chosen.items()
        if _breaks_habit(bubble, [other for other in chosen.values() if other is not bubble])
    }


def _breaks_habit(bubble: BubbleInk, others: Sequence[BubbleInk]) -> bool:
    """Whether a mark runs out of its circle in a way that the student's other marks do not."""
    if bubble.area_outside <= _MOST_OUTSIDE_A_FILL:
        return False
    _, usual_area, large_area = quantiles((other.area for other in others), method="inclusive")
    if bubble.area_sticking_out <= _MOST_OUTSIDE_A_FILL and bubble.share_filled > _SOLID:
        return bubble.area > _MOST_LARGER_FILL * usual_area
    if _has_usual_tail(bubble, others):
        return bubble.area > _MOST_LARGER_TICK * usual_area
    # A tick with a cross over it has no telling shape, but it is larger or longer than the others.
    usual_radius = median(other.radius for other in others)
    if bubble.area > _MOST_LARGER * large_area or bubble.radius > _MOST_LONGER * usual_radius:
        return True
    if not _looks_crossed_out(bubble):
        return False
    if bubble.area > _MOST_LARGER * usual_area:
        return True
    if bubble.is_ringed_and_struck and sum(other.is_ringed_and_struck for other in others) < len(others) / 2:
        return bubble.area_sticking_out > _MOST_OUTSIDE_A_FILL
    return bubble.area_sticking_out > _MOST_OUTSIDE_A_FILL + 2 * median(other.area_sticking_out for other in others)


def _has_usual_tail(bubble: BubbleInk, others: Sequence[BubbleInk]) -> bool:
    """Whether a mark leaves its circle on one side only, as a tick does, and on the same side as the others."""
    tail = bubble.direction_beyond(_TAIL_START)
    usual = sum(other.direction_beyond(BUBBLE_RADIUS) for other in others) / len(others)
    return abs(tail) > 0.9 and abs(usual) > 0.5 and abs(phase(tail / usual)) < _WIDEST_TAIL_ANGLE


def _looks_crossed_out(bubble: BubbleInk) -> bool:
    """A fill with strokes that run out of it, a scribble that is larger than the circle, or a ring struck through."""
    if bubble.is_ringed_and_struck:
        return True
    if bubble.share_filled > _SOLID:
        return bubble.area_outside > _MOST_OUTSIDE_A_FILL
    return bubble.share_filled > 0.25 and bubble.area_outside > _MOST_OUTSIDE_ANY_MARK


def _doubt(reason: DoubtReason, options: Iterable[int]) -> Doubt:
    return Doubt(reason, "".join(LETTERS[option] for option in sorted(set(options))))
