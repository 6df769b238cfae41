"""One typesetting for a question's key and its other options, so that no look gives the key away.

Every page and export calls `typeset_options`. It is never told which option is the key.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from misstep.reports.formulas.arranging import finished
from misstep.reports.formulas.in_prose import is_word_boundary, spaced, stretches_of_mathematics
from misstep.reports.formulas.letters import names_in, with_letters_named
from misstep.reports.formulas.parts import Part, UnprintableError, is_sign, row, walk
from misstep.reports.formulas.stacking import is_ambiguous, stacked
from misstep.reports.formulas.to_latex import latex_of
from misstep.reports.formulas.to_plain import PlainWriter
from misstep.reports.options import numbers, signs, structures
from misstep.reports.options.reading import flat_option
from misstep.reports.plain import plain, plain_segments
from misstep.reports.text_segments import Formula, TextSegment, text_segments
from misstep.reports.typeset import drawn


class TypesetOption(NamedTuple):
    """An option as pages and print draw it (`segments`), and as it is spelt where nothing can be drawn (`plain`).

    `needs_latex` is the same for all of a question's options. It says whether a platform is given LaTeX or `plain`.
    """

    segments: tuple[TextSegment, ...]
    plain: str
    needs_latex: bool

    @property
    def html(self) -> Markup:
        return drawn(self.segments)


def typeset_options(texts: Iterable[str], stem: str = "") -> dict[str, TypesetOption]:
    """Options that stand together, by their texts, in one style. What each one says is unchanged.

    The stem is read only to learn whether commas are decimal marks.
    """
    return _typeset(tuple(sorted(set(texts))), numbers.has_decimal_commas(stem))


@lru_cache(maxsize=4096)
def _typeset(texts: tuple[str, ...], decimal_commas: bool) -> dict[str, TypesetOption]:
    """If one style would make two options alike, their difference is the point, so each keeps its own signs."""
    flat = {text: tree for text in texts if (tree := flat_option(text))}
    has_latex = any(not isinstance(segment, str) for text in texts for segment in text_segments(text, latex_only=True))
    # Canvas drops < and > from its results, unless they are LaTeX's \lt and \gt.
    needs_latex = has_latex or any(is_sign(part, "<>") for part in walk(*flat.values()))
    as_typed = {text: TypesetOption(text_segments(text, latex_only=True), plain(text), needs_latex) for text in texts}
    for same_signs in (True, False):
        with suppress(UnprintableError):
            options = _in_one_style(list(flat.values()), same_signs=same_signs, decimal_commas=decimal_commas)
            if not same_signs or len({spelling for _, spelling in options}) == len(options):
                styled = (TypesetOption(segments, spelling, needs_latex) for segments, spelling in options)
                return as_typed | dict(zip(flat, styled, strict=True))
    return as_typed


def _in_one_style(
    trees: list[Part], *, same_signs: bool, decimal_commas: bool
) -> list[tuple[tuple[TextSegment, ...], str]]:
    """Each flat option's segments and plain spelling. Every step sees all the options, and decides once for them."""
    trees = signs.with_ranges_as_text(trees)
    names = names_in(trees)
    trees = [with_letters_named(tree, names) for tree in trees]
    trees = signs.with_same_line_breaks(numbers.with_lists_apart(trees))
    if same_signs:
        trees = numbers.with_same_thousands(trees, decimal_commas=decimal_commas)
        trees = signs.with_same_emphasis(signs.with_same_signs(numbers.with_same_recurring_marks(trees)))
    trees = signs.with_same_colons(trees)

    options = [list(_words_and_formulas(tree.parts)) for tree in trees]
    formulas = [stacked(stretch) for option in options for stretch in option if isinstance(stretch, Part)]
    if same_signs:
        formulas = structures.with_same_brackets(
            structures.with_minus_in_front(structures.with_same_matrices(formulas))
        )
    is_on_one_line = any(map(is_ambiguous, formulas))
    formulas = [finished(spaced(formula)) for formula in formulas]

    writer = PlainWriter.for_options(formulas)
    remaining = (Formula(formula, latex_of(formula)) for formula in formulas)
    styled: list[tuple[tuple[TextSegment, ...], str]] = []
    for option in options:
        segments = tuple(stretch if isinstance(stretch, str) else next(remaining) for stretch in option)
        spelling = plain_segments(segments, writer)
        # One option that cannot be stacked, such as 1/2x, would stand out, so then none is.
        styled.append(((spelling,) if is_on_one_line else segments, spelling))
    return styled


def _words_and_formulas(parts: Sequence[Part]) -> Iterator[str | Part]:
    """A flat option as prose, which can wrap, and formulas, which cannot."""
    done = 0
    for start, end in stretches_of_mathematics(parts):
        if words := _prose(parts, done, start):
            yield words
        yield row(parts[start:end])
        done = end
    if words := _prose(parts, done, len(parts)):
        yield words


def _prose(parts: Sequence[Part], start: int, end: int) -> str:
    """The words between two formulas, with one space wherever a space belongs."""
    shown = [place for place in range(max(start - 1, 0), min(end + 1, len(parts))) if parts[place].kind != "gap"]
    words = ""
    for last, place in zip([None, *shown], shown, strict=False):
        if last is not None:
            gaps = [part.text for part in parts[last + 1 : place]]
            has_word = "text" in (parts[last].kind, parts[place].kind)
            is_apart = any(gaps) or (has_word and is_word_boundary(parts[last], parts[place], has_gap=bool(gaps)))
            words += "\n" if "\n" in gaps else " " * is_apart
        words += parts[place].text if start <= place < end else ""
    return words
