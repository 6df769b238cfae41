"""Questions typed as plain text: Aiken, and a list with one question to a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import LABEL, LETTERS, RawQuestion, letter_of

_OPTION = re.compile(r"\(?([A-Ha-h])[.)]\s+(.*)")
_ANSWER = re.compile(r"(?:correct )?(?:answer|ans|key)\s*[:=]\s*(.*)", re.IGNORECASE)
_KEY_AFTER = re.compile(r"\t| \| | => |(?<=\s)[(\[]?(?:answer|ans|key):", re.IGNORECASE)
_SUM_AND_RESULT = re.compile(r"((?=\D*\d)[^=?_□a-zA-Z]+)=\s*([-−]?[\d.][\d.,/ ]*%?)")


@dataclass(slots=True)
class _Entry:
    """The lines of one question."""

    line: int
    stem: list[str]
    options: list[str] = field(default_factory=list)
    answer: str | None = None


def is_aiken(text: str) -> bool:
    """Whether an answer line follows a lettered option."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return any(_OPTION.fullmatch(a) and _ANSWER.fullmatch(b) for a, b in pairwise(lines))


def items(text: str, ledger: ImportLog) -> list[RawQuestion]:
    """The questions. Lettered options and an answer line belong to the question above them."""
    return [_item(entry) for entry in _entries(text, ledger)]


def _entries(text: str, ledger: ImportLog) -> Iterator[_Entry]:
    lines = [(number, line) for number, line in enumerate(map(str.strip, text.split("\n")), 1) if line]
    aiken = is_aiken(text)
    numbered = not aiken and sum(bool(LABEL.match(line)) for _, line in lines) > 1
    entry = None
    for number, line in lines:
        option, label = _OPTION.fullmatch(line), LABEL.match(line)
        is_open = entry is not None and entry.answer is None
        if line.startswith(("# ", "//")) or (numbered and not label and not entry):
            ledger.leave_out(f"line {number}", "a heading or a comment.")
        elif entry and is_open and (answer := _ANSWER.fullmatch(line)):
            entry.answer = answer[1]
        elif entry and is_open and aiken and option:
            if option[1].upper() == LETTERS[len(entry.options) : len(entry.options) + 1]:
                entry.options.append(option[2])
            else:
                entry.options += [""] * len(LETTERS)
        elif entry and is_open and not entry.options and (aiken or (numbered and not label)):
            entry.stem.append(line)
        else:
            if entry:
                yield entry
            entry = _Entry(number, [line[label.end() :] if label else option[2] if option and not aiken else line])
    if entry:
        yield entry


def _item(entry: _Entry) -> RawQuestion:
    stem, key = "\n".join(entry.stem), entry.answer or ""
    item = RawQuestion(stem=stem, key=key, where=f"line {entry.line}")
    if len(entry.options) > len(LETTERS):
        return item._replace(fault="its options are not lettered A, B, C in order. Letter them again.")
    if entry.options:
        return item._replace(options=tuple(entry.options), ordered=True).with_key_spelt_out(force=bool(letter_of(key)))
    if entry.answer is None and len(parts := _KEY_AFTER.split(stem)) == 2 and (parts[0] + parts[1]).count("|") % 2 == 0:
        bracketed = re.search(r"\s[(\[](?:answer|ans|key):", stem, re.IGNORECASE)
        return item._replace(stem=parts[0].strip(), key=(parts[1][:-1] if bracketed else parts[1]).strip())
    if entry.answer is None and (worked := _SUM_AND_RESULT.fullmatch(stem)):
        return item._replace(stem=worked[1].strip(), key=worked[2].strip())
    return item
