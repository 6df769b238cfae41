"""How rules are written down and looked up.

A *method* is the right way to do one thing, and a *misconception* is a wrong way to do the same thing. Each rewrites
one node and leaves its sub-calculations undone, so `mean` becomes a sum and a division and inherits their mistakes.

A rule's parameters are the node's operands, and its annotations say when it applies: `Num`, `Whole` or any other kind
of term; `Frac` for a fraction of numbers; `int`, `Fraction` or `str` for an operand's plain value. A first parameter
named `op` receives the node's own operation. A rule returns a term or a number, None if it does not apply after all, or
several results if it has several ways to go.
"""

import inspect
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from types import UnionType
from typing import Any, NamedTuple, TypeAlias, get_args

from misstep.maths import MathsError, number
from misstep.maths.terms import Call, Frac, Mixed, Num, Operand, Term, Whole, Word, as_term
from misstep.records import InputError, Misconception

Op: TypeAlias = Callable[[Operand, Operand], Term]
Number: TypeAlias = Num | Frac | Mixed
Rewrite: TypeAlias = Callable[..., "Operand | Iterable[Operand] | None"]

FITTED = Path(__file__).with_name("fitted.json")
_FITTED_ODDS: dict[str, float] = json.loads(FITTED.read_text(encoding="utf-8"))["odds"]


class _Applier:
    """Calls a rule on a node, if the node's operands suit the rule's annotations."""

    def __init__(self, function: Rewrite) -> None:
        self._function = function
        code = function.__code__
        names = code.co_varnames[: code.co_argcount + bool(code.co_flags & inspect.CO_VARARGS)]
        hints = inspect.get_annotations(function, eval_str=True)
        self._takes_op = names[:1] == ("op",)
        self._readers = [_reader(hints.get(name, Term)) for name in names[self._takes_op :]]
        self._repeats = bool(code.co_flags & inspect.CO_VARARGS)

    def __call__(self, term: Term) -> tuple[Term, ...]:
        parts, readers = term.parts, self._readers
        if self._repeats:
            readers = readers[:-1] + readers[-1:] * (len(parts) - len(readers) + 1)
        if len(parts) != len(readers):
            return ()
        operands: list[Any] = [term.with_parts] if self._takes_op else []
        for read, part in zip(readers, parts, strict=True):
            if (operand := read(part)) is None:
                return ()
            operands.append(operand)
        try:
            result = self._function(*operands)
            if isinstance(result, Term | int | Fraction):
                return (as_term(result),)
            return tuple(dict.fromkeys(map(as_term, result or ())))
        except (MathsError, ZeroDivisionError):
            return ()


def _reader(hint: Any) -> Callable[[Term], Any]:
    if hint is int:
        return lambda term: term.digits if type(term) is Whole else None
    if hint is str:
        return lambda term: term.text if type(term) is Word else None
    if hint is Fraction:
        return number
    if {Frac, Mixed} & set(get_args(hint) if isinstance(hint, UnionType) else [hint]):
        return lambda term: term if isinstance(term, hint) and is_number(term) else None
    return lambda term: term if isinstance(term, hint) else None


def is_number(term: Term) -> bool:
    """Whether a term is a whole number, a decimal, or a fraction or mixed number made of those."""
    return isinstance(term, Num) or (isinstance(term, Frac | Mixed) and all(map(is_number, term.parts)))


@dataclass(frozen=True, eq=False)
class Rule:
    """A misconception, with the code that acts it out and an example of a stem and the wrong answer that it gives."""

    misconception: Misconception
    topic: str
    example: tuple[str, str]
    apply: Callable[[Term], tuple[Term, ...]]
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
    apply: Callable[[Term], tuple[Term, ...]]
    shape: Callable[..., str] | None
    minor: bool
    rules: list[Rule] = field(default_factory=list)

    def __call__(self, *operands: Operand) -> Term:
        return Call(self.name, *operands)


