"""Checking the readers' offers against the key: which readings reach it, and whether the stem contradicts it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.tree import result_of
from misstep.maths import MathsError, TooLarge, fingerprint, number, parse, show, value
from misstep.maths import terms as t
from misstep.maths.equivalence import is_complex
from misstep.maths.functions import FUNCTIONS
from misstep.maths.terms import Term, is_number, letters
from misstep.maths.values import holds
from misstep.problems import Problem, Reading
from misstep.problems.instruction import Subject
from misstep.problems.key import Kind
from misstep.reading.clues import Clues
from misstep.reading.conditions import statement_in
from misstep.reading.readers import key_led_readings, suits_the_learned_readers, trusted_readings
from misstep.reading.readers.blanks import part_readings
from misstep.records.reasoning import TRUSTED

MAX_READINGS = 3
MOST_OTHERS = 4
LEAST_SHARE = 0.15
"""A reading with less than this share of the best one's weight is dropped."""
LIKELY_TASK = 0.005
"""A task with less weight than this is not searched for a part or a line of working that gives the key."""
RIVAL_SHARE = 0.1
"""A literal reading with this share of the best one's weight is its rival, and must come to the same result."""

Worked = tuple[Reading, Term]
"""A reading, and what it comes to."""


def with_readings(problem: Problem, clues: Clues) -> Problem:
    """The problem with the readings that reach its key, or with the fault that its stem contradicts the key."""
    read = _with_readings(problem, clues)
    is_sure = read.is_understood and (read.readings[0].literal or not read.readings[0].is_learned)
    if is_sure or read.fault or problem.question.expression or not suits_the_learned_readers(problem):
        return read
    from misstep.reading.readers.kinds import matcher_of
    from misstep.reading.readers.likelier_answers import with_likelier_answers

    return with_likelier_answers(read, matcher_of(clues, problem))


def _with_readings(problem: Problem, clues: Clues) -> Problem:
    guesses: list[Reading] = []
    missed: list[Worked] = []
    for worked in worked_readings(problem, clues):
        reaching, ruled_out = _split_by_the_key(worked, problem)
        if trusted := [reading for reading in reaching if reading.is_trusted]:
            others = tuple(result for reading, result in ruled_out if reading.confidence < 1)[:MOST_OTHERS]
            # A key may be reached only by passing over a word, as 40 is for "a triangle with base 8 and height 5".
            withheld = () if any(reading.literal for reading in trusted) else _outranking(ruled_out, trusted)
            return replace(problem, readings=_weighed(trusted), withheld=withheld, other_results=others)
        guesses += reaching
        missed += ruled_out
    parts = _readings_of_a_part(problem, clues, _likely_tasks(missed))
    literal = literal_reading(missed)
    if literal and not parts and _can_be_contradicted(problem, clues, literal[1]):
        shown, key = show(as_a_key(literal[1])), problem.question.key
        return replace(problem, fault=f"The question works out to {shown}, but its key is {key}. Correct one of them.")
    return _with_key_led_readings(problem, clues, [*guesses, *parts], missed)


def _with_key_led_readings(problem: Problem, clues: Clues, reached: list[Reading], missed: list[Worked]) -> Problem:
    """The problem with the surest of the readings that have reached the key so far, or that start from it."""
    for offered in key_led_readings(clues, problem, [reading for reading, _ in _likely_tasks(missed)]):
        if any(reading.is_trusted for reading in reached):
            break
        worked = [(reading, result) for reading in offered if (result := result_of(reading.term))]
        reached = [*reached, *_split_by_the_key(worked, problem)[0]]
    if trusted := [reading for reading in reached if reading.is_trusted]:
        return replace(problem, readings=_weighed(trusted), withheld=_sure_results(missed))
    # Weights compare only one reader's readings.
    reader = max(reached, key=lambda reading: reading.confidence).reader if reached else ""
    readings = _weighed(reading for reading in reached if reading.reader == reader)
    return replace(problem, readings=readings, withheld=_sure_results(missed))


def worked_readings(problem: Problem, clues: Clues) -> Iterator[list[Worked]]:
    """The readings that start from the stem and come to a result, the surest group first."""
    expression = problem.question.expression
    for offered in [[_of_the_expression(expression)]] if expression else trusted_readings(clues, problem):
        yield [(reading, result) for reading in offered if (result := _result(reading)) is not None]


def literal_reading(worked: list[Worked]) -> Worked | None:
    """The reading that accounts for the whole stem, if no rival of like weight comes to something else."""
    literal = [pair for pair in worked if pair[0].literal]
    literal = [pair for pair in literal if pair[0].reader != "vocabulary"] or literal
    heaviest = max((reading.weight for reading, _ in literal), default=0)
    rivals = [pair for pair in literal if pair[0].weight >= RIVAL_SHARE * heaviest]
    return rivals[0] if len({fingerprint(result) for _, result in rivals}) == 1 else None


def as_a_key(result: Term) -> Term:
    """A result as a teacher would write it for a key."""
    if isinstance(result, t.Either) and len(letters(result)) > 1:
        return t.Items(*result.parts)  # x = 4, y = 2
    has_a_root = any(isinstance(node, t.Root) or node == t.PI for node in result.walk())
    if has_a_root and isinstance(exact := fingerprint(result), Fraction) and exact.denominator < 1000:  # √50 ÷ √2
        return t.as_term(exact)
    if isinstance(result, t.Mixed):
        return result.with_parts(result.whole, as_a_key(result.fraction))
    return t.as_term(value(result)) if isinstance(result, t.Frac) and is_number(result) else result


