"""Readers: from a stem to a term. The key checks a reading, but does not prove it.

The learned readers need NumPy and their weights, so they are imported only for a stem that gets as far as them.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from misstep.problems import Problem, Reading
from misstep.problems.key import Kind
from misstep.reading.clues import Clues
from misstep.reading.readers.algebra import algebra_readings
from misstep.reading.readers.arrays import array_readings
from misstep.reading.readers.blanks import identity_readings, midway_readings, read_off_readings, step_readings
from misstep.reading.readers.chains import chain_readings
from misstep.reading.readers.commands import command_readings
from misstep.reading.readers.comparisons import comparison_readings
from misstep.reading.readers.discrete import discrete_readings
from misstep.reading.readers.higher import higher_readings
from misstep.reading.readers.measures import measure_readings
from misstep.reading.readers.series import series_readings
from misstep.reading.readers.solving import solving_readings
from misstep.reading.readers.written import expression_readings, written_readings

__all__ = ["key_led_readings", "suits_the_learned_readers", "trusted_readings"]


def trusted_readings(clues: Clues, problem: Problem) -> Iterator[list[Reading]]:
    """The readings that rest on the stem's own mathematics, and then those that rest on its words."""
    yield [
        *comparison_readings(clues, problem),
        *algebra_readings(clues, problem),
        *array_readings(clues, problem),
        *discrete_readings(clues, problem),
        *solving_readings(clues, problem),
        *series_readings(clues, problem),
    ]
    yield [*written_readings(clues, problem), *higher_readings(clues, problem)]
    yield [*measure_readings(clues, problem), *_learned_readings(clues, problem), *chain_readings(clues, problem)]
    yield [*command_readings(clues), *expression_readings(clues, problem)]


def suits_the_learned_readers(problem: Problem) -> bool:
    """An arbitrary key cannot confirm their readings. Beside such a key in words, their results have no other use."""
    return not (problem.question.key and problem.key.kind is Kind.WORDS and problem.instruction.has_an_arbitrary_key)


def _learned_readings(clues: Clues, problem: Problem) -> Iterable[Reading]:
    if not suits_the_learned_readers(problem):
        return ()
    from misstep.reading.readers.kinds import kind_readings, matcher_of
    from misstep.reading.readers.rivals import unless_a_story_disagrees

    matcher = matcher_of(clues, problem)
    return unless_a_story_disagrees(kind_readings(matcher), matcher)


def key_led_readings(clues: Clues, problem: Problem, missed: Iterable[Reading]) -> Iterator[Iterable[Reading]]:
    """Readings that start from the key, the surest kind first. None of them can vouch for it against the stem."""
    yield identity_readings(clues, problem)
    yield step_readings(clues, problem)
    if not problem.instruction.may_have_many_answers:
        from misstep.reading.readers.kinds import backward_readings, matcher_of
        from misstep.reading.readers.stories import story_readings

        matcher = matcher_of(clues, problem)
        yield backward_readings(matcher)
        yield read_off_readings(clues, problem)
        yield chain(story_readings(matcher), midway_readings(missed, problem))
        yield expression_readings(clues, problem, uncued=True)
