"""What a stem's words suggest before its key is looked at, in case the key is wrong.

Some reading reaches most wrong keys, such as the discount in place of the sale price. But the two learned readers
together often find another answer far likelier.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.maths.values import runs_past
from misstep.problems import RIGHT, Problem
from misstep.reading.kinds.matching import STORY, KindMatcher
from misstep.reading.readers.kinds import tried_matches
from misstep.reading.readers.reading import GUESSED
from misstep.reading.readers.stories import story_answers


class Bar(NamedTuple):
    """The chance that another answer must have, and how many times likelier than the key it must be."""

    chance: float
    odds: float


WITHHELD = Bar(chance=0.2, odds=5)
"""Such an answer is never offered as an option."""
REPORTED = Bar(chance=0.3, odds=8)
"""The teacher is also asked to check the key, and a student who gives that answer is not marked wrong."""
DOUBTED = Bar(chance=0.6, odds=40)
"""The question is no longer understood."""
LEAST_CHANCE = 0.01


def with_likelier_answers(problem: Problem, matcher: KindMatcher) -> Problem:
    """The problem without trust in its key, as far as the readers find other answers likelier."""
    chances: dict[Hashable, float] = defaultdict(float)
    answers: dict[Hashable, Term] = {}
    for answer, chance in _answers(matcher):
        identity = RIGHT if problem.marker.reaches(answer) else problem.marker.identity(answer)
        chances[identity] += chance
        answers.setdefault(identity, answer)
    of_the_key = chances.pop(RIGHT, 0)
    if problem.is_understood and problem.readings[0].reader == "vocabulary" and not of_the_key:
        return problem  # A reader that gives no chances found the key, as that of clock times does.
    likeliest_first = sorted(chances, key=chances.__getitem__, reverse=True)

    def past(bar: Bar) -> list[Term]:
        least = max(bar.chance, bar.odds * of_the_key)
        return [answers[identity] for identity in likeliest_first if chances[identity] >= least]

    problem = replace(problem, withheld=(*problem.withheld, *past(WITHHELD)))
    reported = [answer for answer in past(REPORTED) if _is_like_the_key(answer, problem)]
    if not reported or not problem.is_understood:  # Any other question is already listed to be checked.
        return problem
    readings = problem.readings
    if reported[0] in past(DOUBTED):
        readings = tuple(reading._replace(confidence=GUESSED) for reading in readings)
    return replace(problem, readings=readings, rival_key=reported[0])


def _answers(matcher: KindMatcher) -> Iterator[tuple[Term, float]]:
    """Answers with their chances, by the kinds of question and by a story's arithmetic. An answer may come twice."""
    problem, of_the_key = matcher.problem, 0.0
    for match, result in tried_matches(matcher):
        reaches_the_key = problem.marker.reaches(result)
        of_the_key += match.chance * reaches_the_key
        if reaches_the_key or match.chance >= LEAST_CHANCE:
            yield result, match.chance
    is_a_story = matcher.chance_of(STORY)
    if is_a_story >= LEAST_CHANCE and WITHHELD.odds * of_the_key < 1 - of_the_key:  # Otherwise it could change nothing.
        yield from ((answer, is_a_story * chance) for answer, chance in story_answers(matcher))


def _is_like_the_key(answer: Term, problem: Problem) -> bool:
    """Whether a teacher could have meant this answer. Nobody sets a story whose count is -4 or 2.857."""
    key, answer = problem.key.value, problem.key.bare(answer)
    amount, right = number(answer), number(key)
    if amount is None or right is None:
        return answer.head == key.head
    is_untidy = isinstance(key, t.Whole) and runs_past(amount, 0 if problem.key.unit is None else 2)
    return not is_untidy and (amount > 0 or right <= 0)
