"""Marking: answers compared in the light of their question."""

import re
from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from misstep.maths import terms as t
from misstep.maths.answers import Answer, as_words, read_answer, read_compound
from misstep.maths.number_words import spelt_number
from misstep.maths.printing import show
from misstep.maths.spelling import calculates_with_commas, respell, with_points
from misstep.maths.terms import Term
from misstep.maths.units import UNITS, Unit, letter_units, unit_asked_for, units_for
from misstep.maths.values import is_rational, number, round_half_up, value
from misstep.problems.abstaining import abstains
from misstep.problems.forms import requirements
from misstep.records import Question, Verdict

RIGHT = "right"
"""The identity of every right answer."""

MAX_STEM = 10_000

_NUMERAL = re.compile(r"roman numeral|hexadecimal|\bhex\b|base[ -]?(1[1-9]|[23]\d)|十六进制", re.IGNORECASE)
_CLOCK = re.compile(r"([012]?\d) ?: ?(\d\d) ?(?:([ap])\.? ?m\.?)?", re.IGNORECASE)
_TIME = re.compile(r"\btime\b|clock|quarter (to|past)|half past|minutes|hours|\d ?[ap]\.?m\b", re.IGNORECASE)
_CIRCLE = re.compile(r"π|circ(le|um|ular)|radi(us|i)|diam[eè]t|cylinder|sphere|\bcone\b|sector|kreis|圆", re.IGNORECASE)
_ROUNDING = re.compile(r"round|nearest|decimal places?|significant|\b[ds]\.?[pf]\b|estimat|exact", re.IGNORECASE)
_SOLVING = re.compile(r"solve|solution|roots|resuelv|résou|löse|解方程|factors|values|integers", re.IGNORECASE)
_PERCENT = re.compile(r"percentage|what percent|as a percent|[□?★] ?%", re.IGNORECASE)
_IMPLICIT_UNITS = {UNITS[sign] for sign in "°£$€"}
_SPELLING = re.compile(r"\b(words?|figures|digits|numerals?|in numbers|as a number|spell|say|name)\b", re.IGNORECASE)
_OR = re.compile(r"\bor\b", re.IGNORECASE)
_REARRANGING = re.compile(r"subject|rearrange|solve for|in terms of", re.IGNORECASE)


class Unsure(NamedTuple):
    """The identity of an answer that cannot be judged. Equal answers share their `value`."""

    verdict: Verdict
    value: Hashable


def verdict_of(identity: Hashable) -> Verdict:
    """The verdict on every answer with this identity."""
    if isinstance(identity, Unsure):
        return identity.verdict
    return Verdict.RIGHT if identity == RIGHT else Verdict.WRONG


