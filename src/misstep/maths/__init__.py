"""Mathematics as people write it: the expression tree, its grammar, printing and equivalence."""

from misstep.maths.answers import same_answer
from misstep.maths.grammar import parse
from misstep.maths.marking import RIGHT, Marker
from misstep.maths.notation import Notation
from misstep.maths.printing import show
from misstep.maths.spelling import Segment, respell, segments
from misstep.maths.terms import MathsError, Term, TooLarge
from misstep.maths.values import fingerprint, number, value

__all__ = [
    "RIGHT",
    "Marker",
    "MathsError",
    "Notation",
    "Segment",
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
