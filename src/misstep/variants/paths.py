"""Joining the ends of many variants' trees to the responses that they match."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from misstep.engine.outcomes import route_order
from misstep.engine.paths import FLOOR, misconceptions_offered
from misstep.engine.tree import EXACT_NOTATIONS, PackedMoves
from misstep.problems import verdict_of
from misstep.reading.variants import SharedReading
from misstep.records import Path, Question, Reasoning, Verdict
from misstep.variants.marking import Markers
from misstep.variants.problems import Problems
from misstep.variants.walk import Walk


class _End(NamedTuple):
    """The end of a correct path, or of one that matches a response. `row` is its question's, and `step` is its last."""

    row: int
    step: int
    answer: str
    identity: Hashable


def paths_to_responses(
    questions: Sequence[Question], responses: Sequence[Sequence[str]], shared: Mapping[str, SharedReading]
) -> Iterator[tuple[int, Reasoning]]:
    """The row and the reasoning of each question that can be worked out as arrays, in order."""
    problems = Problems(questions, shared)
    walk, markers = Walk(problems.terms(), len(questions), FLOOR), Markers(problems)
    identities = markers.identify_responses({row: responses[row] for row in problems.rows if not walk.abandoned[row]})
    ends, left_out = _wanted_ends(walk, markers, identities, questions)

    states, state_of_end = walk.trails.states_after(np.array([end.step for end in ends], np.int64))
    # A question's paths are put in the engine's order: the likeliest first, and then by their routes.
    order = [(-state.weight, route_order(PackedMoves.of(state.term, state.moves).packed)) for state in states]
    found = defaultdict(list)
    for end, index in zip(ends, state_of_end.tolist(), strict=True):
        found[end.row].append((order[index], states[index], end))
    misconceptions = misconceptions_offered(state.choices for state in states)

    for row in sorted(found.keys() - left_out):
        reading, marked = problems.reading_like(row), identities.get(row, {})
        paths = tuple(
            Path(end.answer, state.choices, state.weight, confidence=reading.confidence, identity=end.identity)
            for _, state, end in sorted(found[row])
        )
        if marked.keys() == set(responses[row]):  # A response with a very large number has not been marked.
            yield row, Reasoning(questions[row], paths, misconceptions, reader=reading.reader, identities=marked)


def _wanted_ends(
    walk: Walk, markers: Markers, identities: Mapping[int, Mapping[str, Hashable]], questions: Sequence[Question]
) -> tuple[list[_End], set[int]]:
    """The correct ends and those that match a response, and the rows of the questions that need more than this."""
    wanted = {(row, identity) for row, own in identities.items() for identity in own.values()}
    ends: list[_End] = []
    left_out: set[int] = set()
    unsure = {row for row, identity in wanted if verdict_of(identity) is Verdict.UNSURE}
    for results, steps, is_mistaken, is_correct in walk.ends():
        for marked in markers.identify_results(results, is_mistaken=is_mistaken):
            rows = results.rows[marked.places].tolist()
            if marked.stuck:  # Whether ln 2 is an answer depends on the moves that led to it.
                left_out.update(rows if marked.stuck <= EXACT_NOTATIONS else ())
                continue
            if verdict_of(marked.identities[0]) is Verdict.UNSURE:
                unsure.update(rows)
            lines = np.flatnonzero([is_correct or pair in wanted for pair in zip(rows, marked.identities, strict=True)])
            places = marked.places[lines]
            answers = markers.written(results.rows[places], marked.shaped.take(lines))
            own_identities = map(marked.identities.__getitem__, lines.tolist())
            ends += map(_End, results.rows[places].tolist(), steps[places].tolist(), answers, own_identities)
    # A teacher's own options can settle an unsure answer, and the markers here do not know them.
    return ends, left_out | {row for row in unsure if questions[row].distractors}
