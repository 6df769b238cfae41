"""A sequence or a series that is given by its first terms, or by a formula for its nth term."""

from collections.abc import Iterator

from misstep.engine import rules
from misstep.engine.polynomials import addends
from misstep.maths import Term
from misstep.maths import terms as t
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues


def series_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    return (
        Reading(task, "mathematics") for task in [*_from_first_terms(clues), *_from_a_formula(clues, problem.key.value)]
    )


def _from_first_terms(clues: Clues) -> Iterator[Term]:
    runs_on = any(token.text == "…" for token in clues.tokens)
    for term in clues.terms:
        is_a_series = isinstance(term, t.Add | t.Sub) and runs_on
        members = addends(term) if is_a_series else term.parts if isinstance(term, t.Items | t.Set) else ()
        if len(members) < 3 or not all(map(t.is_number, members)):
            continue
        terms, positions = t.Items(*members), _positions(clues)
        if is_a_series or clues.wording.has("sum_of_terms"):
            yield from _sums(terms, positions, clues)
        elif clues.wording.has("term_of_a_sequence"):
            yield from (rules.series.term_of_a_geometric_list(terms, position) for position in positions)


def _positions(clues: Clues) -> list[Term]:
    """The whole numbers that stand alone or as a subscript, as in "the 12th term" and S₁₁."""
    subscripts = (letter.name.partition("_")[2] for term in clues.terms for letter in t.letters(term))
    alone = [word.term for word in clues.wording.words if isinstance(word.term, t.Whole)]
    return [*alone, *(t.Whole(int(subscript)) for subscript in subscripts if subscript.isdecimal())]


def _sums(terms: Term, positions: list[Term], clues: Clues) -> Iterator[Term]:
    lasts = [term for places in clues.wording.matches("last_term") for term in clues.wording.operands(places)]
    if lasts:
        yield rules.series.sum_up_to(terms, lasts[0])
    elif not positions:
        yield rules.series.sum_to_infinity(terms)
    for count in () if lasts else positions:
        yield from (rules.series.arithmetic_sum(terms, count), rules.series.geometric_sum(terms, count))


def _from_a_formula(clues: Clues, key: Term) -> Iterator[Term]:
    if isinstance(key, t.Items) and clues.wording.has("first_terms"):
        for formula in (term.parts[1] if term.head == "=" else term for term in clues.terms):
            if t.letters(formula) == (rules.nth_terms.N,) and formula.parts:
                yield rules.nth_terms.first_terms(formula, len(key.parts))
