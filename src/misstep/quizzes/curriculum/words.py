"""What a teacher's words for a topic come to: a set of word stems."""

import re
from functools import lru_cache

_FILLER = {
    *("a", "an", "and", "the", "of", "in", "on", "to", "for", "with", "by", "from", "into", "or", "about", "s"),
    *("quiz", "test", "questions", "practice", "revision", "review", "worksheet", "topic", "lesson", "class", "my"),
    *("maths", "math", "mathematics", "finding", "find", "calculating", "calculate", "using", "understanding"),
}
_ENDING = re.compile(r"(?<=\w{3})(?:ing|es|(?<!s)s|e)$")
_SAME_MEANING = {
    other: usual
    for usual, others in {
        "add": "addition plus sum",
        "subtract": "subtraction minus",
        "multiply": "multiplication",
        "divid": "division",
        "percentag": "percent %",
        "factoris": "factoriz factorisation factorization factoring",
        "rationalis": "rationaliz",
        "simplify": "simplification",
        "convert": "conversion",
        "expand": "expansion",
        "substitut": "substitution",
        "differentiat": "differentiation",
        "integrat": "integration",
        "trigonometry": "trig trigonometric",
        "gradient": "slop",
        "bracket": "parenthes",
        "trapezium": "trapezoid trapezia",
        "formula": "formulae",
        "inequality": "inequaliti",
        "probability": "probabiliti",
        "identity": "identiti",
        "quantity": "quantiti",
        "property": "properti",
        "indic": "index",
        "statistic": "stat",
        "lowest": "least",
        "highest": "greatest",
        "one": "1",
        "two": "2",
        "ten": "10",
    }.items()
    for other in others.split()
}


@lru_cache(maxsize=4096)
def stems_of(text: str) -> frozenset[str]:
    """The words that carry meaning, so that "Adding Fractions" and "addition of fractions" are the same."""
    words = (word for word in re.findall(r"[^\W_]+|%", text.casefold()) if word not in _FILLER)
    stems = (word if word in _SAME_MEANING else _ENDING.sub("", word) for word in words)
    return frozenset(_SAME_MEANING.get(stem, stem) for stem in stems)
