"""The exact reasoner: executable rules, right and wrong, applied to an expression tree."""

from misstep.exact import rules
from misstep.exact.foresight import foresee
from misstep.exact.handbook import RULES, method, misconception, tasks
from misstep.exact.interpretation import has_many_answers, interpret, is_built_from_stem
from misstep.exact.reasoner import reason, reason_by_search, reconstruct
from misstep.exact.tree import result_of

__all__ = [
    "RULES",
    "foresee",
    "has_many_answers",
    "interpret",
    "is_built_from_stem",
    "method",
    "misconception",
    "reason",
    "reason_by_search",
    "reconstruct",
    "result_of",
    "rules",
    "tasks",
]
