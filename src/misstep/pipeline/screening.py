"""Which past responses are evidence, and what the teacher is told about the others.

It reads only the log's distinct answers, so the result does not depend on how the log is partitioned.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from misstep.pipeline.log import Log
from misstep.prototypes.arrays import Flags
from misstep.prototypes.matches import VERDICTS, Matches
from misstep.prototypes.responses import first_copies
from misstep.records import Notice, Question, Verdict
from misstep.records.receipt import question_name, quoted_start

MOST_UNSURE_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Screening:
    """What was found in the past responses."""

    is_evidence: Flags  # [answers]
    notices: Sequence[Notice]


def screen(log: Log, past_paths: Matches) -> Screening:
    """Only right and wrong responses are evidence. The teacher is told about those that could not be marked."""
    # From here, copies of a question under different ids or with different options count as one question.
    answers = log.answers.with_columns(
        first_copy=first_copies(log.questions).gather(log.answers["question"]), verdict=past_paths.verdicts
    )
    is_evidence = answers.select(_has_verdict(Verdict.RIGHT, Verdict.WRONG)).to_series().to_numpy()
    reasons = _unsure_reasons(answers)
    notices = [Notice(_name(log.questions[index]), reason) for index, reason in sorted(reasons.items())]
    return Screening(is_evidence=is_evidence, notices=notices)


def _unsure_reasons(answers: pl.DataFrame) -> dict[int, str]:
    """For each question with unsure responses, a sentence with their number and the commonest few."""
    unsure = answers.filter(_has_verdict(Verdict.UNSURE))
    if unsure.is_empty():
        return {}
    by_question = (
        unsure.group_by("first_copy", "response")
        .agg(pl.col("count").sum())
        .sort("count", "response", descending=[True, False])
        .group_by("first_copy")
        .agg(pl.col("count").sum(), pl.col("response").head(MOST_UNSURE_SHOWN), distinct=pl.len())
    )
    reasons = {}
    for index, count, examples, distinct in by_question.iter_rows():
        subject = (
            "1 answer could not be marked, and is" if count == 1 else f"{count:,} answers could not be marked, and are"
        )
        listed = ", ".join(map(quoted_start, examples)) + (" and others" if distinct > len(examples) else "")
        reasons[index] = f"{subject} not used as evidence: {listed}. To use an answer, retype it or mark it by hand."
    return reasons


def _has_verdict(*verdicts: Verdict) -> pl.Expr:
    return pl.col("verdict").is_in([VERDICTS.index(verdict) for verdict in verdicts])


def _name(question: Question) -> str:
    return question_name(question, kind="past question")
