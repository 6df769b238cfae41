"""The prototype of a whole class, and from it the prototypes and profiles of any batch of its students."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Floats
from misstep.prototypes.diagnosis import LEAST_SIGHTINGS, Diagnoser, Diagnoses
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.form_habits import ClassForms
from misstep.prototypes.forms import QuestionKind, kind_of
from misstep.prototypes.guessing import Guessing
from misstep.prototypes.letters import LetterChoices, LetterHabits, is_letter
from misstep.prototypes.matches import Matches
from misstep.prototypes.profiles import Profiles, ProfileWriter
from misstep.prototypes.rates import CLASS_PRIOR, FIXED_PRIOR, STUDENT_PRIOR, Prior, estimate_rates
from misstep.prototypes.responses import Responses, Timeline
from misstep.prototypes.trials import SHOWINGS, Trials
from misstep.records import PrototypeSettings, Question, Reasoning
from misstep.records.diagnoses import SUSPECTED, Showing


class Prototypes(NamedTuple):
    """All that ranking knows about a batch of students."""

    log_lifts: Floats  # [new columns, students]
    explained_share: Floats  # [students]
    has_shown: Flags  # [students, misconceptions]: they have shown it, or one that is kindred to it
    rejected: Flags | None = None  # [students, misconceptions]
    responses: Responses | None = None
    letter_habits: LetterHabits | None = None
    form_log_lifts: Mapping[QuestionKind, Floats] | None = None  # each is [forms, students]


@dataclass(frozen=True, kw_only=True)
class ClassPrototype:
    """What is worked out once for a class. It holds no student's responses, and can be sent to other machines."""

    evidence: Evidence
    sightings: Floats  # [misconceptions], added up over the class
    _log_lifts: Floats  # [columns], of the class
    _prior: Prior
    _diagnoser: Diagnoser
    _letter_choices: LetterChoices | None
    _forms: ClassForms | None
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
        sample: Sequence[Timeline],
    ) -> "ClassPrototype":
        """From the past `questions`, their distinct `answers` and the paths that match those.

        `rejected` has a student's id and a misconception's id for each diagnosis that the teacher has rejected.
        `sample` has the responses of some of the students.
        """
        evidence = Evidence.of(answers, matches, new, settings)
        built_in = Prior.of(evidence, CLASS_PRIOR if settings.class_prior else FIXED_PRIOR)
        class_rates = estimate_rates(evidence, Responses.pooled(answers), built_in)
        prior = Prior.of(evidence, STUDENT_PRIOR, class_rates)
        trials = Trials.of(evidence, prior)
        diagnoser = Diagnoser(
            trials=trials,
            guessing=Guessing.of(evidence, answers, prior, among_answers=settings.guessing),
            class_rates=prior.mean_rates,
            question=answers["first_copy"].to_numpy().astype(np.intp),
            can_change=settings.fading,
        )
        chances, repeats = np.sum([*map(diagnoser.repeats, sample)], axis=0)
        diagnoser = replace(diagnoser, guessing=diagnoser.guessing.given_repeats(chances, repeats))
        needs_letters = settings.habits and any(is_letter(reasoning.question.key) for reasoning in new)
        return cls(
            evidence=evidence,
            sightings=class_rates.sightings[0],
            _log_lifts=class_rates.log_lifts[0],
            _prior=prior,
            _diagnoser=diagnoser,
            _letter_choices=LetterChoices.of(questions, answers) if needs_letters else None,
            _forms=ClassForms.of(answers, matches, evidence.is_wrong, map(kind_of, new)) if settings.forms else None,
            _profile_writer=ProfileWriter.of(
                questions, answers, evidence.forks.misconceptions, trials, evidence.is_wrong
            ),
            _rejected=rejected,
            _is_personal=settings.personal,
        )

    def typical(self, student_count: int = 1) -> Prototypes:
        """The prototypes of students about whom nothing is known, except that they are in this class."""
        return Prototypes(
            log_lifts=np.repeat(self._prior.log_lifts.T, student_count, axis=1),
            explained_share=np.full(student_count, self._prior.explained_share),
            has_shown=np.zeros((student_count, len(self.sightings)), np.bool_),
        )

    @property
    def is_explained(self) -> Flags:
        """[answers]: whether some believable path reaches the answer. A tentative pattern's does not count."""
        forks, log_lifts = self.evidence.forks, self._log_lifts.copy()
        is_tentative = np.array([mistake.is_a_pattern and mistake.slip for mistake in forks.misconceptions], np.bool_)
        log_lifts[np.flatnonzero(is_tentative[forks.misconception_of_cell])] = -np.inf
        return self.evidence.is_explained(self.evidence.attribute(log_lifts))

    def showings(self, answer: int) -> dict[str, Showing]:
        """How one of the distinct answers came out on each misconception that it tests, by the misconception's id."""
        trials, misconceptions = self._diagnoser.trials, self.evidence.forks.misconceptions
        _, own = trials.of_answer.gather(np.array([answer]))
        return {misconceptions[trials.misconception[trial]].id: SHOWINGS[trials.showing[trial]] for trial in own}

    def prototypes(self, student_ids: pl.Series, timeline: Timeline) -> Prototypes:
        """The prototypes of these students. No student's depends on who else is in the batch."""
        rejected = self._rejected_for(student_ids)
        return self._as_they_are_now(timeline, self._diagnoser.diagnose(timeline, rejected), rejected)

    def prototypes_and_profiles(self, student_ids: pl.Series, timeline: Timeline) -> tuple[Prototypes, Profiles]:
        """The same prototypes, and what the teacher is told of each student."""
        rejected = self._rejected_for(student_ids)
        diagnoses = self._diagnoser.diagnose(timeline, rejected)
        profiles = self._profile_writer.profiles(student_ids, timeline, diagnoses)
        return self._as_they_are_now(timeline, diagnoses, rejected), profiles

    def _as_they_are_now(self, timeline: Timeline, diagnoses: Diagnoses, rejected: Flags | None) -> Prototypes:
        """Each response counts as far as its student has not changed since."""
        if not self._is_personal:
            return self.typical(timeline.responses.student_count)
        responses = timeline.responses._replace(weight=timeline.responses.weight * diagnoses.relevance)
        rates = estimate_rates(self.evidence, self._without_doubt(responses, diagnoses), self._prior, rejected)
        has_shown = rates.sightings >= LEAST_SIGHTINGS
        is_cleared = diagnoses.was_diagnosed & (diagnoses.probability_now < SUSPECTED)
        has_shown[diagnoses.student[is_cleared], diagnoses.misconception[is_cleared]] = False
        if rejected is not None:
            has_shown &= ~rejected
        has_shown = self.evidence.forks.with_kindred(has_shown)
        return Prototypes(
            log_lifts=np.ascontiguousarray(rates.log_lifts.T),
            explained_share=rates.explained_share,
            has_shown=has_shown if rejected is None else has_shown & ~rejected,
            rejected=rejected,
            responses=responses,
            letter_habits=self._letter_choices.habits(*responses) if self._letter_choices else None,
            form_log_lifts=self._forms.log_lifts(responses) if self._forms else None,
        )

    def _without_doubt(self, responses: Responses, diagnoses: Diagnoses) -> Responses:
        """A chosen option is largely put down to a guess. If it fits a diagnosis, that part is given back."""
        is_chosen = ~self.evidence.is_written[responses.answer]
        if not is_chosen.any():
            return responses
        habit_chance = self._diagnoser.habit_chances(diagnoses) * is_chosen
        reasoned = np.maximum(self._prior.attribution.reasoned_share[responses.answer], 1e-9)
        return responses._replace(weight=responses.weight * (1 + habit_chance * (1 / reasoned - 1)))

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