class Marker:
    """Compares answers to one question, as a teacher would: a unit or `x =` may be left off."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._stem = stem = respell(question.stem[:MAX_STEM])
        self.has_decimal_commas = calculates_with_commas(question.stem[:MAX_STEM])
        self._letter_units = letter_units(question.key[:MAX_STEM], stem)
        spelt = respell(question.key[:MAX_STEM])
        self.is_numeral = bool(re.fullmatch(r"(0x)?[\dA-Za-z ]+(_\{?\d+\}?)?", spelt) and _NUMERAL.search(stem))
        self.is_numeral &= not (spelt.isdigit() and "roman" in stem.lower())
        self.is_clock = bool(_CLOCK.fullmatch(spelt) and "ratio" not in stem.lower() and _TIME.search(stem + spelt))
        self._wants_24_hours = bool(re.search(r"24.?hour", stem)) and "m" not in spelt.lower()
        self.compound = compound[1] if (compound := read_compound(spelt)) else Fraction(0)
        self._lower = spelt == spelt.lower()
        self._is_bare = False
        self.key = self._read(question.key)
        self._is_bare = self.key.unit is None and t.is_number(_last_link(self.key.term))
        # The 35 of "Write 0.35 as a percentage".
        self._is_rate = (
            self._is_bare and bool(_PERCENT.search(stem)) and not re.search("multipl|decimal(?! p)|fraction", stem)
        )
        if not question.distractors and not t.letters(self.key.term):  # a key may be written as 6/3 = 2
            self.key = self.key._replace(term=_last_link(self.key.term))
        self.subject = _subject(self.key.term)
        if isinstance(self.key.term, t.Items) and _is_unordered(self.key.term, stem):
            self.key = self.key._replace(term=t.Either(*self.key.term.parts))
        self._key_print = self.key.fingerprint
        self._key_value = number(self.bare(self.key.term))
        self._known: dict[str | Term, Hashable] = {question.key: RIGHT} if question.key else {}

    def __reduce__(self) -> tuple[type["Marker"], tuple[Question]]:
        return Marker, (self._question,)  # without all that it remembers

    def verdict(self, response: str) -> Verdict:
        """Whether a response is right, wrong, unsure or an abstention."""
        return verdict_of(self.identity(response))

    def is_right(self, answer: str | Term) -> bool:
        """Whether a teacher would accept an answer. A term is taken to be in the key's unit."""
        return self.identity(answer) == RIGHT

    def reaches(self, result: Term) -> bool:
        """Whether a worked result is the key, in any form, or is what the key was rounded from."""
        framed = self._framed(Answer(result))
        if framed.fingerprint == self._key_print or self.is_right(result):
            return True
        key, amount = self.bare(self.key.term), number(self.bare(result))
        if isinstance(key, t.Either) and isinstance(roots := self.bare(result), t.Either):
            return _are_rounded_from(key, roots)
        if isinstance(key, t.Percent) and amount is not None:
            key, amount = key.rate, amount * 100
        if not isinstance(key, t.Num) or amount is None:
            return False
        if isinstance(key, t.Whole) or abs(key.digits) < 10:  # so coarse a key must be rounded just right
            is_percent = self._is_rate or isinstance(self.key.term, t.Percent)
            may_be_rounded = key.places or (abs(key.digits) >= 10 and (is_percent or not is_rational(result)))
            rounded = round_half_up(amount, Fraction(1, 10**key.places))
            return bool(may_be_rounded) and _is_endless(amount, 20) and rounded == value(key)
        return abs(amount - value(key)) < Fraction(1, 10**key.places) and _is_endless(
            amount, key.places + (not self.key.unit)
        )

    def identity(self, answer: str | Term) -> Hashable:
        """A value that equal answers share: `RIGHT` for all the right ones. A mark set by hand comes first."""
        identity = self._automatic_identity(answer)
        response, verdict = self._question.marked_by_hand or (None, None)
        if not isinstance(answer, str) or answer != response or verdict is verdict_of(identity):
            return identity
        return RIGHT if verdict is Verdict.RIGHT else ("marked wrong", answer)

    def _automatic_identity(self, answer: str | Term) -> Hashable:
        if answer not in self._known and isinstance(answer, str) and abstains(answer):
            self._known[answer] = Unsure(Verdict.ABSTAINED, as_words(answer).fingerprint)
        if answer not in self._known:
            read = self.read(answer) if isinstance(answer, str) else self._framed(Answer(answer))
            # "x > 1 and x < 3" is the interval 1 < x < 3. With "or", it is every number.
            is_union = isinstance(answer, str) and isinstance(read.term, t.Either) and bool(_OR.search(answer))
            is_interval = isinstance(self.key.term, t.Rel) and isinstance(self.key.term.left, t.Rel)
            self._known[answer] = ("or", read.fingerprint) if is_union and is_interval else self._judge(read)
        return self._known[answer]

    def read(self, text: str) -> Answer:
        """An answer, with whatever it leaves unsaid taken from the key."""
        answer = self._read(re.split(r"-{3,}", text[:MAX_STEM])[-1].strip() or text)  # below a column's rule
        if isinstance(answer.term, t.Rel) and not _subject(answer.term) and self._is_working(answer.term):
            is_statement = any(isinstance(node, t.Rel) for node in self.bare(self.key.term).walk())
            answer = answer if is_statement else answer._replace(term=_last_link(answer.term))
        wants_percent = isinstance(self.key.term, t.Percent) and _PERCENT.search(self._stem)
        if wants_percent and isinstance(answer.term, t.Num) and number(answer.term) != self._key_value:
            answer = answer._replace(term=t.Percent(answer.term))
        return self._framed(answer)

    def bare(self, term: Term) -> Term:
        """A term without its `x =`, or without a `%` that the key leaves off."""
        if self._is_rate and isinstance(term, t.Percent):
            return term.rate
        if isinstance(term, t.Rel) and term.head == "=" and _subject(term) and self.subject in (None, term.left):
            return term.right
        if isinstance(term, t.Either) and _subject(term):
            return term.with_parts(*map(self.bare, term.parts))
        return term

    def _read(self, text: str) -> Answer:
        if self.is_numeral:
            return as_words(re.sub(r"^0x|^0+(?=.)|_\{?\d+\}?$| ", "", respell(text[:MAX_STEM])))
        if self.is_clock and (clock := _CLOCK.fullmatch(respell(text[:MAX_STEM]))):
            if clock[3] and self._wants_24_hours:
                return as_words(text)
            hours = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
            return Answer(t.Call("clock", hours, int(clock[2])))
        # Beside a bare key, no letter in a response can be algebra.
        units = letter_units(respell(text[:MAX_STEM]), self._stem) if self._is_bare else self._letter_units
        answer = read_answer(with_points(text) if self.has_decimal_commas else text, units)
        if isinstance(answer.term, t.Word) and (amount := spelt_number(answer.term.text)) is not None:
            return answer if _SPELLING.search(self._stem) else Answer(t.as_decimal(amount))
        if t.is_number(answer.term):
            return answer
        answer = answer._replace(term=_each_named(_flattened(_first_form(answer.term))))
        if self._lower and text != text.lower():
            lowered = answer.term.rewrite(lambda node: t.Sym(node.name.lower()) if isinstance(node, t.Sym) else node)
            return answer._replace(term=lowered)
        return answer

    def _framed(self, answer: Answer) -> Answer:
        term, key = answer.term, self.key.term
        if isinstance(term, t.Word):
            return as_words(term.text) if self.is_numeral else answer
        if self.is_numeral and isinstance(term, t.Whole):
            return as_words(show(term))
        if t.is_number(term) and not self.subject and answer.unit is None:  # most are, and nothing below applies
            return Answer(term, self.key.unit)
        if isinstance(key, t.Ratio) and isinstance(term, t.Items | t.Either):  # shares of 20 and 25
            term = t.Ratio(*term.parts)
        listed = isinstance(term, t.Items) and isinstance(key, t.Either | t.Set | t.Point)
        if listed or (isinstance(term, t.Point | t.Set) and isinstance(key, t.Either)):
            term = key.with_parts(*_named_like(key, term))
        elif isinstance(term, t.Items) and isinstance(self.bare(key), t.Either):  # x = ±3
            term = t.Either(*term.parts)
        elif isinstance(term, t.Either) and isinstance(key, t.Items):  # 20 and 25
            term = t.Items(*term.parts)
        term = self.bare(term) if not isinstance(key, t.Rel) or self.subject else term
        if self.subject and not any(isinstance(node, t.Rel) for node in term.walk()):
            term = t.Rel(self.subject, "=", term)
        # A noun that the stem asks about ("How many weeks?") adds nothing to a bare key.
        if self.key.unit is None and answer.unit and self._goes_without_saying(answer.unit):
            return Answer(term)
        return Answer(term, answer.unit or self.key.unit)

    def _is_working(self, term: Term) -> bool:
        """Whether an equation is a calculation with its result, rather than something still to be solved."""
        return self.subject is None and (bool(t.letters(self.key.term)) or not t.letters(term))

    def _goes_without_saying(self, unit: Unit) -> bool:
        """Whether the stem calls for this unit. Degrees and money need no mention, if it names nothing like them."""
        expected = units_for(self._stem)
        kinds = {each.kind for each in expected.intersection(UNITS.values())}
        return unit in expected or (unit in _IMPLICIT_UNITS and unit.kind not in kinds)

    def _judge(self, answer: Answer) -> Hashable:
        found = answer.fingerprint
        if isinstance(answer.term, t.Word) and not isinstance(self.key.term, t.Word):
            return Unsure(Verdict.UNSURE, found)
        if found != self._key_print:
            return RIGHT if answer.unit == self.key.unit and self._is_close_enough(self.bare(answer.term)) else found
        response, key = self.bare(answer.term), self.bare(self.key.term)
        if all(meets(response, key) for meets in requirements(self._stem)) and not self._leaves_it_undone(answer):
            return RIGHT
        is_the_key = answer.unit == self.key.unit and show(answer.term) == show(self.key.term)  # whatever its form
        return RIGHT if is_the_key else ("form", show(response))

    def _leaves_it_undone(self, answer: Answer) -> bool:
        """Whether an answer equals the key only as the question itself does: unworked, unconverted or unrearranged."""
        if answer.unit != self.key.unit:
            return not self.compound and unit_asked_for(self._stem) == self.key.unit
        if self.subject and t.letters(self.bare(self.key.term)):
            return _subject(answer.term) != self.subject and bool(_REARRANGING.search(self._stem))
        response = self.bare(answer.term)
        if not t.is_number(self.bare(self.key.term)) or not isinstance(response, t.Binary | t.Root):
            return False
        return re.sub("[ {}]", "", show(response)) in re.sub("[ {}]", "", self._stem)

    @cached_property
    def _rests_on_pi(self) -> bool:
        return bool(_CIRCLE.search(self._stem)) and _may_rest_on_pi(self._key_value, self._stem)

    def _is_close_enough(self, response: Term) -> bool:
        """Whether an answer differs from the key only by fair rounding, or by taking π as 3.14 or 22/7."""
        key, right = self.bare(self.key.term), self._key_value
        if not right or (given := number(response)) is None:
            return False
        if self._rests_on_pi and abs(given / right - 1) < Fraction(11, 10_000):
            return not isinstance(key, t.Whole) or abs(given - right) < 1 or abs(right) > 999
        for rounded, exact in ((response, right), (key, given)):
            if (
                isinstance(rounded, t.Dec)
                and rounded.places >= 2
                and abs(rounded.digits) >= 10
                and _is_endless(exact, 20)
            ):
                close = round_half_up(exact, Fraction(1, 10**rounded.places)) == value(rounded)
                return close and not _ROUNDING.search(self._stem)
        return False


