"""Every number in a stem, one by one, wherever it stands: in the words, or inside a piece of mathematics."""

from collections.abc import Iterator

from misstep.maths import Term
from misstep.maths import terms as t
from misstep.reading.clues import Clues
from misstep.reading.mentions import Quantity


def numbers_of(clues: Clues) -> list[Quantity]:
    """The stem's numbers in order. A fraction is one number, and 25% is 25. Each part of a ratio or a point is one."""
    numbers = []
    for quantity in clues.quantities:
        for member, (term, setting) in enumerate(numbers_in(quantity.term)):
            numbers.append(quantity._replace(term=term, member=quantity.member + member, setting=setting))
    return numbers


def numbers_in(term: Term, setting: str = "") -> Iterator[tuple[Term, str]]:
    """Each number in a term, with the sign that stands before it in algebra, and a label for where it stands."""
    if t.is_number(term):
        yield term, setting
        return
    for place, part in enumerate(term.parts):
        beside = "".join(_outline(other) for other in term.parts if other is not part and t.letters(other))
        operation = "+" if isinstance(term, t.Sub) and t.letters(term) else term.head
        numbers = list(numbers_in(part, f"{operation}{place}{beside if isinstance(term, t.Mul) else ''}"))
        if isinstance(term, t.Sub) and place and numbers and t.letters(term):
            numbers[0] = -numbers[0][0], numbers[0][1]
        yield from numbers


def _outline(term: Term) -> str:
    return term.name if isinstance(term, t.Sym) else term.head
