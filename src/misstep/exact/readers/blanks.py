"""Keys that are one part of something: a coefficient, a coordinate, or the gap in an identity."""

from collections.abc import Iterable, Iterator

from misstep.exact.readers.clues import Clues
from misstep.exact.readers.reading import Reading
from misstep.exact.rules.functions import with_values
from misstep.exact.rules.identities import compare_expansions, compare_powers
from misstep.exact.rules.multi_step import part_of, slots
from misstep.maths import Marker, fingerprint, number
from misstep.maths.terms import Items, Pow, Rel, Term, Word, is_number, letters


def part_readings(worked: Iterable[tuple[Reading, Term]], marker: Marker) -> Iterator[Reading]:
    """The key as one part of what a reading comes to."""
    if (key := number(marker.bare(marker.key.term))) is not None:
        for reading, result in worked:
            for label, part in slots(result) if not is_number(result) else ():
                if (amount := number(part)) and abs(amount) == abs(key):
                    task = part_of(reading.term, Word(label))
                    yield (
                        Reading(task, reading.reader, reading.weight, 0.6)
                        if amount == key
                        else Reading(-task, reading.reader, reading.weight / 10, 0.4)
                    )


def read_off_readings(clues: Clues, marker: Marker) -> Iterator[Reading]:
    """The key as one part of the stem's own mathematics."""
    sides = [side for term in clues.terms for side in (term.parts if isinstance(term, Rel) else [term])]
    for term in sides if clues.has("part|formula") else ():
        shown = Items(*term.parts) if is_number(term) else term
        yield from part_readings([(Reading(shown, "mathematics"), shown)], marker)


def identity_readings(clues: Clues, marker: Marker) -> Iterator[Reading]:
    """The letter or blank that makes two sides the same when the key is put in its place."""
    key = marker.bare(marker.key.term)
    for statement in (term for term in clues.terms if term.head == "=" and is_number(key)):
        for unknown in letters(statement):
            filled = with_values(statement, {unknown: key})
            if fingerprint(filled.parts[0]) != fingerprint(filled.parts[1]):
                continue
            if any(isinstance(node, Pow) and unknown in letters(node.right) for node in statement.walk()):
                yield Reading(compare_powers(statement, unknown), "mathematics")
            elif letters(filled):
                yield Reading(compare_expansions(statement, unknown), "mathematics")
