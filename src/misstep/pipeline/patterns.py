"""Looking for students' own procedures where the catalogue misses their answers. The work does not grow with a log."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from misstep.parallel import collecting_rarely
from misstep.pipeline.log import Log
from misstep.pipeline.past_paths import match_question
from misstep.problems import Problem
from misstep.prototypes.arrays import Flags, Floats, Ragged, sum_by_index
from misstep.prototypes.matches import VERDICTS, Matches
from misstep.prototypes.patterns import Attempt, find_patterns
from misstep.prototypes.responses import answers_by_question
from misstep.reasoner import Reasoner
from misstep.records import Verdict

MISSED = 0.005
"""The catalogue misses a written wrong answer if it gives it a lower chance than this."""
MOST_STUDENTS = 200
QUESTIONS_SEARCHED = 30
QUESTIONS_CHECKED = 150
"""Changes are searched for on so many questions, and a pattern is checked against the answers to so many."""


class _Response(NamedTuple):
    lesson: int  # numbered from 0 for each student
    answer: int  # a row of the log's answers
    question: int


def discover_patterns(log: Log, past_paths: Matches, reasoner: Reasoner) -> tuple[Reasoner, Matches]:
    """A reasoner that knows the patterns in the log's sample of students, and the past paths with theirs among them."""
    settings, chance = reasoner.settings, _chances(log, past_paths)
    is_wrong = (past_paths.verdicts == VERDICTS.index(Verdict.WRONG)) & past_paths.is_explainable
    is_missed = is_wrong & (chance < MISSED)
    if not (settings.method == "auto" and settings.prototype.patterns and is_missed.any()):
        return reasoner, past_paths

    students = _least_explained(log, is_wrong, is_missed)
    latest_first = [response for own in students for response in reversed(own)]
    searched = [*dict.fromkeys(response.question for response in latest_first if is_missed[response.answer])][
        :QUESTIONS_SEARCHED
    ]
    commonest_first = Counter(response.question for response in latest_first).most_common()
    checked = sorted([*dict.fromkeys([*searched, *(index for index, _ in commonest_first)])][:QUESTIONS_CHECKED])
    is_searched = is_missed & log.answers["question"].is_in(searched).to_numpy()
    with collecting_rarely():
        problems = {index: reasoner.read_past(log.questions[index]) for index in checked}
        patterns = find_patterns(_attempts(log, students, problems, chance, is_searched))
    if not patterns:
        return reasoner, past_paths
    reasoner = reasoner.knowing(patterns)
    return reasoner, _matched_again(log, past_paths, reasoner, checked)


def _chances(log: Log, past_paths: Matches) -> Floats:
    """[answers]: the chance of each under the built-in odds. A chosen answer has at least its share of the options."""
    options, answer = log.answers["options"].to_numpy(), Ragged.consecutive(past_paths.match_counts).row_of_value
    by_paths = sum_by_index(answer, past_paths.weights, len(options))
    chances: Floats = np.maximum(by_paths, (options > 0) / np.maximum(options, 1))
    return chances


def _least_explained(log: Log, is_wrong: Flags, is_missed: Flags) -> list[list[_Response]]:
    """The responses of the students who could have a pattern, those with the most missed answers first.

    The order depends on the responses alone, and so on no student's id or partition.
    """
    ranked = []
    for timeline in log.sample:
        student, answer, _, student_count = timeline.responses
        missed, wrong = (
            np.bincount(student[flags[answer]], minlength=student_count) for flags in (is_missed, is_wrong)
        )
        starts = np.searchsorted(student, np.arange(student_count + 1))
        lesson = timeline.lesson - timeline.lesson[starts[student]]
        responses = np.column_stack([lesson, answer, log.answers["question"].to_numpy()[answer]])
        for row in np.flatnonzero((missed > 0) & (wrong > 1)):
            ranked.append((-missed[row], responses[starts[row] : starts[row + 1]].tolist()))
    return [[*map(_Response._make, own)] for _, own in sorted(ranked)[:MOST_STUDENTS]]


def _attempts(
    log: Log,
    students: Sequence[Sequence[_Response]],
    problems: Mapping[int, Problem],
    chance: Floats,
    is_searched: Flags,
) -> Iterator[list[Attempt]]:
    """Each student's responses to the questions in `problems`. `chance` and `is_searched` are [answers]."""
    texts = log.answers["response"]

    def attempt(lesson: int, answer: int, question: int) -> Attempt:
        problem, text = problems[question], texts[answer]
        return Attempt(
            lesson, problem, text, problem.marker.identity(text), float(chance[answer]), bool(is_searched[answer])
        )

    return ([attempt(*response) for response in own if response.question in problems] for own in students)


def _matched_again(log: Log, past_paths: Matches, reasoner: Reasoner, indices: Sequence[int]) -> Matches:
    """The past paths, with those of these questions found afresh where a pattern applies."""
    parts, row_count = [past_paths], log.answers.height
    source = np.arange(row_count)  # For each answer, its row among those of all the parts.
    for index in indices:
        if reasoner.has_patterns_for(question := log.questions[index]):
            rows = log.rows_of(index)
            ((_, answers),) = answers_by_question(log.answers[rows])
            parts.append(match_question(reasoner, question, answers))
            source[rows] = row_count + np.arange(len(answers))
            row_count += len(answers)
    return replace(Matches.concatenate(parts).of_answers(source), faults=past_paths.faults)
