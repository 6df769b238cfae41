"""Example wordings of tasks and plans, made ready for fitting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, permutations
from pathlib import Path

from misstep.engine.library import entries
from misstep.maths import MathsError
from misstep.problems import Problem
from misstep.reading.clues import Clues
from misstep.reading.kinds.kind import MOST_QUANTITIES, Kind, kind_named
from misstep.reading.kinds.matching import KindMatch
from misstep.reading.problem import unread_problem
from misstep.records import Question

MOST_ORDERS = 3000
MOST_MATCHES = 6


@dataclass(eq=False)
class Wording:
    """A question with its `label`, which is the name of a kind or stands for none. `matches` reach its key."""

    label: str
    clues: Clues
    problem: Problem
    matches: list[KindMatch]
    is_plain: bool = False


def wording_of(label: str, question: Question, *, is_plain: bool = False) -> Wording | None:
    """It is None if the question cannot be read, or if its kind does not reach its key."""
    try:
        clues = Clues.of(question.stem, question.key)
    except MathsError:
        return None
    problem, kind = unread_problem(question, clues, question.key), kind_named(label)
    matches = list(islice(_reaching(kind, clues, problem), MOST_MATCHES)) if kind else []
    # -2x = -6 reaches the key 2x = 6, but is not what the example teaches.
    matches = [match for match in matches if kind.result(match.used, problem) == problem.key.value] or matches
    return Wording(label, clues, problem, matches, is_plain) if matches or not kind else None


def library_examples() -> Iterator[tuple[str, Question, bool]]:
    for name, entry in entries().items():
        yield from ((name, question, False) for question in entry.examples)


def task_examples(folder: Path) -> Iterator[tuple[str, Question, bool]]:
    """Each wording in the folder's files, with its task's name and whether it is marked as plain."""
    for file in sorted(folder.glob("*.txt")):
        for name, lines in re.findall(r"(?m)^task (\w+)\n((?:(?!task ).*\n)*)", file.read_text(encoding="utf-8")):
            for keyword, stem, key in re.findall(r"(?m)^(plain|example) (.+) => (.+)", lines):
                yield name, Question(stem.strip(), key.strip()), keyword == "plain"


def _reaching(kind: Kind, clues: Clues, problem: Problem) -> Iterator[KindMatch]:
    """The fillings that reach the key, and that leave out no more of the stem's figures than the first one does."""
    candidates = []
    for pool in kind.pools(clues, problem):
        for listed in kind.lists(pool, clues):
            free = sorted((given for given in pool if given not in listed), key=lambda given: given.spare)
            for used in islice(permutations(free[:MOST_QUANTITIES], len(kind.roles)), MOST_ORDERS):
                if all(kind.accepts(place, given) for place, given in enumerate(used)):
                    candidates.append(KindMatch(kind, (*used, *listed), 1, 1, pool))
    fewest_left_out = None
    for match in sorted(candidates, key=lambda match: len(match.left_out)):
        if fewest_left_out is not None and len(match.left_out) > fewest_left_out:
            return
        if (result := kind.result(match.used, problem)) is not None and problem.marker.reaches(result):
            fewest_left_out = len(match.left_out)
            yield match
