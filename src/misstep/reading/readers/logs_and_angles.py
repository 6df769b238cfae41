"""Logarithms, exponential equations and exact trigonometric values. The key's shape shows which form is wanted."""

from collections.abc import Iterator

from misstep.engine import rules
from misstep.engine.exact import variables
from misstep.engine.rules.algebra import logarithms
from misstep.engine.rules.algebra.exact_answers import tidy_up
from misstep.engine.rules.algebra.exponential_equations import isolate
from misstep.engine.rules.algebra.logarithms import is_logarithm
from misstep.maths import terms as t
from misstep.maths.functions import TRIGONOMETRIC
from misstep.maths.terms import Term
from misstep.reading.clues import Clues
from misstep.reading.readers.definitions import is_constant, is_transcendental, pieces_of


def logarithm_and_angle_tasks(clues: Clues, key: Term) -> Iterator[Term]:
    """The tasks that the stem may be setting."""
    for piece in pieces_of(clues):
        if piece.head == "=" and clues.wording.has("other_form_of_a_power"):
            yield rules.logarithm_forms.restate_a_power(piece)
        if piece.head == "=" and isinstance(piece.parts[0], t.Sym) and is_constant(piece.parts[1]):
            piece = piece.parts[1]
        if piece.head == "=":
            if (
                len(unknowns := variables(piece)) == 1
                and not t.is_blank(unknowns[0])
                and is_transcendental(piece, unknowns[0])
            ):
                yield tidy_up(isolate(piece, unknowns[0]))
        elif _logarithms_in(piece):
            yield from map(tidy_up, _logarithm_tasks(piece, key))
        elif is_constant(piece):
            yield from (tidy_up(task) for task in _exact_values(piece) if task != piece)


def _logarithms_in(term: Term) -> list[Term]:
    return [node for node in term.walk() if is_logarithm(node)]


def _logarithm_tasks(expression: Term, key: Term) -> Iterator[Term]:
    ours, keys = _logarithms_in(expression), _logarithms_in(key)
    if not is_logarithm(expression):
        values = expression.rewrite(lambda node: logarithms.evaluate_logarithm(node) if is_logarithm(node) else node)
        yield values
        condensed = logarithms.condense_logarithms(expression)
        yield condensed if keys else logarithms.evaluate_logarithm(condensed)
    elif not keys:
        yield logarithms.evaluate_logarithm(expression)
        if isinstance(key, t.Dec) and len(expression.parts) == 2:
            yield rules.logarithm_forms.change_base(expression, t.E)
    elif (base := logarithms.argument_and_base(keys[0])[1]) != logarithms.argument_and_base(ours[0])[1]:
        yield rules.logarithm_forms.change_base(expression, base)
    else:
        yield logarithms.expand_logarithm(expression)


def _exact_values(expression: Term) -> Iterator[Term]:
    """The expression with a task for each ratio and each inverse. An angle that is asked for may be in either unit."""

    def as_task(node: Term) -> Term:
        if node.head.removeprefix("arc") not in TRIGONOMETRIC:
            return node
        return (
            rules.trigonometry.exact_ratio(node)
            if node.head in TRIGONOMETRIC
            else rules.trigonometry.exact_angle(node, t.Word("radians"))
        )

    yield (task := expression.rewrite(as_task))
    if task.head == rules.trigonometry.exact_angle.name:
        yield rules.trigonometry.exact_angle(task.parts[0], t.Word("degrees"))
