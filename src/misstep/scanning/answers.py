"""Deciding what the ink at each question means. Anything but one plain mark, or clean paper, goes to the teacher."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from statistics import median

from misstep.quizzes.doubts import Doubt, DoubtReason
from misstep.quizzes.handout import LETTERS
from misstep.quizzes.page_maps import AnswerArea
from misstep.scanning.ink import BubbleInk, PageInk

# Levels are darkness, from 0 for paper to 1 for black.
_FAINTEST_TRACE = 0.06
_FAINTEST_MARK = 0.12
_LIGHT_MARK = 0.17
_RIVAL_SHARE = 0.22  # A trace that is fainter than this share of a clear mark is what a rubber left behind.

_SHORTEST_MARK, _LONGEST_MARK = 2.5, 17.0  # millimetres
_MOST_OUTSIDE_A_FILL = 1.5  # square millimetres
_MOST_OUTSIDE_ANY_MARK = 14.0
_MOST_LARGER = 1.4
_FEWEST_FOR_A_HABIT = 3


def read_answers(ink: PageInk, areas: Sequence[AnswerArea]) -> dict[int, str | Doubt]:
    """For each question's place, its letter, an empty text for a blank, or a doubt.

    Each question is read alone. Its mark is then compared with the student's other marks on the page.
    """
    answers = {area.place: _answer(ink, area) for area in areas}
    darkest = {place: max(bubbles, key=attrgetter("level")) for place, bubbles in ink.bubbles.items()}
    chosen = {place: darkest[place] for place, answer in answers.items() if answer and isinstance(answer, str)}
    altered = _crossed_out(chosen)
    has_faint = any(isinstance(answer, Doubt) and answer.reason is DoubtReason.FAINT for answer in answers.values())
    if has_faint or any(bubble.level < _LIGHT_MARK for bubble in chosen.values()):
        # Where one mark barely shows, another may not show at all, and one that shows well may be scribbled out.
        answers = {place: answer or Doubt(DoubtReason.FAINT) for place, answer in answers.items()}
        usual = median(bubble.level for bubble in darkest.values())
        altered |= {place for place, bubble in chosen.items() if bubble.level > 2 * usual}
    return answers | {place: Doubt(DoubtReason.ALTERED, str(answers[place])) for place in altered}


def _answer(ink: PageInk, area: AnswerArea) -> str | Doubt:
    bubbles = ink.bubbles[area.place]
    trace = max(_FAINTEST_TRACE, 0.03 + 1.7 * ink.noise)
    darkest = max(bubble.level for bubble in bubbles)
    rival = max(trace, _RIVAL_SHARE * darkest)
    marked = [option for option, bubble in enumerate(bubbles) if bubble.level > rival]

    if not all(bubble.is_visible for bubble in bubbles):
        return _doubt(DoubtReason.HIDDEN, marked)
    if not marked:
        beside = [option for option, bubble in enumerate(bubbles) if bubble.near_level > trace]
        has_writing = beside or ink.writing_level(area) > 1.5 * trace
        return _doubt(DoubtReason.UNCLEAR, beside) if has_writing else ""
    if len(marked) > 1:
        is_altered = any(_looks_crossed_out(bubbles[option]) for option in marked)
        return _doubt(DoubtReason.ALTERED if is_altered else DoubtReason.DOUBLE, marked)
    if darkest < max(_FAINTEST_MARK, 1.5 * trace):
        return _doubt(DoubtReason.FAINT, marked)

    (option,) = marked
    mark = ink.mark_at(area, option, max(trace, 0.3 * darkest))
    # A wide ring may brush the next circle. A tick that does so may have been meant for it.
    if others := mark.stray_near + ([] if bubbles[option].is_ring else mark.touches):
        return _doubt(DoubtReason.DOUBLE, [option, *others])
    if not _SHORTEST_MARK < mark.span < _LONGEST_MARK:
        return _doubt(DoubtReason.UNCLEAR, marked)
    return LETTERS[option]


def _crossed_out(chosen: Mapping[int, BubbleInk]) -> set[int]:
    """The places of the marks that seem to have been taken back, though no other letter was marked."""
    places = {place for place, bubble in chosen.items() if _looks_crossed_out(bubble)}
    if len(chosen) < _FEWEST_FOR_A_HABIT:
        return places
    if len(places) > len(chosen) / 2:  # This is how the student marks.
        usual = median(chosen[place].area for place in places)
        places = {place for place in places if chosen[place].area > _MOST_LARGER * usual}
    # A tick with a cross over it has no telling shape, but it is larger than any of the student's other marks.
    *_, second, largest = sorted(chosen, key=lambda place: chosen[place].area)
    is_larger = chosen[largest].area > _MOST_LARGER * chosen[second].area
    return places | {largest} if is_larger and chosen[largest].area_outside > _MOST_OUTSIDE_A_FILL else places


def _looks_crossed_out(bubble: BubbleInk) -> bool:
    """A fill with strokes that run out of it, a scribble that is larger than the circle, or a ring struck through."""
    if bubble.is_ringed_and_struck:
        return True
    if bubble.share_filled > 0.55:
        return bubble.area_outside > _MOST_OUTSIDE_A_FILL
    return bubble.share_filled > 0.25 and bubble.area_outside > _MOST_OUTSIDE_ANY_MARK


def _doubt(reason: DoubtReason, options: Iterable[int]) -> Doubt:
    return Doubt(reason, "".join(LETTERS[option] for option in sorted(set(options))))
