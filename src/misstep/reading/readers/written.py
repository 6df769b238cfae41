"""The mathematics in the stem, with its instruction. Where the instruction is not known, the key's form stands in."""

from collections.abc import Iterator
from itertools import combinations

from misstep.engine import rules
from misstep.engine.rules.algebra import equations, factorising, quadratics, simplifying
from misstep.engine.rules.algebra.functions import with_values
from misstep.engine.rules.general import multi_step
from misstep.engine.rules.number import converting, indices, lowest_terms, place_value, standard_form, surds
from misstep.engine.rules.number.estimating import estimate
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.rules.number.rates import scale_up
from misstep.engine.tree import result_of
from misstep.maths import show
from misstep.maths import terms as t
from misstep.maths.terms import Term, is_blank, is_number, letters
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.readers.reading import GUESSED
from misstep.reading.readers.substitutions import substitution_readings

MOST_EQUATIONS = 6
_RATIOS = {"sin": "sine", "cos": "cosine", "tan": "tangent"}
Offer = tuple[Term, str]
"""A task, and the cues that ask for it."""


def written_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    terms = [part for term in clues.terms for part in (term.parts if _is_list_of_statements(term) else [term])]
    key, answer_line = problem.key.value, _answer_line(clues)
    terms = [term for term in terms if term not in answer_line]
    for term in terms:
        offers = list(_offers(term, key, clues, problem))
        asked = [offer for offer in offers if offer[1] and clues.has(offer[1])]
        for place, (task, cues) in enumerate([*asked, *(offer for offer in offers if offer not in asked)]):
            literal = (
                place == 0
                and (bool(asked) or not cues)
                and clues.accounted_for([term, *answer_line], f"{cues} if_possible")
            )
            literal &= not (_adds_a_percentage(term) or clues.has("how_many") or sum(map(t.is_blank, term.walk())) > 1)
            if clues.has("if_possible"):
                task = simplifying.if_possible(task)
            yield Reading(task, "mathematics", 0.01**place, literal=literal and len(terms) == 1)
    statements = [term for term in terms if isinstance(term, t.Rel) and term.head == "=" and len(letters(term)) == 2]
    asks_for_one = any(token.text and token.term is not None for token in clues.tokens)
    for first, second in combinations(statements[:MOST_EQUATIONS], 2):
        if set(letters(first)) == set(letters(second)):
            literal = clues.accounted_for(clues.terms, "solve simultaneous") and len(terms) == 2 and not asks_for_one
            yield Reading(rules.simultaneous_equations.solve_together(first, second), "mathematics", literal=literal)
    yield from substitution_readings(terms, clues)


def _answer_line(clues: Clues) -> list[Term]:
    """The blank of "2 l + 650 ml = □ ml", if it ends the stem and is in the unit of the calculation before it."""
    match [token for token in clues.tokens if token.text != "."][-3:]:
        case [before, sign, blank] if sign.text == "=" and blank.unit and blank.unit == before.unit:
            return [blank.term] if blank.term is not None and is_blank(blank.term) else []
    return []


def _adds_a_percentage(term: Term) -> bool:
    """50 + 10% is 55 in a shop and 50.1 in a lesson on equivalent forms."""
    return isinstance(term, t.Add | t.Sub) and isinstance(term.right, t.Percent) and isinstance(term.left, t.Num)


def _is_list_of_statements(term: Term) -> bool:
    return isinstance(term, t.Items | t.Either | t.Both) and all(isinstance(part, t.Rel) for part in term.parts)


def _is_fraction_to_fill(term: Term) -> bool:
    """A fraction, or a mixed number, which the blank in it makes look like a product."""
    return isinstance(term.right if isinstance(term, t.Mul) and isinstance(term.left, t.Whole) else term, t.Frac)


def _offers(term: Term, key: Term, clues: Clues, problem: Problem) -> Iterator[Offer]:
    if term.head in _RATIOS and term.parts[0].head == "degrees":
        yield t.Call(_RATIOS[term.head], *term.parts[0].parts), ""
    elif isinstance(term, t.Rel):
        yield from _statement_offers(term, key, clues, problem)
    elif letters(term):
        yield from _algebra_offers(term, key)
    elif isinstance(term, t.Ratio) and key.head == "clock" and not clues.has("simplify"):
        return  # It is a time of day.
    elif (
        is_number(term)
        or term.head == "recurring"
        or isinstance(term, t.Percent | t.Ratio)
        or standard_form.is_standard_form(term)
    ):
        yield from _conversion_offers(term, key)
    elif not isinstance(term, t.Items | t.Point | t.Set | t.Either | t.Both | t.Interval | t.Matrix):
        yield from _calculation_offers(term, key, clues)


