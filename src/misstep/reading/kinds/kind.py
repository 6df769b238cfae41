"""What the reader needs of a kind of question, whether that is a task or a plan."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import TypeAlias

from misstep.engine.library import Entry, entries
from misstep.engine.plans.evaluation import run
from misstep.engine.plans.turns import in_the_keys_terms, prefers_decimals
from misstep.engine.registry import QUOTING, Method, tasks_named
from misstep.engine.rules.general.working_backwards import UNKNOWN, in_algebra
from misstep.engine.tree import result_of
from misstep.maths import MathsError, Term
from misstep.maths import terms as t
from misstep.problems import Problem
from misstep.problems.plan import Plan
from misstep.reading.clues import Clues
from misstep.reading.mentions import Quantity, cell_term
from misstep.reading.numbers import numbers_of
from misstep.reading.readers.measures import in_one_unit

MOST_QUANTITIES = 10
"""How many of a stem's quantities are tried in each role. Those in figures come first."""


class Task:
    """A task of the engine. Its `roles` are its parameters, apart from a last one that takes a list."""

    def __init__(self, method: Method) -> None:
        self.method, self.name = method, method.name
        self.roles = method.apply.names[: len(method.apply.names) - method.apply.repeats]
        # It takes letters if it asks for one somewhere, as opposed to taking just anything.
        self.takes_letters = method.apply.accepts_anywhere(UNKNOWN) and not method.apply.accepts_anywhere(t.Word(""))
        self.is_formula = self.takes_letters and method.apply.accepts_anywhere(UNKNOWN + 1)

    def pools(self, clues: Clues, problem: Problem) -> list[Sequence[Quantity]]:
        """The quantities that it may use, once for each unit that they might have to be brought to."""
        letters = clues.lone_letters(problem.key.term) if self.takes_letters else []
        pools = in_one_unit(clues, problem)
        return [sorted([*pool, *letters], key=lambda quantity: quantity.places.start) for pool in pools]

    def lists(self, pool: Sequence[Quantity], clues: Clues) -> list[tuple[Quantity, ...]]:
        return _lists(pool, clues) if self.method.apply.repeats else [()]

    def accepts(self, role: int, quantity: Quantity) -> bool:
        return self.method.apply.accepts_at(role, self.operand(quantity))

    def operand(self, quantity: Quantity) -> Term:
        """A quantity as the task will meet it."""
        return quantity.term if self.name in QUOTING else result_of(quantity.term) or quantity.term

    def term(self, used: Sequence[Quantity]) -> Term:
        term = self.method(*(quantity.term for quantity in used))
        return in_algebra(term) if self.is_formula and t.letters(term) else term

    def result(self, used: Sequence[Quantity], problem: Problem) -> Term | None:
        return result_of(self.term(used)) if self.method.apply(self.method(*map(self.operand, used))) else None


class LibraryPlan:
    """A plan of the library. Its `roles` are its givens, each of which takes one number."""

    takes_letters = False

    def __init__(self, entry: Entry) -> None:
        self.entry, self.name, self.roles = entry, entry.name, entry.givens

    def pools(self, clues: Clues, problem: Problem) -> list[Sequence[Quantity]]:
        return [numbers_of(clues)]

    def lists(self, pool: Sequence[Quantity], clues: Clues) -> list[tuple[Quantity, ...]]:
        return [()]

    def accepts(self, role: int, quantity: Quantity) -> bool:
        return True

    def plan(self, used: Sequence[Quantity], problem: Problem, *, with_turns: bool = True) -> Plan:
        letters = [letter for letter in t.letters(problem.key.value) if letter.name not in "Cc"]
        letter = letters[0] if len(letters) == 1 else None
        return self.entry.plan([quantity.term for quantity in used], letter, with_turns=with_turns)

    def result(self, used: Sequence[Quantity], problem: Problem) -> Term | None:
        plan = self.plan(used, problem, with_turns=False)
        try:
            return in_the_keys_terms(problem, plan, run(plan, prefers_decimals=prefers_decimals(problem))[-1].result)
        except MathsError:
            return None


Kind: TypeAlias = Task | LibraryPlan


@cache
def kind_named(name: str) -> Kind | None:
    """It is None for a label that stands for no one kind, such as that of any other story."""
    if methods := tasks_named(name):
        return Task(methods[-1])
    return LibraryPlan(entries()[name]) if name in entries() else None


def _lists(pool: Sequence[Quantity], clues: Clues) -> list[tuple[Quantity, ...]]:
    """What a task of any number of operands may take: a run of numbers, all of them, or the rows of a table."""
    numbers = [
        quantity
        for quantity in pool
        if (not quantity.spare or isinstance(quantity.term, t.Sym))
        and (t.is_number(quantity.term) or quantity.term.parts or t.letters(quantity.term))
    ]
    numbered, run = [], 0
    for before, quantity in pairwise([*numbers[:1], *numbers]):
        run += quantity.places.start - before.places.stop > 2
        numbered.append((run, quantity))
    runs = [tuple(quantity for _, quantity in group) for _, group in groupby(numbered, key=lambda pair: pair[0])]
    runs += [tuple(quantity for quantity in run if not t.is_blank(quantity.term)) for run in runs]
    lists = [run for run in runs if len(run) > 1] + [tuple(numbers), tuple(numbers[1:]), tuple(numbers[:-1])]
    for table in clues.tables:
        for lines in (table, list(zip(*table, strict=False))):
            rows = [[term for term in map(cell_term, line) if term is not None and t.is_number(term)] for line in lines]
            lists += [_unplaced(row) for row in rows] + [_unplaced([t.Point(*row) for row in rows if len(row) == 2])]
    return [listed for listed in dict.fromkeys(lists) if listed]


def _unplaced(terms: Sequence[Term]) -> tuple[Quantity, ...]:
    return tuple(Quantity(term, None, range(-place - 1, -place), spare=True) for place, term in enumerate(terms))
