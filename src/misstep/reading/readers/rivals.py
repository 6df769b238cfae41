"""Choosing between a kind of question and a story's plain arithmetic, where both reach the key."""

from collections.abc import Iterable, Iterator
from itertools import cycle

from misstep.engine.tree import result_of
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.problems import Reading
from misstep.reading.kinds.matching import STORY, KindMatcher
from misstep.reading.readers.reading import GUESSED
from misstep.reading.readers.stories import story_readings

FAR_LIKELIER = 10
"""The story's arithmetic is consulted if the stem is this many times likelier to be a story than to be of the kind."""
_FACTORS = (7, 2, 13, 3, 5, 11)


def unless_a_story_disagrees(readings: Iterable[Reading], matcher: KindMatcher) -> Iterator[Reading]:
    """The readings, without trust in an unlikely kind that agrees with a trusted story only for these numbers.

    Taking 1475 eggs from 2350 leaves the same as packing them in crates of 1475 does.
    """
    for reading in readings:
        is_unlikely = FAR_LIKELIER * reading.weight < matcher.chance_of(STORY)
        if is_unlikely and reading.is_trusted and not reading.literal and _reaches_the_key(reading, matcher):
            story = next(story_readings(matcher), None)
            if story and story.is_trusted and _disagree(reading.term, story.term, matcher):
                reading = reading._replace(confidence=GUESSED)
        yield reading


def _reaches_the_key(reading: Reading, matcher: KindMatcher) -> bool:
    result = result_of(reading.term)
    return result is not None and matcher.problem.marker.reaches(result)


def _disagree(first: Term, second: Term, matcher: KindMatcher) -> bool:
    """Whether two calculations come to different numbers when each of the stem's is scaled by a factor of its own."""
    written = (given.term for given in matcher.clues.numbers if not given.spare and isinstance(given.term, t.Num))
    scaled: dict[Term, Term] = {
        old: t.point_at(old.digits * factor, old.places) for old, factor in zip(written, cycle(_FACTORS))
    }
    results = [result_of(term.rewrite(lambda node: scaled.get(node, node))) for term in (first, second)]
    amounts = {number(result) if result else None for result in results}
    return len(amounts) == 2 and None not in amounts
