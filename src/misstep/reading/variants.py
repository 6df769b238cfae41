"""Reading a shape once. A platform makes its questions from templates, so thousands may differ only in their numbers.

A few variants of a shape are read in full. One of them is taken as the example, and its numbers are changed to give
the tokens and the readings of the others. If that agrees with their full readings, it stands in for the full reading of
any variant whose key it reaches. The instruction, the key and the set of right answers are still made afresh for each
variant, since marking rests on them.
"""

import re
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace

from misstep.engine.errors import names_the_question_on_error
from misstep.engine.tree import result_of
from misstep.maths import MathsError, Term
from misstep.maths.terms import Num, point_at
from misstep.maths.values import is_rational
from misstep.problems import Problem, Reading
from misstep.problems.key import Key
from misstep.reading.clues import Clues
from misstep.reading.plans import with_plan
from misstep.reading.problem import read_problem, unread_problem, with_right_answers
from misstep.reading.spellings import spellings_of
from misstep.reading.tokens import Stem, read_stem
from misstep.records import Question

READ_IN_FULL = 12
"""How many variants of a shape are read in full."""
AGREEMENTS_NEEDED = 6
AGREEMENTS_FOR_A_DISAGREEMENT = 4
"""A full reading may differ by chance, as it does when a fraction that is to be simplified is simple already."""

_DIGITS = re.compile("[0-9]+")
_NUMERAL = re.compile(r"\d+(?:\.\d+)?", re.ASCII)
_ODD_NUMERAL = re.compile(r"(?<![\d.])(?:0(?!\.\d*[1-9])|1(?![\d/]|\.\d))|\d(?:[,'’ ]|\\,|\{,\})\d{3}|\d,\d")
"""A zero, a leading zero or a separator may change how the text around a numeral is taken. A lone 1 lets
readings that ignore it reach the key."""
_LONG_NUMERAL = re.compile(r"\d{13}")
_ODD_KEY = re.compile(r"^$|\d,\d|[\d.]{16}")
"""A key that is missing, or has a decimal comma or a spreadsheet's rounding error, has to be settled first."""


@dataclass(frozen=True)
class SharedReading:
    """How a shape is read, from an example.

    `fixed` has the places of the `numbers` that all variants share. Each other one is unlike the rest, so it can be
    followed into the example's terms.
    """

    numbers: Sequence[Term]
    fixed: frozenset[int]
    stem: Stem
    readings: Sequence[Reading]

    @property
    def is_one_calculation(self) -> bool:
        """Whether it is a single reading, with no plan, whose result is a rational number."""
        (reading, *others), result = self.readings, result_of(self.readings[0].term)
        return not (others or reading.plan) and result is not None and is_rational(result)

    def read(self, question: Question) -> Problem | None:
        """A variant's problem, without its `other_results`. It is None if the variant has to be read in full."""
        return _read(question, self) if is_ordinary(question, self.fixed) else None

    def with_numbers(self, question: Question, numbers: Sequence[Term], key: str | Key) -> Problem | None:
        """The variant with these numbers in its stem, or None if the readings do not reach its key."""
        if any(numbers[place] != self.numbers[place] for place in self.fixed):
            return None
        changes = dict(zip(self.numbers, numbers, strict=True))
        changes |= {-old: -new for old, new in changes.items()}

        def changed(term: Term) -> Term:
            return term.rewrite(lambda node: changes.get(node, node) if isinstance(node, Num) else node)

        tokens = (token._replace(term=changed(token.term)) if token.term else token for token in self.stem.tokens)
        clues = Clues.of_tokens(Stem(tuple(tokens)))
        readings = tuple(_changed_reading(reading, changed) for reading in self.readings)
        problem = unread_problem(question, clues, key)
        if not all((result := result_of(reading.term)) and problem.marker.reaches(result) for reading in readings):
            return None
        return with_right_answers(with_plan(replace(problem, readings=readings)), clues)


