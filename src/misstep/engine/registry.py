"""How rules are written down and looked up.

A *method* is the right way to do one thing, and a *misconception* is a wrong way to do the same thing. Each rewrites
one node and leaves its sub-calculations undone, so `mean` becomes a sum and a division and inherits their mistakes.

A rule's parameters are the node's operands, and its annotations say when it applies: `Num`, `Whole` or any other kind
of term; `Frac` for a fraction of numbers; `int`, `Fraction` or `str` for an operand's plain value. A first parameter
named `op` receives the node's own operation. A rule returns a term or a number, None if it does not apply after all, or
several results if it has several ways to go.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from misstep.engine.operands import Applier, Rewrite
from misstep.maths.terms import Add, Atom, Call, Frac, Mixed, Mul, Num, Operand, Sub, Sym, Term, Whole
from misstep.records import InputError, Misconception

Op: TypeAlias = Callable[[Operand, Operand], Term]
Number: TypeAlias = Num | Frac | Mixed
Count: TypeAlias = Whole | Sym
Place: TypeAlias = tuple[int, ...]
Amount: TypeAlias = Number | Sym | Add | Sub | Mul
"""A number, or algebra that stands for one. A task on amounts is a formula, which can also be used backwards."""

FITTED = Path(__file__).with_name("fitted_odds.json")
_FITTED_ODDS: dict[str, float] = json.loads(FITTED.read_text(encoding="utf-8"))["odds"]


@dataclass(frozen=True, eq=False)
class Rule:
    """A misconception, with the code that acts it out and an example of a stem and the wrong answer that it gives."""

    misconception: Misconception
    topic: str
    example: tuple[str, str]
    example_key: str  # given only where the stem alone does not settle it
    apply: Applier
    prior_odds: float

    @property
    def id(self) -> str:
        return self.misconception.id


@dataclass(frozen=True, eq=False)
class Method:
    """The right way to do one thing. Calling a task's method builds the task, still to be done: `mean(2, 3, 7)`."""

    name: str
    sentence: str
    concept: str
    topic: str
    apply: Applier
    shape: Callable[..., str] | None
    minor: bool
    cues: str = ""
    written: Callable[..., Term] | None = None
    loose: bool = False
    rules: list[Rule] = field(default_factory=list)

    def __call__(self, *operands: Operand) -> Term:
        return Call(self.name, *operands)


class Fork(dict[Rule, tuple[Term, ...]]):
    """All that can be done with one node: the right result, and each rule's wrong ones, found when first asked for."""

    __slots__ = ("method", "right", "rules", "term")

    def __init__(self, method: Method, term: Term, right: Term) -> None:
        self.method, self.term, self.right = method, term, right
        self.rules = [*method.rules, *ANY_TASK.rules] if isinstance(term, Call) and not method.minor else method.rules

    def __missing__(self, rule: Rule) -> tuple[Term, ...]:
        results = rule.apply(self.term if rule in self.method.rules else Call("plan", self.right))
        if self.right in results or self.term in results:
            results = tuple(each for each in results if each not in (self.right, self.term))
        self[rule] = results
        return results

    @property
    def context(self) -> tuple[str, str]:
        """The operation, and the case that its operands make."""
        return self.term.head, self.method.shape(*self.term.parts) if self.method.shape else ""

    @property
    def wrong(self) -> list[tuple[Rule, tuple[Term, ...]]]:
        return [(rule, self[rule]) for rule in self.rules if self[rule]]


METHODS: dict[str, list[Method]] = {}
RULES: dict[str, Rule] = {}
QUOTING: set[str] = set()
"""Tasks that take their operands as written, not worked out."""

ANY_TASK = Method("any task", "", "multi-step problems", "multi step", Applier(lambda: None), None, minor=False)
"""Misconceptions of this method are offered on every task's plan, and are handed that plan."""


