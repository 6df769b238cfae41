"""Negating statements, the relatives of a conditional, and truth tables. A formula is given as its text."""

from collections.abc import Iterator, Mapping

from misstep.engine.registry import Op, head_of, method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE, CONFUSED_TERMS, ONE_PART_ONLY, REVERSED
from misstep.maths import MathsError
from misstep.maths.logic import ALL, AND, IFF, IMPLIES, NOT, OR, SOME, Formula, names_in, read_formula, truth_values
from misstep.maths.terms import Term, Word

_DUALS = {AND: OR, OR: AND, ALL: SOME, SOME: ALL}


def _formula(text: str) -> Formula:
    if (formula := read_formula(text)) is None:
        raise MathsError("it is not a formula of logic")
    return formula


def _opposite(formula: Formula) -> Formula:
    return formula.parts[0] if formula.head == NOT else Formula(NOT, (formula,))


def _negated(
    formula: Formula, duals: Mapping[str, str] = _DUALS, conditional: tuple[bool, str, bool] = (False, AND, True)
) -> Formula:
    """The negation, moved inwards. `conditional` says which sides of an arrow are negated, and what then joins them."""
    head, parts, variables = formula
    if head == IMPLIES:
        flags = conditional[::2]
        sides = (_negated(part, duals, conditional) if flag else part for part, flag in zip(parts, flags, strict=True))
        return Formula(conditional[1], tuple(sides))
    if head == IFF:
        return Formula(IFF, (parts[0], _negated(parts[1], duals, conditional)))
    if head in duals:
        return Formula(duals[head], tuple(_negated(part, duals, conditional) for part in parts), variables)
    return _opposite(formula)


def _text(formula: Formula) -> Term:
    return Word(str(formula))


@method(concept="negation", written=lambda statement: Word(f"{NOT}({statement[1]})"))
def negate_statement(statement: str) -> Term:
    """Move the negation inwards. It swaps "and" with "or" and "all" with "some", and makes p → q into p ∧ ¬q."""
    return _text(_negated(_formula(statement)))


@misconception(negate_statement, ("Negate p ∨ q", "¬p ∨ ¬q"), key="¬p ∧ ¬q", odds=0.7, family=BORROWED_PROCEDURE)
def keeps_the_connective_when_negating(statement: str) -> Iterator[Term]:
    """Negates the parts of a statement, and leaves "and", "or" or the quantifier as it was.

    Reteach: "not both" is not "neither", and "not all" is not "none". Test it on an everyday sentence.
    """
    for kept in ((AND, OR), (ALL, SOME)):
        yield _text(_negated(_formula(statement), _DUALS | {sign: sign for sign in kept}))


@misconception(negate_statement, ("Negate p ∨ q", "p ∧ q"), key="¬p ∧ ¬q", odds=0.4, family=ONE_PART_ONLY)
def does_not_negate_every_part(statement: str) -> Iterator[Term]:
    """Changes the connective or the quantifier, and does not negate all that is inside.

    Reteach: move the negation in one step at a time, and never let it vanish.
    """
    head, parts, variables = _formula(statement)
    if head in _DUALS:
        yield _text(Formula(_DUALS[head], parts, variables))
        if len(parts) == 2:
            yield _text(Formula(_DUALS[head], (_negated(parts[0]), parts[1])))


@misconception(negate_statement, ("Negate p → q", "¬p → ¬q"), key="p ∧ ¬q", odds=0.8, family=BORROWED_PROCEDURE)
def negates_a_conditional_as_a_conditional(statement: str) -> Iterator[Term]:
    """Negates one side or both sides of a conditional, and keeps its arrow or uses "or".

    Reteach: a promise is broken only when its condition holds and its conclusion fails.
    """
    for conditional in ((True, IMPLIES, True), (False, IMPLIES, True), (True, OR, False)):
        yield _text(_negated(_formula(statement), conditional=conditional))


def _relatives(statement: str) -> dict[str, Term]:
    head, sides, _ = _formula(statement)
    if head != IMPLIES:
        raise MathsError("it is not a conditional")
    negated = tuple(map(_negated, sides))
    by_name = {converse.name: sides[::-1], logical_inverse.name: negated, contrapositive.name: negated[::-1]}
    return {name: _text(Formula(IMPLIES, parts)) for name, parts in by_name.items()}


@method(concept="conditional statements")
def converse(op: Op, statement: str) -> Term:
    """Swap the two sides."""
    return _relatives(statement)[head_of(op)]


@method(concept="conditional statements")
def logical_inverse(op: Op, statement: str) -> Term:
    """Negate both sides."""
    return _relatives(statement)[head_of(op)]


@method(concept="conditional statements")
def contrapositive(op: Op, statement: str) -> Term:
    """Swap the two sides, and negate both."""
    return _relatives(statement)[head_of(op)]


_RELATIVES = (converse, logical_inverse, contrapositive)
_CONTRAPOSITIVE = "Write the contrapositive of p → q"


@misconception(_RELATIVES, (_CONTRAPOSITIVE, "q → p"), key="¬q → ¬p", odds=1.0, family=CONFUSED_TERMS)
def confuses_the_relatives_of_a_conditional(statement: str) -> list[Term]:
    """Confuses the converse, the inverse and the contrapositive.

    Reteach: the converse swaps, the inverse negates, and the contrapositive does both.
    """
    return list(_relatives(statement).values())


@misconception(_RELATIVES, (_CONTRAPOSITIVE, "¬q → p"), key="¬q → ¬p", odds=0.25, family=ONE_PART_ONLY)
def negates_one_side_of_a_conditional(op: Op, statement: str) -> Iterator[Term]:
    """Negates only one side of a conditional.

    Reteach: write each side's negation on a line of its own first.
    """
    first, second = _formula(statement).parts[:: 1 if head_of(op) == logical_inverse.name else -1]
    yield from (_text(Formula(IMPLIES, sides)) for sides in ((_negated(first), second), (first, _negated(second))))


def _rows_with(truth: int, formula: Formula) -> int:
    if any(node.variables for node in formula.walk()):
        raise MathsError("it has no truth table")
    return truth_values(formula, names_in(formula)).count(bool(truth))


def _with_sign(formula: Formula, old: str, new: str) -> Formula:
    parts = tuple(_with_sign(part, old, new) for part in formula.parts)
    return formula._replace(head=new if formula.head == old else formula.head, parts=parts)


@method(concept="truth tables")
def count_rows(statement: str, truth: int) -> int:
    """Fill in the truth table, and count the rows with that value."""
    return _rows_with(truth, _formula(statement))


_ROWS = "In how many rows of its truth table is (p ∧ q) → r true?"


@misconception(count_rows, (_ROWS, "1"), key="7", odds=0.9, family=CONFUSED_TERMS)
def uses_another_connectives_table(statement: str, truth: int) -> Iterator[int]:
    """Takes "if" for "and" or for "if and only if", or confuses "and" with "or".

    Reteach: a conditional is false only when its condition is true and its conclusion false.
    """
    for old, new in ((IMPLIES, AND), (IMPLIES, IFF), (AND, OR), (OR, AND), (IFF, IMPLIES), (IFF, AND)):
        yield _rows_with(truth, _with_sign(_formula(statement), old, new))


@misconception(count_rows, (_ROWS, "1"), key="7", odds=0.2, family=REVERSED)
def counts_the_other_rows(statement: str, truth: int) -> int:
    """Counts the false rows for the true ones, or the reverse.

    Reteach: ring the value that is asked for before counting.
    """
    return _rows_with(not truth, _formula(statement))
