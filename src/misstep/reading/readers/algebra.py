"""The algebra of later courses. The stem's mathematics and the key's form say which method is meant."""

from collections.abc import Callable, Iterator

from misstep.engine import rules
from misstep.engine.polynomials import addends, is_collected, monomial, total
from misstep.engine.rules.algebra import factorising, quadratics
from misstep.engine.rules.algebra.simplifying import simplify
from misstep.engine.tree import result_of
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.maths.equivalence import is_complex
from misstep.maths.terms import letters
from misstep.maths.values import is_rational
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.readers.named_values import asked_terms, named_values, with_named_values
from misstep.reading.wording import Wording

_CALCULATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "add": t.Add,
    "subtract_from": lambda taken, start: start - taken,
    "multiply": t.Mul,
}
MOST_PIECES = 6
LARGEST_POWER_MULTIPLIED_OUT = 4


def algebra_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    wording, key = clues.wording, problem.key.value
    tasks = [
        *_divisions(wording),
        *_commands(wording),
        *_common_factors_and_denominators(clues),
        *_complex_tasks(clues, key),
    ]
    for term in clues.terms[-MOST_PIECES:]:
        if not isinstance(term, t.Rel) and not is_complex(term):
            tasks += _expression_tasks(term, clues, key)
    return (Reading(task, "mathematics") for task in dict.fromkeys(tasks))


def _is_a_polynomial_sum(term: Term) -> bool:
    return isinstance(term, t.Add | t.Sub) and bool(letters(term))


def _divisions(wording: Wording) -> Iterator[Term]:
    """One polynomial that is divided by another in words."""
    for places in wording.matches("divided_by"):
        if len(operands := wording.operands(places)) == 2 and letters(operands[0]):
            yield _division(*operands, wording=wording)


def _division(dividend: Term, divisor: Term, *, wording: Wording) -> Term:
    if not _is_a_polynomial_sum(divisor):
        return simplify(t.Frac(dividend, divisor))
    is_remainder = wording.has("asks_for_the_remainder")
    return (
        rules.polynomial_algebra.polynomial_remainder if is_remainder else rules.polynomial_algebra.divide_polynomials
    )(dividend, divisor)


def _commands(wording: Wording) -> Iterator[Term]:
    """Two expressions that are added, subtracted or multiplied in words."""
    for rule, calculation in _CALCULATIONS.items():
        for operands in map(wording.operands, wording.matches(rule)):
            if len(operands) == 2 and any(map(letters, operands)):
                term = calculation(*operands)
                yield rules.complex_numbers.simplify_complex(term) if is_complex(term) else simplify(term)


def _common_factors_and_denominators(clues: Clues) -> Iterator[Term]:
    pieces = [
        part
        for term in clues.terms
        if letters(term)
        for part in (term.parts if isinstance(term, t.Items) else addends(term))
    ]
    if len(pieces) > 1 and clues.wording.has("common_denominator"):
        yield rules.rational_expressions.lowest_common_denominator(*pieces)
    if len(pieces) > 1 and len(clues.terms) == 1 and clues.wording.has("greatest_common_factor"):
        yield rules.common_factors.common_factor_of(pieces[0], total(pieces[1:]))


def _complex_tasks(clues: Clues, key: Term) -> Iterator[Term]:
    values = {letter: amount for letter, amount in named_values(clues).items() if letters(amount) == (t.I,)}
    if not values and not any(
        is_complex(term) or rules.complex_numbers.has_a_negative_root(term) for term in clues.terms
    ):
        return
    asked = [term.parts[1] if term.head == "=" else term for term in asked_terms(clues, values)]
    for term in [with_named_values(term, values) for term in asked] or list(values.values()):
        if set(letters(term)) - {t.I} or not (letters(term) or rules.complex_numbers.has_a_negative_root(term)):
            continue
        if term.head == "abs" or clues.wording.has("modulus"):
            yield rules.complex_numbers.complex_modulus(
                rules.complex_numbers.simplify_complex(*term.parts)
                if term.head == "abs"
                else rules.complex_numbers.simplify_complex(term)
            )
        elif clues.wording.has("conjugate_of"):
            yield rules.complex_numbers.complex_conjugate(rules.complex_numbers.simplify_complex(term))
        else:
            yield rules.complex_numbers.simplify_complex(term)