class Fork(NamedTuple):
    """All that can be done with one node: the right result, and each rule's wrong ones."""

    method: Method
    context: tuple[str, str]
    right: Term
    wrong: tuple[tuple[Rule, tuple[Term, ...]], ...]


METHODS: dict[str, list[Method]] = {}
RULES: dict[str, Rule] = {}
QUOTING: set[str] = set()
"""Tasks that take their operands as written, not worked out."""

ANY_TASK = Method("any task", "", "multi-step problems", "working", lambda term: (), None, minor=False)
"""Misconceptions of this method are offered on every task's plan, and are handed that plan."""


def method(
    *on: type[Term] | str,
    concept: str,
    shape: Callable[..., str] | None = None,
    minor: bool = False,
    quoting: bool = False,
) -> Callable[[Rewrite], Method]:
    """Register the right way to do the operations `on`, or, with none, a task named after the function.

    The docstring's first line is shown in working, unless the step is `minor`. `shape` names the case that the operands
    make, such as unequal denominators: evidence counts most within one case. A `quoting` task's operands are left as
    written.
    """

    def register(function: Rewrite) -> Method:
        name, sentence = function.__name__, _paragraphs(function)[0]
        made = Method(name, sentence, concept, _topic(function), _Applier(function), shape, minor)
        for head in [each if isinstance(each, str) else each.HEAD for each in on] or [name]:
            METHODS.setdefault(head, []).append(made)
            if quoting:
                QUOTING.add(head)
        fork_at.cache_clear()
        return made

    return register


def misconception(
    of: Method | str | Sequence[Method],
    example: tuple[str, str],
    *,
    odds: float = 0.1,
    family: str = "",
    concept: str = "",
    slip: bool = False,
) -> Callable[[Rewrite], Rule]:
    """Register a wrong way to do a method, given as itself or by name.

    The function's name is the id. Its docstring is a sentence for the teacher, then a paragraph that starts
    `Reteach:`. `odds` is a first guess at how often it is taken for each time that the right step is.
    """
    methods = _named(of) if isinstance(of, str) else [of] if isinstance(of, Method) else of

    def register(function: Rewrite) -> Rule:
        id_, (name, *rest) = function.__name__, _paragraphs(function)
        if id_ in RULES:
            raise InputError(f"{function.__module__}: there is already a misconception {id_}. Choose another name.")
        hint = " ".join(rest).removeprefix("Reteach: ")
        facts = (concept or methods[0].concept, family, hint[:1].upper() + hint[1:], slip, _FITTED_ODDS.get(id_, odds))
        RULES[id_] = rule = Rule(Misconception(id_, name, *facts), methods[0].topic, example, _Applier(function), odds)
        for each in methods:
            each.rules.append(rule)
        fork_at.cache_clear()
        return rule

    return register


@lru_cache(maxsize=1 << 16)
def fork_at(term: Term) -> Fork | None:
    """What can be done with a node whose operands are finished. None means that it is finished too."""
    for candidate in METHODS.get(term.head, ()):
        for right in candidate.apply(term):
            tried = [(rule, rule.apply(term)) for rule in candidate.rules]
            if isinstance(term, Call) and not candidate.minor:
                tried += [(rule, rule.apply(Call("plan", right))) for rule in ANY_TASK.rules]
            kept = ((rule, tuple(each for each in results if each not in (right, term))) for rule, results in tried)
            shape = candidate.shape(*term.parts) if candidate.shape else ""
            return Fork(candidate, (term.head, shape), right, tuple(each for each in kept if each[1]))
    return None


def _named(name: str) -> list[Method]:
    found = {each for methods in METHODS.values() for each in methods if each.name == name}
    if not found:
        raise InputError(f"There is no method {name!r}. `misstep misconceptions --methods` lists them.")
    return list(found)


def _paragraphs(function: Rewrite) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in (function.__doc__ or function.__name__).split("\n\n")]


def _topic(function: Rewrite) -> str:
    return function.__module__.rpartition(".")[2].replace("_", " ")
