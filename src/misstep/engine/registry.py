"""How rules are written down and looked up.

A *method* is the right way to do one thing, and a *misconception* is a wrong way to do the same thing. Each rewrites
one node and leaves its sub-calculations undone, so `mean` becomes a sum and a division and inherits their mistakes.
A *task* is a method that the expression language can call by name, and its *plan* is what it rewrites that call to.

A rule's parameters are the node's operands, and its annotations say when it applies: `Num`, `Whole` or any other kind
of term; `Frac` for a fraction of numbers; `int`, `Fraction` or `str` for an operand's plain value. A first parameter
named `op` receives the node's own operation. A rule returns a term or a number, or several of them if it has several
ways to go.

A rule that does not apply after all returns None or raises `MathsError`, as `value` does for a term with no value. Any
other exception is a bug. So a rule that may divide by zero either checks first or divides terms: `value(a / b)`. A
misconception is tried only on operands that its method has accepted, so it need not repeat the method's checks.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from misstep.engine.operands import Rewrite, RuleFunction
from misstep.engine.rule_index import QUOTING_HEADS, MethodsByHead, RulesById
from misstep.maths.caching import term_cache
from misstep.maths.terms import Add, Atom, Call, Frac, Items, Mixed, Mul, Num, Operand, Sub, Sym, Term, Whole
from misstep.records import InputError, Misconception

Op: TypeAlias = Callable[..., Term]
"""Builds a node with the same operation as the one being rewritten, from other operands."""
Number: TypeAlias = Num | Frac | Mixed
Count: TypeAlias = Whole | Sym
Place: TypeAlias = tuple[int, ...]
"""The indices that lead from the root of a term to one of its nodes. Index 1 is a node's first operand."""
Amount: TypeAlias = Number | Sym | Add | Sub | Mul
"""A number, or algebra that stands for one. A task on amounts is a formula, which can also be used backwards."""

FITTED = Path(__file__).with_name("fitted_odds.json")
_FITTED_ODDS: dict[str, float] = json.loads(FITTED.read_text(encoding="utf-8"))["odds"]


@dataclass(frozen=True, eq=False)
class Rule:
    """A misconception, with the function that applies it. `example` is a stem and the wrong answer that it gives."""

    misconception: Misconception
    topic: str
    example: tuple[str, str]
    example_key: str  # given only where the stem alone does not settle it
    apply: RuleFunction
    prior_odds: float

    @property
    def id(self) -> str:
        return self.misconception.id

    @property
    def is_built_in(self) -> bool:
        return self.apply.is_built_in


@dataclass(frozen=True, eq=False)
class Method:
    """The right way to do one thing. The decorator `method` explains the fields.

    Calling a method calculates nothing: `mean(2, 3, 7)` builds the node that asks for that mean.
    """

    name: str
    sentence: str
    concept: str
    topic: str
    apply: RuleFunction
    shape: Callable[..., str] | None = None
    minor: bool = False
    written: Callable[..., Term] | None = None
    rules: list[Rule] = field(default_factory=list)

    def __call__(self, *operands: Operand) -> Term:
        return Call(self.name, *operands)


class Fork(dict[Rule, tuple[Term, ...]]):
    """Every way to rewrite one node: `right`, and `fork[rule]` for each rule's wrong results, worked out on demand."""

    __slots__ = ("_context", "method", "methods", "right", "rules", "term")

    def __init__(self, method: Method, term: Term, right: Term) -> None:
        self.method, self.term, self.right = method, term, right
        has_plan = isinstance(term, Call) and not method.minor
        self.methods = (method, ANY_TASK) if has_plan else (method,)
        self.rules = [*method.rules, *ANY_TASK.rules] if has_plan else method.rules
        self._context: tuple[str, str] | None = None

    def __missing__(self, rule: Rule) -> tuple[Term, ...]:
        results = self.apply(rule)
        if self.right in results or self.term in results:
            results = tuple(result for result in results if result not in (self.right, self.term))
        self[rule] = results
        return results

    def apply(self, rule: Rule | None) -> tuple[Term, ...]:
        """Run a misconception afresh, or the method if there is none."""
        if rule is None:
            return self.method.apply(self.term)
        return rule.apply(self.term if rule in self.method.rules else Call("plan", self.right))

    @property
    def context(self) -> tuple[str, str]:
        """The operation, and the case that its operands make."""
        if self._context is None:
            self._context = self.term.head, self.method.shape(*self.term.parts) if self.method.shape else ""
        return self._context

    @property
    def wrong(self) -> list[tuple[Rule, tuple[Term, ...]]]:
        """The rules that apply here, each with its wrong results."""
        return [(rule, self[rule]) for rule in self.rules if self[rule]]


METHODS = MethodsByHead()
"""The methods for each head of a node, in the order in which they are tried."""
RULES = RulesById()
QUOTING = set(QUOTING_HEADS)
"""Tasks that take their operands as written, not worked out."""

ANY_TASK = Method(
    name="any task", sentence="", concept="multi-step problems", topic="multi step", apply=RuleFunction(lambda: None)
)
"""A misconception of this method is offered on every task that is not minor. Its one operand is the task's plan."""


