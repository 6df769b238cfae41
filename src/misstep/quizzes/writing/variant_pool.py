"""The variants of one question that a quiz may choose from."""

import math
from collections.abc import Collection, Iterable, Iterator
from random import Random

from misstep.engine.registry import Rule
from misstep.quizzes.writing.analysis import AnalysedQuestion, Solution
from misstep.quizzes.writing.plan_templates import template_of
from misstep.quizzes.writing.slots import CannotVaryError
from misstep.quizzes.writing.templates import Template
from misstep.quizzes.writing.term_numbers import digits_in
from misstep.reading import read_problem
from misstep.records import Question

SPARE_VARIANTS = 6
"""A pool looks for twice as many variants as the quiz needs from it, and this many more, so that there is a choice."""
TRIES_PER_VARIANT = 12


class VariantPool:
    """Variants of one question, each of which reveals one of the misconceptions in `targets`.

    A pool without targets is for a teacher's own question. Its variants should have the same pitfalls as the original,
    so that a sum with no carrying gains none. `extra_rules` are tried on each variant besides its own pitfalls.
    """

    def __init__(
        self, template: Template, seed: int, *, targets: Iterable[Rule] = (), extra_rules: Iterable[Rule] = ()
    ) -> None:
        self.template = template
        self.targets = list(targets)
        self.variants: list[AnalysedQuestion] = []
        self._extra_rules = tuple(extra_rules)
        self._random = Random(repr((seed, template.question.stem)))

    def fill(self, needed: int, old_stems: Collection[str] = ()) -> None:
        """Finds variants whose stems are not among `old_stems`.

        If too few are suitable, larger numbers are tried. If there are still too few, a pool with targets adds its
        original question, and a teacher's pool adds the variants whose pitfalls differ least from the original's.
        """
        template, wanted, seen = self.template, 2 * needed + SPARE_VARIANTS, set(old_stems)
        enough = needed + (2 if self.targets else 1)
        unsuitable = []
        for loosely in (False, True):
            for question, solution in template.variants(self._random, TRIES_PER_VARIANT * wanted, loosely=loosely):
                if question.stem in seen:
                    continue
                seen.add(question.stem)
                if variant := self._analysed_if_suitable(question, solution):
                    self.variants.append(variant)
                else:
                    unsuitable.append((question, solution))
                if len(self.variants) == wanted:
                    return
            if len(self.variants) >= enough:
                return
        if not self.targets:
            fallbacks = sorted(unsuitable, key=lambda unsuited: len(self._changed_pitfalls(unsuited[1])))
        elif template.question.stem not in old_stems:  # A rule's example is itself new to the students.
            fallbacks = [(template.question, template.solution)]
        else:
            fallbacks = []
        missing = max(needed + 1 - len(self.variants), 0)
        for question, solution in fallbacks[:missing]:
            self.variants.append(AnalysedQuestion.of(read_problem(question), solution, self._extra_rules))

    def best_variants(self) -> list[AnalysedQuestion]:
        """The variants on which the fewest misconceptions reach the key."""
        fewest = min(len(variant.lucky) for variant in self.variants)
        return [variant for variant in self.variants if len(variant.lucky) == fewest]

    def sound_variants(self) -> Iterator[AnalysedQuestion]:
        """The variants whose stems are read as they were meant, in order of preference."""
        for variant in sorted(self.variants, key=self.preference, reverse=True):
            if self.template.reads_back(variant.question, variant.solution):
                yield variant

    def preference(self, variant: AnalysedQuestion) -> float:
        """A factor of at most 1, which decides between variants that are about equally informative.

        It is lower for a variant that confuses misconceptions, that repeats the old numbers or the old key, or whose
        numbers are far from the old ones in size.
        """
        # The rules may read a variant of a planned question in their own way, with more numbers or fewer.
        changes = list(zip(digits_in(self.template.solution.term), digits_in(variant.solution.term), strict=False))
        confusions = sum(len(rules) - 1 for _, rules in variant.confused)
        repeats = sum(old == new for old, new in changes)
        if variant.question.key == self.template.question.key:
            repeats += 5
        size_change = sum(abs(math.log2(new / old)) for old, new in changes if old and new)
        return 1 / (1 + (confusions + repeats / 2 + size_change / 4) / 20)

    def _analysed_if_suitable(self, question: Question, solution: Solution) -> AnalysedQuestion | None:
        if not self.targets:
            return (
                None
                if self._changed_pitfalls(solution)
                else AnalysedQuestion.of(self.template.as_meant(question, solution), solution)
            )
        if not any(map(solution.is_affected_by, self.targets)):
            return None
        variant = AnalysedQuestion.of(self.template.as_meant(question, solution), solution, self._extra_rules)
        return variant if any(rule in variant.revealed for rule in self.targets) else None

    def _changed_pitfalls(self, solution: Solution) -> set[Rule]:
        return set(solution.pitfalls) ^ set(self.template.solution.pitfalls)


def pool_for(
    question: Question, seed: int, *, targets: Iterable[Rule] = (), extra_rules: Iterable[Rule] = ()
) -> VariantPool | None:
    """A question's pool, or None if it has no trusted reading."""
    try:
        return VariantPool(template_of(read_problem(question)), seed, targets=targets, extra_rules=extra_rules)
    except CannotVaryError:
        return None