def _statement_offers(statement: t.Rel, key: Term, clues: Clues, problem: Problem) -> Iterator[Offer]:
    left, right, unknowns = statement.left, statement.right, letters(statement)
    if statement.head == "=" and (is_blank(right) or isinstance(left, t.Rel)):
        # Any link of a chain of equal things may be the one that a student starts from.
        for link in [left] if is_blank(right) and not isinstance(left, t.Rel) else t.links(left):
            yield from _offers(link, key, clues, problem)
    elif len(unknowns) == 1 and (
        statement.head != "=" and isinstance(key, t.Items | t.Set | t.Either) and not letters(key)
    ):
        yield rules.inequalities.integers_satisfying(statement, unknowns[0]), "integers"
    elif len(unknowns) == 1 and statement.head != "=" and is_number(key) and clues.has("lower|upper|how_many"):
        if isinstance(left, t.Rel):
            yield (
                rules.inequalities.count_of(rules.inequalities.integers_satisfying(statement, unknowns[0])),
                "how_many integers",
            )
        else:
            yield rules.inequalities.end_integer(equations.solve(statement, unknowns[0])), "lower|upper integers"
    elif len(unknowns) == 1 and isinstance(left, t.Rel):
        yield rules.inequalities.solve_between(statement, unknowns[0]), "solve"
    elif len(unknowns) == 1 and isinstance(left, t.Ratio) and isinstance(right, t.Ratio):
        yield from _equal_ratios(left, right)
    elif len(unknowns) == 1 and isinstance(right, t.Pow) and right.right == unknowns[0]:
        yield multi_step.part_of(rules.identities.as_power_of(left, right.left), t.Word("1")), ""
    elif (
        len(unknowns) == 1
        and not letters(left)
        and standard_form.is_standard_form(with_values(right, {unknowns[0]: key}))
    ):
        yield standard_form.calculate_in_standard_form(left), "standard_form"
    elif len(unknowns) == 1 and statement.head != "=":
        yield (
            equations.solve(statement, unknowns[0]),
            "solve" if clues.has("solve") and not is_blank(unknowns[0]) else "",
        )
    elif len(unknowns) == 1 and _is_fraction_to_fill(left) and is_blank(unknowns[0]) and letters(left):
        yield from _statement_offers(statement.mirrored(), key, clues, problem) if not letters(right) else ()
    elif len(unknowns) == 1:
        if clues.has("formula"):
            yield quadratics.formula_parts(left - right), "formula"
        if _is_fraction_to_fill(right) and is_blank(unknowns[0]) and not letters(left):
            known = converting.as_fraction if isinstance(left, t.Percent) else work_out
            yield rules.balancing.fill_in(right, left if is_number(left) else known(left)), ""
        elif is_blank(unknowns[0]) and isinstance(left, t.Binary) and not letters(left) and unknowns[0] in right.parts:
            yield rules.balancing.balance(statement, unknowns[0]), ""
        elif not (isinstance(left, t.Sym) and is_number(right)):
            yield (
                equations.solve(statement, unknowns[0]),
                "" if is_blank(unknowns[0]) or not clues.has("solve") else "solve",
            )
        if (mixed := statement.rewrite(_as_a_mixed_number)) != statement:
            yield equations.solve(mixed, unknowns[0]), "mixed"
    elif unknowns and statement.head == "=":
        named = [token.term for token in clues.tokens if token.text and token.term in unknowns]
        for subject in dict.fromkeys(filter(None, [problem.key.subject, *named[::-1]])):
            if subject in unknowns and subject != left and not is_number(key):
                yield equations.solve(statement, subject), "rearrange"
        if letters(left) and not isinstance(left, t.Sym):  # an identity with blanks in it
            yield from _algebra_offers(left, right)


def _as_a_mixed_number(node: Term) -> Term:
    """A blank before a fraction parses as a product, but may be the whole part of a mixed number."""
    match node:
        case t.Mul(blank, t.Frac(top, bottom)) | t.Frac(t.Mul(blank, top), bottom) if t.is_blank(blank):
            return blank + t.Frac(top, bottom)
    return node


def _equal_ratios(first: t.Ratio, second: t.Ratio) -> Iterator[Offer]:
    known, gapped = (second, first) if letters(first) else (first, second)
    pairs = sorted(zip(known.parts, gapped.parts, strict=False), key=lambda pair: bool(letters(pair[1])))
    yield scale_up(pairs[0][0], pairs[-1][0], pairs[0][1]), ""


def _algebra_offers(term: Term, model: Term) -> Iterator[Offer]:
    """The instructions that suit an expression, those first whose result would look like `model`."""
    if isinstance(term, t.Items | t.Point | t.Set | t.Either | t.Ratio | t.Sym):
        return
    offers = [(simplifying.simplify(term), "simplify|expand")]
    if isinstance(model, t.Pow) and isinstance(model.left, t.Sym) and not isinstance(model.right, t.Whole):
        offers.insert(0, (rules.identities.as_power_of(term, model.left), "index|simplify"))
    if isinstance(term, t.Add | t.Sub):
        bracketed = any(
            isinstance(node, t.Mul | t.Pow) and isinstance(part, t.Add | t.Sub)
            for node in model.walk()
            for part in node.parts
        )
        others = [(factorising.factorise(term), "factorise"), (quadratics.complete_the_square(term), "complete_square")]
        others = others[::-1] if isinstance(model, t.Add | t.Sub) else others
        offers = others + offers if bracketed else offers + others
    yield from offers


