"""The vetoes that hand marks imply, and applying a teacher's decisions to a run that is already finished."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from misstep.reading import read_problem
from misstep.records import Decisions, Question, Source, Verdict
from misstep.records.run import PERSONAL, PROFILES, Outcome, Run


def with_right_answers_vetoed(decisions: Decisions, past: Iterable[Question], new: Iterable[Question]) -> Decisions:
    """The decisions, with a veto on every answer that the teacher marked right when a new question was asked before."""
    marked_right = [
        (asked, asked.marked_by_hand[0])
        for asked in past
        if asked.marked_by_hand and asked.marked_by_hand[1] is Verdict.RIGHT
    ]
    vetoes = {
        (question.id, response) for question in new for asked, response in marked_right if asked.stem == question.stem
    }
    return replace(decisions, vetoed=decisions.vetoed | vetoes)


def overruled(run: Run, decisions: Decisions) -> Run:
    """The run without vetoed distractors, rejected diagnoses, or the distractors that rest on those diagnoses."""
    vetoed = {outcome.question.id: _vetoed_texts(outcome, decisions) for outcome in run.outcomes}

    def is_allowed(distractor: dict[str, str], student: str, question_id: str) -> bool:
        is_personal = distractor["source"] == Source.STUDENT
        is_rejected = is_personal and (student, distractor["misconception"]) in decisions.rejected
        return not is_rejected and distractor["text"] not in vetoed[question_id]

    personal = [
        (student, question_id, [option for option in distractors if is_allowed(option, student, question_id)])
        for student, question_id, distractors in run.personal.iter_rows()
    ]
    profiles = [
        (student, [diagnosis for diagnosis in diagnoses if (student, diagnosis["id"]) not in decisions.rejected])
        for student, diagnoses in run.profiles.iter_rows()
    ]
    return replace(
        run,
        outcomes=tuple(_without(outcome, vetoed[outcome.question.id]) for outcome in run.outcomes),
        personal=pl.DataFrame(personal, PERSONAL, orient="row"),
        profiles=pl.DataFrame(profiles, PROFILES, orient="row"),
    )


def _vetoed_texts(outcome: Outcome, decisions: Decisions) -> set[str]:
    """The outcome's distractors that equal a vetoed text, however it was spelt."""
    identity = read_problem(outcome.question).marker.identity
    vetoed = set(map(identity, decisions.vetoed_for(outcome.question.id)))
    return {distractor.text for distractor in (*outcome.group, *outcome.offered) if identity(distractor.text) in vetoed}


def _without(outcome: Outcome, texts: set[str]) -> Outcome:
    return replace(
        outcome,
        group=tuple(distractor for distractor in outcome.group if distractor.text not in texts),
        offered=tuple(distractor for distractor in outcome.offered if distractor.text not in texts),
    )
