"""The words round an answer and inside it: labels, asides, reasons, and mathematics that is spelt out."""

import re
from collections.abc import Iterator
from functools import cache

from misstep.compiled import lazy_regex
from misstep.language.files import any_phrase, section
from misstep.maths import respell
from misstep.maths.functions import SPELLINGS
from misstep.maths.spelling import recurring
from misstep.maths.units import known_unit
from misstep.problems.instruction import Instruction
from misstep.problems.words import singular, with_figures, with_signs

LABEL = lazy_regex(
    r"(?:d(?:\^\{?2\}?|²)?[a-z] ?/ ?d[a-z](?:\^\{?2\}?|²)?|\\d?frac ?\{ ?d[^=]{1,9}?\} ?\{ ?d[^=]{1,9}?\}"
    r"|[a-z]['′’]+(?:\([a-z]\))?|[fgh]{1,2}(?:\^ ?[{(]?-1[})]?|⁻¹)?\([\w-]+\)|P\([^()]*\)"
    r"|(?:[A-Za-z]\(){2,3}[a-z]\){2,3}|\([fgh] ?(?:[-+*/·∘o]|\\circ|\\cdot)? ?[fgh]\)\([\w-]+\)"
    r"|\|[A-Za-z]{1,2}\||(?:[Aa]ngle |∠ ?)?[A-Z]{2,3}(?= ?= ?[\d√][^=]*$)) ?= ?"
)
"""What names an answer without being part of it, as `dy/dx =`, `f(3) =`, `P(red) =`, `|v| =` and `AB =` do."""

_WORD = lazy_regex(
    r"(?<![\\\w])(?:[^\W\d_π]{2,}(?:'[a-z]+)?|[Ia](?= [a-z]{2}))(?![\w(^])|^r(?= ?\d)"
    r"|(?:^|(?<=[a-z]{2} ))i(?= (?!or |and )[a-z]{2})"
)


def without_aside(text: str) -> str:
    """An answer without a remark in brackets after it, or a note of its accuracy such as "to 2 d.p."."""
    if re.search(any_phrase("answers", "recurring"), text):  # That remark changes the number.
        return text
    accuracy = rf"(?:to )?\d ?{any_phrase('answers', 'accuracy')}\.?"
    return re.sub(rf"(?<=\S) +(?:\( ?{accuracy} ?\)|{accuracy}|\((?:[^()]* )?[^\W\d_]{{4,}}(?: [^()]*)?\))$", "", text)


def without_reasoning(text: str) -> str:
    """An answer without the working that leads up to it with "so", or follows it with "because"."""
    text = re.split(rf",? {any_phrase('answers', 'before_a_reason')}", text)[0]
    return re.split(rf"{any_phrase('answers', 'before_a_conclusion')},? |→|⇒|∴", text)[-1].strip()


def spelt_as_mathematics(text: str) -> str:
    """Text with its numbers, signs and recurring decimals in symbols."""
    text = _with_a_remainder(with_recurring_decimals(with_figures(text)))
    text = re.sub(any_phrase("answers", "every_number_but"), "x ≠", text)
    return respell(
        text if re.search(r"\d ?[a-z]+ (?:squared|cubed)", text) and _ends_in_a_unit(text) else with_signs(text)
    )


def with_recurring_decimals(text: str) -> str:
    """Text in which a decimal that is said to be recurring is written as one."""
    recurs = any_phrase("answers", "recurring")
    text = re.sub(rf"(?<=\d) ?\(([^()]*{recurs})\)", r" \1", text)
    block_is_named = (
        rf"(\d{{0,9}})\.(\d{{0,9}}?)(\d{{1,9}}?)\3{{0,9}},?(?: [^\W\d_]+){{0,3}} \3 (?:[^\W\d_]+ )?{recurs}"
    )
    if re.search(recurs, text):
        text = re.sub(block_is_named, lambda match: recurring(*match.groups()), text)
    return re.sub(rf"(\d*)\.(\d+) ?{recurs}", _recurring_in_words, text)


def _with_a_remainder(text: str) -> str:
    """Text in which "22 with 4 left over" and "22 with a remainder of 4" have become `22 r 4`."""
    joined = rf"(?<=\d),? (?:{any_phrase('answers', 'before_a_remainder')} )?"
    text = re.sub(rf"{joined}(\d+) {any_phrase('answers', 'left_over')}$", r" r \1", text)
    return re.sub(rf"{joined}{any_phrase('answers', 'remainder')}\.? (\d+)$", r" r \1", text)


def _recurring_in_words(match: re.Match[str]) -> str:
    """In "0.27 recurring" all the digits repeat. In "0.166 recurring" only the one that is seen to."""
    whole, digits = match[1], match[2]
    if repeated := re.fullmatch(r"(\d*?)(\d+?)\2+", digits):
        return recurring(whole, repeated[1], repeated[2])
    return recurring(whole, "", digits)


def _ends_in_a_unit(text: str) -> bool:
    return known_unit(re.split(r"\d ?", text)[-1]) is not None


def is_harmless(word: str, instruction: Instruction) -> bool:
    """Whether a word beside a number leaves it the number that it is."""
    word = word.lower().replace("’", "'")
    if word in section("answers")["changing"]:
        return False
    return word in _harmless_words() or singular(word) in instruction.words


@cache
def _harmless_words() -> frozenset[str]:
    return frozenset([*section("answers")["harmless"], *section("answers")["empty"], *section("words")["filler"]])


def mathematics_between_words(text: str, instruction: Instruction) -> Iterator[tuple[str, str, str]]:
    """Each stretch of a sentence that is not harmless words, between the word before it and the word after."""
    done, before = 0, ""
    for word in _WORD.finditer(text):
        follows_a_number = bool(re.search(r"\d ?$", text[: word.start()]))
        is_part_of_it = word[0] in SPELLINGS or (follows_a_number and known_unit(word[0]) is not None)
        if is_part_of_it or not is_harmless(word[0], instruction):
            continue
        if stretch := text[done : word.start()].strip(" ,.:=≈!"):
            yield before, stretch, word[0].lower()
        done, before = word.end(), word[0].lower()
    if stretch := text[done:].strip(" ,.:=≈!"):
        yield before, stretch, ""
