"""Which options may be offered. The burden of proof is on the option: it must be shown to be wrong."""

from functools import cached_property

from misstep.engine.polynomials import is_collected
from misstep.engine.tree import result_of
from misstep.maths import Term, fingerprint, number
from misstep.maths import terms as t
from misstep.maths.units import CURRENCIES, TEMPERATURES
from misstep.maths.values import holds, is_empty_range, runs_past
from misstep.problems import Problem
from misstep.problems.instruction import Subject
from misstep.problems.key import Kind
from misstep.problems.shapes import members_of

FULL_TURN = 360
MOST_EXTRA_DIGITS = 9
"""How many digits an option may have beyond twice the key's."""


class OptionCheck:
    """What one question allows of the options that Misstep writes for it."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._key, self._amount = problem, problem.key.value, number(problem.key.value)
        subjects, unit = problem.instruction.subjects, problem.key.unit
        self._is_a_size = (unit is not None and unit.kind not in TEMPERATURES) or not subjects.isdisjoint(
            [Subject.MEASURE, Subject.PROBABILITY, Subject.COUNT]
        )
        self._is_an_angle = unit is not None and unit.kind == "angle"
        self.is_a_count = isinstance(self._key, t.Whole) and Subject.COUNT in subjects
        is_a_part = self._amount is not None and 0 < self._amount < 1 and unit is None
        is_a_fraction_in_a_story = problem.instruction.is_story and isinstance(self._key, t.Frac)
        self._is_a_share = is_a_part and (Subject.PROBABILITY in subjects or is_a_fraction_in_a_story)
        self._is_signed = (unit is not None and unit.kind in TEMPERATURES) or any(
            t.letters(given.term) or (number(given.term) or 0) < 0
            for given in problem.instruction.givens
            if not given.spare
        )
        self._key_is_a_calculation = not t.letters(self._key) and result_of(self._key) not in (self._key, None)
        self._most_digits = 2 * _digit_count(self._key) + MOST_EXTRA_DIGITS
        self._key_is_collected = is_collected(self._key)

    def allows(self, option: Term) -> bool:
        """Whether an option is surely wrong, and is something that a student could answer."""
        return self.is_believable(option) and self._problem.is_surely_wrong(option)

    def is_possible(self, option: Term) -> bool:
        """Whether a story allows an answer: a count is whole, a chance or a share lies within 0 and 1, and so on."""
        amount, right = number(option), self._amount
        is_constrained = self._problem.instruction.is_story or self.is_a_count or self._is_a_share
        if not is_constrained or amount is None or right is None or right <= 0:
            return True
        if self._is_a_share and amount > 1:
            return False
        if amount <= 0:
            return self._is_signed
        if self._is_an_angle and right < FULL_TURN < amount:
            return False
        if not isinstance(self._key, t.Whole):
            return True
        unit = self._problem.key.unit
        is_money = any(given.unit and given.unit.name in CURRENCIES for given in self._problem.instruction.givens)
        places = 2 if is_money and not self.is_a_count else 1 if unit and not unit.is_noun else not self.is_a_count
        return isinstance(option, t.Num) and not runs_past(amount, places)

    def allows_edit(self, edited: Term, kind: str) -> bool:
        """The further test for an edit of the key, which has no reasoning to make it believable."""
        amount, right = number(edited), self._amount
        if amount is None or not right:
            return True
        if amount == right:  # An edit that keeps the value, as 4² does for 2⁴, may be as good as the key.
            return kind == "another form"
        is_open_and_whole = not self._problem.has_one_answer and isinstance(self._key, t.Whole)
        if (self.is_a_count or is_open_and_whole) and amount.denominator > 1:
            return False
        if is_open_and_whole and amount <= 0 < right:
            return False
        has_an_end = not isinstance(self._key, t.Num) or not runs_past(amount, amount.denominator.bit_length())
        return has_an_end and amount.denominator <= max(10_000, 100 * right.denominator)

    def is_believable(self, option: Term) -> bool:
        """An option is like the key, is no true statement, and is no negative length, price or count."""
        if self._problem.choices:
            return fingerprint(option) in map(fingerprint, self._problem.choices)
        is_another_line = isinstance(option, t.Rel) and t.is_number(option.right) and self._problem.key.subject
        if isinstance(option, t.Word) or is_another_line:
            return True
        if not self._is_like_the_key(option) or not self._has_the_right_members(option):
            return False
        if isinstance(option, t.Rel) and not t.letters(option) and holds(option, {}):
            return False
        if is_empty_range(option) or _is_every_number(option):
            return False
        amount = number(option)
        if not self._is_a_size or amount is None or self._amount is None or amount > 0 or self._amount < 0:
            return True
        return amount == 0 and (self._problem.key.unit is None or bool(self._problem.readings))

    def _is_like_the_key(self, option: Term) -> bool:
        key = self._key
        if _digit_count(option) > self._most_digits:
            return False
        if isinstance(key, t.Point) and not isinstance(option, t.Point):
            return False
        if t.is_number(option):
            return not self._key_is_a_calculation or isinstance(key, t.Pow | t.Root)
        if (t.is_number(key) or t.PI in key.parts) and _surds_and_pis(option) > 1:
            return False
        is_uncollected = self._key_is_collected and isinstance(option, t.Add | t.Sub) and not is_collected(option)
        return bool(t.letters(option)) == bool(t.letters(key)) and not is_uncollected

    def _has_the_right_members(self, option: Term) -> bool:
        """A set has no member twice, and numbers that are put in order stay the same numbers."""
        if self._problem.key.kind is not Kind.LIST:
            return True
        members = _sorted_members(members_of(option, self._problem.key))
        if isinstance(self._key, t.Set) and len(set(members)) < len(members):
            return False
        return self._members_to_order is None or members == self._members_to_order

    @cached_property
    def _members_to_order(self) -> list[str] | None:
        members = _sorted_members(members_of(self._key, self._problem.key))
        listed = (piece.parts for piece in self._problem.instruction.mathematics if isinstance(piece, t.Items))
        return members if members in map(_sorted_members, listed) else None


def _is_every_number(option: Term) -> bool:
    """Whether an option is like `x < 3 or x > -9`, which rules nothing out."""
    match option:
        case t.Either(parts=(t.Rel() as below, t.Rel() as above)) if below.head in "<≤" and above.head in ">≥":
            high, low = number(below.right), number(above.right)
            return below.left == above.left and high is not None and low is not None and low < high
    return False


def _sorted_members(members: "tuple[Term, ...] | list[Term]") -> list[str]:
    return sorted(repr(fingerprint(member)) for member in members)


def _surds_and_pis(term: Term) -> int:
    return sum(isinstance(node, t.Root) or node == t.PI for node in term.walk())


def _digit_count(term: Term) -> int:
    return sum(node.digits.bit_length() * 3 // 10 + 1 for node in term.walk() if isinstance(node, t.Num))
