"""Operators in words, made into the mathematics that they stand for."""

from collections.abc import Sequence

from misstep.engine.rules.number.order_of_operations import grouped
from misstep.language.vocabulary import Mention, look_up, split_word
from misstep.maths import TooLarge
from misstep.maths.grammar import MAX_DEPTH
from misstep.maths.terms import Add, Div, Mul, Percent, Pow, Sub, Term
from misstep.reading.tokens import Stem, Token

_INFIX = {"+": Add, "-": Sub, "×": Mul, "÷": Div, "^": Pow}


def _split(stem: Stem) -> list[Token]:
    return [
        token._replace(text=word) for token in stem.tokens for word in (split_word(token.text) if token.text else [""])
    ]


def with_operators(stem: Stem) -> tuple[Token, ...]:
    """A stem's tokens, with "3 times 4" as one piece of mathematics."""
    tokens = _split(stem)
    operators: dict[int, Mention] = {}
    for mention in look_up([token.text for token in tokens]):
        if mention.meaning.section == "operators":
            operators.setdefault(mention.places.start, mention)
    if len(operators) > MAX_DEPTH:
        raise TooLarge(f"it has more than {MAX_DEPTH} operations in words")
    merged: list[Token] = []
    row: list[Term] = []
    place = 0
    while place < len(tokens):
        sign, after = (operators[place].meaning.name, operators[place].places.stop) if place in operators else ("", 0)
        following = tokens[after] if sign and after < len(tokens) and tokens[after].is_mathematics else None
        if row and sign in ("^2", "^3", "%"):
            row[-1], place = Percent(row[-1]) if sign == "%" else row[-1] ** int(sign[1]), after
        elif row and sign in _INFIX and following and following.term is not None and not _is_a_rate(tokens, after):
            row, place = [*row, _INFIX[sign](0, 0), following.term], after + 1
        elif sign in ("negative", "-") and following and following.term is not None:
            merged.append(following)
            row, place = [-following.term], after + 1
        else:
            merged.append(token := tokens[place])
            row, place = [token.term] if token.term is not None and token.is_mathematics else [], place + 1
            continue
        merged[-1] = merged[-1]._replace(term=grouped(row, ("^", "×÷", "+-")))
    return tuple(merged)


def _is_a_rate(tokens: Sequence[Token], place: int) -> bool:
    """The 30 of "$45 plus $30 an hour" is not simply added, and nor is the 20% of "£400 plus 20% tax"."""
    if isinstance(tokens[place].term, Percent):
        return bool(tokens[place - 2].unit)
    return bool(tokens[place].unit) and any(
        token.text in ("per", "a", "an", "each", "for") for token in tokens[place + 1 :][:1]
    )
