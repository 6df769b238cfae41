"""A question's key, read. Its type decides how responses are read and compared."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from misstep.language.files import any_phrase, section
from misstep.maths import Term, fingerprint, number, respell
from misstep.maths import terms as t
from misstep.maths.answers import Answer, as_words, read_answer
from misstep.maths.grammar import MAX_LENGTH
from misstep.maths.regions import region_of
from misstep.maths.spelling import recurring, with_points
from misstep.maths.units import Unit
from misstep.problems.clock import Time, read_time
from misstep.problems.instruction import Form, Instruction, Subject
from misstep.problems.spoken import LABEL, spelt_as_mathematics, without_aside
from misstep.problems.words import synonym_of, with_figures

UNIT_LETTERS = "mglpshtc"
"""The letters that may be a unit after a number. So may a capital, such as the N of newtons."""

_NUMERAL = re.compile(r"(?:0[xb])?([\dA-Za-z ]+?)(?: ?_\{?\d+\}?|[₀-₉]+| base \d+)?")
_NAME = re.compile(r"(?=[a-z]*[aeiou])[a-z]{3,}(?: [a-z]{2,}){0,3}\.? ?[:=] ?(?=[-−£$€\d√(\\][^=]*$)", re.I)
"""A word or two that introduce a key, as "Ans:" and "Total cost =" do."""
_RANGE = re.compile(r"[£$€]?(\d+(?:\.\d+)?) ?- ?[£$€]?(\d+(?:\.\d+)?)(?: [^\W\d_]+|[^\W\d_]{2,})?")
_FLOAT_NOISE = re.compile(r"(?<![\d.])(?=[\d.]{16,24}(?!\d))(?!0\.0{6})\d+\.\d*?(?:0{7,}|9{7,})\d{1,3}(?!\d)")


class Kind(Enum):
    """The type of a key."""

    NUMBER = auto()  # This includes measures, and exact values such as 2√3.
    EXPRESSION = auto()  # This includes equations.
    LIST = auto()  # Several values, in order or not, such as a set or the roots of an equation.
    POINT = auto()  # Coordinates, a vector, or the solution of simultaneous equations.
    MATRIX = auto()
    REGION = auto()
    RATIO = auto()
    TIME = auto()
    NUMERAL = auto()
    LETTER = auto()  # The label of an option.
    WORDS = auto()


@dataclass(frozen=True, kw_only=True)
class Key:
    """`text` is the key as it was written, less a `prefix` such as `dy/dx = ` and a `suffix` such as ` (2 d.p.)`.

    `term` keeps any `x =`, and `value` does not. `is_rate` marks a bare number that stands for a percentage.
    """

    text: str
    kind: Kind
    term: Term
    unit: Unit | None = None
    larger_unit: Unit | None = None
    time: Time | None = None
    prefix: str = ""
    suffix: str = ""
    is_rate: bool = False
    is_example: bool = False

    @cached_property
    def subject(self) -> t.Sym | None:
        """The `x` of `x = 4`."""
        return subject_of(self.term)

    @cached_property
    def value(self) -> Term:
        return self.bare(self.term)

    def bare(self, term: Term) -> Term:
        """A term without its `x =`, or without a `%` that the key leaves off."""
        if self.is_rate and isinstance(term, t.Percent):
            return term.rate
        if isinstance(term, t.Rel) and subject_of(term) and self.subject in (None, term.left):
            is_like_the_key = self.subject is None and self.term.head == "=" and len(t.letters(self.term)) > 1
            return term if is_like_the_key else term.right  # y = 3 - x is the same line as x + y = 3.
        if isinstance(term, t.Either) and subject_of(term):
            return term.with_parts(*map(self.bare, term.parts))
        return term


def read_key(written: str, instruction: Instruction, *, has_options: bool) -> Key:
    """Read a key. Beside the teacher's own options, a line of working such as `6/3 = 2` is a key as it stands."""
    text = written.strip()[:MAX_LENGTH]
    example = any_phrase("answers", "example")
    core = re.sub(rf"^(?:{example}\W* )+(?=[-\d(√\\])|(?<=[\d)])\W* {example}.*", "", text)
    text, is_example = core, core != text
    if (numeral := numeral_in(text)) and _is_numeral(numeral, instruction):
        return Key(text=text, kind=Kind.NUMERAL, term=t.Word(numeral))
    letter = text.strip("(). ")
    if letter in tuple("ABCDEFGH") and not instruction.is_open:
        return Key(text=text, kind=Kind.LETTER, term=t.Sym(letter))
    prefix, core = ("", text) if has_options else _label_and_rest(text)
    if (time := read_time(with_figures(respell(core)))) and _is_a_time(time, instruction):
        return Key(text=core, kind=Kind.TIME, term=time.term, time=time, prefix=prefix, is_example=is_example)

    if _is_a_range(text, instruction):
        return Key(text=text, kind=Kind.WORDS, term=as_words(written).term)
    if (yes_or_no := _yes_or_no_before_a_reason(text)) and not has_options:
        return Key(text=yes_or_no, kind=Kind.WORDS, term=as_words(yes_or_no).term)

    core, suffix = (shorter := without_aside(core)), core[len(shorter) :]
    answer = _read(core, instruction)
    if isinstance(answer.term, t.Word) or synonym_of(text) or Form.IN_WORDS in instruction.forms:
        return Key(text=text, kind=Kind.WORDS, term=as_words(written).term, is_example=is_example)
    term = tidied_list(answer.term)
    if not has_options and term.head == "=" and not t.letters(term) and not _restates_a_power(term, instruction):
        term = t.links(term)[-1]
    key = Key(
        text=core, kind=Kind.NUMBER, term=term, unit=answer.unit, larger_unit=answer.larger_unit,
        prefix=prefix, suffix=suffix, is_example=is_example,
    )  # fmt: skip
    return with_its_type(key, instruction)


