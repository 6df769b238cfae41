"""The solution of a story that has no plan: one calculation to a line, with each number in the story's own words."""

import re
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from misstep.engine.working.notation import labelled, latex
from misstep.maths import Term, show, value
from misstep.maths import terms as t
from misstep.records import Step

MOST_WORDS = 3
_QUANTITY = re.compile(r"(?<![\w./\\{])(?P<currency>[£$€]?)(?P<digits>\d+(?:,\d{3})*(?:\.\d+)?)(?![\w%/:}]|[.,]\d)")
_WORDS_AFTER = re.compile(rf"(?: [a-z]+\b(?!['’-])){{1,{MOST_WORDS}}}")
_JOINING_WORDS = "and|or|but|so|if|when|before|after|until|while|because|that|which|who|then|how|what|where"
_NEW_CLAUSE = re.compile(rf" (?:{_JOINING_WORDS}|his|her|its|their|is|are|was|were|has|have|had|will)\b")
_LOOSE_END = re.compile(r"(?: (?:a|an|the|each|of|in|on|at|to|for|from|with|by|per|as|than|every|into|over))+$")
_ONE = t.Whole(1)


def story_working(stem: str, calculation: Term) -> tuple[Step, ...]:
    """Steps that work a calculation out. There are none unless it has only the four operations, on numbers."""
    steps: dict[Term, Step] = {}
    # A number that is used twice may be the story's in one place and its "triple" in the other.
    uses = Counter(value(node) for node in calculation.walk() if isinstance(node, t.Num))
    phrases = {amount: phrase for amount, phrase in _phrases(stem).items() if uses[amount] == 1}

    def worked_out(term: Term) -> Term:
        if not isinstance(term, t.Binary):
            return term
        done = term.with_parts(*map(worked_out, term.parts))
        result = _written_like(done)
        said = _sentence(
            done, [phrases if given is part else {} for given, part in zip(term.parts, done.parts, strict=True)]
        )
        steps[term] = Step(labelled(said, rf"\({latex(done)} = {latex(result)}\)"), show(result))
        return result

    nodes = [node for node in calculation.walk() if not t.is_number(node) and not isinstance(node, t.Percent)]
    if not nodes or not all(isinstance(node, t.Add | t.Sub | t.Mul | t.Div) for node in nodes):
        return ()
    worked_out(calculation.rewrite(_multiplied_out))
    return tuple(steps.values())


def _multiplied_out(node: Term) -> Term:
    """An amount times (1 + k) as the amount plus k times it, which is how a story tells it. Likewise for (1 − k)."""
    if isinstance(node, t.Mul):
        for amount, factor in (node.parts, node.parts[::-1]):
            if isinstance(factor, t.Add | t.Sub) and factor.left == _ONE and not isinstance(factor.right, t.Binary):
                return factor.with_parts(amount, factor.right * amount)
    return node


def _written_like(calculation: Term) -> Term:
    """A calculation's value: a fraction if it is made of fractions or never ends, and otherwise a decimal."""
    amount = value(calculation)
    has_fractions = any(isinstance(part, t.Frac | t.Mixed) for part in calculation.parts)
    has_decimals = any(isinstance(part, t.Dec) for part in calculation.parts)
    return t.as_term(amount) if has_fractions and not has_decimals else t.as_decimal(amount)


def _sentence(calculation: Term, phrases: list[Mapping[Fraction, str]]) -> str:
    """What a calculation does. `phrases` has, for each operand, the story's words for the numbers that it may be."""
    first, second = (
        own.get(value(part), rf"\({latex(part)}\)") if isinstance(part, t.Num) else rf"\({latex(part)}\)"
        for part, own in zip(calculation.parts, phrases, strict=True)
    )
    match calculation:
        case t.Add():
            return f"Add {first} and {second}"
        case t.Sub():
            return f"Take {second} from {first}"
        case t.Mul(t.Frac() | t.Percent(), _):
            return f"Find {first} of {second}"
        case t.Mul(_, t.Frac() | t.Percent()):
            return f"Find {second} of {first}"
        case t.Mul():
            return f"Multiply {first} by {second}"
    return f"Divide {first} by {second}"


def _phrases(stem: str) -> dict[Fraction, str]:
    """Each number that the stem has once, quoted with the few words after it, such as "$15 a month"."""
    matches = [(Fraction(match["digits"].replace(",", "")), match) for match in _QUANTITY.finditer(stem)]
    counts = Counter(amount for amount, _ in matches)
    phrases = {}
    for amount, match in matches:
        after = _WORDS_AFTER.match(stem, match.end())
        words = _LOOSE_END.sub("", _NEW_CLAUSE.split(after[0])[0]) if after else ""
        # Small numbers may also be the story's "twice" or "half", or a constant.
        if counts[amount] == 1 and amount > 2 and (words or match["currency"]):
            phrases[amount] = f"“{match[0]}{words}”" if words else match[0]
    return phrases
