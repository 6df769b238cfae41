"""Calling a rule's function on a node, by matching the node's operands to the function's annotations."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import call, itemgetter
from typing import Any, TypeAlias, cast

from misstep.maths import number
from misstep.maths.terms import Frac, Mixed, Operand, Term, Whole, Word, as_term, is_number

Rewrite: TypeAlias = Callable[..., "Operand | Iterable[Operand] | None"]
"""The function that is written for a method or a misconception."""

_Converter: TypeAlias = Callable[[Term], Any]
"""Turns an operand into the argument that a parameter wants, or into None if the parameter cannot take it."""

_TERM_TYPES = {int: Whole, str: Word, Fraction: Term}
"""The type of term that each plain annotation is read from."""


class RuleFunction:
    """The function of a method or a misconception, wrapped so that it can be called on any node.

    `names` are the parameters that take operands. If `repeats` is true, the last of them takes one operand or more.
    """

    def __init__(self, function: Rewrite) -> None:
        code = function.__code__
        self._function = function
        self.repeats = bool(code.co_flags & inspect.CO_VARARGS)
        parameters = code.co_varnames[: code.co_argcount + self.repeats]
        self._takes_op = parameters[:1] == ("op",)
        self.names = parameters[1:] if self._takes_op else parameters
        self._converters = lru_cache(maxsize=256)(self._converters_for)

    @cached_property
    def _annotations(self) -> list[Any]:
        annotations = inspect.get_annotations(self._function, eval_str=True)
        return [annotations.get(name, Term) for name in self.names]

    def _converters_for(self, *types: type[Term]) -> list[_Converter] | None:
        """A converter for each operand, or None if operands of these types do not fit the parameters."""
        annotations = self._annotations
        if self.repeats:
            annotations = annotations + annotations[-1:] * (len(types) - len(annotations))
        if len(types) != len(annotations) or not all(map(_fits, types, annotations)):
            return None
        return list(map(_converter, types, annotations))

    def accepts_types(self, types: Sequence[type[Term]]) -> bool:
        """Whether operands of these types fit the parameters. Their values may still rule the function out."""
        return self._converters(*types) is not None

    def accepts_anywhere(self, operand: Term) -> bool:
        """Whether at least one parameter can take this operand."""
        return any(
            _fits(type(operand), annotation) and _converter(type(operand), annotation)(operand) is not None
            for annotation in self._annotations
        )

    def __call__(self, node: Term) -> tuple[Term, ...]:
        """The distinct terms that the rule rewrites a node to. There are none if it does not apply."""
        operands = node.parts
        converters = self._converters(*map(type, operands))
        if converters is None or None in (arguments := [*map(call, converters, operands)]):
            return ()
        try:
            result = self._function(node.with_parts, *arguments) if self._takes_op else self._function(*arguments)
            if result is None:
                return ()
            if isinstance(result, Term):
                return (result,)
            if isinstance(result, int) or type(result) is Fraction:
                return (as_term(result),)
            return tuple(dict.fromkeys(map(as_term, cast("Iterable[Operand]", result))))
        except (ArithmeticError, LookupError, ValueError):  # operands that the rule was not written for
            return ()


def _fits(term_type: type[Term], annotation: Any) -> bool:
    return issubclass(term_type, _TERM_TYPES.get(annotation, annotation))


def _converter(term_type: type[Term], annotation: Any) -> _Converter:
    if annotation in (int, str):
        return itemgetter(1)
    if annotation is Fraction:
        return number
    if annotation is not Term and term_type in (Frac, Mixed):
        return lambda term: term if is_number(term) else None
    return lambda term: term
