"""Reading a shape once. A platform makes its questions from templates, so thousands may differ only in their numbers.

A few variants of a shape are read in full. One of them is taken as the example, and its numbers are changed to give
the tokens and the readings of the others. If that agrees with their full readings, it stands in for the full reading of
any variant whose key it reaches. The instruction, the key and the set of right answers are still made afresh for each
variant, since marking rests on them.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from misstep.engine.errors import names_the_question_on_error
from misstep.engine.tree import result_of
from misstep.maths import Term, number
from misstep.maths.grammar import parse_spelt
from misstep.maths.terms import Num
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
_ODD_NUMERAL = re.compile(r"(?<![\d.])(?:0(?!\.\d*[1-9])|1(?![\d/]|\.\d))|\d(?:[,'’ ]|\\,|\{,\})\d{3}|\d,\d|\d{13}")
"""A zero, a leading zero, a separator or great length may change how the text around a numeral is taken. A lone 1 lets
readings that ignore it reach the key."""
_ODD_KEY = re.compile(r"^$|\d,\d|[\d.]{16}")
"""A key that is missing, or has a decimal comma or a spreadsheet's rounding error, has to be settled first."""


@dataclass(frozen=True)
class SharedReading:
    """How a shape is read, from an example. Its `numbers` are all different, so each can be followed into its terms."""

    numbers: Sequence[Term]
    stem: Stem
    readings: Sequence[Reading]

    @property
    def is_one_calculation(self) -> bool:
        """Whether it is a single reading, with no plan, whose result is a number."""
        (reading, *others), result = self.readings, result_of(self.readings[0].term)
        return not (others or reading.plan) and result is not None and number(result) is not None

    def read(self, question: Question) -> Problem | None:
        """A variant's problem, without its `other_results`. It is None if the variant has to be read in full."""
        return _read(question, self) if may_share_a_reading(question) else None

    def with_numbers(self, question: Question, numbers: Sequence[Term], key: str | Key) -> Problem | None:
        """The variant with these numbers in its stem, or None if the readings do not reach its key."""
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


def may_share_a_reading(question: Question) -> bool:
    """Whether a question has nothing that could make it read differently from the rest of its shape."""
    has_its_own = question.plan or question.expression
    return not (has_its_own or _ODD_NUMERAL.search(question.stem) or _ODD_KEY.search(question.key))


def sample_of(variants: Sequence[Question]) -> list[Question]:
    """The variants of a shape that are to be read in full. They have different stems, and are spread evenly."""
    spread = variants[:: max(1, len(variants) // (4 * READ_IN_FULL))]
    usable = list({question.stem: question for question in spread if may_share_a_reading(question)}.values())
    return usable[:: max(1, len(usable) // READ_IN_FULL)][:READ_IN_FULL]


def shared_reading(sample: Sequence[Question]) -> SharedReading | None:
    """The reading that a sample of a shape's variants agrees on, if there is one. It is as sure as the least sure."""
    problems = [read_problem(question) for question in sample]
    for shared in filter(None, map(_as_an_example, sorted(problems, key=_confidence))):
        pairs = ((shared.read(question), problem) for question, problem in zip(sample, problems, strict=True))
        agreements = [_essentials(quickly) == _essentials(problem) for quickly, problem in pairs if quickly]
        if sum(agreements) >= max(AGREEMENTS_NEEDED, AGREEMENTS_FOR_A_DISAGREEMENT * agreements.count(False)):
            return shared
    return None


@names_the_question_on_error
def _read(question: Question, shared: SharedReading) -> Problem | None:
    return shared.with_numbers(question, _numbers_in(question), question.key)


def _as_an_example(problem: Problem) -> SharedReading | None:
    question, numbers = problem.question, _numbers_in(problem.question)
    if not problem.is_understood or problem.withheld or len(set(numbers)) < len(numbers):
        return None
    stem = read_stem(*next(spellings_of(question.stem, question.key)))
    return None if stem.tables or stem.has_decimal_commas else SharedReading(numbers, stem, problem.readings)


def _changed_reading(reading: Reading, changed: Callable[[Term], Term]) -> Reading:
    plan = reading.plan
    if plan:
        plan = replace(plan, givens={name: changed(given) for name, given in plan.givens.items()})
    return reading._replace(term=changed(reading.term), plan=plan)


def _numbers_in(question: Question) -> list[Term]:
    return [parse_spelt(numeral) for numeral in _NUMERAL.findall(question.stem)]


def _confidence(problem: Problem) -> float:
    return problem.readings[0].confidence if problem.readings else 0.0


def _essentials(problem: Problem) -> Iterable[object]:
    """All of a problem that its paths and marks depend on, but for the weights that a fitted reader gives."""
    readings = [(reading.term, reading.reader, reading.is_trusted) for reading in problem.readings]
    return problem.instruction, problem.key, readings, problem.plan, problem.right_answers, problem.withheld
