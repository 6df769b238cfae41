"""Matching a node's operands to a rule's parameters, by their annotations."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import call, itemgetter
from typing import Any, TypeAlias, cast

from misstep.maths import number
from misstep.maths.terms import Frac, Mixed, Operand, Term, Whole, Word, as_term, is_number

Rewrite: TypeAlias = Callable[..., "Operand | Iterable[Operand] | None"]
_Reader: TypeAlias = Callable[[Term], Any]
_KINDS = {int: Whole, str: Word, Fraction: Term}


class Applier:
    """Calls a rule on a node that suits it. `names` are its parameters, of which the last may be one that `repeats`."""

    def __init__(self, function: Rewrite) -> None:
        self._function, code = function, function.__code__
        self.repeats = bool(code.co_flags & inspect.CO_VARARGS)
        names = code.co_varnames[: code.co_argcount + self.repeats]
        self._takes_op = names[:1] == ("op",)
        self.names = names[self._takes_op :]
        self._readers = lru_cache(maxsize=256)(self._readers_for)

    @cached_property
    def _hints(self) -> list[Any]:
        hints = inspect.get_annotations(self._function, eval_str=True)
        return [hints.get(name, Term) for name in self.names]

    def _readers_for(self, *kinds: type[Term]) -> list[_Reader] | None:
        hints = self._hints
        if self.repeats:
            hints = hints[:-1] + hints[-1:] * max(len(kinds) - len(hints) + 1, 1)
        suit = len(kinds) == len(hints) and all(map(_suits, kinds, hints))
        return list(map(_reader, kinds, hints)) if suit else None

    def might_suit(self, kinds: Sequence[type[Term]]) -> bool:
        """False if the kinds of the operands are enough to tell that they do not suit."""
        return self._readers(*kinds) is not None

    def accepts_anywhere(self, part: Term) -> bool:
        kind = type(part)
        return any(_suits(kind, hint) and _reader(kind, hint)(part) is not None for hint in self._hints)

    def __call__(self, term: Term) -> tuple[Term, ...]:
        parts = term.parts
        if (readers := self._readers(*map(type, parts))) is None or None in (operands := [*map(call, readers, parts)]):
            return ()
        try:
            result = self._function(term.with_parts, *operands) if self._takes_op else self._function(*operands)
            if result is None:
                return ()
            if isinstance(result, Term):
                return (result,)
            if isinstance(result, int) or type(result) is Fraction:
                return (as_term(result),)
            return tuple(dict.fromkeys(map(as_term, cast("Iterable[Operand]", result))))
        except (ArithmeticError, LookupError, ValueError):  # operands that the rule was not written for
            return ()


def _suits(kind: type[Term], hint: Any) -> bool:
    return issubclass(kind, _KINDS.get(hint, hint))


def _reader(kind: type[Term], hint: Any) -> _Reader:
    """How a parameter reads an operand of a kind that suits it. It gives None if the operand does not after all."""
    if hint in (int, str):
        return itemgetter(1)
    if hint is Fraction:
        return number
    if hint is not Term and kind in (Frac, Mixed):
        return lambda term: term if is_number(term) else None
    return lambda term: term
