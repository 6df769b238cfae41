"""Imitates how platforms strip a question's markup when they export results, so that a bank can be matched to them."""

import re
import unicodedata

from misstep.formats.markup import parse_html
from misstep.formats.results.sheet_results import Stripping

STRIPPED = "the export seems to have lost part of its mathematics. Pass the questions with --bank."
_SIGNS_OF_STRIPPING = re.compile(
    r"(?<![A-Za-z])[a-z]\d|\)\d|\d ?[cmk]m\d"  # A power is no longer raised, as in x5.
    r"|(?i:work out|find|calculate|what is) \d+ of [£$€]?\d"  # A fraction has lost its bar, as in "34 of 8".
)
# The backslash before a comma or a brace goes too. Canvas adds one to each comma.
_DELIMITERS_AND_SPACES = re.compile(r"\\[()\[\]]|\\(?=[,{}])|\$\$|[\s_]")


def exported_spellings(text: str, markup: str, stripping: Stripping) -> set[str]:
    """The ways in which a bank's text, whose HTML is `markup`, may appear in a results file."""
    spellings = {text}
    if stripping and markup:
        spellings.add("".join(parse_html(markup).itertext()))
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
    outside_latex = re.sub(r"\\\((?:(?!\\\().)*?\\\)|\$\$[^$]*\$\$", " ", text, flags=re.DOTALL)
    return r"\(" in outside_latex or bool(_SIGNS_OF_STRIPPING.search(outside_latex))


def without_italics(text: str) -> str:
    """Text without the underscores that Moodle puts round italics, as in `_a_`."""
    return re.sub(r"(?<![_A-Za-z}])_([A-Za-z]+)_(?!_)", r"\1", text)
