"""A path's moves as working shows them. Arithmetic that is not the point of the question is done in one go."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from misstep.engine.registry import Place
from misstep.engine.tree import Move, part_at, replaced
from misstep.engine.working import algebraic_fractions
from misstep.engine.working.accounts import Account, account_of
from misstep.engine.working.notation import as_written, is_showable
from misstep.maths import Term, number
from misstep.maths import terms as t

MOST_CALCULATIONS_IN_FULL = 2
"""A question that is only arithmetic shows how each calculation is done, if it has no more than this many."""
_STORY = "word_problem"
_TASKS_OF_ARITHMETIC = {_STORY, "simplify_fraction", "sum_of", "difference_of", "product_of", "quotient_of"}


class ShownMove(NamedTuple):
    """The node `before` became `result`. Its account has no sentence if the move is routine."""

    place: Place
    before: Term
    result: Term
    account: Account = Account()
    misconception: str | None = None

    def is_within(self, other: "ShownMove") -> bool:
        return self.place[: len(other.place)] == other.place


def shown_moves(start: Term, moves: Sequence[Move]) -> list[ShownMove]:
    """The moves with their accounts. A calculation that is done rightly may be one move in place of several."""
    described = list(_described(start, moves))
    leads = [run[0] for run in _runs(described)]
    tasks = {lead.before.head for lead in leads if isinstance(lead.before, t.Call) and lead.account.sentence}
    calculations = sum(_is_arithmetic(lead.before) for lead in leads)
    is_in_full = not t.letters(start) and tasks <= _TASKS_OF_ARITHMETIC and calculations <= MOST_CALCULATIONS_IN_FULL
    if any(lead.misconception and not _is_arithmetic(lead.before) for lead in leads):
        is_in_full = False  # The point is the mistake, which is not in the arithmetic.
    has_mistakes = any(move.rule for move in moves)
    in_columns = is_in_full and calculations == 1 and not has_mistakes
    shortened = list(_shortened(described, is_in_full=is_in_full, in_columns=in_columns))
    if is_in_full or has_mistakes or "simplify_fraction" in tasks:
        return shortened
    return _with_whole_numbers(shortened)


def _described(term: Term, moves: Sequence[Move]) -> Iterator[ShownMove]:
    has_spoken = False
    for move in moves:
        account, method = account_of(move), move.fork.method
        if move.rule:
            usual_sentence = move.rule.misconception.name
        elif method.name == _STORY:  # Other tasks pass a calculation on to it, and have already said what that is.
            usual_sentence = "" if has_spoken or not is_showable(move.result) else method.sentence
        else:
            usual_sentence = "" if method.minor else method.sentence
        account = account._replace(sentence=account.sentence or usual_sentence)
        has_spoken = has_spoken or bool(account.sentence)
        misconception = move.rule.id if move.rule else None
        yield ShownMove(move.place, part_at(term, move.place), move.result, account, misconception)
        term = replaced(term, move.place, move.result)


def _is_arithmetic(term: Term) -> bool:
    operations = t.Add | t.Sub | t.Mul | t.Div | t.Pow | t.Root
    return isinstance(term, operations) and all(t.is_number(part) or isinstance(part, t.Percent) for part in term.parts)


def _runs(moves: Sequence[ShownMove]) -> Iterator[Sequence[ShownMove]]:
    """Each calculation with the moves that carry it out, and each other move alone."""
    while moves:
        lead = moves[0]
        is_a_calculation = _is_arithmetic(lead.before) or lead.before.head in algebraic_fractions.TASKS
        run = list(takewhile(partial(ShownMove.is_within, other=lead), moves)) if is_a_calculation else [lead]
        yield run
        moves = moves[len(run) :]


def _shortened(moves: Sequence[ShownMove], *, is_in_full: bool, in_columns: bool = False) -> Iterator[ShownMove]:
    """A calculation on positive whole numbers is shown in full only if it is to be set out `in_columns`."""
    for lead, *rest in _runs(moves):
        end = lead.result
        for move in rest:
            end = replaced(end, move.place[len(lead.place) :], move.result)
        is_plain = _is_arithmetic(lead.before) and t.is_number(end) and not any(move.misconception for move in rest)
        is_on_counts = all(isinstance(part, t.Whole) and part.digits >= 0 for part in lead.before.parts)
        is_routine = not (in_columns if is_on_counts else is_in_full)
        if is_plain and is_routine and not lead.misconception:
            yield ShownMove(lead.place, lead.before, end)
        elif is_plain and not is_showable(as_written(lead.result)):
            # The calculation goes by way of its digits, as a product of decimals does.
            on_digits = [(move.before, move.result) for move in rest if _is_arithmetic(move.before)]
            asides = () if lead.account.stages else tuple(on_digits)
            yield lead._replace(result=end, account=lead.account._replace(asides=asides))
        elif account := _in_factors([lead, *rest]):
            yield ShownMove(lead.place, lead.before, end, account)
        else:
            yield lead
            yield from _shortened(rest, is_in_full=is_in_full)


def _in_factors(run: Sequence[ShownMove]) -> Account | None:
    if run[0].before.head not in algebraic_fractions.TASKS or any(move.misconception for move in run):
        return None
    return algebraic_fractions.in_factors(run[0].before)


def _with_whole_numbers(moves: Sequence[ShownMove]) -> list[ShownMove]:
    """The moves with 4 wherever a calculation came to a fraction such as 12/3."""
    amounts = {move.result: number(move.result) for move in moves if _is_arithmetic(move.before)}
    wholes = {result: t.as_term(amount) for result, amount in amounts.items() if amount and amount.denominator == 1}

    def shown(term: Term) -> Term:
        return term.rewrite(lambda node: wholes.get(node, node))

    return [move._replace(before=shown(move.before), result=shown(move.result)) for move in moves]
