"""All that is needed to write a misconception of your own."""

from misstep.engine.advice import advise
from misstep.engine.notes import calculated, noted
from misstep.engine.registry import Amount, Number, Op, method, misconception
from misstep.engine.rules import families
from misstep.maths import MathsError, value
from misstep.maths.terms import (
    Add,
    Dec,
    Div,
    Frac,
    Mixed,
    Mul,
    Neg,
    Num,
    Percent,
    Pow,
    Rel,
    Root,
    Sub,
    Sym,
    Term,
    Whole,
)

__all__ = [
    "Add",
    "Amount",
    "Dec",
    "Div",
    "Frac",
    "MathsError",
    "Mixed",
    "Mul",
    "Neg",
    "Num",
    "Number",
    "Op",
    "Percent",
    "Pow",
    "Rel",
    "Root",
    "Sub",
    "Sym",
    "Term",
    "Whole",
    "advise",
    "calculated",
    "families",
    "method",
    "misconception",
    "noted",
    "value",
]
