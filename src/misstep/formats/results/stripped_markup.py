"""Imitates how platforms strip a question's markup when they export results, so that a bank can be matched to them."""

import re
import unicodedata

from misstep.compiled import lazy_regex
from misstep.formats.markup import parse_html
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.sheet_results import Stripping

STRIPPED = "the export seems to have lost part of its mathematics. Pass the questions with --bank."
_SIGNS_OF_STRIPPING = lazy_regex(
    r"(?<![A-Za-z])[a-z]\d|\)\d|\d ?[cmk]m\d"  # A power is no longer raised, as in x5.
    r"|(?i:work out|find|calculate|what is) \d+ of [£$€]?\d"  # A fraction has lost its bar, as in "34 of 8".
)
# Canvas deletes the entity for a sign such as <, which leaves the spaces on both sides of it.
_LOST_SIGN = lazy_regex(r"(?<![A-Za-z])[a-z\d]  [-−]?[a-z\d](?![A-Za-z])")
# The backslash before a comma or a brace goes too. Canvas adds one to each comma.
_DELIMITERS_AND_SPACES = lazy_regex(r"\\[()\[\]]|\\(?=[,{}])|\$\$|[\s_]")


def exported_spellings(text: str, markup: str, stripping: Stripping) -> set[str]:
    """The ways in which a bank's text, whose HTML is `markup`, may appear in a results file."""
    spellings = {text}
    if stripping and markup:
        spellings.add("".join(parse_html(markup).itertext()))
    if stripping == "tags" and markup:  # Canvas deletes named entities, such as `&lt;`, instead of reading them.
        spellings.add("".join(parse_html(re.sub(r"&\w+;", "", markup)).itertext()))
    if stripping == "moodle" and markup:  # Moodle leaves a gap between a table's cells.
        spellings.add("".join(parse_html(re.sub(r"(?i)</t[dh]>|</table>|<br\s*/?>", r" \g<0> ", markup)).itertext()))
    if stripping == "moodle":
        spellings |= {_stripped_again(spelling) for spelling in spellings}
    return spellings


def _stripped_again(text: str) -> str:
    """Moodle strips tags a second time after unescaping, so it takes any `<` with no space after it for a tag."""
    kept, depth = [], 0
    for index, character in enumerate(text):
        if character == "<" and text[index + 1 : index + 2].strip():
            depth += 1
        elif character == ">" and depth:
            depth -= 1
        elif not depth:
            kept.append(character)
    return "".join(kept)


def normalised(text: str) -> str:
    """Text without the differences that platforms introduce: in spaces, delimiters, dashes, decimal marks and case.

    Case is among them because bold text is exported in capitals.
    """
    text = unicodedata.normalize("NFC", text)
    text = re.sub(r"(?<=\d)\s+(?=\d)", "~", text)  # This keeps 1 1/4 distinct from 11/4.
    text = re.sub("[−–—]", "-", _DELIMITERS_AND_SPACES.sub("", text))
    return re.sub(r"(?<=\d),(?=\d)(?!\d{3}\b)", ".", text).casefold()


def looks_stripped(text: str) -> bool:
    """Whether text shows signs of lost markup: unclosed LaTeX, an unraised power or a fraction without its bar."""
    outside = _outside_latex(text)
    return r"\(" in outside or bool(_SIGNS_OF_STRIPPING.search(outside) or _LOST_SIGN.search(outside))


def may_be_flattened(question: RawQuestion) -> bool:
    """Whether a question has a key that shows a loss, or works out to something else, as `102 + 1` keyed 101 does."""
    if question.from_bank or question.fault or not (question.stem and question.key):
        return False
    if _LOST_SIGN.search(question.key):
        return True
    if not re.search(r"\d[-−]?\d", _outside_latex(f"{question.stem} = {question.key}")):
        return False
    from misstep.reading import read_problem

    return bool(read_problem(question.to_question()).fault)


def _outside_latex(text: str) -> str:
    return re.sub(r"\\\((?:(?!\\\().)*?\\\)|\$\$[^$]*\$\$", "…", text, flags=re.DOTALL)


def without_italics(text: str) -> str:
    """Text without the underscores that Moodle puts round italics, as in `_a_`."""
    return re.sub(r"(?<![_A-Za-z}])_([A-Za-z]+)_(?!_)", r"\1", text)