def _is_endless(amount: Fraction, places: int) -> bool:
    """Whether a number runs on past so many decimal places."""
    return pow(10, places, amount.denominator) > 0


def _may_rest_on_pi(key: Fraction | None, stem: str) -> bool:
    """In a question on circles, not if the key is a radius from a diameter, or the reverse, or is π itself."""
    given = set(map(Fraction, re.findall(r"\d{1,20}(?:\.\d{1,20})?", stem)))
    is_pi = key is not None and abs(key - value(t.PI)) < Fraction(1, 100) and not re.search("circ|radi|diam", stem)
    asks_for_a_width = re.search("radius|diameter", stem) and not re.search("area|circumf|volume", stem)
    return not is_pi and not (key and asks_for_a_width and given & {2 * key, key / 2})


def _first_form(term: Term) -> Term:
    """The first form of an answer that is given in several, such as `1/2 or 0.5`."""
    if isinstance(term, t.Either | t.Items) and len(set(term.parts)) == len(term.parts):
        amounts = set(map(number, term.parts))
        return term.parts[0] if len(amounts) == 1 and None not in amounts else term
    return term


def _flattened(term: Term) -> Term:
    """`2, 8 and 18` as one list."""
    ends_with_and = isinstance(term, t.Items) and isinstance(term.parts[-1], t.Either)
    return t.Items(*term.parts[:-1], *term.parts[-1].parts) if ends_with_and else term


