"""The exact reasoner: executable rules, right and wrong, applied to an expression tree."""

from misstep.exact import rules
from misstep.exact.handbook import RULES, method, misconception
from misstep.exact.interpretation import interpret, result_of
from misstep.exact.reasoner import foresee, reason, reason_by_search

__all__ = [
    "RULES",
    "foresee",
    "interpret",
    "method",
    "misconception",
    "reason",
    "reason_by_search",
    "result_of",
    "rules",
]
