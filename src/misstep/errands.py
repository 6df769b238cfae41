"""Work for another process that needs no tables. It is apart from `spreading`, so that such a process starts sooner."""

from collections.abc import Hashable, Sequence

from misstep import exact
from misstep.exact.extensions import load_extensions
from misstep.exact.handbook import METHODS
from misstep.records import Question, Reasoning
from misstep.students.candidates import marked_ahead
from misstep.workers import without_collecting


def known_rules(_: None) -> Hashable:
    """Equal in two processes that would reason alike."""
    load_extensions()
    methods = frozenset(each.name for listed in METHODS.values() for each in listed)
    return methods, frozenset(rule.misconception for rule in exact.RULES.values())


def foreseen(questions: Sequence[Question]) -> list[Reasoning]:
    """The paths through new questions, with their answers marked."""
    with without_collecting():
        return [marked_ahead(exact.foresee(question)) for question in questions]
