"""Looking for students' own procedures where the catalogue misses their answers, at a cost that no log can raise."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np

from misstep.pipeline.batches import match_question
from misstep.pipeline.log import Log
from misstep.prototypes.arrays import Flags, Floats, Ragged, sum_by_index
from misstep.prototypes.matches import VERDICTS, Matches
from misstep.prototypes.patterns import Attempt, find_patterns
from misstep.prototypes.responses import Timeline, answers_by_question
from misstep.reading import read_problem
from misstep.reasoner import Reasoner
from misstep.records import Verdict

MISSED = 0.005
"""The catalogue misses a written wrong answer if it gives it a lower chance than this."""
QUESTIONS_SEARCHED = 40
QUESTIONS_CHECKED = 200
"""Changes are searched for on so many questions, and a pattern is checked against the answers to so many."""

Responses = list[tuple[int, int]]
"""One student's responses, each a lesson and a row of the log's answers."""


def discover_patterns(log: Log, past_paths: Matches, reasoner: Reasoner) -> tuple[Reasoner, Matches]:
    """A reasoner that knows the patterns of a sample of the students, and the past paths with theirs among them."""
    options, question_of = log.answers["options"].to_numpy(), log.answers["question"].to_numpy()
    chance = sum_by_index(Ragged.consecutive(past_paths.match_counts).row_of_value, past_paths.weights, len(options))
    chance = np.where(options > 0, np.maximum(chance, 1 / np.maximum(options, 1)), chance)
    is_wrong = past_paths.verdicts == VERDICTS.index(Verdict.WRONG)
    is_missed = is_wrong & past_paths.is_explainable & (chance < MISSED)
    if not (is_missed.any() and reasoner.settings.prototype.patterns and reasoner.settings.method == "auto"):
        return reasoner, past_paths

    # The order depends on the responses alone, and so on no student's id or partition.
    students = sorted(
        (own for timeline in log.sample for own in _by_student(timeline)),
        key=lambda own: (-sum(is_missed[answer] for _, answer in own), own),
    )
    searched = _first_distinct(
        (question_of[answer] for own in students for _, answer in reversed(own) if is_missed[answer]),
        QUESTIONS_SEARCHED,
    )
    is_searched = is_missed & np.isin(question_of, searched)
    students = [own for own in students if any(is_searched[answer] for _, answer in own)]
    counts = Counter(question_of[answer] for own in students for _, answer in reversed(own))
    checked = _first_distinct([*searched, *(index for index, _ in counts.most_common())], QUESTIONS_CHECKED)

    attempts = _attempts(log, students, np.isin(question_of, checked), chance, is_searched)
    if not (patterns := find_patterns(attempts)):
        return reasoner, past_paths
    reasoner = reasoner.knowing(patterns)
    return reasoner, _rematched(log, past_paths, reasoner, checked)


def _by_student(timeline: Timeline) -> Iterator[Responses]:
    """Each student's lessons are numbered from 0."""
    rows = zip(timeline.responses.student.tolist(), timeline.lesson.tolist(), timeline.responses.answer.tolist(), strict=True)
    for _, group in groupby(rows, key=itemgetter(0)):
        own = list(group)
        yield [(lesson - own[0][1], answer) for _, lesson, answer in own]


def _first_distinct(indices, count: int) -> list[int]:
    return [*map(int, dict.fromkeys(indices))][:count]


def _attempts(
    log: Log, students: Sequence[Responses], is_checked: Flags, chance: Floats, is_searched: Flags
) -> Iterator[list[Attempt]]:
    attempt_at: dict[int, Attempt] = {}
    for row, index, response in log.answers.with_row_index().filter(is_checked).select("index", "question", "response").iter_rows():
        problem = read_problem(log.questions[index])
        attempt_at[row] = Attempt(0, problem, problem.marker.identity(response), chance[row], bool(is_searched[row]))
    for own in students:
        yield [attempt_at[answer]._replace(lesson=lesson) for lesson, answer in own if answer in attempt_at]


def _rematched(log: Log, past_paths: Matches, reasoner: Reasoner, indices: Sequence[int]) -> Matches:
    """The past paths, with these questions' answers matched again."""
    parts, done = [], 0
    for index in sorted(indices):
        rows = log.rows_of(index)
        ((_, answers),) = answers_by_question(log.answers[rows])
        parts += [past_paths.of_answers(slice(done, rows.start)), match_question(reasoner, log.questions[index], answers)]
        done = rows.stop
    parts.append(past_paths.of_answers(slice(done, log.answers.height)))
    return replace(Matches.concatenate(parts), faults=past_paths.faults)
