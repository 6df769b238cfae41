"""Which past responses are evidence, and what the teacher is told about the others.

It reads only the log's distinct answers, so the result does not depend on how the log is partitioned.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.pipeline.log import Log
from misstep.prototypes.arrays import Flags
from misstep.prototypes.matches import VERDICTS, Matches
from misstep.prototypes.responses import asks_the_same
from misstep.reading import read_problem
from misstep.records import Decisions, Notice, Question, Verdict
from misstep.records.reasoning import TRUSTED
from misstep.records.receipt import question_name, quoted_start
from misstep.records.run import Outcome

MOST_UNSURE_SHOWN = 3

LEAST_STUDENTS = 8
NEARLY_ALL = 0.8
"""An unconfirmed key is doubted if this many students answered, and this share of them gave one other answer."""


class DoubtedKey(NamedTuple):
    """A past question whose key is probably wrong, and the answer that nearly all its students gave."""

    question: Question
    popular_answer: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Screening:
    """What was found in the past responses."""

    is_evidence: Flags  # [answers]
    notices: Sequence[Notice]
    _doubts_by_stem: Mapping[str, Sequence[DoubtedKey]]

    def with_vetoes(self, decisions: Decisions, new: Iterable[Question]) -> Decisions:
        """The decisions, with a veto on the class's answer to each new question whose key is doubted."""
        vetoes = {(question.id, doubt.popular_answer) for question in new for doubt in self._doubts_about(question)}
        return replace(decisions, vetoed=decisions.vetoed | vetoes)

    def with_checks(self, outcome: Outcome) -> Outcome:
        """A new question's outcome, which is not understood and says why if its key is doubted."""
        reasons = [doubt.reason for doubt in self._doubts_about(outcome.question)]
        return replace(outcome, understood=False, check=(*reasons, *outcome.check)) if reasons else outcome

    def _doubts_about(self, new: Question) -> Iterator[DoubtedKey]:
        """A teacher ends a doubt by changing the key, or by adding an expression that confirms it."""
        for doubt in self._doubts_by_stem.get(new.stem, ()):
            problem, past = read_problem(new), doubt.question
            is_confirmed = new.expression != past.expression and any(
                reading.confidence >= TRUSTED for reading in problem.readings
            )
            if asks_the_same(past, new) and problem.marker.is_right(past.key) and not is_confirmed:
                yield doubt


def screen(log: Log, past_paths: Matches) -> Screening:
    """A response is evidence if it is right or wrong, and its question's key is not doubted."""
    is_marked = np.isin(past_paths.verdicts, [VERDICTS.index(Verdict.RIGHT), VERDICTS.index(Verdict.WRONG)])
    if past_paths.is_explainable.all() and VERDICTS.index(Verdict.UNSURE) not in past_paths.verdicts:
        return Screening(is_evidence=is_marked, notices=(), _doubts_by_stem={})
    # From here, copies of a question under different ids or with different options count as one question.
    answers = log.answers.with_columns(verdict=past_paths.verdicts, key_is_confirmed=past_paths.is_explainable)
    doubts, unsure = _doubted_keys(log.questions, answers), _unsure_reasons(answers)
    is_evidence = is_marked & ~answers["first_copy"].is_in(list(doubts)).to_numpy()

    notices = [
        Notice(_name(doubt.question), f"{doubt.reason} Its answers are not used as evidence.")
        for doubt in doubts.values()
    ]
    notices += [Notice(_name(log.questions[index]), unsure[index]) for index in sorted(unsure.keys() - doubts)]
    doubts_by_stem = defaultdict(list)
    for doubt in doubts.values():
        doubts_by_stem[doubt.question.stem].append(doubt)
    return Screening(is_evidence=is_evidence, notices=notices, _doubts_by_stem=doubts_by_stem)


def _doubted_keys(questions: Sequence[Question], answers: pl.DataFrame) -> dict[int, DoubtedKey]:
    """The doubted keys, by the index of their question. A student who abstained has not answered."""
    # Grouping spellings needs each question's marker, so first find the few questions that nearly everyone got wrong.
    is_wrong = _has_verdict(Verdict.WRONG)
    suspects = (
        answers.lazy()
        .filter(_has_verdict(Verdict.RIGHT, Verdict.WRONG, Verdict.UNSURE))
        .filter(~pl.col("key_is_confirmed").any().over("first_copy"))
        .with_columns(answered=pl.col("students").sum().over("first_copy"))
        .filter(is_wrong, pl.col("answered") >= LEAST_STUDENTS)
        .filter(pl.col("students").sum().over("first_copy") / pl.col("answered") >= NEARLY_ALL)
        .sort("first_copy", "students", "response", descending=[False, True, False])
        .collect()
    )
    doubts = {}
    for (index, answered), rows in suspects.group_by("first_copy", "answered", maintain_order=True):
        question = questions[index]
        marker = read_problem(question).marker
        spellings: dict[Hashable, str] = {}
        students: dict[str, float] = defaultdict(float)
        for copy, response, share in rows.select("question", "response", "students").iter_rows():
            if not questions[copy].marked_by_hand:  # A teacher who marks an answer wrong has checked the key.
                students[spellings.setdefault(marker.identity(response), response)] += share
        for response, count in students.items():
            if count / answered >= NEARLY_ALL:
                reason = (
                    f"Its key is {quoted_start(question.key)}, but {round(count):,} of {round(answered):,} students "
                    f"answered {quoted_start(response)}. Check the key."
                )
                doubts[index] = DoubtedKey(question, response, reason)
    return doubts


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
