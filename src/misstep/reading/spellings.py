"""The ways in which a stem can be taken. A key settles which is meant. With no key, they must all agree."""

import re
from collections.abc import Iterator
from functools import cache

from misstep.compiled import lazy_regex
from misstep.language.files import any_phrase, decimal_comma_words
from misstep.maths.spelling import MEASURE_WITH_A_COMMA, calculates_with_commas

_AMBIGUITIES = [
    (lazy_regex(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=[\w)]) +\(\d\d?\)\s*$", ""),  # These may be the marks for the question.
        (r"(?<=\d)·(?=\d)", "."),
        (r"(÷ ?\d+) ?\((?=[^A-Za-z]*\))", r"\1 × ("),  # 6 ÷ 2(1 + 2)
        (r"(?<=\d)/(\d+ ?\([^A-Za-z()]*\))", r" ÷ \1"),
        (r"(?<=\d)/(\d+[a-z])(?![A-Za-z])", r"/(\1)"),  # 1/2x
        (r"(?<![A-Za-z]{2})e\^(-?\d+[a-z])(?![A-Za-z])", r"e^(\1)"),  # e^2x
        (r"(?<=\d)/(\d+/\d+)", r"/(\1)"),
        (r"((?:\d+ ?[-+] ?)+\d+) mod\b", r"(\1) mod"),
        (r"(\^(?:\d+|[a-z]|\{[^{}]*\})(?: [a-z])?) (?=\d+[a-z^])", r"\1 × "),  # 3p^5 4p
        (r"(?<![a-z}^_])\{([a-z])([a-z])\}\^", r"\1 \2^"),  # {ab}^2 is printed as ab².
        (r"< ?(-?[\d.]+(?:, ?-?[\d.]+)+) ?>", r"(\1)"),  # a vector
        (r"(\(-?[\d.]+, ?-?[\d.]+(?:\\right)?\)) ?(?=(?:\\left)?\(-?[\d.]+,)", r"\1, "),  # two points
        (r"(\b[CP](?:\\left)?\(\d+),(?=\d{3})", r"\1, "),  # C(200,199)
        (r"(?:\{\})?[_^]?(?<!\w\{)\{?\b(\d+)\}? ?([CP])_?(?:\{(\d+)\}|(\d+)\b)", r" \2(\1, \3\4)"),  # 7C3
        (r"(?:\{\})?_(\d+) ?([CP])_(?:\{(\d+)\}|(\d+))", r" \2(\1, \3\4)"),
        (r"(?:\\\()?\b(\d+)(?:\\\))? choose (?:\\\()?(\d+)(?:\\\))?", r"C(\1, \2)"),
    ]
]
_THOUSANDS_POINT = lazy_regex(r"(?<![\d.,])([1-9]\d{0,2})\.(\d{3})(?![\d.])")


def spellings_of(stem: str, key: str) -> Iterator[tuple[str, str]]:
    """A stem and its key as they are usually taken, and then in each other way that they can be."""
    stem = without_labels(stem)
    yield stem, key
    for pattern, replacement in _AMBIGUITIES:
        if (respelt := pattern.sub(replacement, stem)) != stem:
            yield respelt, key
    if _THOUSANDS_POINT.search(f"{stem} {key}") and _is_in_a_decimal_comma_language(stem):
        yield _THOUSANDS_POINT.sub(r"\1\2", stem), _THOUSANDS_POINT.sub(r"\1\2", key)


def has_decimal_commas(stem: str, key: str) -> bool:
    """Whether a comma between digits is a decimal mark in this question."""
    if "," not in stem and "," not in key:
        return False
    if re.search(MEASURE_WITH_A_COMMA, key):
        return True
    has_such_a_comma = re.search(r"(?<![\d,(])\d+,\d+(?![\d,)])", f"{stem} {key}")
    return calculates_with_commas(stem) or bool(has_such_a_comma and _is_in_a_decimal_comma_language(stem))


def _is_in_a_decimal_comma_language(stem: str) -> bool:
    return not decimal_comma_words().isdisjoint(re.findall(r"[^\W\d_]+", stem.lower()))


def without_labels(stem: str) -> str:
    """A stem without its number on the worksheet, and without the marks that it carries."""
    number, marks = _labels()
    return marks.sub("", number.sub("", stem))


@cache
def _labels() -> tuple[re.Pattern[str], re.Pattern[str]]:
    part = r"(?:[a-h]|[ivx]{1,4})"
    number = (
        rf"^\s*(?:(?:{any_phrase('words', 'question_label')}\.? ?|#)\d{{1,3}}(?:\.\d+)?[a-h]?[.:)]?(?: ?\(?{part}\))*"
        rf"|(?:\d{{1,3}} ?)?(?:\({part}\)|{part}\))|\d{{1,3}}[a-h]?[.)]|[a-h]\.)\s+(?![+×÷=*/^]|- )(?=\S)"
    )
    marks = (
        rf"\s*[(\[][^()\[\]]{{0,40}}\d ?{any_phrase('words', 'mark')}[)\]]\.?\s*$"
        r"|(?<=[\w).?=²³%])\s+\[(?:\d\d?|[MAB]\d(?:,? [MAB]\d)*)\]\s*$|(?<=[.?])\s*\(\d\d?\)\s*$"
    )
    return re.compile(number), re.compile(marks)