def _readings_of_a_part(problem: Problem, clues: Clues, missed: list[Worked]) -> list[Reading]:
    """Where the stem has a blank or names a part, the key may be that part of what a reading comes to."""
    is_closed = not problem.instruction.may_have_many_answers
    has_a_blank = any(letter.name in t.BLANKS for term in clues.terms for letter in letters(term))
    if not has_a_blank and not (clues.has("part") and is_closed):
        return []
    return list(part_readings([pair for pair in missed if is_closed or pair[0].confidence == 1], problem))


def _outranking(ruled_out: list[Worked], reaching: list[Reading]) -> tuple[Term, ...]:
    heaviest = max(reading.weight for reading in reaching)
    return tuple(result for reading, result in ruled_out if reading.literal and reading.weight > heaviest)


def _likely_tasks(missed: list[Worked]) -> list[Worked]:
    return [pair for pair in missed if pair[0].reader != "library" and pair[0].weight >= LIKELY_TASK]


def _sure_results(missed: list[Worked]) -> tuple[Term, ...]:
    """What the stem's own mathematics comes to, which may be the right answer if the key is mistaken."""
    return tuple(result for reading, result in missed if reading.literal or reading.confidence == 1)


def _result(reading: Reading) -> Term | None:
    if reading.literal and reading.term.head == work_out.name:
        calculation = reading.term.parts[0]
        if all(
            isinstance(node, t.Num | t.Binary | t.Frac | t.Neg | t.Root) or node.head == "factorial"
            for node in calculation.walk()
        ):
            value(calculation)  # raises, with the reason, for 1 ÷ 0 or 9^9^9^9
    result = result_of(reading.term)
    return None if result is None or _has_a_false_root(reading.term, result) or _is_unfinished(result) else result


def _is_unfinished(result: Term) -> bool:
    """The rules take i for any other letter, and so leave i² where a student would write -1."""
    return is_complex(result) and any(isinstance(node, t.Pow) and node.left == t.I for node in result.walk())


def _has_a_false_root(task: Term, result: Term) -> bool:
    """Squaring or clearing a denominator can bring in a root that the equation does not have, as for √x = -2."""
    match task:
        case t.Call(head="solve", parts=(t.Rel(head="=") as equation, t.Sym(name))) if len(letters(equation)) == 1:
            amounts = [number(root) for root in (result.parts if isinstance(result, t.Either) else [result])]
            return not letters(result) and not all(
                amount is not None and holds(equation, {name: amount}) for amount in amounts
            )
    return False


def _split_by_the_key(worked: list[Worked], problem: Problem) -> tuple[list[Reading], list[Worked]]:
    """The readings that reach the key, and the others, heaviest first.

    Where many answers could be right, only a stem's one piece of mathematics can show that others are wrong.
    """
    instruction, least_confidence = problem.instruction, 0.0
    if instruction.may_have_many_answers:
        least_confidence = 1 if instruction.has_an_arbitrary_key else TRUSTED
        if sum(number(piece) is None for piece in instruction.mathematics) > 1:
            least_confidence = math.inf
    reaching, ruled_out = [], []
    for reading, result in sorted(worked, key=lambda pair: -pair[0].weight):
        if reading.confidence >= least_confidence and problem.marker.reaches(result):
            reaching.append(reading)
        else:
            ruled_out.append((reading, result))
    return reaching, ruled_out


def _weighed(readings: Iterable[Reading]) -> tuple[Reading, ...]:
    """The best few. Of those that give one task the same operands in other orders, only the first counts.

    A problem has one plan at most, so a plan's reading stands alone.
    """
    distinct: dict[tuple[str, frozenset[Term]], Reading] = {}
    for reading in sorted(readings, key=lambda reading: -reading.weight):
        distinct.setdefault((reading.term.head, frozenset(reading.term.parts)), reading)
    best = list(distinct.values())[:MAX_READINGS]
    best = [reading for reading in best if reading.weight >= LEAST_SHARE * best[0].weight]
    best = best[:1] if best and best[0].plan else [reading for reading in best if not reading.plan]
    return tuple(reading._replace(weight=reading.weight / sum(reading.weight for reading in best)) for reading in best)


def _can_be_contradicted(problem: Problem, clues: Clues, result: Term) -> bool:
    """Working cannot contradict an estimate, a key in words, an option's letter, or one right answer of many."""
    key, instruction = problem.key.value, problem.instruction
    if instruction.may_have_many_answers or problem.key.is_example or Subject.ESTIMATE in instruction.subjects:
        return False
    if problem.key.kind in (Kind.WORDS, Kind.LETTER) or problem.question.tolerance:
        return False
    if any(node.head in ("abs", *FUNCTIONS) for node in key.walk()):  # The rules take every letter to be positive.
        return False
    if isinstance(result, t.Items) and is_number(key):  # It asks for a part of the result.
        return False
    if clues.lone_letters(key) and not letters(result):  # The reading missed a letter.
        return False
    if isinstance(key, t.Either) and fingerprint(result) in map(fingerprint, key.parts):  # ±√a
        return False
    asks_for_one = isinstance(result, t.Rel | t.Either) and not clues.has("solve")  # 3 + □ > 5
    return not (asks_for_one and statement_in(clues.wording, problem.key))


def _of_the_expression(expression: str) -> Reading:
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