def with_its_type(key: Key, instruction: Instruction) -> Key:
    """A key that is mathematics, with all that the stem settles about its term."""
    is_bare_number = key.unit is None and t.is_number(key.term)
    asks_for_a_rate = Subject.PERCENTAGE in instruction.subjects and not _has_percent_as_given(key.term, instruction)
    term, kind = _typed(key.term, key.unit, instruction)
    return replace(key, term=term, kind=kind, is_rate=is_bare_number and asks_for_a_rate)


def _restates_a_power(key: Term, instruction: Instruction) -> bool:
    """Whether a key is a statement in the stem in its other form, as 2³ = 8 is of log₂ 8 = 3."""
    given = [piece for piece in instruction.mathematics if piece.head == "=" and not t.letters(piece)]
    return any(side.head == "log" for statement in given for side in (*statement.parts, *key.parts))


def without_float_noise(key: str) -> str:
    """A key without the trail that binary arithmetic leaves in a spreadsheet, as in 1.2100000000000002."""
    return _FLOAT_NOISE.sub(lambda match: format(Decimal(f"{float(match[0]):.12g}"), "f"), key)


def numeral_in(text: str) -> str | None:
    """A numeral's digits alone, in lower case, without its base or any leading zeros."""
    plain = text if text.isalnum() else respell(text)  # `respell` would take the hexadecimal 2E3 for 2 × 10³.
    match = _NUMERAL.fullmatch(plain)
    return re.sub(r"^0+(?=.)", "", match[1].replace(" ", "")).lower() if match else None


def subject_of(term: Term) -> t.Sym | None:
    """The `x` of `x = 4` or of `x = 4 or x = -1`."""
    if isinstance(term, t.Either | t.Items):
        subjects = set(map(subject_of, term.parts))
        return subjects.pop() if len(subjects) == 1 else None
    if isinstance(term, t.Rel) and term.head == "=" and isinstance(term.left, t.Sym):
        return term.left if term.left not in t.letters(term.right) else None
    return None


def tidied_list(term: Term) -> Term:
    """`2, 8 and 18` as one list, `x = 2 or 3` as `x = 2 or x = 3`, and `1/2 or 0.5` as its first form."""
    if isinstance(term, t.Items) and isinstance(term.parts[-1], t.Either):
        term = t.Items(*term.parts[:-1], *term.parts[-1].parts)
    if not isinstance(term, t.Either | t.Items):
        return term
    first, *rest = term.parts
    amounts = set(map(number, term.parts))
    if len(amounts) == 1 and None not in amounts and len(set(term.parts)) == len(term.parts):
        return first
    if (subject := subject_of(first)) and not any(isinstance(node, t.Rel) for part in rest for node in part.walk()):
        return term.with_parts(first, *(t.Rel(subject, "=", part) for part in rest))
    return term


def _label_and_rest(text: str) -> tuple[str, str]:
    """A key's label, and what follows it. If one formula holds both, each becomes a formula."""
    opening = re.match(r"(?:\\\( ?)?", text)
    start = opening.end() if opening else 0
    label = LABEL.match(text, start) or _NAME.match(text, start)
    if label is None:
        return "", text
    prefix = rf"\({label[0].strip()}\) " if start else label[0]
    return prefix, text[:start] + text[label.end() :]


def _yes_or_no_before_a_reason(text: str) -> str | None:
    """The "No" of a key such as "No (7 × 17)" or "No, because it is even"."""
    match = re.match(rf"([^\W\d_]{{2,}})(?: ?[,(:;–—]| - |\. | {any_phrase('answers', 'before_a_reason')})", text)
    is_followed_by_another = re.search(
        rf"[,;] ?(?:{any_phrase('synonyms', 'yes')}|{any_phrase('synonyms', 'no')})(?:,|$)", text
    )
    return match[1] if match and synonym_of(match[1]) in ("yes", "no") and not is_followed_by_another else None


def _is_a_range(text: str, instruction: Instruction) -> bool:
    """Whether a key such as 10-20 runs from one number up to another, and is no subtraction."""
    ends = _RANGE.fullmatch(respell(text))
    if ends is None or Decimal(ends[1]) >= Decimal(ends[2]):
        return False
    return Subject.CLASS_INTERVAL in instruction.subjects or ("\\" not in text and bool(re.search(r"\d-|–", text)))


