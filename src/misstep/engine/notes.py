"""How a rule shows its working.

A rule that returns a finished number hides how it got there, and one with several results has a single sentence for all
of them. It can pass a result through `calculated` or `noted` to say more. Both return an equal result, so the tree
is the same with them as without. Notes are kept only while `taking_notes`, when a path is being written out.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from typing import NamedTuple, TypeVar, cast

from misstep.maths import value
from misstep.maths.terms import Operand, Term, as_decimal, as_term

_Result = TypeVar("_Result", bound=Operand)


class Note(NamedTuple):
    """What a rule says about a term that it made. Each `{}` in the sentence stands for one of the operands."""

    result: Term
    calculation: Term | None = None
    sentence: str = ""
    operands: tuple["Operand | str", ...] = ()
    is_a_step: bool = False  # whether it is a line of its own, before the rule's


_NOTES: ContextVar[list[Note] | None] = ContextVar("notes", default=None)


def calculated(calculation: Term, sentence: str = "", *operands: "Operand | str") -> Term:
    """The value of a calculation, as a decimal if that ends. No mistake is made inside it, but working shows it."""
    return noted(as_decimal(value(calculation)), sentence, *operands, by=calculation)


def calculated_fraction(calculation: Term, sentence: str = "", *operands: "Operand | str") -> Term:
    """As `calculated`, but a value that is not whole is a fraction in its lowest terms."""
    return noted(as_term(value(calculation)), sentence, *operands, by=calculation)


def noted(result: _Result, sentence: str = "", *operands: "Operand | str", by: Term | None = None) -> _Result:
    """`result`, with a sentence for working to show in place of the rule's own, and the calculation that it came `by`.

    A method's sentence is an instruction, such as "Divide both sides by {}". A misconception's says what was done, such
    as "Multiplied by {}", so that it is not taken for advice. The operands are typeset into it.
    """
    if (notes := _NOTES.get()) is None:
        return result
    # A note belongs to one object, so an operand that is passed on gets a copy to itself.
    own = copy(as_term(result))
    notes.append(Note(own, by, sentence, operands))
    return cast("_Result", own) if isinstance(result, Term) else result


def what_changed(changed: Term, original: Term) -> tuple[Term, Term]:
    """The smallest part of `changed` that holds all that differs, and the same part of the original."""
    while changed.head == original.head and len(changed.parts) == len(original.parts) and changed not in original.parts:
        differing = [pair for pair in zip(changed.parts, original.parts, strict=True) if pair[0] != pair[1]]
        if len(differing) != 1:
            break
        changed, original = differing[0]
    return changed, original


def note_a_step(result: Operand, sentence: str, *operands: "Operand | str", by: Term | None = None) -> None:
    """Have working show a step that the rule takes on its way, such as factorising before it reads off the roots."""
    if (notes := _NOTES.get()) is not None:
        notes.append(Note(as_term(result), by, sentence, operands, is_a_step=True))


def is_taking_notes() -> bool:
    """Whether notes are wanted. A rule need ask only if its note takes time to make."""
    return _NOTES.get() is not None


@contextmanager
def without_notes() -> Iterator[None]:
    """Take no notes inside the block, even if an outer one is taking them."""
    token = _NOTES.set(None)
    try:
        yield
    finally:
        _NOTES.reset(token)


@contextmanager
def taking_notes() -> Iterator[list[Note]]:
    """Collect the notes that are made inside the block. Those of an inner block do not reach an outer one."""
    notes: list[Note] = []
    token = _NOTES.set(notes)
    try:
        yield notes
    finally:
        _NOTES.reset(token)
