"""Calling a rule's function on a node, by matching the node's operands to the function's annotations."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import call, itemgetter
from traceback import walk_tb
from typing import Any, TypeAlias, TypeGuard

from misstep.maths import MathsError, number, show
from misstep.maths.caching import distinct, term_cache
from misstep.maths.terms import Frac, Mixed, Num, Operand, Term, Whole, Word, as_term, is_number
from misstep.maths.values import SIZE_LIMIT
from misstep.records import InputError

Rewrite: TypeAlias = Callable[..., "Operand | Iterable[Operand] | None"]
"""The function that is written for a method or a misconception."""

_Converter: TypeAlias = Callable[[Term], Any]
"""Turns an operand into the argument that a parameter wants, or into None if the parameter cannot take it."""

_TERM_TYPES = {int: Whole, str: Word, Fraction: Term}
"""The type of term that each plain annotation is read from."""

# No rule is given a number past the stated limit. Many rules work on a number's digits, and Python refuses to write out
# a number that has more than 4,300 of them.
_MAX_DIGITS = len(str(SIZE_LIMIT))


class RuleFunction:
    """The function of a method or a misconception, wrapped so that it can be called on any node.

    `names` are the parameters that take operands. If `repeats` is true, the last of them takes one operand or more.
    A function that is made from a formula has no parameters of its own, so they are `declared`, each with its type.
    """

    def __init__(self, function: Rewrite, declared: Mapping[str, Any] | None = None) -> None:
        code = function.__code__
        self._function, self._declared = function, declared
        self.module_name = function.__module__
        self.is_built_in = self.module_name.startswith("misstep.")
        self.repeats = declared is None and bool(code.co_flags & inspect.CO_VARARGS)
        parameters = code.co_varnames[: code.co_argcount + self.repeats] if declared is None else tuple(declared)
        self._takes_op = parameters[:1] == ("op",)
        self.names = parameters[1:] if self._takes_op else parameters
        self._converters = lru_cache(maxsize=256)(self._converters_for)

    @cached_property
    def _annotations(self) -> list[Any]:
        annotations = self._declared or inspect.get_annotations(self._function, eval_str=True)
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
        return any(self.accepts_at(place, operand) for place in range(len(self.names)))

    def accepts_at(self, place: int, operand: Term) -> bool:
        """Whether one parameter can take this operand."""
        annotation = self._annotations[place]
        return _fits(type(operand), annotation) and _converter(type(operand), annotation)(operand) is not None

    def __call__(self, node: Term) -> tuple[Term, ...]:
        """The distinct terms that the rule rewrites a node to. There are none if it does not apply.

        A rule declines by returning None or by raising `MathsError`. Any other exception is a bug in the rule, even a
        division by zero, and stops the run.
        """
        if not self.is_built_in:
            hash(node)  # This refuses columns, which a user's rule might tell from numbers by their type.
        operands = node.parts
        try:
            converters = self._converters(*map(type, operands))
            if converters is None:
                return ()
            arguments = [*map(call, converters, operands)]
            for argument in arguments:
                if argument is None:
                    return ()
            result = self._function(node.with_parts, *arguments) if self._takes_op else self._function(*arguments)
            if result is None:
                return ()
            if isinstance(result, Term):
                return (result,)
            if _is_rational(result):
                return (as_term(result),)
            several = result if isinstance(result, Iterable) and not isinstance(result, str) else [result]
            return tuple(distinct(map(_result_term, several)))
        except MathsError:
            return ()
        except Exception as error:
            failure = f"rule {self._function.__name__} failed on the operands [{'; '.join(map(show, operands))}]"
            if self.is_built_in:
                error.add_note(f"This is a bug in Misstep: the {failure}.")
                raise
            raise InputError(
                f"{self._place_of(error)}: the {failure} ({type(error).__name__}: {error}). "
                "Correct the rule, or have it return None for operands that it does not apply to."
            ) from error

    def _place_of(self, error: Exception) -> str:
        """The rule's file, and the last line of it that ran before the error. Failing that, the rule's first line."""
        code = self._function.__code__
        lines = [line for frame, line in walk_tb(error.__traceback__) if frame.f_code.co_filename == code.co_filename]
        return f"{code.co_filename}, line {lines[-1] if lines else code.co_firstlineno}"


def _is_rational(result: object) -> TypeGuard[int | Fraction]:
    """Whether a result is an int, a Fraction or a column of them."""
    return hasattr(result, "denominator")


def _result_term(result: object) -> Term:
    if isinstance(result, Term) or _is_rational(result):
        return as_term(result)
    raise TypeError(f"it gave {result!r}, which is not a term, an int or a Fraction")


def _fits(term_type: type[Term], annotation: Any) -> bool:
    return issubclass(term_type, _TERM_TYPES.get(annotation, annotation))


def _converter(term_type: type[Term], annotation: Any) -> _Converter:
    if annotation is str:
        return itemgetter(1)
    if annotation is int:
        return lambda term: term[1] if -SIZE_LIMIT < term[1] < SIZE_LIMIT else None
    if annotation is Fraction:
        return _if_it_has_a_value
    if issubclass(term_type, Num | Frac | Mixed) and annotation is not Term:
        return _if_plain_number
    return lambda term: term


@term_cache(1 << 12)
def _if_it_has_a_value(term: Term) -> Fraction | None:
    return None if _is_too_long(term) else number(term)


@term_cache(1 << 12)
def _if_plain_number(term: Term) -> Term | None:
    """The term if it is a number. A fraction of letters is not, nor is a mixed number with no fraction in it."""
    if isinstance(term, Mixed) and not isinstance(term.fraction, Frac):
        return None
    return term if is_number(term) and not _is_too_long(term) else None


def _is_too_long(term: Term) -> bool:
    """Whether a number in a term has more digits than a calculated number may have."""
    if isinstance(term, Num):
        return not -SIZE_LIMIT < term.digits < SIZE_LIMIT or term.places > _MAX_DIGITS
    return any(map(_is_too_long, term.parts))
