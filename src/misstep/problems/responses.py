"""Reading a response as a teacher would, who knows what kind of answer to expect."""

import re
from collections.abc import Callable, Iterator

from misstep.compiled import lazy_regex
from misstep.language.files import any_phrase, section
from misstep.maths import number, respell
from misstep.maths import terms as t
from misstep.maths.answers import Answer, as_words, read_answer
from misstep.maths.equivalence import is_complex
from misstep.maths.grammar import MAX_LENGTH
from misstep.maths.spelling import recurring, with_points
from misstep.maths.units import CAPITAL_SYMBOLS
from misstep.problems.instruction import Form, Instruction, Subject
from misstep.problems.key import UNIT_LETTERS, Key, Kind, numeral_in, tidied_list
from misstep.problems.shapes import members_of
from misstep.problems.spoken import (
    LABEL,
    mathematics_between_words,
    spelt_as_mathematics,
    without_aside,
    without_reasoning,
)
from misstep.problems.words import singular, synonym_of

Replacement = str | Callable[[re.Match[str]], str]

_NUMBER, _LATEX_FRACTION = r"-?\d{1,30}(?:\.\d{1,30}|/\d{1,30})?", r"-?\\frac\{\d{1,30}\}\{\d{1,30}\}"
_PLAIN_NUMBER = lazy_regex(rf"{_NUMBER}|\\\( ?(?:{_NUMBER}|{_LATEX_FRACTION}) ?\\\)", re.ASCII)
_EMOJI = lazy_regex("[\U0001f300-\U0001faff\ufe0f]")
_BOUND_ON_SIZE = lazy_regex(r"\|([a-z])\| ?([<≤>≥]) ?([^<≤>≥]+)")

# Beside a key that is one number, none of these can be a list or a product.
_ONE_NUMBER: list[tuple[re.Pattern[str], Replacement]] = [
    (lazy_regex(pattern), replacement)
    for pattern, replacement in list[tuple[str, Replacement]](
        [
            (r"(?<![\d.,])\d{1,2}(?:,\d\d)+,\d{3}(?![\d,])", lambda match: match[0].replace(",", "")),  # 7,50,000
            (r"(?<![\d.,])\d{1,3}(?:['’]\d{3})+(?!\d)", lambda match: re.sub(r"\D", "", match[0])),  # 750'000
            (
                r"(?<![\d.,])\d{1,3}(?:(?:\.\d{3}){2,}|(?:\.\d{3})+(?=,\d))(?!\d)",
                lambda match: match[0].replace(".", ""),
            ),
            (r"(?<![\d.,])(\d+),(\d{1,2}|\d{4,}|(?<=\b0,)\d{3})(?![\d,.])", r"\1.\2"),  # 0,75
            (r"^(-?\d+)·(\d+)(?!\d* ?[×·^])", r"\1.\2"),
            (r"(\d) ?\((\d+/\d+)\)$", r"\1 \2"),  # 6 (5/7)
            (r"(\d+)\.(\d*)\((\d+)\)", lambda match: recurring(*match.groups())),
            (r"^(-?[\d.]+) ?[eE]([-+]?)0*(\d{1,3})$", lambda match: f"{match[1]} × 10^({match[2]}{match[3]})"),
            (r"(?<=[\dπ]) ?[xX] ?(?=[\dπ])", "×"),
            (r"(?<=\d)k$", " thousand"),
        ]
    )
]


def read_response(text: str, key: Key, instruction: Instruction) -> Answer:
    """What a response says. It is a `Word` if that is not one piece of mathematics."""
    if _PLAIN_NUMBER.fullmatch(text) and not instruction.has_decimal_commas:  # Most responses and options are.
        return read_answer(text)
    last_line = re.split(r"-{3,}", text)[-1].strip() or text  # Below the rule of a column sum.
    if len(last_line) > MAX_LENGTH:
        return as_words(text)
    if key.kind is Kind.LIST and synonym_of(last_line) == "nothing":
        return Answer(t.Set())
    answers = [_read_spelling(spelling, key, instruction) for spelling in _spellings(last_line, key, instruction)]
    readable = [answer for answer in answers if answer is not None]
    if key.kind in (Kind.LIST, Kind.POINT):
        count = len(members_of(key.value, key))
        readable.sort(key=lambda answer: len(members_of(answer.term, key)) != count)
    return readable[0] if readable else as_words(text)


def _spellings(text: str, key: Key, instruction: Instruction) -> Iterator[str]:
    """The text with its separators as the key's type suggests. A list may be divided in more than one way."""
    text = _EMOJI.sub("", text).strip().removeprefix(key.prefix)
    text = without_aside(without_reasoning(text)).replace("&", " and ") if "\\" not in text else text
    text = re.sub(r"(?<=[\w)%°])\.$", "", text.strip().lstrip("=≈~ "))
    if instruction.has_decimal_commas:
        text = with_points(text)
    if Subject.NUMERAL in instruction.subjects:
        text = numeral_in(text) or text
    if is_complex(key.term):  # Engineers write j for i.
        text = re.sub(r"(?<![A-Za-z])j(?![A-Za-z])", "i", text)
    if key.kind is Kind.NUMBER:
        for pattern, replacement in _ONE_NUMBER:
            text = pattern.sub(replacement, text)
    elif key.kind is Kind.RATIO:
        text = re.sub(rf"(?<=\d) {any_phrase('answers', 'ratio')} (?=\d)", ":", text)
    elif key.kind is Kind.REGION and not any(
        node.head == "abs" for piece in instruction.mathematics for node in piece.walk()
    ):
        text = _without_bars(text)
    elif key.kind is Kind.MATRIX and (rows := re.fullmatch(r"[\[(]([^\[\]()]+;[^\[\]()]+)[\])]", text)):
        text = (
            "[" + ", ".join("[" + ", ".join(re.split(r"[ ,]+", row.strip())) + "]" for row in rows[1].split(";")) + "]"
        )
    elif key.kind in (Kind.LIST, Kind.POINT):
        text = re.sub(r"^<(.*)>$", r"(\1)", text.replace("+-", "±"))
        text = re.sub(r"\b([A-Za-z])(?:_?[1-9]|[₁-₉])(?= ?=)", r"\1", text)  # x1 = 2, x2 = 3
        yield text
        text = re.sub(r"(?<=[\d%°)]) +(?=-?[\d.]++(?!/)|[A-Za-z] ?=|\()|(?<=/\d) +(?=\d)|\n+|,(?! )", ", ", text)
    yield text


