"""What a student has already decided about the rules, within one question.

A student who holds a misconception applies it throughout a path. So a rule that was taken is *held*, and is taken again
without a choice. A rule that was passed over is *declined*, and is not offered again for the same operation. A slip is
neither, since it is decided afresh each time. Each habit has a bit, and a set of habits is an integer.
"""

from collections import defaultdict
from itertools import count

from misstep.engine.registry import Fork, Rule

_BITS: dict[Rule | tuple[Rule, str], int] = defaultdict((1 << place for place in count()).__next__)
"""The bit of a rule that is held, and of a rule that is declined for an operation."""


def holding(rule: Rule) -> int:
    """The habit that is formed by taking a rule."""
    return 0 if rule.misconception.slip else _BITS[rule]


def offer_at(fork: Fork, habits: int, floor: float = 0.0) -> tuple[list[Rule], int]:
    """The rules that are offered at a fork where none is held, and the habits of declining all that apply there.

    A rule whose odds are below `floor` is not tried. It is too rare later on as well, so it need not be declined.
    """
    offered, declined = [], 0
    for rule in fork.rules:
        if rule.misconception.odds >= floor and fork[rule]:
            bit = 0 if rule.misconception.slip else _BITS[rule, fork.term.head]
            declined |= bit
            if not habits & bit:
                offered.append(rule)
    return offered, declined
