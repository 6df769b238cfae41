"""What a run can tell of one past answer when a page asks: the working behind it, and what it showed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from misstep.engine.replay import paths_making
from misstep.pipeline.log import Log
from misstep.problems import Problem
from misstep.prototypes.class_prototype import ClassPrototype
from misstep.prototypes.forks import Choices
from misstep.prototypes.matching import Matcher
from misstep.reasoner import RECENT_RESULTS, Reasoner
from misstep.records import Path, Question, Reasoning, Step

MOST_REMEMBERED = RECENT_RESULTS // 3
"""The reasoner still has the paths of so many past questions, beside their matches and the new questions' paths."""


class PastAnswers:
    """Looks up a log's distinct answers by the texts that profiles quote."""

    def __init__(
        self, log: Log, reasoner: Reasoner, prototype: ClassPrototype, distinct_choices: Sequence[Choices]
    ) -> None:
        self._log, self._reasoner, self._prototype = log, reasoner, prototype
        self._distinct_choices = distinct_choices

    def working(self, question_id: str, stem: str, response: str, misconception: str) -> tuple[Step, ...]:
        """The steps of the likeliest path to a response that takes a misconception, if there is one."""
        indices = self._question_indices.get((question_id, stem), ())
        return next(filter(None, (self._working(index, response, misconception) for index in indices)), ())

    def showings(self, question: Question, response: str) -> Mapping[str, str]:
        """How a response came out on each misconception that it tests, by the misconception's id."""
        for index in self._question_indices.get((question.id, question.stem), ()):
            past, rows = self._log.questions[index], self._log.rows_of_response(index, response)
            if rows and (past.key, past.marked_by_hand) == (question.key, question.marked_by_hand):
                return self._prototype.showings(rows[-1])
        return {}

    def _working(self, index: int, response: str, misconception: str) -> tuple[Step, ...]:
        """Matches hold no steps, so their paths are followed again, unless the reasoner has them or they cannot be."""
        question, evidence = self._log.questions[index], self._prototype.evidence
        _, matches = evidence.matches_of_answer.gather(np.array(self._log.rows_of_response(index, response), np.intp))
        matched = (self._distinct_choices[row] for row in dict.fromkeys(evidence.choices_of_match[matches].tolist()))
        taking = tuple(choices for choices in matched if any(choice.taken == misconception for choice in choices))

        def steps() -> tuple[Step, ...]:
            reasoning = None
            if len(self._log.questions) > MOST_REMEMBERED:
                reasoning = _followed_again(self._reasoner.read_past(question), response, taking)
            reasoning = reasoning or self._reasoner.past_paths(question, self._log.responses_to(index))
            return Matcher(reasoning).working(response, misconception)

        return self._reasoner.remembered(("working", question, response, misconception, taking), steps)

    @cached_property
    def _question_indices(self) -> dict[tuple[str, str], list[int]]:
        indices = defaultdict(list)
        for index, question in enumerate(self._log.questions):
            indices[question.id, question.stem].append(index)
        return dict(indices)


def _followed_again(problem: Problem, response: str, matched: Sequence[Choices]) -> Reasoning | None:
    """The paths to a response that make these choices, or None if any came from a plan, a pattern or a search."""
    if problem.plan or not matched:
        return None
    identity = problem.marker.identity(response)
    paths: list[Path] = []
    for choices in matched:
        if not (reaching := [path for path in paths_making(problem, choices) if path.identity == identity]):
            return None
        paths += reaching
    return Reasoning(problem.question, tuple(paths), identities={response: identity})