def _without_bars(text: str) -> str:
    """A region such as |x| > 7, as the inequalities in x that it stands for."""
    if (bound := _BOUND_ON_SIZE.fullmatch(respell(text))) is None:
        return text
    letter, sign, size = bound.groups()
    return f"{letter} {sign} {size} {'and' if sign in '<≤' else 'or'} {letter} {t.MIRROR[sign]} -({size})"


def _read_spelling(text: str, key: Key, instruction: Instruction) -> Answer | None:
    """Short words also parse as products of letters, so letters that the key lacks are a last resort."""
    spelt = respell(text)
    as_typed = _read_mathematics(spelt, key, instruction)
    if as_typed and _has_only_the_keys_letters(as_typed, key):
        return as_typed
    if Form.IN_FIGURES in instruction.forms and not re.search(r"\d", spelt):
        return None
    is_negated = False
    if key.kind is Kind.NUMBER and (number(key.value) or 0) < 0 and "-" not in spelt:
        spelt, negations = re.subn(any_phrase("answers", "makes_negative"), "", spelt)
        spelt, is_negated = re.sub(any_phrase("answers", "makes_positive"), "", spelt), negations > 0
    spelt = spelt_as_mathematics(spelt.strip())
    if key.kind is not Kind.LIST:
        spelt = re.sub(r"^(\d+) and (?=\d+/\d+\b)", r"\1 ", spelt)
    answer = _read_mathematics(spelt, key, instruction)
    if not (answer and _has_only_the_keys_letters(answer, key)):
        is_only_a_word = key.kind is not Kind.EXPRESSION and bool(re.fullmatch(r"[A-Za-z ]{2,}", spelt))
        answer = _read_sentence(spelt, key, instruction) or (None if is_only_a_word else answer)
    return answer._replace(term=-answer.term) if answer and is_negated else answer


def _has_only_the_keys_letters(answer: Answer, key: Key) -> bool:
    known = {letter.name.lower() for letter in t.letters(key.term)}
    return all(letter.name.lower() in known for letter in t.letters(answer.term))


def _read_mathematics(spelt: str, key: Key, instruction: Instruction) -> Answer | None:
    """The text as one piece of mathematics, with its unit."""
    if label := LABEL.match(spelt):
        spelt = spelt[label.end() :]
    own_letters = {letter.name.lower() for letter in t.letters(key.value)}
    has_units = bool(key.unit) or any(unit.name in CAPITAL_SYMBOLS.values() for unit in instruction.units)
    letter_units = "".join(letter for letter in UNIT_LETTERS + "fnjwvak" * has_units if letter not in own_letters)
    like = key.unit or instruction.unit or next((given.unit for given in instruction.givens if given.unit), None)
    answer = read_answer(spelt, letter_units if key.kind is not Kind.EXPRESSION or key.unit else "", like)
    if isinstance(answer.term, t.Word):
        return None
    if answer.unit and answer.unit.is_noun and not (key.unit and key.unit.kind == answer.unit.kind):
        return None
    return answer._replace(term=tidied_list(answer.term))


def _read_sentence(spelt: str, key: Key, instruction: Instruction) -> Answer | None:
    """The mathematics in a sentence whose other words change nothing."""
    stretches = list(mathematics_between_words(spelt, instruction))
    if len(stretches) > 1 and key.kind not in (Kind.LIST, Kind.POINT):
        stretches = _the_answer_among(stretches, key, instruction)
    joined = ", ".join(stretch for _, stretch, _ in stretches)
    return _read_mathematics(joined, key, instruction) if stretches and joined != spelt else None


def _the_answer_among(
    stretches: list[tuple[str, str, str]], key: Key, instruction: Instruction
) -> list[tuple[str, str, str]]:
    """In "x is 3" and "15% of 80 is 12" the answer comes last. In "8 in each of the 6 bags" it is the new number."""
    if stretches[-1][0] in section("answers")["is"]:
        return stretches[-1:]
    in_the_keys_unit = [stretch for stretch in stretches if key.unit and singular(stretch[2]) == key.unit.kind]
    if len(in_the_keys_unit) == 1:
        return in_the_keys_unit
    counted = {(number(given.term), singular(given.role)) for given in instruction.givens}
    others = [
        stretch for stretch in stretches if (number(read_answer(stretch[1]).term), singular(stretch[2])) not in counted
    ]
    return others if len(others) == 1 else []
