"""The variants of one question that a quiz may draw on."""

import math
from collections.abc import Collection, Iterable
from random import Random

from misstep.engine.registry import Rule
from misstep.maths import terms as t
from misstep.quizzes.writing.analysis import Probe, Solution
from misstep.quizzes.writing.templates import Template
from misstep.records import Question

SPARE = 6
"""How many more variants than it needs a pool holds, to choose among."""
TRIES = 12
"""Tries at new numbers, for each variant wanted."""


class Pool:
    """Variants that bring out one of the misconceptions that the pool `aims` at.

    A pool with no aims is a teacher's question, whose variants should have the same pitfalls: no more carrying, say.
    """

    def __init__(self, template: Template, seed: int, *, aims: Iterable[Rule] = (), also: Iterable[Rule] = ()) -> None:
        self.template, self.aims, self._also = template, list(aims), tuple(also)
        self._random = Random(repr((seed, template.question.stem)))
        self.probes: list[Probe] = []

    def fill(self, needed: int, taken: Collection[str] = ()) -> None:
        """Find variants, other than the stems that are `taken`. Where few are like the original, others will do."""
        template, wanted, seen = self.template, 2 * needed + SPARE, set(taken)
        unsuited = []
        for loosely in (False, True):
            for question, solution in template.variants(self._random, TRIES * wanted, loosely=loosely):
                if question.stem in seen:
                    continue
                seen.add(question.stem)
                if probe := self._suited(question, solution):
                    self.probes.append(probe)
                else:
                    unsuited.append((question, solution))
                if len(self.probes) == wanted:
                    return
            if len(self.probes) > needed + bool(self.aims):
                return
        if self.aims:  # an example is itself new to the students
            unsuited = [(template.question, template.solution)] * (template.question.stem not in taken)
        unsuited.sort(key=lambda each: len({*each[1].pitfalls} ^ {*template.solution.pitfalls}))
        self.probes += [Probe.of(*each, self._also) for each in unsuited[: max(needed + 1 - len(self.probes), 0)]]

    def _suited(self, question: Question, solution: Solution) -> Probe | None:
        if not self.aims:
            return Probe.of(question, solution) if {*solution.pitfalls} == {*self.template.solution.pitfalls} else None
        if not any(map(solution.meets, self.aims)):
            return None
        probe = Probe.of(question, solution, self._also)
        return probe if any(rule in probe.revealed for rule in self.aims) else None

    def best(self) -> list[Probe]:
        """The variants on which fewest misconceptions reach the key."""
        fewest = min(len(probe.lucky) for probe in self.probes)
        return [probe for probe in self.probes if len(probe.lucky) == fewest]

    def appeal(self, probe: Probe) -> float:
        """Of variants that tell about as much, prefer one that confuses no misconceptions, with numbers that are new
        but of the old size, and a new key."""
        pairs = list(zip(_numbers(self.template.solution), _numbers(probe.solution), strict=True))
        stale = sum(old == new for old, new in pairs) + 5 * (probe.question.key == self.template.question.key)
        drift = sum(abs(math.log2(new / old)) for old, new in pairs if old)
        return 1 / (1 + (sum(len(rules) - 1 for _, rules in probe.confused) + stale / 2 + drift / 4) / 20)

    def take(self, probe: Probe) -> bool:
        """Remove a variant, and say whether it is fit to ask. Reading is slow, so only those picked are read back."""
        self.probes.remove(probe)
        return self.template.reads_back(probe.question, probe.solution)


def _numbers(solution: Solution) -> list[int]:
    return [abs(node.digits) for node in solution.term.walk() if isinstance(node, t.Num)]
