"""Settling what a question asks: the readings that reach its key, or the reason that none can be used."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from misstep.engine.extensions import load_extensions
from misstep.engine.registry import RULES
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.tree import result_of
from misstep.maths import MathsError, TooLarge, fingerprint, number, parse, show, value
from misstep.maths import terms as t
from misstep.maths.terms import Term, is_number, letters
from misstep.maths.values import holds
from misstep.problems import Marker, Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.conditions import statement_of
from misstep.reading.readers import key_led_readings, trusted_readings
from misstep.reading.readers.blanks import part_readings
from misstep.records import Question

MAX_READINGS = 3
MOST_OTHERS = 4
LEAST_SHARE = 0.15
"""A reading this much lighter than the best is dropped."""

RIVAL_SHARE = 0.6
CONSTANTS = (1, 2, 3, 4, 7, 10, 12, 16, 24, 52, 60, 90, 100, 180, 360, 365, 1000)

Worked = tuple[Reading, Term]


def read_problem(question: Question) -> Problem:
    """What a question asks. Each question is read once, and remembered until a rule is added."""
    load_extensions()
    return _read_problem(question, question.key_place, len(RULES))


@lru_cache(maxsize=1 << 10)
def _read_problem(question: Question, key_place: int | None, rule_count: int) -> Problem:
    marker = Marker(question)
    try:
        return _interpret(question, marker, Clues.of(question.stem, question.key))
    except MathsError as error:
        trouble = "cannot be read" if isinstance(error, TooLarge) else "has no answer"
        return Problem(question, marker, fault=f"The question {trouble}: {error}.")


def has_many_answers(stem: str) -> bool:
    """Whether a stem picks among its options, or asks for any one of several right answers."""
    try:
        return Clues.of(stem).has("open")
    except MathsError:
        return False


def _interpret(question: Question, marker: Marker, clues: Clues) -> Problem:
    missed: list[Worked] = []
    for offered in [[_given(question.expression)]] if question.expression else trusted_readings(clues, marker):
        worked = [(reading, result) for reading in offered if (result := _result(reading)) is not None]
        if question.key and (reaching := _reaching(worked, marker, clues)):
            ruled_out = sorted((each for each in worked if each[0] not in reaching), key=lambda each: -each[0].weight)
            others = tuple(result for reading, result in ruled_out if reading.confidence < 1)[:MOST_OTHERS]
            # A key may be reached only by passing over a word, as 40 is for "a triangle with base 8 and height 5".
            avoid = () if any(each.literal for each in reaching) else _outranking(ruled_out, reaching)
            return Problem(question, marker, clues, _weighed(reaching), avoid, others=others)
        missed += worked
    literal = _literal(missed)
    if not question.key:
        return _with_key_worked_out(question, marker, clues, None if clues.has("open") else literal)
    has_blank = any(node.name in t.BLANKS for term in clues.terms for node in letters(term))
    wholes = [each for each in missed if each[0].confidence == 1 or not clues.has("open")]
    parts = list(part_readings(wholes, marker)) if has_blank or clues.has("part") > clues.has("open") else []
    if literal and not parts and _can_be_contradicted(marker, clues, literal[1]):
        shown = show(_reduced(literal[1]))
        fault = f"The question works out to {shown}, but its key is {question.key}. Correct one of them."
        return Problem(question, marker, clues, fault=fault)
    found = parts
    for guessed in () if parts else key_led_readings(clues, marker, [reading for reading, _ in missed]):
        if found := _reaching([(each, result) for each in guessed if (result := result_of(each.term))], marker, clues):
            break
    avoid = _likeliest_answers(missed)
    return Problem(question, marker, clues, _weighed(found), avoid)


def _outranking(ruled_out: list[Worked], reaching: list[Reading]) -> tuple[Term, ...]:
    heaviest = max(each.weight for each in reaching)
    return tuple(result for reading, result in ruled_out if reading.literal and reading.weight > heaviest)


def _likeliest_answers(missed: list[Worked]) -> tuple[Term, ...]:
    """What the right answer might be, if the key is mistaken."""
    heaviest = max((reading.weight for reading, _ in missed if reading.reader == "vocabulary"), default=0)
    return tuple(
        result
        for reading, result in missed
        if reading.literal or reading.confidence == 1 or (reading.weight == heaviest >= 1)
    )


def _literal(worked: list[Worked]) -> Worked | None:
    """The reading that accounts for the whole stem, if no rival of like weight comes to something else."""
    literal = [each for each in worked if each[0].literal and not each[0].loose]
    literal = [each for each in literal if each[0].reader == literal[0][0].reader]
    rivals = [each for each in literal if each[0].weight >= RIVAL_SHARE * max(other.weight for other, _ in literal)]
    return rivals[0] if len({fingerprint(result) for _, result in rivals}) == 1 else None


def _result(reading: Reading) -> Term | None:
    if reading.literal and reading.term.head == work_out.name:
        calculation = reading.term.parts[0]
        if all(
            isinstance(node, t.Num | t.Binary | t.Frac | t.Neg | t.Root) or node.head == "factorial"
            for node in calculation.walk()
        ):
            value(calculation)  # raises, with the reason, for 1 ÷ 0 or 9^9^9^9
    result = result_of(reading.term)
    return None if result is None or _has_a_false_root(reading.term, result) else result


def _has_a_false_root(task: Term, result: Term) -> bool:
    """Squaring or clearing a denominator can bring in a root that the equation does not have, as for √x = -2."""
    match task:
        case t.Call(head="solve", parts=(t.Rel(head="=") as equation, t.Sym(name))) if len(letters(equation)) == 1:
            amounts = [number(root) for root in (result.parts if isinstance(result, t.Either) else [result])]
            return not letters(result) and not all(
                each is not None and holds(equation, {name: each}) for each in amounts
            )
    return False


def _reaching(worked: Iterable[Worked], marker: Marker, clues: Clues) -> list[Reading]:
    """Where many answers could be right, only a stem's one piece of mathematics can show that others are wrong."""
    trusted = 1 if clues.has("open") else 0
    if trusted and sum(not is_number(term) for term in clues.terms) > 1:
        return []
    return [each for each, result in worked if each.confidence >= trusted and marker.reaches(result)]


