"""The prototype of a whole class, and from it the prototypes and profiles of any batch of its students."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Floats
from misstep.prototypes.diagnosis import LEAST_SIGHTINGS, diagnose
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.letters import LetterChoices, LetterHabits, is_letter
from misstep.prototypes.matches import Matches
from misstep.prototypes.profiles import ProfileWriter
from misstep.prototypes.rates import CLASS_PRIOR, FIXED_PRIOR, STUDENT_PRIOR, Prior, Rates, estimate_rates
from misstep.prototypes.responses import Responses
from misstep.records import PrototypeSettings, Question, Reasoning


class Prototypes(NamedTuple):
    """All that ranking knows about a batch of students."""

    log_lifts: Floats  # [students, columns]
    explained_share: Floats  # [students]
    has_shown: Flags  # [students, misconceptions]
    rejected: Flags | None = None  # [students, misconceptions]
    responses: Responses | None = None
    letter_habits: LetterHabits | None = None


@dataclass(frozen=True, kw_only=True)
class ClassPrototype:
    """What is worked out once for a class. It holds no student's responses, and can be sent to other machines."""

    evidence: Evidence
    sightings: Floats  # [misconceptions], added up over the class
    _prior: Prior
    _letter_choices: LetterChoices | None
    _profile_writer: ProfileWriter
    _rejected: frozenset[tuple[str, str]]
    _is_personal: bool

    @classmethod
    def of(
        cls,
        questions: Sequence[Question],
        answers: pl.DataFrame,
        matches: Matches,
        new: Sequence[Reasoning],
        settings: PrototypeSettings,
        rejected: frozenset[tuple[str, str]],
    ) -> "ClassPrototype":
        """From the past `questions`, their distinct `answers` and the paths that match those.

        `rejected` has a student's id and a misconception's id for each diagnosis that the teacher has rejected.
        """
        evidence = Evidence.of(answers, matches, new, settings)
        built_in = Prior.of(evidence, CLASS_PRIOR if settings.class_prior else FIXED_PRIOR)
        class_rates = estimate_rates(evidence, Responses.pooled(answers), built_in)
        needs_letters = settings.habits and any(is_letter(reasoning.question.key) for reasoning in new)
        return cls(
            evidence=evidence,
            sightings=class_rates.sightings.totals[0],
            _prior=Prior.of(evidence, STUDENT_PRIOR, class_rates),
            _letter_choices=LetterChoices.of(questions, answers) if needs_letters else None,
            _profile_writer=ProfileWriter.of(questions, answers, evidence.forks.misconceptions),
            _rejected=rejected,
            _is_personal=settings.personal,
        )

    def typical(self, student_count: int = 1) -> Prototypes:
        """The prototypes of students about whom nothing is known, except that they are in this class."""
        return Prototypes(
            log_lifts=np.repeat(self._prior.log_lifts, student_count, axis=0),
            explained_share=np.full(student_count, self._prior.explained_share),
            has_shown=np.zeros((student_count, len(self.sightings)), np.bool_),
        )

    def prototypes(self, student_ids: pl.Series, responses: Responses) -> Prototypes:
        """The prototypes of these students. No student's depends on who else is in the batch."""
        rejected = self._rejected_for(student_ids)
        return self._from_rates(estimate_rates(self.evidence, responses, self._prior, rejected), responses, rejected)

    def prototypes_and_profiles(self, student_ids: pl.Series, responses: Responses) -> tuple[Prototypes, pl.DataFrame]:
        """The same prototypes, and each student's row of `PROFILES`."""
        rejected = self._rejected_for(student_ids)
        rates = estimate_rates(self.evidence, responses, self._prior, rejected)
        diagnoses = diagnose(self.evidence, responses, rates, self._prior, rejected)
        profiles = self._profile_writer.profiles(student_ids, diagnoses, rates.sightings)
        return self._from_rates(rates, responses, rejected), profiles

    def _from_rates(self, rates: Rates, responses: Responses, rejected: Flags | None) -> Prototypes:
        if not self._is_personal:
            return self.typical(responses.student_count)
        has_shown = rates.sightings.totals >= LEAST_SIGHTINGS
        return Prototypes(
            log_lifts=rates.log_lifts,
            explained_share=rates.explained_share,
            has_shown=has_shown if rejected is None else has_shown & ~rejected,
            rejected=rejected,
            responses=responses,
            letter_habits=self._letter_choices.habits(*responses) if self._letter_choices else None,
        )

    def _rejected_for(self, student_ids: pl.Series) -> Flags | None:
        """[students, misconceptions], or None if the teacher has rejected nothing."""
        if not self._rejected:
            return None
        rows = {student_id: row for row, student_id in enumerate(student_ids)}
        columns = {misconception.id: index for index, misconception in enumerate(self.evidence.forks.misconceptions)}
        rejected = np.zeros((len(rows), len(columns)), np.bool_)
        for student_id, misconception_id in self._rejected:
            if student_id in rows and misconception_id in columns:
                rejected[rows[student_id], columns[misconception_id]] = True
        return rejected
