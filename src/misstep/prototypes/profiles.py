"""Diagnoses as the table that users see, each with the responses that show it best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Ints, group_into_lists, sum_by_index
from misstep.prototypes.diagnosis import Diagnoses
from misstep.prototypes.evidence import Sightings
from misstep.records import Misconception, Question

MOST_EXAMPLES = 3
"""How many responses are shown as the evidence for one diagnosis."""
LEAST_EXAMPLE_SHARE = 0.25
"""A response is not shown if it weighs less than this share of the strongest one."""


@dataclass(frozen=True)
class ProfileWriter:
    """Holds the texts that profiles quote: a row for each past question, distinct answer and misconception."""

    _questions: pl.DataFrame
    _answers: pl.DataFrame
    _misconceptions: pl.DataFrame

    @classmethod
    def of(
        cls, questions: Sequence[Question], answers: pl.DataFrame, misconceptions: Sequence[Misconception]
    ) -> "ProfileWriter":
        return cls(
            _text_table(questions, question_id="id", question="stem", answer="key"),
            answers.select("question", "response"),
            _text_table(misconceptions, id="id", name="name", concept="concept"),
        )

    def profiles(self, student_ids: pl.Series, diagnoses: Diagnoses, sightings: Sightings) -> pl.DataFrame:
        """A row of `PROFILES` for each student, with their likeliest misconception first."""
        order = np.lexsort((diagnoses.misconception, -diagnoses.probability, diagnoses.student))
        student, misconception = diagnoses.student[order], diagnoses.misconception[order]
        diagnosis_of = np.full(sightings.totals.shape, -1)
        diagnosis_of[student, misconception] = np.arange(len(order))

        diagnosis, answer = self._best_examples(diagnosis_of, sightings)
        answers = self._answers[answer]
        examples = self._questions[answers["question"]].with_columns(answers["response"])
        rows = self._misconceptions[misconception].with_columns(
            probability=pl.Series(diagnoses.probability[order]),
            evidence=group_into_lists(examples, diagnosis, len(order)),
        )
        return pl.DataFrame(
            {"student": student_ids, "misconceptions": group_into_lists(rows, student, len(student_ids))}
        )

    def _best_examples(self, diagnosis_of: Ints, sightings: Sightings) -> tuple[Ints, Ints]:
        """The diagnosis and the answer of each example, sorted by diagnosis and then strongest first.

        `diagnosis_of` is [students, misconceptions], with -1 where there is no diagnosis.
        """
        answer_count = self._answers.height
        diagnosis = diagnosis_of[sightings.student, sightings.misconception]
        is_used = diagnosis >= 0
        # Several paths to one answer may take the same misconception, so add up each pair of diagnosis and answer.
        pairs, pair = np.unique(diagnosis[is_used] * answer_count + sightings.answer[is_used], return_inverse=True)
        weight = sum_by_index(pair, sightings.weight[is_used], len(pairs)).round(6)
        order = np.lexsort((-weight, pairs // answer_count))
        diagnosis, answer = np.divmod(pairs[order], answer_count)
        weight = weight[order]
        strongest = np.searchsorted(diagnosis, diagnosis)
        rank = np.arange(len(diagnosis)) - strongest
        is_shown = (rank < MOST_EXAMPLES) & (weight >= weight[strongest] * LEAST_EXAMPLE_SHARE)
        return diagnosis[is_shown], answer[is_shown]


def _text_table(records: Sequence[object], **fields: str) -> pl.DataFrame:
    """A column for each keyword, which holds the field of the records that it names."""
    columns = {column: [getattr(record, field) for record in records] for column, field in fields.items()}
    return pl.DataFrame(columns, dict.fromkeys(fields, pl.String))
