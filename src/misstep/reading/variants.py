"""Reading a shape once. A platform makes its questions from templates, so thousands may differ only in their numbers.

A few variants of a shape are read in full. One of them is taken as the example, and its numbers are changed to give
the tokens and the readings of the others. If that agrees with their full readings, it stands in for the full reading of
any variant whose key it reaches and is written like one of theirs. The instruction, the key and the set of right
answers are still made afresh for each variant, since marking rests on them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import islice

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
from misstep.reading.spellings import spellings_of, without_labels
from misstep.reading.tokens import Stem, read_stem
from misstep.records import Question

READ_IN_FULL = 12
"""How many variants of a shape are read in full."""
MOST_KEY_FORMS = 6
"""At least one variant is read in full for each of this many of the commonest ways of writing the key."""
AGREEMENTS_NEEDED = 6
AGREEMENTS_FOR_A_DISAGREEMENT = 4
"""A full reading may differ by chance, as it does when a fraction that is to be simplified is simple already."""

_DIGITS = re.compile("[0-9]+")
_NUMERAL = re.compile(r"\d+(?:\.\d+)?", re.ASCII)
_SIGNED_DIGITS = re.compile(r"[-−+]? ?[0-9]+")
_ODD_NUMERAL = re.compile(
    r"""
    (?<![\d.]) 0 (?!\.\d*[1-9])       # A zero or a leading zero may change how the text around it is taken.
    | (?<![\d.]) 1 (?![\d/]|\.\d)     # A lone 1 lets readings that ignore it reach the key.
    | \d (?:[,'’ ]|\\,|\{,\}) \d{3}   # This may be one number in groups of three digits, or two numbers.
    | \d,\d                           # So may this, with a decimal comma.
    """,
    re.VERBOSE,
)
_LONG_NUMERAL = re.compile(r"\d{13}")
_ODD_KEY = re.compile(r"^$|\d,\d|[\d.]{16}")
"""A key that is missing, or has a decimal comma or a spreadsheet's rounding error, has to be settled first."""


@dataclass(frozen=True)
class SharedReading:
    """How a shape is read, from an example.

    `fixed` has the places of the `numbers` that a variant must share with the example. Each other one is unlike the
    rest, so it can be followed into the example's terms.

    A key's form bears on the reading. It tells whether `5/8 =` asks for a percentage, and whether `3m` is a length. So
    a variant's key must have one of the `key_forms`, which are those that the reading has been checked on.
    """

    numbers: Sequence[Term]
    fixed: frozenset[int]
    key_forms: frozenset[str]
    stem: Stem
    readings: Sequence[Reading]

    @property
    def is_one_calculation(self) -> bool:
        """Whether it is a single reading, with no plan, whose result is a rational number."""
        (reading, *others), result = self.readings, result_of(self.readings[0].term)
        return not (others or reading.plan) and result is not None and is_rational(result)

    def suits(self, question: Question) -> bool:
        """Whether a variant may take this reading, provided that its numbers then reach its key."""
        return _form_of(question.key) in self.key_forms and _is_ordinary(question, self.fixed)

    def read(self, question: Question) -> Problem | None:
        """A variant's problem, without its `other_results`. It is None if the variant has to be read in full."""
        return _read(question, self) if self.suits(question) else None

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


def read_variant(question: Question, shared: Mapping[str, SharedReading]) -> Problem:
    """A question's problem: from its shape's entry in `shared` where that serves, and otherwise read in full."""
    reading = shared.get(shape_of(question))
    return (reading and reading.read(question)) or read_problem(question)


def shape_of(question: Question) -> str:
    """A text that all the variants of a question share."""
    return _DIGITS.sub("0", question.stem)


def sample_of(variants: Sequence[Question]) -> list[Question]:
    """The variants of a shape that are to be read in full.

    They have different stems. There is one for each common form of key, and the rest are spread evenly.
    """
    spread = variants[:: max(1, len(variants) // (4 * READ_IN_FULL))]
    fixed = _fixed_places(spread)

    def is_usable(question: Question) -> bool:
        return _is_ordinary(question, fixed) and fixed <= _fixed_places([question, spread[0]])

    by_key_form = defaultdict(list)
    for question in variants:
        by_key_form[_form_of(question.key)].append(question)
    commonest = nlargest(MOST_KEY_FORMS, by_key_form.values(), key=len)
    one_of_each = [question for alike in commonest for question in islice(filter(is_usable, alike), 1)]

    usable = _with_distinct_stems(filter(is_usable, spread))
    return _with_distinct_stems([*one_of_each, *usable[:: max(1, len(usable) // READ_IN_FULL)]])[:READ_IN_FULL]


def shared_reading(sample: Sequence[Question]) -> SharedReading | None:
    """The reading that a sample of a shape's variants agrees on, if there is one. It is as sure as the least sure."""
    problems = {question: read_problem(question) for question in sample}
    examples = (_as_an_example(problem, sample) for problem in sorted(problems.values(), key=_confidence))
    return next(filter(None, (_confirmed(example, problems) for example in examples if example)), None)


def _confirmed(example: SharedReading, full: Mapping[Question, Problem]) -> SharedReading | None:
    """An example's reading, kept to the forms of key for which it matches full readings, if it matches enough."""
    shared = {question: problem for question in full if (problem := example.read(question))}
    agreeing = [question for question in shared if _essentials(shared[question]) == _essentials(full[question])]
    key_forms = frozenset(_form_of(question.key) for question in agreeing)
    others = [question for question in shared.keys() - agreeing if _form_of(question.key) in key_forms]

    # Instructions differ only if the numbers change how the text is cut into tokens, and then marks could differ too.
    if any(shared[question].instruction != full[question].instruction for question in others):
        return None
    is_enough = len(agreeing) >= max(AGREEMENTS_NEEDED, AGREEMENTS_FOR_A_DISAGREEMENT * len(others))
    return replace(example, key_forms=key_forms) if is_enough else None


def _form_of(key: str) -> str:
    """How a key is written, apart from its digits and their signs. `-3.5 cm` and `12.25 cm` have one form."""
    return _SIGNED_DIGITS.sub("0", key)


def _with_distinct_stems(questions: Iterable[Question]) -> list[Question]:
    return list({question.stem: question for question in questions}.values())


def _is_ordinary(question: Question, fixed: Set[int]) -> bool:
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


@names_the_question_on_error
def _read(question: Question, shared: SharedReading) -> Problem | None:
    try:
        return shared.with_numbers(question, _numbers_in(question.stem), question.key)
    except MathsError:  # A full reading says what is wrong.
        return None


def _fixed_places(variants: Iterable[Question]) -> frozenset[int]:
    """The places among a shape's numerals at which all these variants have the same one."""
    numerals = zip(*(_NUMERAL.findall(question.stem) for question in variants), strict=True)
    return frozenset(place for place, at_a_place in enumerate(numerals) if len(set(at_a_place)) == 1)


def _as_an_example(problem: Problem, sample: Sequence[Question]) -> SharedReading | None:
    """A problem's reading as one to try on the rest of a sample, unless its numbers could not be followed."""
    if not problem.is_understood or problem.withheld:
        return None
    question = problem.question
    numbers, stem = _numbers_in(question.stem), read_stem(*next(spellings_of(question.stem, question.key)))
    fixed = _fixed_places(sample) | _places_outside_terms(question.stem, stem)
    is_ambiguous = any(numbers.count(own) > 1 for place, own in enumerate(numbers) if place not in fixed)
    if is_ambiguous or stem.tables or stem.has_decimal_commas:
        return None
    key_forms = frozenset(_form_of(variant.key) for variant in sample)
    return SharedReading(numbers=numbers, fixed=fixed, key_forms=key_forms, stem=stem, readings=problem.readings)


def _places_outside_terms(text: str, stem: Stem) -> set[int]:
    """The places of the numerals that matter to a stem but are in none of its terms, such as the 2 of `cm^2`.

    No change to the terms could follow a change to one of these.
    """
    in_terms = {node for token in stem.tokens if token.term for node in token.term.walk() if isinstance(node, Num)}
    outside = {own for own in _numbers_in(without_labels(text)) if in_terms.isdisjoint([own, -own])}
    return {place for place, own in enumerate(_numbers_in(text)) if own in outside}


def _changed_reading(reading: Reading, changed: Callable[[Term], Term]) -> Reading:
    plan = reading.plan
    if plan:
        plan = replace(plan, givens={name: changed(given) for name, given in plan.givens.items()})
    return reading._replace(term=changed(reading.term), plan=plan)


def _numbers_in(text: str) -> list[Term]:
    numerals = (numeral.partition(".") for numeral in _NUMERAL.findall(text))
    return [point_at(int(whole + decimals), len(decimals)) for whole, _, decimals in numerals]


def _confidence(problem: Problem) -> float:
    return problem.readings[0].confidence if problem.readings else 0.0


def _essentials(problem: Problem) -> Iterable[object]:
    """All of a problem that its paths and marks depend on, but for the weights that a fitted reader gives."""
    readings = [(reading.term, reading.reader, reading.is_trusted) for reading in problem.readings]
    return problem.instruction, problem.key, readings, problem.plan, problem.right_answers, problem.withheld
