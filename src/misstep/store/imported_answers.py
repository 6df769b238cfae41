"""Responses that were imported into a class, with their verdicts and the teacher's hand marks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import polars as pl

from misstep.formats.results.hand_marks import with_hand_marks
from misstep.quizzes.answer_groups import StudentAnswer
from misstep.quizzes.hand_marks import HandMark, HandMarkIndex
from misstep.quizzes.marks import Mark
from misstep.reading import read_problem
from misstep.records import Verdict
from misstep.records.history import History
from misstep.store.question_ids import imported_id


def hand_marks_in(history: History) -> list[HandMark]:
    """The hand marks that came with a file, each for the student in its row."""
    places = [place for place, question in enumerate(history.questions) if question.marked_by_hand]
    rows = history.responses.filter(pl.col("question").is_in(places)).select("student", "question")
    hand_marks = []
    for row, place in rows.unique(maintain_order=True).iter_rows():
        question, student = history.questions[place], history.students["student"][row]
        assert question.marked_by_hand is not None
        response, verdict = question.marked_by_hand
        hand_marks.append(HandMark(imported_id(question), response, verdict, question.key, student))
    return hand_marks


class ImportedAnswers:
    """Marks imported responses as they are asked for, since a class may have hundreds of thousands.

    Responses to a question that has a fault, such as no key, are never evidence, so they are never listed.
    """

    def __init__(self, history: History, hand_marks: Iterable[HandMark]) -> None:
        self._history = history
        self.hand_marks = tuple(map(self._following_key, hand_marks))

    def of_student(self, student: str) -> list[StudentAnswer]:
        row = self._history.students["student"].index_of(student)
        return [] if row is None else self._answers(self._history.responses.filter(student=row))

    def to_questions(self, question_ids: set[str]) -> list[StudentAnswer]:
        return self._answers(self._responses_to(question_ids))

    def for_review(self) -> list[StudentAnswer]:
        """The unsure responses, and all responses to questions that have a hand mark."""
        responses = self._history.responses
        distinct = responses.select("question", "response").unique().sort("question")
        is_unsure = [
            read_problem(self._history.questions[place]).marker.verdict(response) is Verdict.UNSURE
            for place, response in distinct.iter_rows()
        ]
        unsure = responses.join(distinct.filter(is_unsure), on=distinct.columns, how="semi", maintain_order="left")
        return self._answers(pl.concat([unsure, self._responses_to(self._hand_marked_ids)]))

    def to_hand_marked_questions(self) -> list[StudentAnswer]:
        return self.to_questions(self._hand_marked_ids)

    def history(self) -> History:
        """The responses as evidence that agrees with the hand marks."""
        if not self.hand_marks:
            return self._history
        rows = [
            (student, place, answer.mark.response, answer.mark.verdict.value)
            for (student, place, _), answer in self._marked(self._responses_to(self._hand_marked_ids)).items()
            if answer.mark.hand_mark
        ]
        schema = {"student": pl.UInt32, "question": pl.UInt32, "response": pl.String, "hand_mark": pl.String}
        marks = pl.DataFrame(rows, schema, orient="row")
        questions, responses = with_hand_marks(self._history.questions, self._history.responses, marks)
        return replace(self._history, questions=questions, responses=responses)

    @cached_property
    def _ids(self) -> list[str]:
        return [imported_id(question) for question in self._history.questions]

    @cached_property
    def _ids_once_keyless(self) -> dict[str, str]:
        """Each question's id, by the id that it would have had before an import supplied its key."""
        pairs = zip(self._history.questions, self._ids, strict=True)
        by_keyless_id = {imported_id(replace(question, key="")): id_ for question, id_ in pairs}
        return by_keyless_id | {id_: id_ for id_ in self._ids}

    def _following_key(self, hand_mark: HandMark) -> HandMark:
        return replace(hand_mark, question_id=self._ids_once_keyless.get(hand_mark.question_id, hand_mark.question_id))

    @property
    def _hand_marked_ids(self) -> set[str]:
        return {hand_mark.question_id for hand_mark in self.hand_marks}

    def _responses_to(self, question_ids: set[str]) -> pl.DataFrame:
        places = [place for place, id_ in enumerate(self._ids) if id_ in question_ids]
        return self._history.responses.filter(pl.col("question").is_in(places))

    def _answers(self, responses: pl.DataFrame) -> list[StudentAnswer]:
        return list(self._marked(responses).values())

    def _marked(self, responses: pl.DataFrame) -> dict[tuple[int, int, str], StudentAnswer]:
        """Each distinct response, by its student's row, its question's place and its text."""
        students = self._history.students.rows()
        hand_marks: dict[str, list[HandMark]] = defaultdict(list)
        for hand_mark in self.hand_marks:
            hand_marks[hand_mark.question_id].append(hand_mark)
        answers = {}
        for (place,), rows in responses.group_by("question", maintain_order=True):
            problem, question_id = read_problem(self._history.questions[place]), self._ids[place]
            if problem.fault:
                continue
            index = HandMarkIndex(problem.question, hand_marks[question_id])
            for row, response in rows.select("student", "response").iter_rows():
                student, name, _ = students[row]
                mark = Mark(
                    question=problem.question,
                    response=response,
                    automatic=problem.marker.verdict(response),
                    for_everyone=index.for_everyone(response),
                    for_student=index.for_student(student, response),
                )
                answers[row, place, response] = StudentAnswer(student, name, question_id, None, mark)
        return answers