def shape_of(question: Question) -> str:
    """A text that all the variants of a question share."""
    return _DIGITS.sub("0", question.stem)


def is_ordinary(question: Question, fixed: Set[int]) -> bool:
    """Whether nothing could make a question read differently from variants that share its numerals at these places."""
    if question.plan or question.expression or _LONG_NUMERAL.search(question.stem) or _ODD_KEY.search(question.key):
        return False
    odd = [match.span() for match in _ODD_NUMERAL.finditer(question.stem)]
    numerals = enumerate(_NUMERAL.finditer(question.stem) if odd else ())
    return all(
        place in fixed
        for place, numeral in numerals
        for start, end in odd
        if start < numeral.end() and numeral.start() < end
    )


def sample_of(variants: Sequence[Question]) -> list[Question]:
    """The variants of a shape that are to be read in full. They have different stems, and are spread evenly."""
    spread = variants[:: max(1, len(variants) // (4 * READ_IN_FULL))]
    fixed = _fixed_places(spread)
    usable = list({question.stem: question for question in spread if is_ordinary(question, fixed)}.values())
    return usable[:: max(1, len(usable) // READ_IN_FULL)][:READ_IN_FULL]


def shared_reading(sample: Sequence[Question]) -> SharedReading | None:
    """The reading that a sample of a shape's variants agrees on, if there is one. It is as sure as the least sure."""
    problems, fixed = [read_problem(question) for question in sample], _fixed_places(sample)
    for shared in filter(None, (_as_an_example(problem, fixed) for problem in sorted(problems, key=_confidence))):
        pairs = ((shared.read(question), problem) for question, problem in zip(sample, problems, strict=True))
        agreements = [_essentials(quickly) == _essentials(problem) for quickly, problem in pairs if quickly]
        if sum(agreements) >= max(AGREEMENTS_NEEDED, AGREEMENTS_FOR_A_DISAGREEMENT * agreements.count(False)):
            return shared
    return None


@names_the_question_on_error
def _read(question: Question, shared: SharedReading) -> Problem | None:
    try:
        return shared.with_numbers(question, _numbers_in(question), question.key)
    except MathsError:  # A full reading says what is wrong.
        return None


def _fixed_places(variants: Iterable[Question]) -> frozenset[int]:
    numerals = zip(*(_NUMERAL.findall(question.stem) for question in variants), strict=True)
    return frozenset(place for place, at_a_place in enumerate(numerals) if len(set(at_a_place)) == 1)


def _as_an_example(problem: Problem, fixed: frozenset[int]) -> SharedReading | None:
    question, numbers = problem.question, _numbers_in(problem.question)
    is_ambiguous = any(numbers.count(own) > 1 for place, own in enumerate(numbers) if place not in fixed)
    if not problem.is_understood or problem.withheld or is_ambiguous:
        return None
    stem = read_stem(*next(spellings_of(question.stem, question.key)))
    return None if stem.tables or stem.has_decimal_commas else SharedReading(numbers, fixed, stem, problem.readings)


def _changed_reading(reading: Reading, changed: Callable[[Term], Term]) -> Reading:
    plan = reading.plan
    if plan:
        plan = replace(plan, givens={name: changed(given) for name, given in plan.givens.items()})
    return reading._replace(term=changed(reading.term), plan=plan)


def _numbers_in(question: Question) -> list[Term]:
    numerals = (numeral.partition(".") for numeral in _NUMERAL.findall(question.stem))
    return [point_at(int(whole + decimals), len(decimals)) for whole, _, decimals in numerals]


def _confidence(problem: Problem) -> float:
    return problem.readings[0].confidence if problem.readings else 0.0


def _essentials(problem: Problem) -> Iterable[object]:
    """All of a problem that its paths and marks depend on, but for the weights that a fitted reader gives."""
    readings = [(reading.term, reading.reader, reading.is_trusted) for reading in problem.readings]
    return problem.instruction, problem.key, readings, problem.plan, problem.right_answers, problem.withheld
