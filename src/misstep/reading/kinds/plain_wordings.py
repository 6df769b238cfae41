"""Whether a stem is worded so like a task's plain examples that it can mean nothing else.

Only such a stem may have its key worked out or contradicted. That asks for more certainty than a fitted probability
can show, so every run of three words, with each operand in its role, must have been in one of those examples.
"""

from itertools import groupby, pairwise

from misstep.maths import terms as t
from misstep.reading.clues import Clues
from misstep.reading.kinds.matching import KindMatch
from misstep.reading.learned.weights import Array, hashed, look_up

PHRASE = 3


def phrase_hashes(match: KindMatch, clues: Clues) -> Array:
    roles: dict[int, str] = {}
    for position, quantity in enumerate(match.used):
        role = match.kind.roles[position] if position < len(match.kind.roles) else "one of the list"
        roles |= dict.fromkeys(quantity.places, role.upper())
    places = [place for place in clues.telling_places(roles) if 0 <= place < len(clues.tokens)]
    words = [_word_at(place, roles, clues) for place in places]
    # An operand may be several words, but a word that is said twice is no accident.
    words = [word for word, run in groupby(words) for _ in ([word] if word.isupper() else run)]
    words = ["<", *words, ">"]
    return hashed(
        " ".join([match.kind.name, *words[start : start + PHRASE]]) for start in range(len(words) - PHRASE + 1)
    )


def is_plainly_worded(match: KindMatch, clues: Clues, known_phrases: Array) -> bool:
    terms = [quantity.term for quantity in match.used]
    # In "1/2 of 10 + 2" or "101 + 11 in binary", the words may not mean the sum that was read.
    has_a_sum = any(isinstance(term, t.Add | t.Sub) and not t.letters(term) for term in terms)
    # Two known terms of a sequence do not settle its rule, and two gaps do not say which is asked for.
    listed = terms[len(match.kind.roles) :]
    gaps = sum(isinstance(term, t.Sym) for term in listed)
    if match.left_out or has_a_sum or clues.tables or (gaps and not gaps == 1 < len(listed) - 2):
        return False
    if _has_a_word_inside_its_list(match, clues):
        return False
    return bool(look_up(phrase_hashes(match, clues), known_phrases)[1].all())


def _has_a_word_inside_its_list(match: KindMatch, clues: Clues) -> bool:
    """Only the last two of a list are joined by a word. So the 3 of "these 3 values: 10, 14, 19" is not one of them."""
    listed = [quantity.places for quantity in match.used[len(match.kind.roles) : -1]]
    between = (place for before, after in pairwise(listed) for place in range(before.stop, after.start))
    return any(clues.text.word(place).isalpha() for place in between)


def _word_at(place: int, roles: dict[int, str], clues: Clues) -> str:
    return roles.get(place) or clues.text.words[place]
