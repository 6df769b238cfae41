"""The students' ages, as a teacher's search names them: "aged 9", "years 7 and 8", "sixth grade" or "GCSE"."""

import re

_STAGES = {
    r"(?:ks|key stage) ?2|primary|elementary(?: school)?": range(7, 11),
    r"(?:11|eleven)(?:\+|[- ]plus)": range(10, 11),
    r"(?:ks|key stage) ?3|middle school": range(11, 14),
    r"(?:ks|key stage) ?4|i?gcse(?: higher| foundation)?": range(14, 16),
    r"(?:ks|key stage) ?5|as?[- ]level|sixth form": range(17, 19),
    r"high school": range(14, 19),
}

_NUMBER_WORDS = {
    word: number
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    )
    for number, word in enumerate(words.split(), 1)
}
_NUMBER = rf"(\d\d?|{'|'.join(_NUMBER_WORDS)})(?:st|nd|rd|th)?"
_SPAN = rf"{_NUMBER}(?:(?:[-–/]| (?:to|and|or|&) ){_NUMBER})?"

_AGE_MINUS_NUMBER = {
    rf"age[sd]? ?{_SPAN}": 0,
    rf"{_SPAN}[- ]years?[- ]olds?": 0,
    rf"(?:years?|yrs?|y) ?{_SPAN}": 4,
    rf"grades? ?{_SPAN}": 5,
    rf"{_SPAN}[- ]grader?s?": 5,
}
"""Students start Year 6 in England at 10, and fifth grade in the United States at 10."""


def split_ages(text: str) -> tuple[str, range | None]:
    """The text without any age, school year or stage that it names, and the ages that these stand for.

    A year or a grade narrows a stage only if it lies within it. In "GCSE grade 7" it means something else.
    """
    text, stage = _split_stage(text)
    text, years = _split_years(text)
    return text, years if years and (stage is None or years[0] in stage) else stage


def _split_stage(text: str) -> tuple[str, range | None]:
    for pattern, ages in _STAGES.items():
        if match := _phrase(pattern, text):
            return _without(match), ages
    return text, None


def _split_years(text: str) -> tuple[str, range | None]:
    for pattern, offset in _AGE_MINUS_NUMBER.items():
        if match := _phrase(pattern, text):
            ages = [offset + int(_NUMBER_WORDS.get(number.lower(), number)) for number in match.groups() if number]
            return _without(match), range(min(ages), max(ages) + 1)
    return text, None


def _phrase(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(rf"\b(?:{pattern})(?!\w)", text, re.IGNORECASE | re.ASCII)


def _without(match: re.Match[str]) -> str:
    return f"{match.string[: match.start()]} {match.string[match.end() :]}".strip()