def _expression_tasks(term: Term, clues: Clues, key: Term) -> Iterator[Term]:
    wording = clues.wording
    if any(map(t.is_blank, term.walk())):
        return
    yield from _radical_tasks(term, key)
    match term:
        case t.Frac(top, bottom) | t.Div(top, bottom) if letters(bottom):
            if wording.has("undefined"):
                yield rules.rational_expressions.excluded_values(t.Frac(top, bottom))
            elif len(addends(key)) > 1 and all(
                letters(rules.algebraic_fractions.top_and_bottom(part)[1]) for part in addends(key)
            ):
                yield rules.rational_expressions.partial_fractions(t.Frac(top, bottom))
            elif _is_a_polynomial_sum(bottom) and (wording.has("long_division") or _has_a_remainder(key)):
                yield _division(top, bottom, wording=wording)
        case t.Pow(base, t.Whole(exponent)) if _is_a_polynomial_sum(base):
            yield from _binomial_tasks(base, exponent, clues, key)
        case t.Add() | t.Sub() if letters(term):
            if isinstance(key, t.Pow) and wording.has("binomial_square"):
                yield quadratics.make_a_square(term)
            if wording.has("degree_of"):
                yield rules.polynomial_algebra.degree_of(term)
            if wording.has("factorised") and not is_collected(term):
                yield factorising.factorise(simplify(term))


def _has_a_remainder(key: Term) -> bool:
    return isinstance(key, t.Add | t.Sub) and bool(letters(rules.algebraic_fractions.top_and_bottom(key.right)[1]))


def _radical_tasks(term: Term, key: Term) -> Iterator[Term]:
    roots = [node for node in term.walk() if isinstance(node, t.Root) and not is_rational(node)]
    has_fractional_exponent = any(
        isinstance(node, t.Pow) and letters(node.left) and isinstance(node.right, t.Frac) for node in term.walk()
    )
    if has_fractional_exponent and not roots and not _is_one_letter_to_powers(term):
        yield rules.fractional_exponents.combine_exponents(term)
    elif roots and (letters(term) or any(root.degree != t.Whole(2) for root in roots)) and not isinstance(key, t.Dec):
        if any(node.head == "abs" for node in key.walk()):
            yield rules.radical_expressions.take_roots_with_bars(term)
        elif rules.radical_expressions.has_a_root(key) or not any(
            isinstance(node, t.Pow) and isinstance(node.right, t.Frac) for node in key.walk()
        ):
            yield rules.radical_expressions.simplify_radicals(term)


def _is_one_letter_to_powers(term: Term) -> bool:
    """The laws of indices already cover such a term, with all the mistakes that its fractions allow."""
    return len(letters(term)) == 1 and result_of(rules.identities.as_power_of(term, letters(term)[0])) is not None


def _binomial_tasks(base: Term, exponent: int, clues: Clues, key: Term) -> Iterator[Term]:
    if exponent > LARGEST_POWER_MULTIPLIED_OUT and len(addends(key)) > 2:
        yield rules.polynomial_algebra.expand_binomial(base, exponent)
    elif clues.wording.has("term_of_an_expansion"):
        for place in _places_asked_for(base, exponent, clues):
            task = rules.polynomial_algebra.binomial_term(base, exponent, place)
            yield task if letters(key) else rules.polynomial_algebra.coefficient_of(task)


def _places_asked_for(base: Term, exponent: int, clues: Clues) -> Iterator[int]:
    """The place of the term that the stem names, by its ordinal or by its powers of letters."""
    named = [simple.powers for term in clues.terms if (simple := monomial(term)) and simple.powers]
    if clues.wording.has("constant_term"):
        named = [()]
    for place in range(1, min(exponent, rules.polynomial_algebra.MAX_BINOMIAL_POWER) + 2):
        term = result_of(rules.polynomial_algebra.binomial_term(base, exponent, place))
        if term is not None and (simple := monomial(term)) and simple.powers in named:
            yield place
    if not named:
        yield from (int(amount) for quantity in clues.numbers if (amount := number(quantity.term)))
