"""Grouping students into a few versions, so that as many as possible still meet their own wrong answers.

This works like k-means. In place of a centre, a version has a mask of the options that its students are likeliest to
give. Each student joins the version whose options are likeliest to include their answers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from misstep.records import Distractor

Rankings = Sequence[Sequence[Distractor]]
"""For each question, distractors with the likeliest first."""

STARTS = 12
ROUNDS = 30


@dataclass(frozen=True, slots=True)
class Version:
    """Some students, and their distractors pooled."""

    students: tuple[str, ...]
    rankings: Rankings


def chance(distractor: Distractor, rank: int) -> float:
    """A distractor's probability or, where the method gives none, a weight that halves with each rank."""
    return 0.5 ** (rank + 1) if distractor.probability is None else distractor.probability


def group_students(rankings: Mapping[str, Rankings], *, versions: int, room: int, seed: int) -> list[Version]:
    """At most `versions` versions, largest first, each with `room` distractors for a question.

    There are fewer if more would serve nobody better.
    """
    students = list(rankings)
    chances = _chances(list(rankings.values()))
    random = np.random.default_rng(abs(seed))
    tries = (_converge(chances, _first_masks(chances, versions, room, random), room) for _ in range(STARTS))
    _, joined = max(tries, key=lambda result: result[0])
    groups = [tuple(students[n] for n in np.flatnonzero(joined == version)) for version in np.unique(joined)]
    groups.sort(key=lambda group: (-len(group), group))
    return [Version(group, _pooled([rankings[student] for student in group])) for group in groups]


def _chances(rankings: Sequence[Rankings]) -> NDArray[np.float32]:
    """The chance of each distinct answer: [students, questions, answers]."""
    places: list[dict[str, int]] = [{} for _ in rankings[0]]
    cells = [
        (
            student,
            question,
            places[question].setdefault(distractor.text, len(places[question])),
            chance(distractor, rank),
        )
        for student, own in enumerate(rankings)
        for question, distractors in enumerate(own)
        for rank, distractor in enumerate(distractors)
    ]
    chances = np.zeros((len(rankings), len(places), max(1, *map(len, places))), np.float32)
    for student, question, place, value in cells:
        chances[student, question, place] = value
    return chances


def _mask(members: NDArray[np.float32], room: int) -> NDArray[np.float32]:
    """[questions, answers]: 1 for each question's `room` likeliest answers. `members` is some rows of chances."""
    ranks = np.argsort(np.argsort(-members.sum(axis=0), kind="stable"), kind="stable")
    return (ranks < room).astype(np.float32)


def _coverage(chances: NDArray[np.float32], masks: Sequence[NDArray[np.float32]]) -> NDArray[np.float32]:
    """[students, masks]: the total chance of each student's answers that each mask includes."""
    return chances.reshape(len(chances), -1) @ np.stack(masks).reshape(len(masks), -1).T


def _first_masks(
    chances: NDArray[np.float32], versions: int, room: int, random: np.random.Generator
) -> list[NDArray[np.float32]]:
    """The class's mask, then those of single students. The less a student is covered, the likelier their draw."""
    masks = [_mask(chances, room)]
    possible = np.sort(chances)[..., -room:].sum(axis=(1, 2))
    missing = possible.astype(float)
    while len(masks) < versions:
        missing = np.minimum(missing, (possible - _coverage(chances, masks[-1:])[:, 0]).round(4).clip(0))
        if not missing.any():
            break
        masks.append(_mask(chances[[random.choice(len(chances), p=missing / missing.sum())]], room))
    return masks


def _converge(
    chances: NDArray[np.float32], masks: list[NDArray[np.float32]], room: int
) -> tuple[float, NDArray[np.intp]]:
    """Assign students and update masks until nobody moves. Gives the total coverage, and each student's version."""
    joined = np.full(len(chances), -1)
    for _ in range(ROUNDS):
        coverage = _coverage(chances, masks).round(4)  # Rounding makes ties fall alike on every machine.
        before, joined = joined, coverage.argmax(axis=1)
        if np.array_equal(before, joined):
            break
        masks = [_mask(chances[joined == version], room) for version in np.unique(joined)]
    return round(float(coverage.max(axis=1).sum()), 3), joined


def _pooled(members: Sequence[Rankings]) -> Rankings:
    """Each question's answers by their total chance, each with the misconception of its likeliest giver."""
    pooled = []
    for lists in zip(*members, strict=True):
        given: dict[str, list[tuple[float, Distractor]]] = {}
        for distractors in lists:
            for rank, distractor in enumerate(distractors):
                given.setdefault(distractor.text, []).append((chance(distractor, rank), distractor))
        merged = [
            replace(max(pairs, key=lambda pair: pair[0])[1], probability=sum(pair[0] for pair in pairs) / len(members))
            for pairs in given.values()
        ]
        pooled.append(sorted(merged, key=lambda distractor: -(distractor.probability or 0)))
    return pooled