def _weighed(readings: Iterable[Reading]) -> tuple[Reading, ...]:
    """The best few. Of those that give one task the same operands in other orders, only the first counts."""
    distinct: dict[tuple[str, frozenset[Term]], Reading] = {}
    for each in sorted(readings, key=lambda each: -each.weight):
        distinct.setdefault((each.term.head, frozenset(each.term.parts)), each)
    best = list(distinct.values())[:MAX_READINGS]
    best = [each for each in best if each.weight >= LEAST_SHARE * best[0].weight]
    return tuple(each._replace(weight=each.weight / sum(each.weight for each in best)) for each in best)


def _can_be_contradicted(marker: Marker, clues: Clues, result: Term) -> bool:
    """Working cannot contradict an estimate, a key in words, an option's letter, or one right answer of many."""
    key = marker.bare(marker.key.term)
    if clues.has("estimate|open") or (isinstance(key, t.Sym) and key.name in "ABCDEFGH" and not letters(result)):
        return False
    if isinstance(result, t.Items) and is_number(key):  # it asks for a part of the result
        return False
    if clues.lone_letters(key) and not letters(result):  # the reading missed a letter
        return False
    if isinstance(key, t.Either) and fingerprint(result) in map(fingerprint, key.parts):  # ±√a
        return False
    wants_one = isinstance(result, t.Rel | t.Either) and not clues.has("solve")  # 3 + □ > 5
    if wants_one and (amount := number(key)) is not None and statement_of(clues, amount):
        return False
    return not isinstance(key, t.Word) or marker.is_numeral


def _with_key_worked_out(question: Question, marker: Marker, clues: Clues, literal: Worked | None) -> Problem:
    is_awkward = literal is not None and clues.has("estimate") and isinstance(literal[1], t.Frac)
    if literal is None or is_awkward or literal[1] in clues.terms:
        return Problem(question, marker, fault="It has no key, and none could be worked out. Add its answer.")
    reading, result = literal
    keyed = replace(question, key=show(_reduced(result)))
    if not (keyed_marker := Marker(keyed)).reaches(result):  # then it could not tell the key from a wrong answer
        raise TooLarge("its answer is too long or too odd to compare with others")
    note = f"It had no key, so {keyed.key} was worked out."
    return Problem(keyed, keyed_marker, clues, (reading._replace(weight=1.0),), note=note)


def _reduced(result: Term) -> Term:
    """A result as a teacher would write it for a key."""
    if isinstance(result, t.Either) and len(letters(result)) > 1:
        return t.Items(*result.parts)  # x = 4, y = 2
    has_a_root = any(isinstance(node, t.Root) or node == t.PI for node in result.walk())
    if has_a_root and isinstance(exact := fingerprint(result), Fraction) and exact.denominator < 1000:  # √50 ÷ √2
        return t.as_term(exact)
    if isinstance(result, t.Mixed):
        return result.with_parts(result.whole, _reduced(result.fraction))
    return t.as_term(value(result)) if isinstance(result, t.Frac) and is_number(result) else result


def _given(expression: str) -> Reading:
    """The `expression` column, which stands in for the stem."""
    try:
        term = parse(expression)
    except MathsError as error:
        raise TooLarge(f"in its expression, {error}") from None
    if isinstance(term, t.Rel) and len(letters(term)) == 1:
        term = t.Call("solve", term, *letters(term))
    elif not isinstance(term, t.Call):
        term = t.Call("simplify", term) if letters(term) else work_out(term)
    return Reading(term, "expression", literal=True)


def is_built_from_stem(question: Question, expression: str) -> bool:
    """Whether a translation does something with the stem's quantities, and brings in only everyday constants."""
    try:
        term, clues = parse(expression), Clues.of(question.stem, question.key)
    except MathsError:
        return False
    written = [*clues.terms, *(each.term for each in clues.quantities)]
    given = {abs(amount) for each in written for node in each.walk() if (amount := number(node)) is not None}
    used = [abs(value(node)) for node in term.walk() if isinstance(node, t.Num)]
    return not is_number(term) and not given.isdisjoint(used) and given.union(CONSTANTS).issuperset(used)
