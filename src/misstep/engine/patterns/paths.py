"""Patterns: changed procedures that some student follows. Each is an unnamed misconception, with paths of its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from misstep.engine.patterns.procedures import Followed, Procedure, follow, procedures_for
from misstep.engine.registry import RULES, method_named
from misstep.engine.tree import State, part_at, replaced, worked_on
from misstep.engine.working import LazySteps, Working
from misstep.maths import show
from misstep.maths.terms import Call
from misstep.problems import Problem
from misstep.records import CORRECT, Choice, Misconception, Path, Reasoning, Step
from misstep.records.reasoning import PATTERN_PREFIX, TRUSTED

ODDS = 0.02
"""How often students in general follow a pattern that has been found in their class, relative to the right method."""
FOUND_BY = "pattern"
HINT = "Ask the student to talk through one of these answers. Misstep found the pattern by search, and may be wrong."

_READING_METHODS = ("work_out", "word_problem")
_WHEN = {"+": "when adding, ", "-": "when subtracting, ", "×": "when multiplying, ", "÷": "when dividing, "}


class Scope(NamedTuple):
    """The questions of one topic, or only those that start with one `operation`."""

    topic: str
    operation: str = ""


class _FirstStep(NamedTuple):
    topic: str
    context: tuple[str, str]


class Pattern(NamedTuple):
    """One that `is_tentative` is treated as a slip: it may suggest an option, but is never diagnosed."""

    procedure: Procedure
    scope: Scope
    is_tentative: bool = False

    @property
    def id(self) -> str:
        """The same pattern always has the same id, so a teacher's rejection of it lasts."""
        rules, change = self.procedure
        return PATTERN_PREFIX + blake2b(repr((*rules, *change, *self.scope)).encode(), digest_size=4).hexdigest()

    @property
    def misconception(self) -> Misconception:
        name = f"Unnamed pattern: {_WHEN.get(self.scope.operation, '')}{_in_words(self.procedure)}."
        return Misconception(self.id, name, concept=self.scope.topic, hint=HINT, slip=self.is_tentative, odds=ODDS)

    def way_through(self, problem: Problem) -> Followed | None:
        """None unless the question is in the pattern's scope, and the pattern gives a wrong answer to it."""
        return follow(problem, self.procedure) if self.scope in scopes_of(problem) else None


def pattern_with_id(id_: str, problems: Iterable[Problem]) -> Pattern | None:
    """A saved run keeps only a pattern's id and words, so it is searched for again on some questions that showed it."""
    patterns = (
        Pattern(procedure, scope)
        for problem in problems
        for scope in scopes_of(problem)
        for procedure in procedures_for(problem)
    )
    return next((pattern for pattern in patterns if pattern.id == id_), None)


@lru_cache(maxsize=1 << 10)
def scopes_of(problem: Problem) -> tuple[Scope, ...]:
    """The scopes that a question is in, narrowest first. One that is not understood is in none."""
    first = _first_step(problem)
    return (Scope(first.topic, operation=first.context[0]), Scope(first.topic)) if first else ()


def with_patterns(problem: Problem, reasoning: Reasoning, patterns: Sequence[Pattern]) -> Reasoning:
    """The same reasoning, with a path for each pattern that leads to a wrong answer here.

    The patterns make one more fork. Every reasoned path passes it, so that other answers count against them.
    """
    followed = {pattern: way for pattern in patterns if (way := pattern.way_through(problem))}
    if not followed or not (first := _first_step(problem)):
        return reasoning
    misconceptions = {pattern.id: pattern.misconception for pattern in followed}
    passed = Choice(first.context, tuple(sorted(misconceptions)), CORRECT)
    paths = [
        path._replace(choices=(*path.choices, passed)) if path.confidence >= TRUSTED else path
        for path in reasoning.paths
    ]
    reading = problem.readings[0]
    paths += (
        Path(
            answer=problem.notation(way.end.result),
            choices=(passed._replace(taken=pattern.id),),
            weight=ODDS * reading.weight,
            steps=_PatternSteps(problem, pattern, way),
            confidence=problem.confidence_in(reading),
            found_by=FOUND_BY,
            identity=way.identity,
        )
        for pattern, way in followed.items()
    )
    paths.sort(key=lambda path: -path.appeal)
    return replace(reasoning, paths=tuple(paths), misconceptions={**reasoning.misconceptions, **misconceptions})


@lru_cache(maxsize=1 << 10)
def _first_step(problem: Problem) -> _FirstStep | None:
    """The right method's first step, once the question has been read."""
    if problem.fault or not problem.is_understood:
        return None
    forks = (state.moves[-1].fork for state in worked_on(State(problem.readings[0].term)) if state.moves)
    steps = (_FirstStep(fork.method.topic, fork.context) for fork in forks if fork.method.name not in _READING_METHODS)
    return next(steps, None)


def _in_words(procedure: Procedure) -> str:
    """The procedure's misconceptions and its change, as clauses. A change to one of those comes straight after it."""
    rules, change = procedure
    names = (RULES[id_].misconception.name for id_ in sorted(rules, key=change.step.__eq__))
    clauses = [name[0].lower() + name[1:].removesuffix(".") for name in names]
    parts = ("numerator", "denominator") if change.is_in_a_fraction else ("first part", "second part")
    words = change.edit + (f" in the {parts[change.part - 1]}" if change.part else "")
    if not change.step:
        words = f"works out the answer, then {words}"
    elif change.step in rules:
        words = f"but {words}"
    elif not (method := method_named(change.step)).minor and method.name not in _READING_METHODS:
        words += f", at the step “{method.sentence.removesuffix('.')}”"
    return "; ".join([*clauses, words])


@dataclass(eq=False)
class _PatternSteps(LazySteps):
    """The working up to the change, the change, and the rest. Each wrong step is put down to the pattern."""

    problem: Problem
    pattern: Pattern
    way: Followed

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)

    def write(self) -> Iterator[Step]:
        problem, pattern, way = self.problem, self.pattern, self.way

        def own(step: Step) -> Step:
            return replace(step, misconception=pattern.id) if step.misconception else step

        write, changed_term = problem.notation, replaced(way.before.term, way.place, way.changed)
        yield from map(own, Working(problem.readings[0].term, way.before.moves, write, is_whole=False))
        edit, sides = pattern.procedure.change.edit, (part_at(way.before.term, way.place), way.changed)
        has_task = any(isinstance(node, Call) for side in sides for node in side.walk())
        line = "." if has_task else ": " + " → ".join(rf"\({show(side, latex=True)}\)" for side in sides)
        rest = [*map(own, Working(changed_term, way.end.moves, write))]
        yield Step(f"{edit[0].upper()}{edit[1:]}{line}", "" if rest else write(way.end.result), pattern.id)
        yield from rest