def method(
    *on: type[Term] | str,
    concept: str,
    cues: str = "",
    shape: Callable[..., str] | None = None,
    written: Callable[..., Term] | None = None,
    minor: bool = False,
    quoting: bool = False,
    loose: bool = False,
) -> Callable[[Rewrite], Method]:
    """Register the right way to do the operations `on`, or, with none, a task named after the function.

    The docstring's first line is shown in working, unless the step is `minor`. `shape` names the case that the operands
    make, such as unequal denominators: evidence counts most within one case. A `quoting` task's operands are left as
    written. A task is tried on any stem that has all its `cues`, which are entries of the vocabulary: `a|b` is
    either, and `a?` may be there or not. `written` builds what stands on the page while the task is still to be done.
    The cues of a `loose` task may mean something else, so it never supplies a key or contradicts one.
    """

    def register(function: Rewrite) -> Method:
        name, sentence = function.__name__, _paragraphs(function)[0]
        made = Method(name, sentence, concept, _topic(function), Applier(function), shape, minor, cues, written, loose)
        for head in [each if isinstance(each, str) else each.HEAD for each in on] or [name]:
            METHODS.setdefault(head, []).append(made)
            if quoting:
                QUOTING.add(head)
        _forget()
        return made

    return register


def misconception(
    of: Method | str | Sequence[Method | str],
    example: tuple[str, str],
    *,
    key: str = "",
    odds: float = 0.1,
    family: str = "",
    concept: str = "",
    slip: bool = False,
) -> Callable[[Rewrite], Rule]:
    """Register a wrong way to do a method, given as itself or by name.

    The function's name is the id. Its docstring is a sentence for the teacher, then a paragraph that starts
    `Reteach:`. `odds` is a first guess at how often it is taken for each time that the right step is. The
    example is a stem and the wrong answer that the rule gives; add its `key` if the stem is not read literally.
    """
    methods = [
        _named(each) if isinstance(each, str) else each for each in ([of] if isinstance(of, Method | str) else of)
    ]

    def register(function: Rewrite) -> Rule:
        id_, (name, *rest) = function.__name__, _paragraphs(function)
        if id_ in RULES:
            raise InputError(f"{function.__module__}: there is already a misconception {id_}. Choose another name.")
        hint = " ".join(rest).removeprefix("Reteach: ")
        facts = (concept or methods[0].concept, family, hint[:1].upper() + hint[1:], slip, _FITTED_ODDS.get(id_, odds))
        RULES[id_] = rule = Rule(
            Misconception(id_, name, *facts), methods[0].topic, example, key, Applier(function), odds
        )
        for each in methods:
            each.rules.append(rule)
        _forget()
        return rule

    return register


@lru_cache(maxsize=1 << 15)
def next_fork(term: Term) -> tuple[Place, Fork] | None:
    """The first node, innermost and leftmost, that is still to be worked out."""
    if isinstance(term, Atom):
        return None
    if term[0] not in QUOTING:
        for place in range(1, len(term)):
            if not isinstance(term[place], Atom) and (inner := next_fork(term[place])):
                return (place, *inner[0]), inner[1]
    fork = fork_at(term)
    return None if fork is None else ((), fork)


def fork_at(term: Term) -> Fork | None:
    """What can be done with a node whose operands are finished. None means that it is finished too."""
    for candidate in _methods_for(term.head, *map(type, term.parts)):
        for right in candidate.apply(term):
            return Fork(candidate, term, right)
    return None


@lru_cache(maxsize=1 << 12)
def _methods_for(head: str, *kinds: type[Term]) -> list[Method]:
    """Those of a head's methods that might suit operands of these kinds."""
    return [each for each in METHODS.get(head, []) if each.apply.might_suit(kinds)]


def _forget() -> None:
    """What was looked up before a rule was added is out of date."""
    next_fork.cache_clear()
    _methods_for.cache_clear()


def as_given(first: Term, *_: Term) -> Term:
    """How a task is `written` when the page shows only what it works on."""
    return first


def tasks() -> list[Method]:
    """The named tasks of the expression language, apart from those that are only a step within another."""
    return [each for head, methods in METHODS.items() for each in methods if each.name == head and not each.minor]


def _named(name: str) -> Method:
    for each in (each for methods in METHODS.values() for each in methods if each.name == name):
        return each
    raise InputError(f"There is no method {name!r}. `misstep misconceptions --methods` lists them.")


def _paragraphs(function: Rewrite) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in (function.__doc__ or function.__name__).split("\n\n")]


def _topic(function: Rewrite) -> str:
    """A file's name is its topic, unless it is one of several that name theirs as `TOPIC`."""
    return str(function.__globals__.get("TOPIC") or function.__module__.rpartition(".")[2].replace("_", " "))
