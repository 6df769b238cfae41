"""Reading a shape once. A platform makes its questions from templates, so thousands may differ only in their numbers.

The first variants of a shape are read in full. If one of them has a single literal reading, it is taken as a model,
and its numbers are changed to give the tokens and the reading of the next. Only when that has agreed with a full
reading several times does it replace one, and then only for a variant whose key it reaches. The instruction, the key
and the set of right answers are still made afresh for each variant, since marking rests on them.
"""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from misstep.engine.errors import names_the_question_on_error
from misstep.engine.registry import CACHE_CLEARERS
from misstep.engine.tree import result_of
from misstep.maths import Term
from misstep.maths.grammar import parse_spelt
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.problem import read_problem, unread_problem, with_right_answers
from misstep.reading.spellings import spellings_of
from misstep.reading.tokens import Stem, read_stem
from misstep.records import Question

READ_BEFORE_A_MODEL = 8
"""A shape with no more variants than this is not worth a model."""
AGREEMENTS_NEEDED = 4
MOST_DISAGREEMENTS = 3
"""Each disagreement discards the model. After this many, the shape is always read in full."""

_NUMERAL = re.compile(r"\d+(?:\.\d+)?", re.ASCII)
_ODD_NUMERAL = re.compile(r"(?<![\d.])(?:0(?!\.\d*[1-9])|1(?![\d/]|\.\d))|\d(?:[,'’ ]|\\,|\{,\})\d{3}|\d,\d|\d{13}")
"""A zero, a leading zero, a separator or great length may change how the text around a numeral is taken. A lone 1 lets
readings that ignore it reach the key."""


@dataclass(frozen=True)
class _Model:
    """A variant that was read in full. Its `numbers` are all different, so each can be followed into its terms."""

    numbers: Sequence[Term]
    stem: Stem
    reading: Reading

    def read(self, question: Question) -> Problem | None:
        """Another variant of the shape, or None if the same reading does not reach its key."""
        changes = dict(zip(self.numbers, _numbers_in(question), strict=True))
        changes |= {-old: -new for old, new in changes.items()}
        tokens = (
            token._replace(term=_changed(token.term, changes)) if token.term else token for token in self.stem.tokens
        )
        clues = Clues.of_tokens(Stem(tuple(tokens)))
        reading = self.reading._replace(term=_changed(self.reading.term, changes))
        problem = unread_problem(question, clues, question.key)
        if (result := result_of(reading.term)) is None or not problem.marker.reaches(result):
            return None
        return with_right_answers(replace(problem, readings=(reading,)), clues)


@dataclass
class _Shape:
    """What has been learned from a shape's variants so far."""

    variants: int = 0
    model: _Model | None = None
    agreements: int = 0
    disagreements: int = 0
    checked: deque[Question] = field(default_factory=lambda: deque(maxlen=32))  # One that recurs proves nothing new.


@names_the_question_on_error
def read_variant(question: Question) -> Problem:
    """As `read_problem`, but quicker for a shape that has come up often. It leaves out the `other_results`."""
    if question.plan or question.expression or _ODD_NUMERAL.search(question.stem) or not _is_plain(question.key):
        return read_problem(question)
    shape = _shape(re.sub(r"[0-9]+", "0", question.stem), re.sub(r"[-\d./ ]+", "0", question.key))
    shape.variants += 1
    if shape.variants <= READ_BEFORE_A_MODEL or shape.disagreements >= MOST_DISAGREEMENTS or question in shape.checked:
        return read_problem(question)

    quickly = shape.model.read(question) if shape.model else None
    if quickly and shape.agreements >= AGREEMENTS_NEEDED:
        return quickly
    problem = read_problem(question)
    shape.checked.append(question)
    if shape.model is None:
        shape.model = _model_of(problem)
    elif quickly and _essentials(quickly) == _essentials(problem):
        shape.agreements += 1
    elif shape.agreements < AGREEMENTS_NEEDED and problem.is_understood:
        shape.model, shape.agreements, shape.disagreements = None, 0, shape.disagreements + 1
    return problem


@lru_cache(maxsize=1 << 12)
def _shape(stem: str, key: str) -> _Shape:
    return _Shape()


CACHE_CLEARERS.append(_shape.cache_clear)


def _model_of(problem: Problem) -> _Model | None:
    question, numbers = problem.question, _numbers_in(problem.question)
    is_literal = len(problem.readings) == 1 and problem.readings[0].literal
    if not is_literal or problem.withheld or len(set(numbers)) < len(numbers):
        return None
    stem = read_stem(*next(spellings_of(question.stem, question.key)))
    return None if stem.tables or stem.has_decimal_commas else _Model(numbers, stem, problem.readings[0])


def _is_plain(key: str) -> bool:
    """Whether a key is there, and has no decimal comma or spreadsheet's rounding error to be settled first."""
    return bool(key) and not re.search(r"\d,\d|[\d.]{16}", key)


def _numbers_in(question: Question) -> list[Term]:
    return [parse_spelt(numeral) for numeral in _NUMERAL.findall(question.stem)]


def _changed(term: Term, changes: Mapping[Term, Term]) -> Term:
    return term.rewrite(lambda node: changes.get(node, node))


def _essentials(problem: Problem) -> tuple[object, ...]:
    return problem.instruction, problem.key, problem.readings, problem.right_answers, problem.withheld, problem.fault
