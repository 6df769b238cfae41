"""What a stem asks of its answer: from the grammar of instructions, and from how the key relates to the stem."""

from collections.abc import Iterator
from dataclasses import replace

from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.maths.answers import Answer
from misstep.maths.equivalence import are_equal
from misstep.maths.units import Unit, known_unit, unit_named
from misstep.maths.values import is_rational
from misstep.problems.forms import is_a_product, is_in_form, is_worked_out
from misstep.problems.instruction import Form, Given, Instruction, Subject
from misstep.problems.key import Key, Kind
from misstep.problems.words import singular
from misstep.reading.clues import Clues
from misstep.reading.wording import Wording

WORDS_IN_A_STORY = 15

_CLOCKS = {12: Form.TWELVE_HOUR_CLOCK, 24: Form.TWENTY_FOUR_HOUR_CLOCK}
_WORDED_FORMS = [form for form in Form if form not in (Form.SAME_NUMBERS, Form.SAME_UNIT, *_CLOCKS.values())]
_POWERS = {"area": 2, "volume": 3}


def read_instruction(clues: Clues) -> Instruction:
    """What the stem's words say."""
    wording = clues.wording
    clocks = (number(hours) for places in wording.matches("clock") for hours in wording.operands(places))
    forms = {form for form in _WORDED_FORMS if wording.has(form)} | {
        _CLOCKS[int(n)] for n in clocks if n in _CLOCKS and n
    }
    asked_units = {
        word.unit for places in wording.matches("asked_unit") for word in wording.words[places.start : places.stop]
    } - {None}
    unit = asked_units.pop() if len(asked_units) == 1 else None
    lone_letters = (token.term for token in clues.tokens if token.text and token.term is not None)
    picks = _picks(wording)
    return Instruction(
        forms=frozenset(forms),
        subjects=frozenset(subject for subject in Subject if wording.has(subject)) | _subjects_shown(clues),
        mathematics=tuple(clues.terms),
        givens=tuple(_givens(clues)),
        unknowns=frozenset(letter.name for term in (*clues.terms, *lone_letters) for letter in t.letters(term)),
        words=frozenset(singular(token.text) for token in clues.tokens if token.text.isalpha()),
        unit=unit,
        units=frozenset([unit] if unit else _possible_units(clues)),
        is_ordered=True if wording.has("ordered") else False if wording.has("unordered") else None,
        is_story=sum(token.text.isalpha() for token in clues.tokens) >= WORDS_IN_A_STORY,
        has_decimal_commas=clues.has_decimal_commas,
        is_open=_is_open(wording),
        picks=picks,
        needs_options=picks and wording.has("of_the_options"),
    )


def with_forms_from_the_key(instruction: Instruction, key: Key) -> Instruction:
    """Where the stem already holds the key's value, the key's form is what is asked for, whatever the words."""
    forms = set(instruction.forms)
    for piece in _pieces(instruction):
        if piece != key.value and are_equal(piece, key.value):
            forms.update(_forms_of_a_rewriting(piece, key.value, instruction))
    written = [given for given in instruction.givens if not given.spare]
    is_a_conversion = (
        len(written) == 1
        and t.is_number(written[0].term)
        and key.unit
        and Answer(*written[0][:2]).fingerprint == Answer(key.value, key.unit).fingerprint
    )
    if is_a_conversion or (instruction.unit and key.unit in (None, instruction.unit) and key.kind is Kind.NUMBER):
        forms.add(Form.SAME_UNIT)
    return replace(instruction, forms=frozenset(forms))


def _forms_of_a_rewriting(piece: Term, key: Term, instruction: Instruction) -> Iterator[Form]:
    if isinstance(key, t.Ratio) or (isinstance(key, t.Frac) and isinstance(piece, t.Frac) and t.is_number(piece)):
        is_simplified = not is_in_form(piece, key, [Form.SIMPLEST])
        yield from (Form.KIND_OF_NUMBER, Form.SIMPLEST if is_simplified else Form.SAME_NUMBERS)
    elif is_rational(key):
        if is_worked_out(piece) and sum(not given.spare for given in instruction.givens) == 1:
            yield from (
                [Form.STANDARD_FORM] if isinstance(piece, t.Mul | t.Pow) else [Form.STANDARD_FORM, Form.KIND_OF_NUMBER]
            )
    elif is_a_product(key) and (not is_a_product(piece) or Form.FACTORISED in instruction.forms):
        yield Form.FACTORISED
    elif Form.EXPANDED not in instruction.forms:  # "Expand" alone does not ask for like terms to be collected.
        yield Form.SIMPLEST
        if isinstance(key, t.Add | t.Sub) and any(isinstance(node, t.Pow) and node.left.parts for node in key.walk()):
            yield Form.COMPLETED_SQUARE
        if isinstance(piece, t.Add | t.Sub):
            yield Form.SINGLE_FRACTION
        if is_a_product(piece) and not isinstance(key, t.Frac):
            yield Form.EXPANDED


def _pieces(instruction: Instruction) -> Iterator[Term]:
    """The stem's expressions, with each side of an equation as one."""
    for piece in instruction.mathematics:
        yield from t.links(piece) if piece.head == "=" else [piece]


def _picks(wording: Wording) -> bool:
    """Whether the stem asks "which". In "It costs £84, which is twice as much. Find…", the word asks nothing."""
    words = [word.text for word in wording.words]
    for places in wording.matches("which"):
        end = next((place for place in range(places.stop, len(words)) if words[place] in (".", "?")), len(words))
        if words[places.start] != "," or end + 1 >= len(words) or words[end] == "?":
            return True
    return False


def _is_open(wording: Wording) -> bool:
    """A later sentence can make the answer unique after all, as "What is the probability?" does for "Pick a card"."""
    definite = [places.start for places in wording.matches("definite")]
    if wording.has("modal") and not definite:
        return True
    last_definite = max(map(wording.sentence_of, definite), default=0)
    open_sentences = {wording.sentence_of(places.stop - 1) for places in wording.matches("open")}
    if open_sentences and wording.has("calculate"):
        open_sentences -= {wording.sentence_of(places.stop - 1) for places in wording.matches("bare_form")}
    return any(sentence >= last_definite for sentence in open_sentences)


def _subjects_shown(clues: Clues) -> frozenset[Subject]:
    """The subjects that the stem's mathematics shows, whatever its words."""
    nodes = [node for term in clues.terms for node in term.walk()]
    shown = {
        Subject.POINT: any(isinstance(node, t.Point) for node in nodes),
        Subject.PERCENTAGE: any(isinstance(node, t.Percent) and t.is_blank(node) for node in nodes),
    }
    return frozenset(subject for subject, is_shown in shown.items() if is_shown)


def _givens(clues: Clues) -> Iterator[Given]:
    for quantity in clues.quantities:
        following = clues.tokens[quantity.places.stop : quantity.places.stop + 1]
        role = following[0].text if following and following[0].text.isalpha() else ""
        yield Given(quantity.term, quantity.unit, role, quantity.spare)


def _possible_units(clues: Clues) -> set[Unit]:
    """The units that the stem names, and those of an area or a volume in its lengths."""
    named = {token.unit for token in clues.tokens if token.unit}
    named |= {unit for token in clues.tokens if len(token.text) > 1 and (unit := known_unit(token.text))}
    lengths = {unit for unit in named if unit.kind.endswith("length")}
    implied = {
        unit_named(f"{unit.name}^{power}") for unit in lengths for cue, power in _POWERS.items() if clues.has(cue)
    }
    return (named - lengths if clues.wording.has("asks_for_an_area") else named) | implied
