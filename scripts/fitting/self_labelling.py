"""Labels for questions that have none, from the grammar and from models that were fitted to the labelled ones."""

from itertools import islice

from fitting.kind_examples import wording_of
from misstep.maths import MathsError
from misstep.reading.kinds.matching import KindMatcher, Models
from misstep.reading.readers.kinds import reaching_by_kind, tried_matches
from misstep.reading.readings import worked_readings
from misstep.records import Question

MATHEMATICS = "plain mathematics"
"""The label of a stem that is read from its own mathematics, and needs no kind."""
GROUPS_WITHOUT_WEIGHTS = 2
"""This many of the first groups of readings come from the grammar alone."""
SURE = 0.4
"""A match is taken as true if it reaches the key, and had this probability before the key was looked at."""


def label_of(question: Question, models: Models) -> str | None:
    if not (wording := wording_of(MATHEMATICS, question)):
        return None
    clues, problem = wording.clues, wording.problem
    try:
        for worked in islice(worked_readings(problem, clues), GROUPS_WITHOUT_WEIGHTS):
            if any(reading.is_trusted and problem.marker.reaches(result) for reading, result in worked):
                return MATHEMATICS
        reaching = reaching_by_kind(tried_matches(KindMatcher(clues, problem, models)), problem)
    except MathsError:
        return None
    is_sure = reaching and sum(match.chance for match in reaching[0]) >= SURE and not reaching[0][0].left_out
    return reaching[0][0].kind.name if is_sure else None
