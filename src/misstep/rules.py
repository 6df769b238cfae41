"""All that is needed to write a misconception of your own."""

from misstep.exact import method, misconception
from misstep.exact.handbook import Amount, Number, Op
from misstep.exact.rules import families
from misstep.maths import value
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
    "families",
    "method",
    "misconception",
    "value",
]
