"""What a stem says about its answer. `misstep.reading` fills this in, and nothing reads the stem's words again."""

from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction
from typing import NamedTuple

from misstep.maths import Term, number
from misstep.maths.terms import PI, Dec, Frac
from misstep.maths.units import Unit

_NEAR_PI = Fraction("3.1396"), Fraction("3.1436")


class Form(StrEnum):
    """A form that an answer may have to take. Each is also a rule of the grammar of instructions, unless noted."""

    SIMPLEST = auto()
    KIND_OF_NUMBER = auto()  # It must be a fraction, a decimal or a percentage, as the key is.
    STANDARD_FORM = auto()
    INDEX_FORM = auto()
    FACTORISED = auto()
    PRIME_FACTORS = auto()
    EXPANDED = auto()
    COMPLETED_SQUARE = auto()
    SINGLE_FRACTION = auto()
    RATIONALISED = auto()
    EXACT = auto()
    ROUNDED = auto()
    SUBJECT = auto()
    INTERVAL = auto()
    REMAINDER = auto()
    IN_WORDS = auto()
    IN_FIGURES = auto()
    # These follow from the stem's numbers and units.
    SAME_NUMBERS = auto()  # An equivalent fraction or ratio will not do, as in "3/4 = ?/12" or "the form 1 : n".
    SAME_UNIT = auto()
    TWELVE_HOUR_CLOCK = auto()
    TWENTY_FOUR_HOUR_CLOCK = auto()


class Subject(StrEnum):
    """What kind of thing a stem asks about. Each is a rule of the grammar of instructions."""

    ESTIMATE = auto()
    COUNT = auto()
    MEASURE = auto()
    PROBABILITY = auto()
    PERCENTAGE = auto()
    NUMERAL = auto()  # A number in another base, or in Roman numerals.
    RATIO = auto()
    REGION = auto()
    CLASS_INTERVAL = auto()
    POINT = auto()
    CIRCLE = auto()


class Rounding(StrEnum):
    """How a stem asks for its answer to be rounded. "To the nearest metre" is a number of places."""

    PLACES = auto()
    FIGURES = auto()


class Given(NamedTuple):
    """A quantity in the stem. `role` is the word after it, which says what it counts. A `spare` one is only implied."""

    term: Term
    unit: Unit | None = None
    role: str = ""
    spare: bool = False


@dataclass(frozen=True, kw_only=True)
class Instruction:
    """A stem, as far as marking and options need it.

    `mathematics` is each piece of mathematics whole, and `givens` are the quantities in those pieces and in the words.
    `unit` is the unit that is asked for, and `units` are those that an answer could be in. `is_ordered` says whether
    the members of a list must keep their order, and is None where the stem does not say.
    """

    forms: frozenset[Form] = frozenset()
    subjects: frozenset[Subject] = frozenset()
    mathematics: tuple[Term, ...] = ()
    givens: tuple[Given, ...] = ()
    unknowns: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    unit: Unit | None = None
    units: frozenset[Unit] = frozenset()
    is_ordered: bool | None = None
    is_story: bool = False
    has_decimal_commas: bool = False
    is_open: bool = False  # It asks for any one of several answers.
    picks: bool = False  # It asks which of several things is the answer.
    needs_options: bool = False  # Those things are its options.

    @property
    def may_have_many_answers(self) -> bool:
        return self.is_open or self.picks

    @property
    def has_an_arbitrary_key(self) -> bool:
        """Whether the key is just the right answer that the teacher happened to give, or to put among the options."""
        return self.is_open or self.needs_options

    @property
    def rounding(self) -> Rounding | None:
        if Form.ROUNDED not in self.forms:
            return None
        return Rounding.PLACES if self.words.isdisjoint({"significant", "sig", "sf"}) else Rounding.FIGURES

    @property
    def value_for_pi(self) -> Term | None:
        """The 3.14 or 22/7 that a stem gives, which stands for π in any result."""
        written = (given.term for given in self.givens if isinstance(given.term, Dec | Frac))
        return next((term for term in written if _NEAR_PI[0] < (number(term) or 0) < _NEAR_PI[1]), None)


def with_pi_as(value: Term | None, result: Term) -> Term:
    return result.rewrite(lambda node: value if node == PI else node) if value else result
