"""The past responses that the diagnoses leave out, gathered for the class as a whole."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from misstep.pipeline.log import Log
from misstep.prototypes.class_prototype import ClassPrototype
from misstep.prototypes.responses import ANSWER
from misstep.reasoner import Reasoner
from misstep.records.unexplained import SharedAnswer, Unexplained, UnreadQuestion

LEAST_SHARERS = 2
MOST_LISTED = 100
MOST_NAMED = 40
QUESTIONS_SEARCHED = 200
"""Equal answers are found by reading their question, so only those with the most repeated answers are searched."""


def unexplained_in(log: Log, reasoner: Reasoner, prototype: ClassPrototype) -> Unexplained:
    """The shared wrong answers that no path reaches, and the questions that are not understood."""
    # Copies of a question under different ids or with different options count as one question.
    answers = (
        log.answers.with_columns(
            answer=np.arange(log.answers.height),
            is_wrong=prototype.evidence.is_wrong,
            is_understood=prototype.evidence.is_explainable,
            is_explained=prototype.is_explained,
        )
        .filter(pl.col("weight") > 0)
        .with_columns(answered=pl.col("students").sum().over("first_copy").round().cast(pl.Int64))
    )
    unread = (
        answers.filter(~pl.col("is_understood").any().over("first_copy"))
        .group_by("first_copy", "answered")
        .agg(wrong=pl.col("students").filter("is_wrong").sum().round().cast(pl.Int64))
        .sort("wrong", "first_copy", descending=[True, False])
    )
    questions = ((log.questions[index], *counts) for index, *counts in unread.head(MOST_LISTED).iter_rows())
    return Unexplained(
        shared_answers=_shared_answers(log, reasoner, answers.filter("is_wrong", ~pl.col("is_explained"))),
        unread_questions=tuple(
            UnreadQuestion(question_id=asked.id, question=asked.stem, answer=asked.key, answered=answered, wrong=wrong)
            for asked, answered, wrong in questions
        ),
        unread_count=unread.height,
    )


def _shared_answers(log: Log, reasoner: Reasoner, unexplained: pl.DataFrame) -> tuple[SharedAnswer, ...]:
    shared = sorted(_equal_answers(log, reasoner, unexplained), key=lambda pair: -pair[0].count)[:MOST_LISTED]
    if not shared:
        return ()
    place_of = {row: place for place, (_, rows) in enumerate(shared) for row in rows}
    givers = log.who_gave(np.array(list(place_of))).group_by(pl.col("answer").replace_strict(place_of))
    ids = dict(givers.agg(pl.col("student").unique().sort().head(MOST_NAMED)).iter_rows())
    return tuple(replace(answer, students=tuple(ids[place])) for place, (answer, _) in enumerate(shared))


def _equal_answers(log: Log, reasoner: Reasoner, unexplained: pl.DataFrame) -> Iterator[tuple[SharedAnswer, list[int]]]:
    """Each answer that enough students gave, under its commonest spelling, with the rows of all its spellings."""
    students = pl.col("students")
    searched = (
        unexplained.group_by("first_copy")
        .agg(most=students.max(), total=students.sum())
        .filter(pl.col("total") >= LEAST_SHARERS)
        .sort("most", "total", "first_copy", descending=[True, True, False])
        .head(QUESTIONS_SEARCHED)
    )
    commonest_first = unexplained.join(searched, on="first_copy", how="semi").sort(
        "first_copy", "students", *ANSWER, descending=[False, True, False, False, False]
    )
    by_question = commonest_first.group_by("first_copy", "answered", maintain_order=True)
    columns = pl.col("answer", "response", "students").head(MOST_LISTED)
    for index, answered, rows, responses, shares in by_question.agg(columns).iter_rows():
        question = log.questions[index]
        marker = reasoner.read_past(replace(question, marked_by_hand=None)).marker
        places: dict[Hashable, list[int]] = defaultdict(list)
        for place, response in enumerate(responses):
            places[marker.identity(response)].append(place)
        for equal in places.values():
            if (count := round(sum(shares[place] for place in equal))) >= LEAST_SHARERS:
                asked = {"question_id": question.id, "question": question.stem, "answer": question.key}
                answer = SharedAnswer(**asked, response=responses[equal[0]], count=count, answered=answered)
                yield answer, [rows[place] for place in equal]
