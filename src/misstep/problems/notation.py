"""Writing an answer the way the key is written, so that the key's look does not give it away."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from misstep.compiled import lazy_regex
from misstep.maths import terms as t
from misstep.maths.answers import ORDINAL, SEPARATOR
from misstep.maths.caching import recalled
from misstep.maths.equivalence import fingerprint
from misstep.maths.latex import segments
from misstep.maths.printing import show
from misstep.maths.spelling import respell
from misstep.maths.terms import Term
from misstep.maths.units import CURRENCIES, UNITS
from misstep.maths.values import is_rational, number, numeric_value, round_half_up, value
from misstep.problems.instruction import Rounding, with_pi_as
from misstep.problems.key import Key, Kind
from misstep.problems.rewriting import (
    as_algebra,
    as_mixed,
    as_recurring,
    as_short_decimal,
    rounded_like,
    with_its_number_first,
    with_pi_on_top,
)
from misstep.problems.shapes import members_of
from misstep.problems.words import spelt_like

_CURRENCY = lazy_regex(rf"(?:\\?[{CURRENCIES}]|\\pounds|\\euro) ?(?=-?[\d.])")
_UNIT = lazy_regex(
    r"(?:(?<=[\d}π])|(?<=\\pi))(?!\s*(?:and|over|out of)\s)"
    rf"(?:\s|\\[),;: ]|~)*(?:\^?\{{?\\(?:circ|degree)|\\mathrm|\\text|[°¢{CURRENCIES}]|[^\W\d_π]).*",
    re.DOTALL,
)
_UNIT_AFTER_ALGEBRA = lazy_regex(r" [a-z]{2,}(?:[²³]|\^?[23])?$")
_RUNS_ON = lazy_regex(r"(?<=\d) ?(?:\\l?dots|…|\.\.\.)")
_WHOLE_EXPONENT = lazy_regex(r"\^(\(-\d+\)|\d+(?![\d.]))")
_RAISED, _RAISED_DIGIT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"), lazy_regex("[⁰¹²³⁴-⁹]")
_COUNTED_UNIT = lazy_regex(r"(?<![\d./])((?P<amount>\d[\d.,]*)(?: ?\\\))? )(?P<name>[a-z]{4,}|days?)\b")
_THREE_FIGURES = lazy_regex(r"\d{3} ?°")
_COLUMN = lazy_regex(r"(.*\\begin\{\w+\}(?:\{\w+\})?).*(\\end.*?)(\\\))?")


class Notation:
    """The habits of one key: its delimiters, unit, `x =`, decimal places, thousands and signs."""

    def __init__(
        self,
        key: Key,
        *,
        has_decimal_commas: bool,
        value_for_pi: Term | None = None,
        rounding: Rounding | None = None,
        mentions_a_bearing: bool = False,
    ) -> None:
        self._rounding = rounding
        self._is_a_bearing = mentions_a_bearing and bool(_THREE_FIGURES.fullmatch(key.text))
        self._value_for_pi = value_for_pi if t.is_number(key.value) else None
        self._key_record, self._has_decimal_commas = key, has_decimal_commas
        self._key, self._text = key.value, key.text
        self._shaped: dict[Term, Term] = {}
        self._written: dict[Term, str] = {}
        self._delimited = any(segment.latex for segment in segments(key.text))
        self._latex = self._delimited or "\\" in key.text
        grouping = re.search(r"(?<![\d.])\d{1,3}(,|\{,\}|\\,| )\d{3}(?!\d)", key.text)
        self._thousands = grouping[1] if grouping and isinstance(self._key, t.Num) and not has_decimal_commas else ""
        inner = "".join(rf"\({segment.text}\)" if segment.latex else segment.text for segment in segments(key.text))
        currency = _CURRENCY.search(inner) if key.unit else None
        unit = _UNIT.search(inner) if key.unit and not currency else None
        if unit and t.letters(key.value):
            unit = _UNIT_AFTER_ALGEBRA.search(inner) or unit
        self._before, self._after = currency[0] if currency else "", unit[0].rstrip() if unit else ""
        self._is_ordinal = bool(ORDINAL.fullmatch(key.text))
        self._bar = re.search(r" over | out of |(?<=\d) in (?=\d)", key.text)
        self._has_tight_signs = not re.search(r" [-+=:<>≤≥] ", key.text) and bool(re.search(r"\w[-+=:<>≤≥]", key.text))

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the notation without the options that it remembers."""
        made = partial(
            Notation,
            has_decimal_commas=self._has_decimal_commas,
            value_for_pi=self._value_for_pi,
            rounding=self._rounding,
            mentions_a_bearing=self._is_a_bearing,
        )
        return made, (self._key_record,)

    def __call__(self, term: Term) -> str:
        """A term as an option to stand beside the key."""
        return recalled(self._written, self.shaped(term), self.as_it_stands)

    def shaped(self, term: Term) -> Term:
        """A term in the key's kind of number, where that can be done without hiding how it went wrong."""
        return recalled(self._shaped, term, self._shape)

    def as_it_stands(self, shaped: Term) -> str:
        """The option for a term that has been shaped already."""
        prefix, text = self._key_record.prefix, self._write(shaped)
        if prefix.endswith(r"\) ") and text.startswith(r"\("):  # The key has its label and its value in one formula.
            prefix, text = prefix.removesuffix(r"\) ") + " ", text.removeprefix(r"\(").lstrip()
        return prefix + text + self._key_record.suffix

    def _write(self, term: Term) -> str:
        if self._key_record.larger_unit and (amount := number(term)) is not None:
            return self._compound(amount)
        if (amount := number(term)) is not None and (spelt := spelt_like(self._text, amount)):
            return spelt
        if self._is_ordinal and isinstance(term, t.Num):
            last = term.digits % 10 if term.digits // 10 % 10 != 1 and not term.places else 0
            return show(term) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")
        if term.head == "clock":
            text = self._clock(term)
        elif term.head == "recurring" and (spelt_out := self._spelt_out_recurring(term)):
            text = spelt_out
        elif self._key_record.kind is Kind.LIST and self._after and isinstance(term, t.Items | t.Either | t.Ratio):
            return self._each_with_its_unit(term)
        elif isinstance(term, t.Word):
            text = term.text.lower() if self._text.islower() and self._key_record.kind is Kind.NUMERAL else term.text
            text = show(t.Word(text), latex=self._latex)
        else:
            text = self._named(term)
        if self._has_decimal_commas and not re.search(r"\d\.\d", self._text):
            text = re.sub(r"(?<=\d)\.(?=\d)", "{,}" if self._latex else ",", text)
        text = text if self._latex else self._with_the_keys_exponents(text)
        if "−" in self._text:
            text = text.replace("-", "−")
        if self._bar:
            text = re.sub(r"(?<=\d) (?=\d+/)", " and ", text)
            text = text.replace("/", self._bar[0])
        if isinstance(term, t.Word) and self._key_record.unit:  # A measure that is given as text has its own unit.
            return rf"\({text}\)" if self._delimited else text
        text = _agreeing(text + self._after)
        is_cut_short = isinstance(term, t.Dec) and isinstance(self._key, t.Dec) and term.places >= self._key.places
        if is_cut_short and (dots := _RUNS_ON.search(self._text)):
            text += dots[0]
        if not self._delimited:
            return text
        pad = " " if self._text.startswith(r"\( ") else ""
        return rf"\({pad}{text}" if r"\)" in self._after else rf"\({pad}{text}{pad}\)"

    def _shape(self, term: Term) -> Term:
        key, term = self._key, self._key_record.bare(term)
        if (approximated := with_pi_as(self._value_for_pi, term)) != term and is_rational(approximated):
            term = t.as_term(value(approximated))
        term = term.rewrite(as_algebra) if t.letters(term) else term
        if isinstance(key, t.Add | t.Sub) and isinstance(key.left, t.Num) and t.letters(key.right):
            term = with_its_number_first(term)
        amount = numeric_value(term) if isinstance(key, t.Dec) else number(term)
        if isinstance(key, t.Point) and isinstance(term, t.Either) and all(part.head == "=" for part in term.parts):
            return t.Point(*members_of(term, self._key_record))
        if isinstance(key, t.Rel) and isinstance(term, t.Rel):
            return term.mirrored() if isinstance(key.right, t.Sym) and isinstance(term.left, t.Sym) else term
        if isinstance(key, t.Percent) and isinstance(term, t.Percent):
            return t.Percent(as_short_decimal(term.rate, 1)) if isinstance(key.rate, t.Num) else term
        if isinstance(key, t.Either) and isinstance(term, t.Either) and isinstance(first := key.parts[0], t.Dec):
            return term.with_parts(*(as_short_decimal(part, first.places) for part in term.parts))
        if isinstance(key, t.Ratio) and isinstance(term, t.Items):
            term = t.Ratio(*(part if self._before else as_short_decimal(part, 1) for part in term.parts))
        if isinstance(key, t.Frac) and t.PI in key.top.walk():
            term = with_pi_on_top(term)
        if self._before and isinstance(term, t.Ratio | t.Items | t.Either):
            return term.with_parts(*(self._as_money(part) for part in term.parts))
        if self._rounding and isinstance(key, t.Num) and (rounded := rounded_like(key, term, self._rounding)):
            return rounded
        if amount is None or amount == number(key):
            return term
        if isinstance(key, t.Percent) and isinstance(key.rate, t.Num) and isinstance(term, t.Frac):
            return t.Percent(as_short_decimal(t.as_term(amount * 100), 1))
        if isinstance(key, t.Num) and self._before and is_rational(term):
            return self._as_money(term)
        if isinstance(key, t.Num) and isinstance(term, t.Dec) and not (key.places and key.digits % 10 == 0):
            return t.as_decimal(amount)
        if isinstance(key, t.Dec) and _RUNS_ON.search(self._text) and not isinstance(t.as_decimal(amount), t.Num):
            return as_short_decimal(term, key.places, cut=int)
        if isinstance(key, t.Dec) or (isinstance(key, t.Whole) and self._key_record.unit):
            return as_short_decimal(term, max(key.places, 1))
        if key.head == "recurring":
            return as_recurring(term, amount)
        if isinstance(key, t.Whole) and isinstance(term, t.Frac) and amount.denominator == 1:
            return t.as_term(amount)
        if isinstance(key, t.Frac | t.Mixed) and is_rational(key) and isinstance(term, t.Dec):
            term = t.as_term(amount) if amount.denominator < 100 else term
        if isinstance(key, t.Mixed) and isinstance(term, t.Frac):
            return as_mixed(term)
        return term

    def _as_money(self, term: Term) -> Term:
        if (amount := number(term)) is None:
            return term
        pence = (isinstance(self._key, t.Dec) and self._key.places == 2) or amount.denominator > 1
        return t.point_at(round_half_up(amount * 100).numerator, 2) if pence else t.as_decimal(amount)

    def _named(self, term: Term) -> str:
        subject = self._key_record.subject
        signed = isinstance(term, t.Either) and "±" in respell(self._text)
        if signed and (both := _plus_or_minus(term, partial(show, latex=self._latex))):
            both = both.replace("±", r"\pm") if self._latex else both.replace("± ", "±", both.startswith("±"))
            return f"{show(subject)} = {both}" if subject else both
        if subject and not any(isinstance(node, t.Rel) for node in term.walk()):
            parts = [t.Rel(subject, "=", part) for part in (term.parts if isinstance(term, t.Either) else [term])]
            term = t.Either(*parts) if len(parts) > 1 else parts[0]
        if isinstance(term, t.Either) and isinstance(self._key, t.Either) and " or " not in self._text:
            term = t.Items(*term.parts)
        text = show(term, latex=self._latex, thousands=self._thousands)
        if isinstance(term, t.Items) and " and " in self._text:
            each = (show(part, latex=self._latex, thousands=self._thousands) for part in term.parts)
            text = (r" \text{ and } " if self._latex else " and ").join(each)
        if isinstance(term, t.Remainder) and (short := re.search(r"(?<=[\d ])(rem|[rR])\b", self._text)):
            text = text.replace("remainder", short[0])
        if isinstance(term, t.Point | t.Items) and (column := _COLUMN.fullmatch(self._text)):
            rows = r" \\ ".join(show(part, latex=True) for part in term.parts)
            text = column[1].removeprefix(r"\(").lstrip() + rows + column[2].rstrip()
        if self._has_tight_signs:
            text = re.sub(r" ([-+=:<>≤≥]) ", r"\1", text)
        if self._text.startswith("."):
            text = text.removeprefix("0") if text.startswith("0.") else text
        if self._is_a_bearing and isinstance(term, t.Whole) and term.digits >= 0:
            text = text.zfill(3)
        if not self._before:
            return text
        return re.sub(
            r"(?<![\d.,}])(?=\d)", lambda _: self._before, text, count=max(len(_CURRENCY.findall(self._text)), 1)
        )

    def _with_the_keys_exponents(self, text: str) -> str:
        """With whole exponents raised beside a key such as x², and with no brackets beside one such as 10^-4."""
        if _RAISED_DIGIT.search(self._text.removesuffix(self._after)):
            return _WHOLE_EXPONENT.sub(lambda found: found[1].strip("()").translate(_RAISED), text)
        if re.search(r"\^[-−]", self._text):
            return _WHOLE_EXPONENT.sub(lambda found: "^" + found[1].strip("()"), text)
        return text

    def _spelt_out_recurring(self, decimal: Term) -> str | None:
        """As 0.1666…, beside a key that trails off or says "recurring"."""
        dots = _RUNS_ON.search(self._text)
        if not dots and not re.search(r"[a-z]{3}$|\d\)$", self._text):
            return None
        digits, period = show(decimal.parts[0]), int(number(decimal.parts[1]) or 1)
        return digits + digits[-period:] * (2 if period == 1 else 1) + (dots[0] if dots else "…")

    def _each_with_its_unit(self, listed: Term) -> str:
        """Beside a key such as `6 cm and 4 cm`, with the key's own unit and separator."""
        unit, *rest = SEPARATOR.split(self._after)
        separator = rest[0] if rest else ", "
        members = [show(member, latex=self._latex) for member in listed.parts]
        text = separator.join(member + unit for member in members) if rest else separator.join(members) + unit
        return rf"\({text}\)" if self._delimited and r"\)" not in unit else r"\(" * self._delimited + text

    def _compound(self, amount: Fraction) -> str:
        """In the two units of a key such as `1 hour 35 minutes`."""
        larger, smaller = self._key_record.larger_unit, self._key_record.unit
        assert larger and smaller
        amounts = iter(divmod(amount, larger.size / smaller.size))
        text = re.sub(r"\d+(?:\.\d+)?", lambda _: show(as_short_decimal(t.as_term(next(amounts, 0)), 1)), self._text)
        return _agreeing(text)

    def _clock(self, time: Term) -> str:
        hours, minutes = (int(number(part) or 0) for part in time.parts)
        if half := re.search(r"([ap])\.? ?m\.?", self._text, re.IGNORECASE):
            letter = "ap"[hours % 24 >= 12]
            suffix = half[0].replace(half[1], letter.upper() if half[1].isupper() else letter)
            return f"{(hours - 1) % 12 + 1}:{minutes:02} {suffix}"
        return f"{hours % 24:0{2 if re.search(r'[0-9]{2} ?:', self._text) else 1}}:{minutes:02}"


def _plus_or_minus(roots: Term, write: Callable[[Term], str]) -> str | None:
    """Two numbers either side of a rational one, with `±` between the parts."""
    first, second = map(number, roots.parts) if len(roots.parts) == 2 else (None, None)
    if first is None or second is None:
        return None
    middle, larger = t.as_term(((first + second) / 2).limit_denominator(10**6)), roots.parts[second > first]
    steps = [node for node in larger.walk() if fingerprint(middle + node) == fingerprint(larger)]
    return f"{write(middle) + ' ' if middle != t.Whole(0) else ''}± {write(steps[0])}" if steps else None


def _agreeing(text: str) -> str:
    """A unit's name in the singular after 1, and in the plural after any other number."""

    def agreed(found: re.Match[str]) -> str:
        name = found["name"].removesuffix("s")
        is_regular = name in UNITS and name not in ("inch", "foot", "feet", "pence", "penny", "century", "stone")
        return found[1] + name + "s" * (found["amount"] != "1") if is_regular else found[0]

    return _COUNTED_UNIT.sub(agreed, text)
