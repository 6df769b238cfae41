"""Finds topics by name, by a teacher's own words or by Common Core code."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from misstep.quizzes.curriculum import OLDEST, YOUNGEST, Topic, all_topics
from misstep.quizzes.curriculum.ages import split_ages
from misstep.quizzes.curriculum.codes import Code, read_code
from misstep.quizzes.curriculum.words import stems_of
from misstep.records.settings import within

MAX_QUERY = 100
"""Only this many characters of a search are read."""
MIDDLE_AGE = 12
SAME_CLASS = 1
"""Topics that share a name go in one quiz if their teaching starts within this many years."""
SHORTEST_CORRECTED = 5
"""A shorter word is never taken for a misspelling, since it is one letter away from too many others."""

_NOT_COVERED = (
    *("bar charts", "tally charts", "line graphs", "scatter graphs", "stem and leaf", "cumulative frequency"),
    *("distance-time graphs", "telling the time", "number lines", "nets", "loci", "constructions", "congruence"),
    *("plans and elevations", "proof", "differential equations", "hypothesis testing"),
)
"""Usual topics whose questions need diagrams or written reasoning. Their words must not find some other topic."""


class Fit(IntEnum):
    """How well a topic fits a search, best first."""

    OWN_NAME = 0
    OTHER_NAME = 1  # or one of its codes
    WITHIN_OWN_NAME = 2
    WITHIN_OTHER_NAME = 3
    WITHIN_ITS_TEXT = 4  # each word is in one of its names or questions
    HOLDS_A_NAME = 5  # the search has other words too, but the name in it is one that few topics could mean
    SOME_WORDS = 6
    ANY = 7  # the search has no words


class TopicMatch(NamedTuple):
    """A topic that was found. Matches sort best first. `mismatch` counts the words that differ."""

    fit: Fit
    mismatch: int
    topic: Topic


class TopicSearch(NamedTuple):
    """The matches of a search, best first and for any age, and the ages that were asked for."""

    matches: list[TopicMatch]
    ages: range | None

    def years_from(self, topic: Topic) -> int:
        """How far a topic's ages are from those that were asked for."""
        return max(topic.ages[0] - self.ages[-1], self.ages[0] - topic.ages[-1], 0) if self.ages else 0

    def listed(self) -> list[Topic]:
        """The topics to show. Those that have only some of the words are shown only if none has them all."""
        suited = [match for match in self.matches if not self.years_from(match.topic)]
        return [match.topic for match in [match for match in suited if match.fit < Fit.SOME_WORDS] or suited]

    def best(self, worst_fit: Fit) -> list[Topic]:
        """The topics to write a quiz from: those that fit best, among those nearest to the ages."""
        matches = [match for match in self.matches if match.fit <= worst_fit]
        if not matches:
            return []
        # A topic that only mentions the words never takes the place of one that is named by them.
        named = [match for match in matches if match.fit < Fit.WITHIN_ITS_TEXT] or matches
        fewest_years = min(self.years_from(match.topic) for match in named)
        first, *others = (match for match in named if self.years_from(match.topic) == fewest_years)
        equals = [first.topic, *(match.topic for match in others if match.fit == first.fit == Fit.OTHER_NAME)]
        # A name such as "statistics" is used at every age, but one quiz is for one class.
        start = min((topic.ages.start for topic in equals), key=lambda age: (abs(age - MIDDLE_AGE), -age))
        return [topic for topic in equals if abs(topic.ages.start - start) <= SAME_CLASS]

    def nearest(self) -> list[Topic]:
        """The topics that have any of the words, whatever their ages."""
        return [match.topic for match in self.matches if match.fit < Fit.ANY]


def search(query: str = "", age: int | None = None) -> TopicSearch:
    """With no words, every topic matches. An `age` overrules any that the query names, as in "year 6 fractions"."""
    words, ages = split_ages(query[:MAX_QUERY])
    if age is not None:
        within("age", age, YOUNGEST, OLDEST)
        ages = range(age, age + 1)
    if is_not_covered(words):
        return TopicSearch([], ages)
    if code := read_code(words):
        return TopicSearch(
            [TopicMatch(Fit.OTHER_NAME, 0, topic) for topic in all_topics() if _has_code(topic, code)], ages
        )
    if not (stems := frozenset(map(_corrected, stems_of(words)))):
        return TopicSearch([TopicMatch(Fit.ANY, 0, topic) for topic in all_topics()], ages)
    matches = filter(None, (_match(topic, stems) for topic in all_topics()))
    return TopicSearch(sorted(matches, key=lambda match: (match.fit, match.mismatch, match.topic.ages.start)), ages)


def names_of(topic: Topic) -> tuple[str, ...]:
    return topic.name, *topic.names, *topic.parts


def _has_code(topic: Topic, code: Code) -> bool:
    return any(code.overlaps(own) for own in map(read_code, topic.codes) if own)


def _match(topic: Topic, stems: frozenset[str]) -> TopicMatch | None:
    own, others = stems_of(topic.name), [stems_of(name) for name in names_of(topic)]
    if stems == own:
        return TopicMatch(Fit.OWN_NAME, 0, topic)
    if part := next((part for part in topic.parts if stems_of(part) == stems), None):
        return TopicMatch(Fit.OTHER_NAME, 0, topic.part(part))
    if stems in others:
        return TopicMatch(Fit.OTHER_NAME, 0, topic)
    if stems <= own:
        return TopicMatch(Fit.WITHIN_OWN_NAME, len(own - stems), topic)
    if spare_words := [len(name - stems) for name in others if stems <= name]:
        return TopicMatch(Fit.WITHIN_OTHER_NAME, min(spare_words), topic)
    unnamed = stems.difference(*others)
    if unnamed <= _stems_in(exercise.text for exercise in topic.exercises) and unnamed != stems:
        return TopicMatch(Fit.WITHIN_ITS_TEXT, 2 * len(unnamed) + len(stems ^ own), topic)
    if spare_words := [len(stems - name) for name in others if name <= stems and _is_distinctive(name)]:
        return TopicMatch(Fit.HOLDS_A_NAME, min(spare_words), topic)
    return TopicMatch(Fit.SOME_WORDS, 2 * len(unnamed) + len(stems ^ own), topic) if unnamed != stems else None


def _is_distinctive(name: frozenset[str]) -> bool:
    """A word such as "equations" is in the names of many topics, so it says little about "parametric equations"."""
    return len(name) > 1 or sum(name <= _stems_in(names_of(topic)) for topic in all_topics()) == 1


def is_not_covered(query: str) -> bool:
    return stems_of(split_ages(query[:MAX_QUERY])[0]) in map(stems_of, _NOT_COVERED)


def _corrected(stem: str) -> str:
    """The stem, or the one in the topics' names that it is the start of or is one slip away from."""
    if len(stem) < SHORTEST_CORRECTED or stem in _known_stems():
        return stem
    if completions := [known for known in _known_stems() if known.startswith(stem)]:
        return min(completions, key=len)
    nearest = process.extractOne(stem, _known_stems(), scorer=OSA.distance, score_cutoff=1)
    return nearest[0] if nearest else stem


@cache
def _known_stems() -> Sequence[str]:
    return sorted(_stems_in(name for topic in all_topics() for name in names_of(topic)))


def _stems_in(texts: Iterable[str]) -> set[str]:
    return {stem for text in texts for stem in stems_of(text)}
