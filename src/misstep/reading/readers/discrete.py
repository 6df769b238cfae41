"""Operations on named sets, the notation C(n, r) and P(n, r), arrangements of a word's letters, and logic."""

from collections.abc import Iterator, Mapping

from misstep.engine import rules
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths import Term
from misstep.maths import terms as t
from misstep.maths.logic import NOT, formulas_in
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.readers.named_values import asked_terms, named_values
from misstep.reading.set_notation import COMPLEMENT

_ON_A_STATEMENT = {
    "negate": "negate_statement",
    "converse": "converse",
    "inverse": "logical_inverse",
    "contrapositive": "contrapositive",
}
_COUNTS = {t.Sym("C"): "combinations", t.Sym("P"): "permutations"}


def discrete_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    tasks = [*_set_tasks(clues), *_arrangements(clues), *_logic_tasks(clues, problem.question.stem)]
    tasks += [work_out(counted) for term in clues.terms if (counted := term.rewrite(_as_a_count)) != term]
    if clues.wording.has("binomial_coefficient"):
        tasks += [rules.counting.combinations(*term.parts) for term in clues.terms if isinstance(term, t.Point)]
    return (Reading(task, "mathematics") for task in tasks)


def _as_a_count(node: Term) -> Term:
    """C(5, 2) parses as a product, which takes in any factor before it."""
    match node:
        case t.Mul(name, t.Point(parts=(t.Whole(), t.Whole()) as numbers)):
            if name in _COUNTS:
                return t.Call(_COUNTS[name], *numbers)
            if isinstance(name, t.Mul | t.Frac) and name.parts[1] in _COUNTS:
                return name.with_parts(name.parts[0], t.Call(_COUNTS[name.parts[1]], *numbers))
    return node


def _arrangements(clues: Clues) -> Iterator[Term]:
    if clues.wording.has("arrangements") and not clues.terms:
        for places in clues.wording.matches("letters_of_a_word"):
            yield rules.counting.arrange_letters(t.Word(clues.wording.words[places.stop - 1].text.upper()))


def _logic_tasks(clues: Clues, stem: str) -> Iterator[Term]:
    wording = clues.wording
    for formula in formulas_in(stem)[-1:]:
        statement = t.Word(str(formula))
        if wording.has("count_of_rows"):
            yield rules.logic.count_rows(statement, int(not wording.has("is_false")))
        elif asked := [t.Call(task, statement) for rule, task in _ON_A_STATEMENT.items() if wording.has(rule)]:
            yield from asked
        elif formula.head == NOT:
            yield rules.logic.negate_statement(t.Word(str(formula.parts[0])))


def _set_tasks(clues: Clues) -> Iterator[Term]:
    sets = {name: members for name, members in named_values(clues).items() if isinstance(members, t.Set)}
    if not sets:
        return
    asked = [term for term in asked_terms(clues, sets) if not isinstance(term, t.Set) and term.parts]
    for term in asked or _operations_in_words(clues, sets):
        task = _on_sets(term, sets)
        yield t.Call("abs", task) if clues.wording.has("number_of_members") else task


def _operations_in_words(clues: Clues, sets: Mapping[Term, Term]) -> Iterator[Term]:
    names = {name[1].lower(): name for name in sets}
    for operation in ("union", "intersection", "symmetric_difference", "complement"):
        for places in clues.wording.matches(f"{operation}_of"):
            words = (word.text.lower() for word in clues.wording.words[places.start : places.stop])
            operands = [names[word] for word in words if word in names]
            yield t.Pow(*operands, t.Sym(COMPLEMENT)) if operation == "complement" else t.Call(operation, *operands)


def _on_sets(term: Term, sets: Mapping[Term, Term]) -> Term:
    """A term with its names replaced by their sets, and its signs taken as operations on sets."""
    match term:
        case t.Pow(operand, t.Sym(name)) if name == COMPLEMENT:
            universe = max(sets.values(), key=lambda members: len(members.parts))
            return rules.set_operations.set_complement(_on_sets(operand, sets), universe)
        case t.Mul(t.Sym("n"), operand):
            return t.Call("abs", _on_sets(operand, sets))
        case t.Sub() | t.Mul():
            name = "without" if isinstance(term, t.Sub) else rules.set_operations.cartesian_product.name
            return t.Call(name, *(_on_sets(part, sets) for part in term.parts))
        case t.Call():
            return term.with_parts(*(_on_sets(part, sets) for part in term.parts))
    return sets.get(term, term)
