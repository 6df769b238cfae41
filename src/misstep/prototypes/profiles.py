"""Diagnoses as the table that users see, each with the responses that show it best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Ints, as_lists, sums
from misstep.prototypes.diagnosis import Held
from misstep.prototypes.evidence import Showing
from misstep.records import Misconception, Question

EVIDENCE_SHOWN = 3


@dataclass(frozen=True)
class Profiler:
    """The texts of profiles: a row for each past question, each distinct answer and each misconception."""

    _questions: pl.DataFrame
    _answers: pl.DataFrame
    _rules: pl.DataFrame

    @classmethod
    def of(cls, questions: Sequence[Question], answers: pl.DataFrame, rules: Sequence[Misconception]) -> "Profiler":
        return cls(
            _texts(questions, question_id="id", question="stem", answer="key"),
            answers.select("question", "response"),
            _texts(rules, id="id", name="name", concept="concept"),
        )

    def profiles(self, students: pl.Series, held: Held, showing: Showing) -> pl.DataFrame:
        order = np.lexsort((held.rule, -held.probability, held.student))
        student, rule, probability = held.student[order], held.rule[order], held.probability[order]
        entry = np.full(showing.total.shape, -1)
        entry[student, rule] = np.arange(len(order))
        owner, answer = _best_evidence(entry[showing.student, showing.rule], showing, self._answers.height)
        given = self._answers[answer]
        evidence = self._questions[given["question"]].with_columns(given["response"])
        listed = self._rules[rule].with_columns(
            probability=pl.Series(probability), evidence=as_lists(evidence, owner, len(order))
        )
        return pl.DataFrame({"student": students, "misconceptions": as_lists(listed, student, len(students))})


def _best_evidence(entry: Ints, showing: Showing, answers: int) -> tuple[Ints, Ints]:
    """Each diagnosis's few strongest answers, in order, beside the diagnosis."""
    pairs, pair = np.unique(entry[entry >= 0] * answers + showing.answer[entry >= 0], return_inverse=True)
    share = sums(pair, showing.share[entry >= 0], len(pairs)).round(6)
    order = np.lexsort((-share, pairs // answers))
    (owner, answer), share = np.divmod(pairs[order], answers), share[order]
    first = np.searchsorted(owner, owner)
    kept = (np.arange(len(owner)) - first < EVIDENCE_SHOWN) & (share >= share[first] / 4)
    return owner[kept], answer[kept]


def _texts(records: Sequence[object], **fields: str) -> pl.DataFrame:
    columns = {name: [getattr(each, field) for each in records] for name, field in fields.items()}
    return pl.DataFrame(columns, dict.fromkeys(fields, pl.String))
