"""Work for another process that needs no tables. It is apart from `spreading`, so that such a process starts sooner."""

from collections.abc import Hashable, Sequence

from misstep.distractors.candidates import foresee
from misstep.distractors.pool import marked_ahead
from misstep.engine.extensions import load_extensions
from misstep.engine.registry import METHODS, RULES
from misstep.parallel import without_collecting
from misstep.reading import read_problem
from misstep.records import Question, Reasoning


def known_rules(_: None) -> Hashable:
    """Equal in two processes that would reason alike."""
    load_extensions()
    methods = frozenset(each.name for listed in METHODS.values() for each in listed)
    return methods, frozenset(rule.misconception for rule in RULES.values())


def foreseen(questions: Sequence[Question]) -> list[Reasoning]:
    """The paths through new questions, with their answers marked."""
    with without_collecting():
        return [marked_ahead(foresee(read_problem(question))) for question in questions]
