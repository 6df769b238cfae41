"""Terms as they stand on a student's page, with nothing of the expression language showing."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from misstep.engine.polynomials import tidy
from misstep.engine.registry import CACHE_CLEARERS, METHODS
from misstep.engine.tree import EXACT_NOTATIONS, NOTATIONS
from misstep.maths import Term, fingerprint, number, show
from misstep.maths import terms as t
from misstep.maths.calculus_notation import CALCULUS_NOTATIONS
from misstep.maths.printing import INFIX
from misstep.maths.values import rounded

SCHOOL_NOTATIONS = {"factorial", *INFIX, *NOTATIONS, *EXACT_NOTATIONS, *CALCULUS_NOTATIONS}
"""The calls that are printed as they are written in school."""
LEADS_TO = r"\) → \("
"""Joins two stages that are not equal. It stands outside the mathematics, so that a long line can break there."""


@lru_cache(maxsize=1 << 12)
def is_showable(term: Term) -> bool:
    """Whether a term is all in school notation, with no task's name in it."""
    return not any(isinstance(node, t.Call) and node.head not in SCHOOL_NOTATIONS for node in term.walk())


@lru_cache(maxsize=1 << 12)
def as_written(term: Term) -> Term:
    """The term with each task replaced by what a student would have on the page, where its method says what that is."""
    return term.rewrite(_node_as_written)


CACHE_CLEARERS.append(as_written.cache_clear)


def _node_as_written(node: Term) -> Term:
    if isinstance(node, t.Either) and all(part.head == "=" for part in node.parts):
        unknowns = [part.parts[0] for part in node.parts]
        return t.Both(*node.parts) if len(set(unknowns)) == len(unknowns) > 1 else node
    task = METHODS[node.head][0] if isinstance(node, t.Call) and node.head in METHODS else None
    if task and task.written and (task.apply.repeats or len(node.parts) == len(task.apply.names)):
        return task.written(*node.parts)
    return node


@lru_cache(maxsize=1 << 12)
def latex(term: Term) -> str:
    return show(tidy(term), latex=True)


def filled(sentence: str, operands: Sequence["t.Operand | str"]) -> str:
    """A sentence with an operand in place of each `{}`. Mathematics is typeset, and words are left as they are."""
    return sentence.format(*map(_in_a_sentence, operands))


def _in_a_sentence(operand: "t.Operand | str") -> str:
    if isinstance(operand, str):
        return operand
    term = as_written(t.as_term(operand))
    return term.text if isinstance(term, t.Word) else rf"\({latex(term)}\)"


def chain(stages: Sequence[Term], *, is_right: bool) -> str:
    """The stages of one calculation as a formula. An equals sign joins equal ones, and an arrow any others."""
    text = _stage(stages[0])
    for earlier, later in pairwise(stages):
        text += (" = " if _are_equal(earlier, later, is_right=is_right) else LEADS_TO) + _stage(later)
    return rf"\({text}\)"


def _stage(term: Term) -> str:
    """Statements in a list are separate formulas, since a comma between them could be taken for part of a number."""
    is_several = isinstance(term, t.Items) and all(isinstance(part, t.Rel) for part in term.parts)
    return r"\); \(".join(map(latex, term.parts)) if is_several else latex(term)


@lru_cache(maxsize=1 << 12)
def _are_equal(earlier: Term, later: Term, *, is_right: bool) -> bool:
    nodes = [*earlier.walk(), *later.walk()]
    if any(isinstance(node, t.Rel | t.Items | t.Either) for node in nodes):
        return False
    if any(node.head in CALCULUS_NOTATIONS or isinstance(node, t.Point | t.Matrix | t.Set) for node in nodes):
        # These have no value to compare. One point that becomes another has moved.
        return is_right and not (isinstance(earlier, t.Point) and all(map(t.is_number, earlier.parts)))
    first, second = (stage.rewrite(_as_a_product) for stage in (earlier, later))
    return fingerprint(first) == fingerprint(second)


def _as_a_product(node: Term) -> Term:
    return t.Mul(*node.parts) if node.head == "of" else node


def equals_sign(left: Term, right: Term) -> str:
    """The sign between a number and another way of writing it, which may be rounded."""
    exact, written = number(left), number(right)
    return "=" if exact is None or (written is not None and rounded(exact) == rounded(written)) else r"\approx"


def labelled(sentence: str, formula: str) -> str:
    """The text of a step: what is done, then the mathematics."""
    return f"{sentence.rstrip('.:')}: {formula}" if sentence and formula else sentence or formula
