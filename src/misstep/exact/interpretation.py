"""Settling what a question asks: the readings that reach its key, or the reason that none can be used."""

from dataclasses import dataclass, replace
from functools import cached_property

from misstep.exact.handbook import is_number
from misstep.exact.polynomials import tidy
from misstep.exact.readers import Reading, readings
from misstep.exact.rules.order_of_operations import work_out
from misstep.exact.stem import read_stem
from misstep.exact.tree import State, finish
from misstep.maths import Marker, MathsError, Notation, TooLarge, parse, show, value
from misstep.maths.terms import Call, Term, Word, letters
from misstep.records import Question

MAX_READINGS = 4


@dataclass(frozen=True)
class Interpretation:
    """A question, with its key worked out if it had none.

    `readings` reach the key, and their weights add to 1. `avoid` holds what the stem's own mathematics comes to where
    it does not: if the key is mistaken, one of those may be the right answer.
    """

    question: Question
    marker: Marker
    readings: tuple[Reading, ...] = ()
    avoid: tuple[Term, ...] = ()
    fault: str = ""
    note: str = ""

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.question.key, self.marker)


def interpret(question: Question) -> Interpretation:
    """Read a question, and check each reading against its key."""
    marker = Marker(question)
    try:
        return _interpret(question, marker)
    except MathsError as error:
        place = "The question cannot be read" if isinstance(error, TooLarge) else "The question has no answer"
        return Interpretation(question, marker, fault=f"{place}: {error}.")


def result_of(term: Term) -> Term | None:
    """What a term comes to when no mistake is made."""
    end = finish(State(term))
    return tidy(end.term) if end.answered else None


def _interpret(question: Question, marker: Marker) -> Interpretation:
    avoid: list[Term] = []
    given = _given(question.expression)
    for offered in [[given]] if given else readings(read_stem(question.stem, question.key), marker):
        results = [(reading, _result(reading)) for reading in offered]
        literal = next((result for reading, result in results if reading.literal and result is not None), None)
        if not question.key:
            if literal is None:
                continue
            found = interpret(replace(question, key=show(literal)))
            return replace(found, note=f"It had no key, so {found.question.key} was worked out.")
        if reaching := [reading for reading, result in results if result is not None and marker.reaches(result)]:
            best = sorted(reaching, key=lambda reading: -reading.weight)[:MAX_READINGS]
            total = sum(reading.weight for reading in best)
            return Interpretation(question, marker, tuple(each._replace(weight=each.weight / total) for each in best))
        if literal is not None and not isinstance(marker.key.term, Word):
            fault = f"The question works out to {show(literal)}, but its key is {question.key}. Correct one of them."
            return Interpretation(question, marker, fault=fault)
        avoid += [result for reading, result in results if result is not None and reading.confidence == 1]
    if not question.key:
        return Interpretation(question, marker, fault="It has no key, and none could be worked out. Add its answer.")
    return Interpretation(question, marker, avoid=tuple(avoid))


def _result(reading: Reading) -> Term | None:
    if reading.literal and reading.term.head == work_out.name and not letters(reading.term):
        value(reading.term.parts[0])  # raises, with the reason, for 1 ÷ 0 or 9^9^9^9
    return result_of(reading.term)


def _given(expression: str) -> Reading | None:
    """The `expression` column, which stands in for the stem."""
    if not expression:
        return None
    try:
        term = parse(expression)
    except MathsError as error:
        raise TooLarge(f"in its expression, {error}") from None
    is_calculation = not any(isinstance(node, Call) for node in term.walk()) and not is_number(term)
    return Reading(work_out(term) if is_calculation else term, "expression", literal=True)
