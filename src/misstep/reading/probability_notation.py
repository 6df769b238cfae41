"""P(A) in words, in a stem that gives a probability so. Elsewhere P(…) may be a point, a polynomial or a power set."""

import re

from misstep.maths import respell, segments

_EVENT = r"(?<![A-Za-z])Pr? ?\((?P<event>(?:[^()\d]|\([^()\d]*\)){1,60})\)"
_PROBABILITY = r"(?:0?\.\d+|\d+ ?/ ?\d+|\\frac\{\d+\}\{\d+\}|[\d.]+ ?%)(?![\w(^]| ?[-+×])"
_GIVES_A_PROBABILITY = re.compile(rf"{_EVENT} ?= ?{_PROBABILITY}")
_SPELLINGS = [
    (r"(?:\b([A-Za-z]+)|\(([^()]*)\))(?:['′’]|ᶜ|\^\{?(?:c|\\prime)\}?)(?![a-z])", r"not \1\2"),
    (r"\\(?:overline|bar) ?\{([^{}]*)\}", r"not \1"),
    (r"∩|(?<=[A-Z] )n(?= [A-Zn])", " and "),
    (r"∪|(?<=[A-Z] )[Uu](?= [A-Zn])", " or "),
    (r"\||\\mid", " given "),
]


def with_probabilities_in_words(stem: str) -> str:
    """The stem with "the probability of not A is 0.3" in place of "P(A') = 0.3"."""
    if not re.search(r"Pr? ?(?:\\left)?\(", stem):
        return stem
    plain = respell(" ".join(segment.text for segment in segments(stem)))
    return re.sub(rf"{_EVENT}(?P<equals> ?=)?", _in_words, plain) if _GIVES_A_PROBABILITY.search(plain) else stem


def _in_words(notation: re.Match[str]) -> str:
    event = notation["event"]
    for pattern, replacement in _SPELLINGS:
        event = re.sub(pattern, replacement, event)
    return f"the probability of {event}{' is ' if notation['equals'] else ''}"
