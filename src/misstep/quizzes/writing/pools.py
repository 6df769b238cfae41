"""The variants of one question that a quiz may draw on."""

from collections.abc import Collection, Iterable
from random import Random

from misstep.exact.handbook import Rule
from misstep.maths import terms as t
from misstep.quizzes.writing.probing import Probe, Solution
from misstep.quizzes.writing.templates import Template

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
        """Find variants, other than the stems that are `taken`. Where few are close to the original, others will do."""
        template, wanted, seen = self.template, 2 * needed + SPARE, set(taken)
        unsuited = []
        for loosely in (False, True):
            for question, solution in template.variants(self._random, TRIES * wanted, loosely=loosely):
                if question.stem not in seen and self._suits(solution):
                    self.probes.append(Probe.of(question, solution, self._also))
                elif question.stem not in seen:
                    unsuited.append((question, solution))
                seen.add(question.stem)
                if len(self.probes) == wanted:
                    return
            if len(self.probes) > needed:
                return
        if self.aims:
            unsuited = [(template.question, template.solution)] * (template.question.stem not in taken)
        unsuited.sort(key=lambda each: len({*each[1].pitfalls} ^ {*template.solution.pitfalls}))
        self.probes += [Probe.of(*each, self._also) for each in unsuited[: needed + 1 - len(self.probes)]]

    def _suits(self, solution: Solution) -> bool:
        if self.aims:
            return any(map(solution.meets, self.aims))
        old = self.template.solution
        return {*solution.pitfalls} == {*old.pitfalls}

    def best(self) -> list[Probe]:
        """The variants on which fewest misconceptions reach the key."""
        fewest = min(len(probe.lucky) for probe in self.probes)
        return [probe for probe in self.probes if len(probe.lucky) == fewest]

    def appeal(self, probe: Probe) -> float:
        """Of variants that tell about as much, prefer small numbers, and those that confuse no misconceptions."""
        size = sum(abs(node.digits).bit_length() for node in probe.solution.term.walk() if isinstance(node, t.Num))
        return 1 / (1 + sum(len(rules) - 1 for _, rules in probe.confused) / 20 + size / 1000)

    def take(self, probe: Probe) -> bool:
        """Remove a variant, and say whether it is fit to ask. Reading is slow, so only those picked are read back."""
        self.probes.remove(probe)
        return self.template.reads_back(probe.question, probe.solution)
