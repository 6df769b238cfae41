"""Where a run gets each question's paths: from the engine, or from a memo of earlier runs.

This module is outside `pipeline` and does not import Polars, so that a worker process starts quickly.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import NamedTuple, Protocol, TypeVar, cast

from cachetools import LRUCache, cached

from misstep.distractors.candidates import IN_FULL, Depth, foresee
from misstep.distractors.pool import written_ahead
from misstep.engine.extensions import load_extensions
from misstep.engine.paths import reason, reason_by_search
from misstep.engine.patterns.paths import Pattern, scopes_of, with_patterns
from misstep.engine.registry import METHODS, RULES
from misstep.problems import Problem
from misstep.reading import read_problem
from misstep.reading.variants import SharedReading, read_variant, shape_of
from misstep.records import Question, Reasoning, Settings

T = TypeVar("T")

RECENT_RESULTS = 500
"""With no memo, a reasoner keeps this many results, which is enough to show a class's working without redoing it."""


class Memo(Protocol):
    """Returns the value stored under `key`, and calls `make` if there is none. A server keeps one between its runs."""

    def __call__(self, key: Hashable, make: Callable[[], T], /) -> T: ...


class Derived(NamedTuple):
    """The key of a result that was drawn from paths and does not hold them, so that a memo can keep it for longer."""

    key: Hashable


class NewPaths(NamedTuple):
    """The key of a new question's paths. They depend on nobody's answers, so a memo can give them to any class."""

    question: Question
    key_place: Hashable
    depth: Depth


@dataclass(frozen=True, eq=False)
class Reasoner:
    """Gives the paths through any question. It never calls a model.

    It also gives the paths of its `patterns`, and reads a past question by its shape's entry in `shared_readings`.
    """

    settings: Settings
    memo: Memo | None = None
    patterns: tuple[Pattern, ...] = ()
    shared_readings: Mapping[str, SharedReading] = field(default_factory=dict)
    _recent: Memo = field(default_factory=lambda: _lru_memo(RECENT_RESULTS))

    def __reduce__(self) -> tuple[object, ...]:
        # A batch never asks about a question twice, so a copy in a worker remembers nothing.
        return Reasoner, (self.settings, None, self.patterns, self.shared_readings, _no_memo)

    @property
    def stays_in_process(self) -> bool:
        return self.memo is not None

    @property
    def may_share_work(self) -> bool:
        """Whether a question's paths may depend on its variants. A memo that outlives the run rules that out."""
        return self.settings.method != "paper" and not (self.stays_in_process or self.patterns)

    def knowing(self, patterns: Sequence[Pattern]) -> "Reasoner":
        """A reasoner that also gives the paths of these patterns. It shares this one's memo."""
        return replace(self, patterns=tuple(patterns))

    def only_for(self, questions: Iterable[Question]) -> "Reasoner":
        """A reasoner with just the shared readings that some questions need, which is quicker to send to a worker."""
        shapes = self.shared_readings.keys() & map(shape_of, questions) if self.shared_readings else ()
        return replace(self, shared_readings={shape: self.shared_readings[shape] for shape in shapes})

    def read_past(self, question: Question) -> Problem:
        """A past question's problem, which is read from its shape where that can be done."""
        return read_variant(question, self.shared_readings)

    def has_patterns_for(self, question: Question) -> bool:
        """Whether a question is in the scope of any of this reasoner's patterns."""
        return any(pattern.scope in scopes_of(read_problem(question)) for pattern in self.patterns)

    def past_paths(self, question: Question, responses: Sequence[str]) -> Reasoning:
        """The paths to a past question's distinct responses, by the method that the settings name."""

        def by_engine() -> Reasoning:
            if self.settings.method == "paper":
                return reason_by_search(read_problem(question), responses, self.settings)
            return reason(self.read_past(question), responses, self.settings, only_to_responses=True)

        return self._with_patterns(self._memo(("past", question, *responses, self._how), by_engine))

    def new_paths(self, question: Question, depth: Depth = IN_FULL, shown: int = 0) -> Reasoning:
        """All the paths through a new question that could give a distractor.

        The likeliest `shown` options are marked and have their working written now. Any other waits until it is shown.
        """
        key = NewPaths(question, question.key_place, depth)
        reasoning = self._with_patterns(self._memo(key, lambda: foresee(read_problem(question), depth)))
        return written_ahead(reasoning, shown) if shown else reasoning

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """Memoise a result that depends only on `key` and on how this reasoner reconstructs responses."""
        return self._memo(Derived((key, self.patterns, *self._how)), make)

    @property
    def _how(self) -> tuple[Hashable, ...]:
        return self.settings.method, self.settings.seed, self.settings.search

    @property
    def _memo(self) -> Memo:
        return self.memo or self._recent

    def _with_patterns(self, reasoning: Reasoning) -> Reasoning:
        if not self.has_patterns_for(reasoning.question):
            return reasoning
        return with_patterns(read_problem(reasoning.question), reasoning, self.patterns)


def known_rules(_: None = None) -> Hashable:
    """A value that is equal in two processes only if they have the same rules and methods."""
    load_extensions()
    method_names = frozenset(method.name for methods in METHODS.values() for method in methods)
    return method_names, frozenset(rule.misconception for rule in RULES.values())


def added_rules() -> Hashable:
    """The same for two processes of one install. They share the built-in rules, which therefore need not be loaded."""
    load_extensions()
    methods = (method for methods in METHODS.registered.values() for method in methods if not method.apply.is_built_in)
    rules = (rule for rule in RULES.registered.values() if not rule.apply.is_built_in)
    return frozenset(method.name for method in methods), frozenset(rule.misconception for rule in rules)


def _no_memo(key: Hashable, make: Callable[[], T]) -> T:
    return make()


def _lru_memo(size: int) -> Memo:
    return cast("Memo", cached(LRUCache[Hashable, object](size), key=lambda key, make: key, lock=Lock())(_no_memo))
