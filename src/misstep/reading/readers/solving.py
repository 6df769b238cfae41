"""Equations and inequalities of later courses, alone or together. The key's form says how the answer is written."""

from collections.abc import Iterator
from itertools import islice

from misstep.engine import rules
from misstep.engine.rules.algebra.equations import solve
from misstep.engine.rules.algebra.functions import is_name
from misstep.engine.rules.algebra.quadratics import add_the_roots
from misstep.engine.tree import result_of
from misstep.maths import Term
from misstep.maths import terms as t
from misstep.maths.equivalence import is_complex
from misstep.maths.terms import letters
from misstep.problems import Problem, Reading
from misstep.problems.key import Kind
from misstep.reading.clues import Clues
from misstep.reading.wording import Wording

MOST_STATEMENTS = 6


def solving_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    key, wording = problem.key.value, clues.wording
    lists = (term.parts if isinstance(term, t.Items | t.Either | t.Both) else [term] for term in clues.terms)
    statements = [part for parts in lists for part in parts if isinstance(part, t.Rel)][:MOST_STATEMENTS]
    if wording.has("zeros_of"):
        statements = [
            t.Rel(statement.right, "=", 0) if is_name(statement.left) else statement for statement in statements
        ]
    equations = [statement for statement in statements if statement.head == "="]
    inequalities = [
        statement for statement in statements if statement.head in t.LOOSENED and _has_one_unknown(statement)
    ]
    wants_intervals = problem.key.kind is Kind.REGION and not letters(key)

    tasks = list(_systems(equations, clues, key))
    if isinstance(key, t.Matrix) and len(equations) > 1:
        tasks.append(rules.simultaneous_equations.augmented_matrix(*equations))
    for equation in filter(_has_one_unknown, equations):
        tasks += _equation_tasks(equation, wording, key)
    if len(inequalities) == 2 and (join := _joining_word(clues)):
        solutions = [
            rules.solution_sets.join_solutions(join(*(_solved(inequality, key) for inequality in inequalities)))
        ]
    else:
        solutions = [
            _solved(inequality, key)
            for inequality in inequalities
            if wants_intervals or _needs_more_than_inverses(inequality, key)
        ]
    tasks += map(rules.sign_charts.as_intervals, solutions) if wants_intervals else solutions
    if isinstance(key, t.Word) and len(statements) == 1:
        tasks.append(rules.solution_sets.solve_when_the_unknown_cancels(*statements))
    return (Reading(task, "mathematics") for task in tasks)


def _has_one_unknown(statement: Term) -> bool:
    return len(letters(statement)) == 1 and not t.is_blank(letters(statement)[0])


def _joining_word(clues: Clues) -> type[Term] | None:
    if clues.wording.has("joined_by_or") or any(isinstance(term, t.Either) for term in clues.terms):
        return t.Either
    return (
        t.Both if clues.wording.has("joined_by_and") or any(isinstance(term, t.Both) for term in clues.terms) else None
    )


def _needs_more_than_inverses(statement: t.Rel, key: Term) -> bool:
    """Inverse operations are enough for an equation whose unknown is written once, if it has a solution."""
    occurrences = sum(node in letters(statement) for node in statement.walk())
    has_bars = any(node.head == "abs" for node in statement.walk())
    is_undone = occurrences == 1 and statement.head == "=" and not has_bars and not isinstance(key, t.Word)
    return not is_undone and not isinstance(statement.left, t.Rel) and rules.nonlinear_equations.is_nonlinear(statement)


def _solved(statement: t.Rel, key: Term) -> Term:
    if isinstance(statement.left, t.Rel):
        return rules.inequalities.solve_between(statement, *letters(statement))
    return (rules.nonlinear_equations.solve_nonlinear if _needs_more_than_inverses(statement, key) else solve)(
        statement, *letters(statement)
    )


def _equation_tasks(equation: t.Rel, wording: Wording, key: Term) -> Iterator[Term]:
    if is_complex(key):
        yield rules.complex_numbers.complex_roots(equation.left - equation.right)
    elif wording.has("sum_of_roots"):
        yield add_the_roots(_solved(equation, key))
    elif _needs_more_than_inverses(equation, key) or wording.has("zeros_of"):
        yield _solved(equation, key)


def _systems(equations: list[t.Rel], clues: Clues, key: Term) -> Iterator[Term]:
    """A pair of linear equations with one solution is left to the reader of written mathematics."""
    unknowns = letters(t.Items(*equations))
    if (
        len(equations) != len(unknowns)
        or len(unknowns) not in (2, 3)
        or any(isinstance(equation.left, t.Sym) and t.is_number(equation.right) for equation in equations)
    ):
        return
    together = (
        rules.simultaneous_equations.solve_three if len(unknowns) == 3 else rules.simultaneous_equations.solve_together
    )(*equations)
    if t.is_number(key):
        named = {token.term for token in clues.tokens if token.text and token.term in unknowns}
        yield from (
            rules.solution_sets.value_of_unknown(together, letter) for letter in named if letter and len(named) == 1
        )
    elif len(unknowns) == 3:
        yield together
    elif isinstance(key, t.Word):
        yield rules.solution_sets.solve_parallel_equations(*equations)
    elif result_of(together) is None:
        ways = (
            rules.solution_sets.solve_by_substitution(*pair, subject)
            for pair in (equations, equations[::-1])
            for subject in unknowns
        )
        yield from islice(filter(result_of, ways), 1)
