"""A teacher's decisions: those that hand marks imply, and applying them to a run that has no rates to adjust."""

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
    """The run without what is vetoed or rejected, and without the distractors that rest on a rejected diagnosis."""
    barred = {each.question.id: _vetoed_texts(each, decisions) for each in run.outcomes}
    personal = run.personal.to_dicts()
    for line in personal:
        line["distractors"] = [
            each
            for each in line["distractors"]
            if each["text"] not in barred[line["question_id"]]
            and not (
                each["source"] == Source.STUDENT and (line["student"], each["misconception"]) in decisions.rejected
            )
        ]
    profiles = [
        (student, [each for each in held if (student, each["id"]) not in decisions.rejected])
        for student, held in run.profiles.iter_rows()
    ]
    return replace(
        run,
        outcomes=tuple(_without(each, barred[each.question.id]) for each in run.outcomes),
        personal=pl.DataFrame(personal, PERSONAL),
        profiles=pl.DataFrame(profiles, PROFILES, orient="row"),
    )


def _vetoed_texts(outcome: Outcome, decisions: Decisions) -> set[str]:
    marker = read_problem(outcome.question).marker
    vetoed = set(map(marker.identity, decisions.vetoed_for(outcome.question.id)))
    return {each.text for each in (*outcome.group, *outcome.offered) if marker.identity(each.text) in vetoed}


def _without(outcome: Outcome, texts: set[str]) -> Outcome:
    group, offered = (
        tuple(each for each in listed if each.text not in texts) for listed in (outcome.group, outcome.offered)
    )
    return replace(outcome, group=group, offered=offered)
