"""Matching a node's operands to a rule's parameters, by their annotations."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import call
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

    @cached_property
    def _hints(self) -> list[Any]:
        hints = inspect.get_annotations(self._function, eval_str=True)
        return [hints.get(name, Term) for name in self.names]

    @cached_property
    def _readers(self) -> list[_Reader]:
        return list(map(_reader, self._hints))

    def might_suit(self, kinds: Sequence[type[Term]]) -> bool:
        """False if the kinds of the operands are enough to tell that they do not suit."""
        wanted = (_KINDS.get(hint, hint) for hint in self._hints)
        return all(map(issubclass, kinds, wanted))

    def accepts_anywhere(self, part: Term) -> bool:
        return any(read(part) is not None for read in self._readers)

    def operands(self, parts: Sequence[Term]) -> list[Any] | None:
        """The arguments that these parts make, or None if they do not suit."""
        readers = self._readers
        if self.repeats:
            readers = readers[:-1] + readers[-1:] * max(len(parts) - len(readers) + 1, 1)
        if len(parts) != len(readers):
            return None
        operands = list(map(call, readers, parts))
        return None if None in operands else operands

    def __call__(self, term: Term) -> tuple[Term, ...]:
        if (operands := self.operands(term.parts)) is None:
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


def _reader(hint: Any) -> _Reader:
    if hint is int:
        return lambda term: term.digits if type(term) is Whole else None
    if hint is str:
        return lambda term: term.text if type(term) is Word else None
    if hint is Fraction:
        return number
    if hint is Term:
        return lambda term: term
    return lambda term: (
        term if isinstance(term, hint) and (type(term) not in (Frac, Mixed) or is_number(term)) else None
    )