def method(
    *on: type[Term] | str,
    concept: str,
    shape: Callable[..., str] | None = None,
    written: Callable[..., Term] | None = None,
    minor: bool = False,
    quoting: bool = False,
) -> Callable[[Rewrite], Method]:
    """Register the right way to do the operations `on`, or, with none, a task named after the function.

    The function's docstring is the sentence that working shows for the step. A stem is read as a task only once the
    reader has been fitted to example wordings of it.

    - `shape` names the case that the operands make, such as unequal denominators. Evidence counts most within a case.
    - `written` builds what working shows in place of the task while it is still to be done.
    - A `minor` step is routine, and gets no sentence in working.
    - A `quoting` task receives its operands as they are written, without their being worked out first.
    """

    def register(function: Rewrite) -> Method:
        new_method = Method(
            name=function.__name__,
            sentence=_paragraphs(function)[0],
            concept=concept,
            topic=_topic(function),
            apply=RuleFunction(function),
            shape=shape,
            minor=minor,
            written=written,
        )
        heads = [operation if isinstance(operation, str) else operation.HEAD for operation in on] or [new_method.name]
        if quoting:
            QUOTING.update(heads)
        return add_method(new_method, heads=heads)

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
    `Reteach:`. The example is a stem and the wrong answer that the rule gives. Add its `key` if Misstep cannot work
    that out. `odds` is a first guess at how often the rule is taken for each time that the right step is. A `slip` is
    decided afresh at every step, whereas a student who holds any other misconception applies it throughout a question.
    """
    targets = [of] if isinstance(of, Method | str) else of
    methods = [method_named(target) if isinstance(target, str) else target for target in targets]

    def register(function: Rewrite) -> Rule:
        id_ = function.__name__
        apply = RuleFunction(function)
        if id_ in (RULES.registered if apply.is_built_in else RULES):
            raise InputError(f"{function.__module__}: there is already a misconception {id_}. Choose another name.")
        sentence, *hint_paragraphs = _paragraphs(function)
        hint = " ".join(hint_paragraphs).removeprefix("Reteach: ")
        about = Misconception(
            id=id_,
            name=sentence,
            concept=concept or methods[0].concept,
            family=family,
            hint=hint[:1].upper() + hint[1:],
            slip=slip,
            odds=odds,
        )
        return add_rule(about, apply, methods, example=example, key=key)

    return register


def add_method(new_method: Method, *, heads: Sequence[str]) -> Method:
    for head in heads:
        METHODS.registered.setdefault(head, []).append(new_method)
    if not new_method.apply.is_built_in:
        clear_caches()
    return new_method


def add_rule(
    about: Misconception, apply: RuleFunction, methods: Sequence[Method], *, example: tuple[str, str], key: str
) -> Rule:
    """Offer a misconception on some methods. Its odds give way to fitted ones, where there are any."""
    RULES.registered[about.id] = rule = Rule(
        misconception=replace(about, odds=_FITTED_ODDS.get(about.id, about.odds)),
        topic=methods[0].topic,
        example=example,
        example_key=key,
        apply=apply,
        prior_odds=about.odds,
    )
    for target in methods:
        target.rules.append(rule)
    if not rule.is_built_in:
        clear_caches()
    return rule


@term_cache(1 << 13)
def next_fork(term: Term) -> tuple[Place, Fork] | None:
    """The first node, innermost and leftmost, that is still to be worked out."""
    if isinstance(term, Atom):
        return None
    if term[0] not in QUOTING:
        for index in range(1, len(term)):
            if not isinstance(term[index], Atom) and (inner := next_fork(term[index])):
                inner_place, inner_fork = inner
                return (index, *inner_place), inner_fork
    fork = fork_at(term)
    return None if fork is None else ((), fork)


@term_cache(1 << 15)
def fork_at(term: Term) -> Fork | None:
    """What can be done with a node whose operands are finished. None means that it is finished too."""
    for candidate in _methods_for(term.head, *map(type, term.parts)):
        if results := candidate.apply(term):
            return Fork(candidate, term, results[0])
    return None


@lru_cache(maxsize=1 << 12)
def _methods_for(head: str, *types: type[Term]) -> list[Method]:
    """The methods for a head that accept operands of these types."""
    return [candidate for candidate in METHODS.get(head, []) if candidate.apply.accepts_types(types)]


CACHE_CLEARERS: list[Callable[[], None]] = [next_fork.cache_clear, fork_at.cache_clear, _methods_for.cache_clear]
"""A user's own method or misconception makes earlier look-ups out of date, so each of these is called then."""


def clear_caches() -> None:
    for clear in CACHE_CLEARERS:
        clear()


def as_given(first: Term, *_: Term) -> Term:
    """Pass this as `written` for a task that working shows as its first operand alone."""
    return first


def as_listed(*operands: Term) -> Term:
    """Pass this as `written` for a task that working shows as the list of its operands."""
    return Items(*operands)


def head_of(op: Op) -> str:
    """The sign or task name of the node being rewritten. A rule that serves several methods tells them apart by it."""
    return op().head


def tasks() -> list[Method]:
    """The named tasks of the expression language, apart from those that are only a step within another."""
    return [task for head in METHODS for task in tasks_named(head)]


def tasks_named(name: str) -> list[Method]:
    """Those of the `tasks` that have this name. There is seldom more than one."""
    return [task for task in METHODS.get(name, []) if task.name == name and not task.minor]


def method_named(name: str) -> Method:
    """The method whose function has this name."""
    # Only the last of these lists needs every rule to be imported.
    lists = chain([METHODS.get(name, []), *METHODS.registered.values()], METHODS.values())
    for candidate in chain.from_iterable(lists):
        if candidate.name == name:
            return candidate
    raise InputError(f"There is no method {name!r}. `misstep misconceptions --methods` lists them.")


def _paragraphs(function: Rewrite) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in (function.__doc__ or function.__name__).split("\n\n")]


def _topic(function: Rewrite) -> str:
    """The `TOPIC` of the function's module, or the module's name if it sets none."""
    return str(function.__globals__.get("TOPIC") or function.__module__.rpartition(".")[2].replace("_", " "))
