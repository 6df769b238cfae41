"""The conditions of an open question, such as "Give a multiple of 6 between 20 and 50"."""

from misstep.language.grammar import MATHEMATICS
from misstep.maths import number
from misstep.maths import terms as t
from misstep.problems.conditions import WORDED, Condition
from misstep.problems.key import Key, Kind
from misstep.problems.shapes import as_a_whole, members_of
from misstep.reading.wording import Wording

_ROUNDING = ("rounds_to_nearest", "rounds_to_places")


def conditions_in(wording: Wording, key: Key) -> tuple[Condition, ...]:
    """All that a right answer must meet. There are none unless every word is accounted for, and the key meets them."""
    conditions: list[Condition] = []
    covered: set[int] = set()
    negations = {places.stop: places for places in wording.matches("negation")}
    matches = [(name, places) for name in WORDED for places in wording.matches(name)]
    for name, places in sorted(matches, key=lambda match: -len(match[1])):
        if covered.isdisjoint(places):
            operands = wording.operands(places)
            if name in _ROUNDING and len(operands) == 1:  # "To the nearest whole number" and "to one place" mean 1.
                operands = (*operands, t.Whole(1))
            conditions.append(Condition(name, operands, is_negated=places.start in negations))
            covered.update(places, negations.get(places.start, ()))
    members = members_of(key.term, key) if key.kind in (Kind.LIST, Kind.POINT) else [key.value]
    for place, word in enumerate(wording.words):
        if word.term is None or place in covered:
            continue
        if isinstance(word.term, t.Rel):
            conditions.append(Condition("satisfies", (word.term,)))
        elif isinstance(word.term, t.Items):
            conditions.append(Condition("is_one_of", word.term.parts))
        elif number(word.term) != len(members) or len(members) == 1:  # It is not the "two" of "two numbers".
            return ()
        covered.add(place)
    covered.update(place for places in wording.matches("neutral") for place in places)
    has_other_units = any(word.unit not in (None, key.unit) for word in wording.words)
    if has_other_units or not all(
        place in covered or _is_a_letter(wording, place) for place in _from_the_object(wording)
    ):
        return ()
    answer = as_a_whole(key, key.term)
    return tuple(conditions) if all(condition.is_met_by(answer) for condition in conditions) else ()


def statement_in(wording: Wording, key: Key) -> Condition | None:
    """Satisfying the stem's one equation or inequality, if the key does."""
    statements = [word.term for word in wording.words if isinstance(word.term, t.Rel)]
    if len(statements) != 1 or key.kind is not Kind.NUMBER:
        return None
    satisfies = Condition("satisfies", (statements[0],))
    return satisfies if satisfies.is_met_by(key.value) else None


def is_one_solution_of_many(wording: Wording, key: Key) -> bool:
    """Whether the key gives values to the several unknowns of the stem's only equation.

    A bare point may be one that the words single out, such as an intercept, unless they ask for whole numbers.
    """
    statements = [word.term for word in wording.words if isinstance(word.term, t.Rel)]
    if len(statements) != 1 or key.kind not in (Kind.LIST, Kind.POINT) or len(t.letters(statements[0])) < 2:
        return False
    asks_for_values = len(t.letters(key.term)) > 1 or wording.has("is_whole")
    return asks_for_values and bool(Condition("satisfies", (statements[0],)).is_met_by(as_a_whole(key, key.term)))


def _from_the_object(wording: Wording) -> range:
    """The places that must be accounted for. "Sam is thinking of" before "an odd number" can be anything."""
    for places in wording.matches("somebody_chooses"):
        if places.start == 0 and all(word.text != MATHEMATICS for word in wording.words[: places.stop]):
            return range(places.stop, len(wording.words))
    return range(len(wording.words))


def _is_a_letter(wording: Wording, place: int) -> bool:
    return len(wording.words[place].text) == 1 and wording.words[place].text not in "#@"
