"""What a rule's notes say about one of its moves. The rule is run again, this time with notes being taken."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from misstep.engine.notes import Note, taking_notes
from misstep.engine.registry import Fork, Method, Rule
from misstep.engine.tree import Move
from misstep.engine.working.notation import as_written, filled, is_showable
from misstep.maths import Term

Stages: TypeAlias = tuple[Term, ...]
"""The forms that one calculation goes through, in order."""


class Account(NamedTuple):
    """`stages` come before the move's result. If that is still a task, `asides` work out its operands instead."""

    sentence: str = ""
    stages: Stages = ()
    asides: tuple[Stages, ...] = ()
    earlier_steps: tuple[tuple[str, Stages], ...] = ()


def account_of(move: Move) -> Account:
    return _account_of(move.fork.method, move.fork.term, move.fork.right, move.rule, move.result)


@lru_cache(maxsize=1 << 10)
def _account_of(method: Method, node: Term, right: Term, rule: Rule | None, made: Term) -> Account:
    """It is remembered because a question's paths have most of their moves in common."""
    with taking_notes() as notes:
        results = Fork(method, node, right).apply(rule)
    result = next((result for result in results if result == made), None)
    if result is None or not notes:
        return Account()
    # A term is known by its `id`, because an equal number elsewhere in the result may have been given, not calculated.
    origins = {id(note.result): note.calculation for note in notes if note.calculation is not None}
    noted_steps = [note for note in notes if note.is_a_step]
    earlier_steps = tuple(
        dict.fromkeys((filled(note.sentence, note.operands), _stages_to(note.result, origins)) for note in noted_steps)
    )
    about_results = [note for note in notes if not note.is_a_step and note.result == result]
    own = [note for note in about_results if note.result is result] or about_results[:1]
    sentence = next((filled(note.sentence, note.operands) for note in own if _can_be_said(note)), "")
    stages = _stages_to(own[0].result if own else result, origins)[:-1]
    if is_showable(as_written(result)) or id(own[0].result if own else result) in origins:
        return Account(sentence, stages, earlier_steps=earlier_steps)
    operands = dict.fromkeys(node for node in result.walk() if id(node) in origins)
    return Account(sentence, (), tuple(_stages_to(operand, origins) for operand in operands), earlier_steps)


def _can_be_said(note: Note) -> bool:
    terms = (operand for operand in note.operands if isinstance(operand, Term))
    return bool(note.sentence) and all(is_showable(as_written(term)) for term in terms)


def _stages_to(result: Term, origins: Mapping[int, Term]) -> Stages:
    stages = [result]
    while (earlier := _undone(stages[0], origins)) not in stages:
        stages.insert(0, earlier)
    return tuple(stages)


def _undone(term: Term, origins: Mapping[int, Term]) -> Term:
    """A term with each noted result in it put back as the calculation that gave it."""
    if id(term) in origins:
        return origins[id(term)]
    parts = [_undone(part, origins) for part in term.parts]
    return term if parts == list(term.parts) else term.with_parts(*parts)
