"""Comparing a piece of mathematics with the key: first its unit, then its value, and last its form."""

import re
from collections.abc import Hashable
from fractions import Fraction

from misstep.maths import Term, fingerprint, number, show, value
from misstep.maths import terms as t
from misstep.maths.answers import Answer
from misstep.maths.regions import have_the_same_integers
from misstep.maths.units import CURRENCIES, UNITS, Unit
from misstep.maths.values import is_rational, numeric_value, round_half_up, runs_past
from misstep.problems.forms import is_in_form, is_worked_out
from misstep.problems.identities import RIGHT, WrongForm, identity_for, unsure
from misstep.problems.instruction import Form, Instruction, with_pi_as
from misstep.problems.key import Key, Kind, subject_of
from misstep.problems.right_answers import Antiderivatives, AnyThatMeets, GeneralSolution, RightAnswers, Unknown
from misstep.problems.shapes import as_a_whole, in_shape_of
from misstep.records import Verdict

_CONSTANTS = {"c", "e", "i"}  # A constant of integration, Euler's number and the imaginary unit need no introduction.
_UNITS_THAT_GO_WITHOUT_SAYING = {UNITS[sign] for sign in "°" + CURRENCIES}


class Comparison:
    """Compares answers with a key that is mathematics."""

    def __init__(self, key: Key, instruction: Instruction, right_answers: RightAnswers) -> None:
        self._key, self._instruction, self._right_answers = key, instruction, right_answers
        self._shaped_key = in_shape_of(key, key.term)
        self._key_fingerprint = fingerprint(self._with_remainder_as_a_fraction(self._shaped_key))

    def identify(self, answer: Answer) -> Hashable:
        written = self._with_template_filled(answer.term)
        term = self._with_remainder_as_a_fraction(in_shape_of(self._key, written))
        if (unit := self._unit_meant(answer.unit)) != self._key.unit:
            return self._identify_in_another_unit(Answer(term, unit))
        if not self._has_the_keys_value(term):
            if self._key.kind is Kind.NUMBER and term.head in t.LOOSENED and not t.letters(term):
                return unsure(term)  # "3/4 > 0.7" may be a way of choosing 3/4.
            return identity_for(self._judge(term, written), Answer(term, unit).fingerprint)
        has_conditions = isinstance(self._right_answers, AnyThatMeets) and self._key.kind in (Kind.NUMBER, Kind.RATIO)
        if has_conditions and term != self._shaped_key:
            return identity_for(self._judge(term, written), WrongForm(show(term), is_asked_for=True))
        return self._identify_by_form(term, answer._replace(term=written))

    def reaches(self, result: Term) -> bool:
        """Whether a worked result is the key, in any form, or is what the key was rounded from."""
        approximated = with_pi_as(self._instruction.value_for_pi, result)
        return self._reaches(result) or (approximated != result and self._reaches(approximated))

    def _reaches(self, result: Term) -> bool:
        shaped = self._with_remainder_as_a_fraction(in_shape_of(self._key, result))
        if self._has_the_keys_value(shaped) or self._judge(shaped, result) is Verdict.RIGHT:
            return True
        key, bare = self._key.value, self._key.bare(result)
        if isinstance(key, t.Either) and isinstance(bare, t.Either):
            return _are_rounded_from(key, bare)
        amount, is_percentage = numeric_value(bare), self._key.is_rate or isinstance(key, t.Percent)
        if isinstance(key, t.Percent) and amount is not None:
            key, amount = key.rate, amount * 100
        if not isinstance(key, t.Num) or amount is None:
            return False
        last_place = Fraction(1, 10**key.places)
        if isinstance(key, t.Whole) or abs(key.digits) < 10:  # So coarse a key must be rounded just right.
            may_be_rounded = key.places > 0 or (abs(key.digits) >= 10 and (is_percentage or not is_rational(result)))
            return may_be_rounded and runs_past(amount, 20) and round_half_up(amount, last_place) == value(key)
        return abs(amount - value(key)) < last_place and runs_past(amount, key.places + (not self._key.unit))

    def may_be_misread(self, answer: Answer) -> bool:
        """Whether letters in a typed answer or in the key may be a word, a label or a unit, and not algebra at all.

        That is so if the answer brings in letters that the question lacks, or has none of a word-like key's letters.
        """
        if isinstance(self._right_answers, Antiderivatives | GeneralSolution):
            return False
        in_stem = {name[0].lower() for name in self._instruction.unknowns}
        in_key, in_answer = _letter_names(self._key.term), _letter_names(in_shape_of(self._key, answer.term))
        if self._key.kind is not Kind.REGION and in_answer - in_key - in_stem - _CONSTANTS:
            return True
        runs = re.findall(r"(?<![\\A-Za-z])[A-Za-z]{2,}", self._key.text.lower())
        is_word_like = any(set(run) <= in_key - in_stem for run in runs)
        return is_word_like and not in_answer

    def _judge(self, term: Term, written: Term) -> Verdict:
        """The verdict on an answer whose value is not the key's."""
        if isinstance(self._right_answers, AnyThatMeets):
            return self._right_answers.judge(as_a_whole(self._key, written), as_a_whole(self._key, self._key.term))
        may_be_a_count = self._key.kind is Kind.REGION and (self._instruction.is_story or self._instruction.units)
        if may_be_a_count and have_the_same_integers(term, self._shaped_key):
            return Verdict.UNSURE
        return self._right_answers.judge(term, self._shaped_key)

    def _has_the_keys_value(self, term: Term) -> bool:
        if isinstance(term, t.Rel) and self._key.subject and self._key.kind is Kind.EXPRESSION:  # y - 3 = 2x
            return fingerprint(term) == fingerprint(self._key.term)
        if fingerprint(term) == self._key_fingerprint:
            return True
        if t.is_number(term) or not any(node.head == "abs" for node in term.walk()):
            return False
        return fingerprint(term.rewrite(_without_bars_in_a_logarithm)) == self._key_fingerprint

    def _identify_by_form(self, term: Term, written: Answer) -> Hashable:
        """The identity of an answer that has the key's value."""
        key, forms = self._shaped_key, self._instruction.forms
        if isinstance(remainder := self._key.bare(written.term), t.Remainder):
            term = remainder
        is_in_other_units = Form.SAME_UNIT in forms and written.larger_unit != self._key.larger_unit
        is_no_interval = Form.INTERVAL in forms and bool(t.letters(written.term)) > bool(t.letters(self._key.term))
        is_written_alike = term == key if t.is_number(term) and t.is_number(key) else show(term) == show(key)
        if is_written_alike and not is_in_other_units and not is_no_interval:
            return RIGHT
        if isinstance(self._right_answers, Unknown) and not is_worked_out(key):  # 7 + 9 is not as good as 3 + 13.
            return unsure(show(term))
        if isinstance(self._right_answers, Unknown) and Form.SAME_NUMBERS in forms:  # Any equivalent may be wanted.
            return unsure(show(term))
        if isinstance(key, t.Sub) and isinstance(term, t.Sub) and all(map(t.is_number, key.parts + term.parts)):
            return unsure(show(term))  # 10 - 20 and 20 - 30 may be ranges.
        if is_in_other_units or is_no_interval or not is_in_form(term, key, forms):
            return WrongForm(show(written.term), is_asked_for=True)
        if term in self._instruction.mathematics and not t.is_number(term):
            return WrongForm(show(term), is_asked_for=False)
        if is_worked_out(key) and not is_worked_out(term) and is_rational(term):
            if any(number(piece) == number(key) for piece in self._instruction.mathematics):
                return WrongForm(show(term), is_asked_for=False)
            if not isinstance(term, t.Pow | t.Index | t.Call):  # 2⁶ and 5! are answers to a counting question.
                return unsure(show(term))
        return RIGHT

    def _unit_meant(self, unit: Unit | None) -> Unit | None:
        """The key's unit, where an answer leaves it off. No unit, where the key leaves off one that goes with it."""
        if unit is None or self._key.unit is not None:
            return unit or self._key.unit
        named = self._instruction.units
        goes_without_saying = unit in _UNITS_THAT_GO_WITHOUT_SAYING and all(other.kind != unit.kind for other in named)
        return None if unit in named or goes_without_saying else unit

    def _identify_in_another_unit(self, answer: Answer) -> Hashable:
        assert answer.unit is not None
        kind, size = answer.unit.in_base_units()
        meant = [self._key.unit] if self._key.unit else sorted(self._instruction.units)
        comparable = [unit for unit in meant if unit.in_base_units()[0] == kind]
        if not comparable or (amount := number(answer.term)) is None:
            cannot_be_checked = not meant or (self._key.unit is not None and self._key.unit.is_noun)
            is_unsure = cannot_be_checked and self._has_the_keys_value(answer.term)
            return unsure(answer.fingerprint) if is_unsure else answer.fingerprint
        converted = t.as_decimal(amount * size / comparable[0].in_base_units()[1])
        if not self._has_the_keys_value(converted):
            return identity_for(self._judge(converted, converted), Answer(converted, self._key.unit).fingerprint)
        written = [number(given.term) for given in self._instruction.givens if not given.spare]
        if Form.SAME_UNIT in self._instruction.forms or written == [amount]:
            return WrongForm(f"{show(answer.term)} {answer.unit.name}", is_asked_for=True)
        return RIGHT if len(comparable) == 1 else unsure(answer.fingerprint)

    def _with_remainder_as_a_fraction(self, term: Term) -> Term:
        """`3 r 2` as 17/5, if the stem has 17 and 5."""
        if not isinstance(term, t.Remainder) or not all(isinstance(part, t.Whole) for part in term.parts):
            return term
        quotient, remainder = map(value, term.parts)
        nodes = (node for piece in self._instruction.mathematics for node in piece.walk())
        amounts = sorted({value(node) for node in nodes if isinstance(node, t.Whole)})
        divisors = [
            amount for amount in amounts if amount > remainder >= 0 and quotient * amount + remainder in amounts
        ]
        return t.Frac(quotient * divisors[0] + remainder, divisors[0]) if divisors else term

    def _with_template_filled(self, term: Term) -> Term:
        """An answer such as `a = 3, b = -7`, put into the form that the stem gives, such as (x + a)² + b."""
        named = term.parts if isinstance(term, t.Items | t.Either) else (term,)
        if self._key.kind not in (Kind.EXPRESSION, Kind.RATIO) or not all(map(subject_of, named)):
            return term
        values = {statement.parts[0]: statement.parts[1] for statement in named}
        if values.keys().isdisjoint(t.letters(self._key.term)):
            for template in self._instruction.mathematics:
                if values.keys() <= set(t.letters(template)) and not isinstance(template, t.Rel):
                    return template.rewrite(lambda node: values.get(node, node))
        return term


def _letter_names(term: Term) -> set[str]:
    return {letter.name[0].lower() for letter in t.letters(term)}


def _without_bars_in_a_logarithm(node: Term) -> Term:
    """ln|x| is as good as the ln x of a key that takes x to be positive."""
    return node.with_parts(*node.parts[0].parts) if node.head == "ln" and node.parts[0].head == "abs" else node


def _are_rounded_from(key: t.Either, roots: t.Either) -> bool:
    """Whether a key such as `2.41 or -0.41` gives these roots in decimals."""
    places = max(root.places if isinstance(root, t.Num) else 0 for root in key.parts)
    amounts = [amount for amount in map(number, roots.parts) if amount is not None]
    rounded = {round_half_up(amount, Fraction(1, 10**places)) for amount in amounts}
    return places > 0 and rounded == set(map(number, key.parts))
