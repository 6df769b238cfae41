"""Questions about functions: their values, combinations, inverses, rates of change, domains and asymptotes."""

from collections.abc import Iterator

from misstep.engine import rules
from misstep.engine.exact import at, variables
from misstep.engine.polynomials import X, Y
from misstep.engine.rules.algebra import equations, functions
from misstep.engine.rules.algebra.exact_answers import as_one_fraction, tidy_up
from misstep.engine.rules.algebra.exponential_equations import isolate
from misstep.engine.tree import result_of
from misstep.maths import terms as t
from misstep.maths.terms import Sym, Term, is_number
from misstep.reading.clues import Clues
from misstep.reading.readers.definitions import (
    Function,
    functions_in,
    given_intervals,
    given_values,
    is_constant,
    is_transcendental,
    pieces_of,
)

Named = dict[Term, Function]
_STEP = Sym("h")


def function_tasks(clues: Clues, key: Term) -> Iterator[Term]:
    """The tasks that the stem may be setting."""
    defined = functions_in(clues)
    sides = {side for piece in pieces_of(clues) for side in t.links(piece)}
    named: Named = {
        function.name: function for function in defined if function.name and function.name * function.variable in sides
    }
    for piece in pieces_of(clues) if named else ():
        yield from _applications(piece, named)
    for function in defined:
        yield from _tasks_in_words(clues, function, key)
        if is_transcendental(function.body, function.variable):
            yield from (_applied(function, amount) for amount in given_values(clues))


def _applied(function: Function, amount: Term) -> Term:
    """Plain substitution is the reading that other readers give too, so it is used wherever it is enough."""
    plain = functions.substitute(function.body, function.variable, amount)
    is_enough = is_number(amount) and t.E not in t.letters(function.body) and result_of(plain) is not None
    return plain if is_enough else functions.function_at(function.body, function.variable, amount)


def _applications(piece: Term, named: Named) -> Iterator[Term]:
    """`f(2a)`, `fg(3)`, `f(g(x))`, `(f + g)(2)`, `f^(-1)(13)`, `f(x) = 19`, or a calculation with such values."""
    match piece:
        case t.Mul(t.Pow(name, t.Whole(-1)), result) | t.Rel(t.Mul(name, Sym()), result) if (
            name in named and is_constant(result)
        ):
            _, x, body = named[name]
            statement = t.Rel(body, piece.head if isinstance(piece, t.Rel) else "=", result)
            yield tidy_up(isolate(statement, x)) if is_transcendental(body, x) else equations.solve(statement, x)
        case t.Mul(t.Pow(name, t.Whole(-1)), _) | t.Pow(name, t.Whole(-1)) if name in named:
            yield _inverse(named[name])
        case t.Mul(t.Binary(parts=(first, second)) | t.Frac(first, second) as combination, amount) if (
            first in named and second in named
        ):
            bodies = [at(named[name].body, named[name].variable, X) for name in (first, second)]
            yield rules.combining_functions.combine_functions(combination.with_parts(*bodies), X, amount)
            if isinstance(combination, t.Mul):
                yield functions.compose(named[first].body, named[second].body, amount)
        case t.Rel():
            return
        case t.Binary(parts=(first, second)) | t.Frac(first, second) if first in named and second in named:
            yield from _applications(piece * X, named)
        case _ if (task := _with_applications(piece, named)) != piece:
            yield task if isinstance(task, t.Call) else as_one_fraction(task)


def _with_applications(term: Term, named: Named) -> Term:
    """The term, with a task in place of each value of a function."""
    match term:
        case t.Mul(outer, t.Mul(inner, amount)) if outer in named and inner in named:
            if _with_applications(amount, named) == amount:
                return functions.compose(named[outer].body, named[inner].body, amount)
        case t.Mul(t.Mul(multiple, name), amount) if name in named:
            return _with_applications(t.Mul(multiple, t.Mul(name, amount)), named)
        case t.Mul(t.Neg(name), amount) if name in named:
            return -_with_applications(t.Mul(name, amount), named)
    if isinstance(term, t.Mul) and term.left in named:
        function = named[term.left]
        is_itself = term.right == function.variable
        return function.body if is_itself else _applied(function, _with_applications(term.right, named))
    return term.with_parts(*(_with_applications(part, named) for part in term.parts)) if term.parts else term


def _inverse(function: Function) -> Term:
    return functions.inverse_of(t.Rel(function.name or Y, "=", function.body))


def _tasks_in_words(clues: Clues, function: Function, key: Term) -> Iterator[Term]:
    wording, (_, x, body) = clues.wording, function
    if wording.has("inverse_function"):
        yield _inverse(function)
    if wording.has("average_rate"):
        yield from (
            rules.combining_functions.average_rate(body, x, start, end) for start, end in given_intervals(clues)
        )
    if wording.has("difference_quotient"):
        yield rules.combining_functions.average_rate(body, x, x, x + _STEP)
    if wording.has("domain") or wording.has("excluded_value"):
        is_a_region = any(isinstance(node, t.Rel | t.Interval) for node in key.walk()) or key.head in ("point", "union")
        style = t.Word("inequalities" if variables(key) else "intervals")
        yield (
            tidy_up(rules.domains.domain_of(body, x, style))
            if is_a_region
            else rules.rational_expressions.excluded_values(body)
        )
    if wording.has("asymptote"):
        vertical, horizontal = rules.domains.vertical_asymptotes(body, x), rules.domains.horizontal_asymptote(body, x)
        if wording.has("vertical") or not wording.has("horizontal"):
            yield tidy_up(vertical)
        if wording.has("horizontal") or not wording.has("vertical"):
            yield tidy_up(horizontal)
        if len(variables(key)) == 2:  # x = 1 and y = 2
            yield tidy_up(t.Items(t.Rel(x, "=", vertical), t.Rel(Y, "=", horizontal)))
