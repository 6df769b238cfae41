"""How a rule shows its working.

A rule that returns a finished number hides how it got there, and one with several results has a single sentence for all
of them. It can pass a result through `calculated` or `noted` to say more. Both return the result unchanged, so the tree
is the same with them as without. Notes are kept only while `taking_notes`, when a path is being written out.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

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


def calculated(calculation: Term) -> Term:
    """The value of a calculation, as a decimal if that ends. No mistake is made inside it, but working shows it."""
    return noted(as_decimal(value(calculation)), by=calculation)


def noted(result: _Result, sentence: str = "", *operands: "Operand | str", by: Term | None = None) -> _Result:
    """`result`, with a sentence for working to show in place of the rule's own, and the calculation that it came `by`.

    The sentence is an instruction, such as "Divide both sides by {}", and the operands are typeset into it.
    """
    if (notes := _NOTES.get()) is not None:
        notes.append(Note(as_term(result), by, sentence, operands))
    return result


def note_a_step(result: Operand, sentence: str, *operands: "Operand | str", by: Term | None = None) -> None:
    """Have working show a step that the rule takes on its way, such as factorising before it reads off the roots."""
    if (notes := _NOTES.get()) is not None:
        notes.append(Note(as_term(result), by, sentence, operands, is_a_step=True))


def is_taking_notes() -> bool:
    """Whether notes are wanted. A rule need ask only if its note takes time to make."""
    return _NOTES.get() is not None


@contextmanager
def taking_notes() -> Iterator[list[Note]]:
    """Collect the notes that are made inside the block. Those of an inner block do not reach an outer one."""
    notes: list[Note] = []
    token = _NOTES.set(notes)
    try:
        yield notes
    finally:
        _NOTES.reset(token)