def _are_rounded_from(key: t.Either, roots: t.Either) -> bool:
    """Whether a key such as `2.41 or -0.41` gives these roots in decimals."""
    places = max(each.places if isinstance(each, t.Num) else 0 for each in key.parts)
    rounded = {
        round_half_up(amount, Fraction(1, 10**places)) for amount in map(number, roots.parts) if amount is not None
    }
    return places > 0 and rounded == set(map(number, key.parts))


def _each_named(term: Term) -> Term:
    """`x = 2 or 3` as `x = 2 or x = 3`."""
    if isinstance(term, t.Either | t.Items) and (subject := _subject(first := term.parts[0])):
        rest = term.parts[1:]
        if all(number(each) is not None for each in rest):
            return term.with_parts(first, *(t.Rel(subject, "=", each) for each in rest))
    return term


def _last_link(term: Term) -> Term:
    """What a line of working such as `1/4 + 2/3 = 3/7` comes to."""
    return term.right if isinstance(term, t.Rel) and term.head == "=" else term


def _subject(term: Term) -> t.Sym | None:
    """The `x` of `x = 4` or of `x = 4 or x = -1`."""
    if isinstance(term, t.Either | t.Items):
        subjects = set(map(_subject, term.parts))
        return subjects.pop() if len(subjects) == 1 else None
    if isinstance(term, t.Rel) and term.head == "=" and isinstance(term.left, t.Sym):
        return term.left if term.left not in t.letters(term.right) else None
    return None


def _is_unordered(key: Term, stem: str) -> bool:
    return all(isinstance(part, t.Rel) for part in key.parts) or bool(_SOLVING.search(stem) and "order" not in stem)


def _named_like(key: Term, values: Term) -> tuple[Term, ...]:
    """Bare values, given the names that the key gives them: `4, 1` becomes `x = 4, y = 1`."""
    names = [_subject(part) for part in key.parts]
    if len(set(names)) == len(values.parts) > 1 and not any(isinstance(part, t.Rel) for part in values.parts):
        return tuple(t.Rel(name, "=", part) if name else part for name, part in zip(names, values.parts, strict=False))
    return values.parts
