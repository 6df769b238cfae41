"""A stem's cue words, less those that mean something else where they stand."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from misstep.language.vocabulary import Mention
from misstep.maths.terms import Rel, is_blank
from misstep.reading.tokens import Token

Cues: TypeAlias = dict[str, list[range]]
"""The places of each cue that a stem has."""


def cues_in(tokens: Sequence[Token], found: Sequence[Mention]) -> Cues:
    """`found` are the phrases of the vocabulary among the tokens."""
    cues: Cues = defaultdict(list)
    for meaning, places in found:
        if meaning.section == "cues":
            cues[meaning.name].append(places)
    for place, token in enumerate(tokens):
        if token.unit and token.text:
            cues["unit"].append(range(place, place + 1))
        if token.unit and token.unit.name in ("day", "year"):
            cues[token.unit.name].append(range(place, place + 1))
        if isinstance(token.term, Rel) and is_blank(token.term.left):
            cues["unknown"].append(range(0))
    # The "is" of "What is 15% off 80?" does not say that 80 is the price after the discount.
    words = [token.text for token in tokens]
    cues["original"] = [each for each in cues["original"] if words[each.start - 1 : each.stop] != ["what", "is"]]
    # In "the second digit" or "the tens digit", the number names a column, and is not the digit.
    spoken = {places.stop for meaning, places in found if meaning.section in ("numbers", "implied_numbers", "parts")}
    cues["column"] += [each for each in cues["digit"] if each.start in spoken]
    cues["digit"] = [each for each in cues["digit"] if each.start not in spoken]
    # Nobody is asked to round in "the second significant figure", or to write in digits in "how many digits".
    if not cues["round"] and any(each.start == before.stop for each in cues["figures"] for before in cues["ordinal"]):
        cues["nth_figure"] = cues.pop("figures")
    if cues["how_many"]:
        cues.pop("in_digits", None)
    cues["twist"] += _twists(tokens, cues)
    return {cue: places for cue, places in cues.items() if places}


def _twists(tokens: Sequence[Token], cues: Cues) -> list[range]:
    """Places where the order of the words says more than the words do."""
    words = [token.text for token in tokens]
    numbers = {place for place, token in enumerate(tokens) if token.is_mathematics}
    is_a_span = any(word == "to" and {place - 1, place + 1} <= numbers for place, word in enumerate(words))
    ordinals = {each.stop for each in cues["ordinal"]}
    return [
        *(each for each in cues["what"] if each.start and words[each.start - 1] not in tuple(".,:")),  # 8 times what
        *(each for each in cues["of"] if words[each.stop :] in ([], ["?"])),  # What is 49 the square of?
        *(each for each in cues["counted"] if each.start - 1 in numbers),  # these 3 values
        *(each for each in cues["places"] if each.start in ordinals and not cues["round"]),  # the second decimal place
        *(
            each
            for cue in ("sum", "product", "multiple")
            for each in cues[cue]
            if is_a_span and words[each.stop : each.stop + 1] != [""]
        ),  # the sum of 1 to 10
    ]