def _conversion_offers(term: Term, key: Term) -> Iterator[Offer]:
    """A lone number can only be asked for in another form."""
    if isinstance(term, t.Ratio):
        if isinstance(key, t.Ratio) and key != result_of(lowest_terms.simplify_ratio(*key.parts)) == result_of(
            lowest_terms.simplify_ratio(*term.parts)
        ):
            return  # the key is an amount shared out, or is in a form such as 1 : n
        yield lowest_terms.simplify_ratio(*term.parts), "simplify ratio|simplify"
        if len(term.parts) == 2 and is_number(key):  # much of Europe divides with a colon
            yield work_out(t.Div(*term.parts)), "quotient"
        return
    if isinstance(term, t.Frac) and isinstance(key, t.Remainder | t.Whole):
        yield from _calculation_offers(term.top / term.bottom, key, None)
    forms: list[tuple[bool, Offer]] = [
        (isinstance(key, t.Percent), (converting.as_percentage(term), "percentage")),
        (standard_form.is_standard_form(key), (standard_form.standard_form(term), "standard_form")),
        (isinstance(key, t.Num), (standard_form.ordinary_number(term), "ordinary")),
        (isinstance(key, t.Num), (converting.as_decimal_number(term), "decimal")),
        (isinstance(key, t.Mixed), (converting.as_mixed_number(term), "mixed")),
        (isinstance(key, t.Frac), (lowest_terms.as_improper_fraction(term), "improper fraction|improper")),
        (
            isinstance(key, t.Frac | t.Mixed),
            (lowest_terms.simplify_fraction(term), "simplify fraction|simplify"),
        ),
        (isinstance(key, t.Frac | t.Mixed), (converting.as_fraction(term), "fraction simplify?")),
        (isinstance(key, t.Mul), (indices.prime_factors(term), "prime_factors")),
    ]
    if isinstance(key, t.Pow):
        yield rules.identities.as_power_of(term, key.left), "index"
    if isinstance(key, t.Add) and show(key) == show(result_of(expanded := place_value.partition(term)) or term):
        yield expanded, "expand"
    if isinstance(term, t.Num | t.Percent):  # it is converted first, and only then simplified
        forms.sort(key=lambda form: form[1][0].head == lowest_terms.simplify_fraction.name)
    no_key = isinstance(key, t.Word)
    yield from (offer for fits, offer in forms if (fits or no_key) and term != key)


def _calculation_offers(term: Term, key: Term, clues: Clues | None) -> Iterator[Offer]:
    worked = work_out(term)
    if clues and clues.has("estimate"):
        yield estimate(term), "estimate"
    if isinstance(key, t.Remainder) and isinstance(term, t.Div):
        yield lowest_terms.with_remainder(*term.parts), ""
    elif standard_form.is_standard_form(key) or (clues and clues.has("standard_form") and isinstance(key, t.Word)):
        yield standard_form.calculate_in_standard_form(term), "standard_form"
    elif (
        isinstance(key, t.Pow)
        and isinstance(term, t.Mul)
        and {node for node in term.walk() if not node.parts} == {key.left}
    ):
        yield indices.count_the_factors(term), "index|simplify"
    elif isinstance(key, t.Pow) and key.left not in term.walk():
        yield rules.identities.as_power_of(term, key.left), "index|simplify"
    elif isinstance(key, t.Pow) or (clues and clues.has("index")):
        yield indices.single_power(term), "index|simplify"
    elif any(isinstance(node, t.Root) for node in term.walk()) and not isinstance(key, t.Dec) and surds.has_surd(term):
        yield surds.simplify_surds(term), "simplify|surd|expand"
    elif clues and clues.has("simplify") and isinstance(key, t.Frac | t.Mixed | t.Word):
        yield lowest_terms.simplify_fraction(worked), "simplify"
    elif isinstance(key, t.Percent):
        yield converting.as_percentage(worked), "percentage"
    yield worked, ""


def expression_readings(clues: Clues, problem: Problem, *, uncued: bool = False) -> Iterator[Reading]:
    """A stem with no algebra in it, whose key is an expression, asks for its words to be written as one.

    So may any stem that has the key's letters, though such an `uncued` reading supports no diagnosis.
    """
    key = problem.key.value
    task = (
        rules.inequalities.write_inequality(key)
        if key.head in t.LOOSENED
        else rules.writing_expressions.write_expression(key)
    )
    if isinstance(key, t.Either | t.Items | t.Point):
        return
    if letters(key) and key.parts and uncued and clues.unknowns(key):
        yield Reading(task, "quantities", confidence=GUESSED)
    elif letters(key) and clues.has("expression") and not any(letters(term) and term.parts for term in clues.terms):
        yield Reading(task, "vocabulary", confidence=0.6)
