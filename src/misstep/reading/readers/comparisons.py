"""Choosing the largest or the smallest of the values that a stem lists, and putting them in order."""

from collections.abc import Iterator

from misstep.engine.rules.number import ordering
from misstep.maths import Term, number, show
from misstep.maths import terms as t
from misstep.problems import Problem, Reading
from misstep.problems.key import Kind
from misstep.reading.clues import Clues

_PICKS = (ordering.pick_largest, ordering.pick_smallest)


def comparison_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    wording, key = clues.wording, problem.key.value
    if wording.has("put_in_order") and len(values := _listed_values(clues, problem)) > 2:
        order = ordering.largest_first if wording.has("largest_first") else ordering.smallest_first
        task = order(*values)
        yield Reading(ordering.as_a_chain(task, t.Word(key.head)) if key.head in ("<", ">") else task, "mathematics")
    elif len(picks := [pick for pick in _PICKS if wording.has(pick.name)]) == 1:
        yield Reading(picks[0](*_listed_values(clues, problem)), "mathematics")


def _listed_values(clues: Clues, problem: Problem) -> list[Term]:
    """All of the stem's mathematics, provided that it is values alone. A measure keeps its unit if that matters."""
    listed = [
        (member, token.unit)
        for token in clues.tokens
        if token.term is not None and token.is_mathematics and not t.is_blank(token.term)
        for member in (token.term.parts if isinstance(token.term, t.Items | t.Set) else [token.term])
    ]
    if any(number(member) is None for member, _ in listed):
        return []
    units = {unit for _, unit in listed}
    if None in units or (len(units) == 1 and problem.key.kind is not Kind.WORDS):
        return [member for member, _ in listed] if len(units - {None}) < 2 else []
    return [t.Word(ordering.measure_text(show(member), unit)) for member, unit in listed if unit]