def _is_numeral(numeral: str, instruction: Instruction) -> bool:
    """A key of digits alone is an ordinary number, whatever base it is in."""
    is_in_a_base = re.fullmatch("[0-9a-f]+|[ivxlcdm]+", numeral) and not numeral.isdigit()
    return Subject.NUMERAL in instruction.subjects and bool(is_in_a_base)


def _is_a_time(time: Time, instruction: Instruction) -> bool:
    return time.has_am_or_pm or Subject.RATIO not in instruction.subjects


def _has_percent_as_given(key: Term, instruction: Instruction) -> bool:
    """Whether the key is a multiplier or a decimal for a percentage, and so is no percentage itself."""
    is_converted = any(isinstance(given.term, t.Percent) for given in instruction.givens) and isinstance(
        key, t.Dec | t.Frac
    )
    return is_converted and (number(key) or 0) < 3


def _read(text: str, instruction: Instruction) -> Answer:
    text = with_points(text) if instruction.has_decimal_commas else text
    if repeating := re.fullmatch(r"(\d+)\.(\d+)\((\d+)\)", text):
        text = recurring(*repeating.groups())
    spelt = respell(text)
    capitals = "".join(re.findall(r"(?:(?<=\d )[A-Z]|(?<=\d)[NJWV])$", spelt))
    letters = "".join(letter for letter in UNIT_LETTERS + capitals if letter not in instruction.unknowns).lower()
    if not instruction.words.isdisjoint(section("unit_hints")["A"]):  # An A in the stem may be only the article.
        letters += "a" * spelt.endswith("A")
    like = instruction.unit or next((given.unit for given in instruction.givens if given.unit), None)
    answer = read_answer(text, letters, like)
    if isinstance(answer.term, t.Word) or not re.search(r"\d", text) or (answer.unit and answer.unit.is_noun):
        respelt = spelt_as_mathematics(spelt)
        return read_answer(respelt, letters, like) if respelt != spelt else answer
    return answer


def _typed(term: Term, unit: Unit | None, instruction: Instruction) -> tuple[Term, Kind]:
    """A key's type, which the stem settles where the same marks can mean two things."""
    is_about_a_region = Subject.REGION in instruction.subjects or any(
        piece.head in t.LOOSENED for piece in instruction.mathematics
    )
    region = region_of(with_intervals(term))
    if (
        region
        and any(region.contains)
        and is_about_a_region
        and (Subject.POINT not in instruction.subjects or not isinstance(term, t.Point))
    ):
        return with_intervals(term), Kind.REGION
    if isinstance(term, t.Interval) and term.head == "[]" and Subject.POINT in instruction.subjects:
        return t.Point(*term.parts), Kind.POINT
    if region_of(with_intervals(term) if term.head == "union" else term) is not None:
        return with_intervals(term), Kind.REGION
    if isinstance(term, t.Items) and all(part.head in t.LOOSENED for part in term.parts) and len(t.letters(term)) == 1:
        return joined_inequalities(term), Kind.REGION
    if isinstance(term, t.Ratio):
        return term, Kind.LIST if unit or _is_shared_out(term, instruction) else Kind.RATIO
    if isinstance(term, t.Items | t.Either) and (names := [subject_of(part) for part in term.parts]) and all(names):
        return t.Either(*term.parts), Kind.POINT if len(set(names)) == len(names) else Kind.LIST
    if isinstance(term, t.Items) and instruction.is_ordered is False:
        return t.Either(*term.parts), Kind.LIST
    value = term.right if isinstance(term, t.Rel) and subject_of(term) else term
    if isinstance(value, t.Items | t.Either | t.Set):
        return term, Kind.LIST
    if isinstance(value, t.Point) or {t.I, t.Sym("j")} <= set(t.letters(value)) <= {t.I, t.Sym("j"), t.Sym("k")}:
        return term, Kind.POINT
    if any(isinstance(node, t.Matrix) for node in value.walk()):
        return term, Kind.MATRIX
    is_a_number = not isinstance(value, t.Rel) and t.letters(value) in ((), (t.E,))
    return term, Kind.NUMBER if is_a_number else Kind.EXPRESSION


def _is_shared_out(ratio: t.Ratio, instruction: Instruction) -> bool:
    """Whether a key such as 20 : 25 is the shares of an amount in the stem, rather than a ratio."""
    total = fingerprint(sum(ratio.parts[1:], ratio.parts[0]))
    has_a_ratio = any(isinstance(given.term, t.Ratio) for given in instruction.givens)
    return has_a_ratio and any(fingerprint(given.term) == total for given in instruction.givens)


def with_intervals(term: Term) -> Term:
    """A term whose pairs in round brackets are open intervals, and not points."""
    return term.rewrite(
        lambda node: t.Interval("()", *node.parts) if isinstance(node, t.Point) and len(node.parts) == 2 else node
    )


def joined_inequalities(listed: Term) -> Term:
    """Inequalities with only commas between them hold together if they can, and are alternatives if not."""
    region = region_of(together := t.Both(*listed.parts))
    return together if region is not None and any(region.contains) else t.Either(*listed.parts)
