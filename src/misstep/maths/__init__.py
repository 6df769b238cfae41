"""Mathematics as people write it: the expression tree, its grammar, printing and equivalence."""

from misstep.maths.answers import same_answer
from misstep.maths.equivalence import fingerprint
from misstep.maths.grammar import parse
from misstep.maths.latex import segments
from misstep.maths.printing import show
from misstep.maths.spelling import respell
from misstep.maths.terms import MathsError, Term, TooLarge
from misstep.maths.values import number, value

__all__ = [
    "MathsError",
    "Term",
    "TooLarge",
    "fingerprint",
    "number",
    "parse",
    "respell",
    "same_answer",
    "segments",
    "show",
    "value",
]
