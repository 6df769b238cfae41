"""What a teacher's words for a topic come to: a set of word stems, and perhaps the students' ages."""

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

_STAGES = {
    r"(?:ks|key stage) ?2|primary|elementary(?: school)?": range(7, 11),
    r"(?:ks|key stage) ?3|middle school": range(11, 14),
    r"(?:ks|key stage) ?4|i?gcse(?: higher| foundation)?": range(14, 16),
    r"(?:ks|key stage) ?5|as?[- ]level|sixth form": range(17, 19),
    r"high school": range(14, 19),
}
_AGE_MINUS_NUMBER = {
    r"(?:ages?|aged) ?(\d\d?)": 0,
    r"(\d\d?)[- ]years?[- ]olds?": 0,
    r"(?:year|yr|y) ?(\d\d?)": 4,
    r"grade ?(\d\d?)": 5,
    r"(\d\d?)(?:st|nd|rd|th)[- ]graders?": 5,
    r"(\d\d?)(?:st|nd|rd|th)[- ]grade": 5,
}
"""Students start Year 6 in England at 10, and fifth grade in the United States at 10."""


@lru_cache(maxsize=4096)
def stems_of(text: str) -> frozenset[str]:
    """The words that carry meaning, so that "Adding Fractions" and "addition of fractions" are the same."""
    words = (word for word in re.findall(r"[^\W_]+|%", text.casefold()) if word not in _FILLER)
    stems = (word if word in _SAME_MEANING else _ENDING.sub("", word) for word in words)
    return frozenset(_SAME_MEANING.get(stem, stem) for stem in stems)


def split_ages(text: str) -> tuple[str, range | None]:
    """The text without any age, school year or stage that it names, and the ages that this stands for."""
    for pattern, offset in _AGE_MINUS_NUMBER.items():
        if match := re.search(rf"\b{pattern}\b", text, re.IGNORECASE):
            age = int(match[1]) + offset
            return _without(match), range(age, age + 1)
    for pattern, ages in _STAGES.items():
        if match := re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE):
            return _without(match), ages
    return text, None


def _without(match: re.Match[str]) -> str:
    return f"{match.string[: match.start()]} {match.string[match.end() :]}".strip()
