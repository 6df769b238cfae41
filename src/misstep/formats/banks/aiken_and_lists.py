"""Parses questions typed as plain text: the Aiken format, and a list with one question on each line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import LABEL, LETTERS, RawQuestion, letter_of

_OPTION = re.compile(r"\(?([A-Ha-h])[.)]\s+(.*)")
_KEY_LINE = re.compile(r"(?:correct )?(?:answer|ans|key)\s*[:=]\s*(.*)", re.IGNORECASE)
_BAR = r"\|(?![^(){}\[]{0,100}[)}])"
"""A bar that is not in brackets, as those of P(A|B) and {x | x > 2} are."""
_LONE_BAR = re.compile(rf"([^|]+){_BAR}([^|]+)")
"""A line's one bar comes before its key even with no spaces round it."""
_KEY_SEPARATOR = re.compile(rf"\t| {_BAR} | => |(?<=\s)[(\[]?(?:correct )?(?:answer|ans|key):", re.IGNORECASE)
_PART_OF_THE_STEM = re.compile(r"\b(?:the|your|an) (?:[a-z]+ )?(?:answer|key):")
"""In `Find the answer: 3 + 4`, what follows the colon is no key."""
_SUM_AND_RESULT = re.compile(r"((?=\D*\d)[^=?_□a-zA-Z]+)=\s*([-−]?[\d.][\d.,/ ]*%?)")


@dataclass(slots=True)
class _QuestionLines:
    """The lines of one question. `key` is None until a line such as `ANSWER: B` has been read."""

    first_line: int
    stem: list[str]
    options: list[str] = field(default_factory=list)
    key: str | None = None

    def add_option(self, letter: str, text: str) -> None:
        """Adds an option. One that is out of order pads the list instead, so that it has too many to be usable."""
        if LETTERS.index(letter.upper()) == len(self.options):
            self.options.append(text)
        else:
            self.options += [""] * len(LETTERS)


def is_aiken(text: str) -> bool:
    """Whether an answer line follows a lettered option."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return any(_OPTION.fullmatch(line) and _KEY_LINE.fullmatch(next_line) for line, next_line in pairwise(lines))


def parse(text: str, import_log: ImportLog) -> list[RawQuestion]:
    """The questions in a text. Lettered options and an answer line belong to the question above them."""
    return [_question(lines) for lines in _grouped_lines(text, import_log)]


def _grouped_lines(text: str, import_log: ImportLog) -> Iterator[_QuestionLines]:
    lines = [(number, line) for number, line in enumerate(map(str.strip, text.split("\n")), 1) if line]
    aiken = is_aiken(text)
    numbered = not aiken and sum(bool(LABEL.match(line)) for _, line in lines) > 1
    current = None
    for number, line in lines:
        option, label = _OPTION.fullmatch(line), LABEL.match(line)
        unfinished = current if current and current.key is None else None
        lacks_its_number = numbered and not label
        if line.startswith(("# ", "//")) or (lacks_its_number and not current):
            import_log.leave_out(f"line {number}", "a heading or a comment.")
        elif unfinished and (key_line := _KEY_LINE.fullmatch(line)):
            unfinished.key = key_line[1]
        elif unfinished and aiken and option:
            unfinished.add_option(option[1], option[2])
        elif unfinished and not unfinished.options and (aiken or lacks_its_number):
            unfinished.stem.append(line)
        else:
            if current:
                yield current
            if label:
                line = line[label.end() :]
            elif option and not aiken:  # In a list, a letter such as `(a)` labels a question.
                line = option[2]
            current = _QuestionLines(number, [line])
    if current:
        yield current


def _question(lines: _QuestionLines) -> RawQuestion:
    question = RawQuestion(stem="\n".join(lines.stem), key=lines.key or "", where=f"line {lines.first_line}")
    if len(lines.options) > len(LETTERS):
        return question._replace(fault="its options are not lettered A, B, C in order. Letter them again.")
    if len(lines.options) == 1:
        return question._replace(fault="it has only one option. Put each option on a line of its own.")
    if lines.options:
        question = question._replace(options=tuple(lines.options), ordered=True)
        return question.with_key_as_option(key_is_letter=bool(letter_of(question.key)))
    if lines.key is None:
        stem, key = _stem_and_key(question.stem)
        return question._replace(stem=stem, key=key)
    return question


def _stem_and_key(text: str) -> tuple[str, str]:
    """Splits a line such as `Solve 2x = 6 | x = 3` or `2/3 + 1/4 = 11/12`. The key is "" if the line has none."""
    asking = {phrase.end() for phrase in _PART_OF_THE_STEM.finditer(text)}
    separators = [separator for separator in _KEY_SEPARATOR.finditer(text) if separator.end() not in asking]
    if len(separators) == 1:
        (separator,) = separators
        stem, key = text[: separator.start()], text[separator.end() :]
        if separator[0].startswith(("(", "[")):
            key = re.sub(r"[)\]]\.?$", "", key)
        # If an odd number of bars is left, the separator was one bar of an absolute value, unless they are in brackets.
        if (stem + key).count("|") % 2 == 0 or not re.search(_BAR, stem + key):
            return stem.strip(), key.strip()
    if split := _LONE_BAR.fullmatch(text) or _SUM_AND_RESULT.fullmatch(text):
        return split[1].strip(), split[2].strip()
    return text, ""
