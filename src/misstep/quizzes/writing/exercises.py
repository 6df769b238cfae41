"""The questions that one of the curriculum's exercises can be asked as, best first."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, zip_longest
from random import Random

from misstep.engine.library import entries
from misstep.problems import Problem
from misstep.quizzes.curriculum import Exercise
from misstep.quizzes.writing.analysis import AnalysedQuestion
from misstep.quizzes.writing.key_style import with_superscripts
from misstep.quizzes.writing.plan_templates import template_of
from misstep.quizzes.writing.slots import CannotVaryError
from misstep.quizzes.writing.templates import Template
from misstep.quizzes.writing.term_numbers import sizes_in
from misstep.reading import read_problem
from misstep.records import Question

COMPARED = 4
"""Variants are made this many at a time, and the one that tells most misconceptions apart is asked first."""
FEW = 3
"""A model question gets harder numbers only if it must give more questions than this."""
TRIES = 40
"""So many sets of numbers are tried for each question that is needed."""


def written_questions(exercise: Exercise) -> list[Question]:
    """The exercise as it is written: its model question, or its examples from the library."""
    if exercise.model:
        return [exercise.model]
    examples = entries()[exercise.kind].examples
    chosen = (examples[number - 1] for number in exercise.examples)
    return [Question(with_superscripts(example.stem), with_superscripts(example.key)) for example in chosen]


def questions_for(exercise: Exercise, concept: str, random: Random, *, needed: int = 1) -> Iterator[Question]:
    """A model question gets new numbers first. The library's stories get them last, since theirs are realistic."""
    written = [replace(question, concept=concept) for question in written_questions(exercise)]
    random.shuffle(written)
    tries = TRIES * needed
    if exercise.gets_new_numbers:
        yield from _variants(written[0], exercise.kept, random, tries, loosely=False)
    yield from written
    if exercise.kind or (exercise.gets_new_numbers and needed > FEW):
        variants = (
            _variants(question, exercise.kept, random, tries, loosely=not exercise.kind) for question in written
        )
        yield from (variant for in_turn in zip_longest(*variants) for variant in in_turn if variant)


def _variants(
    question: Question, kept: Collection[Fraction], random: Random, tries: int, *, loosely: bool
) -> Iterator[Question]:
    """The question with other numbers. Unless `loosely`, they are no harder and allow the same mistakes."""
    with suppress(CannotVaryError):
        template = template_of(read_problem(question))
        template.keep(kept)
        problems = (
            (template.as_meant(variant, solution), solution)
            for variant, solution in template.variants(random, tries, loosely=loosely)
            if loosely or set(solution.pitfalls) == set(template.solution.pitfalls)
        )
        longest_key = math.inf if loosely else _key_length(read_problem(template.question))
        analysed = (
            AnalysedQuestion.of(problem, solution)
            for problem, solution in problems
            if _key_length(problem) <= longest_key
        )
        while batch := list(islice(analysed, COMPARED)):
            yield from _most_informative_first(batch, template)


def _most_informative_first(variants: Iterable[AnalysedQuestion], template: Template) -> Iterator[Question]:
    for variant in sorted(variants, key=lambda variant: (len(variant.lucky), len(variant.confused))):
        if template.reads_back(variant.question, variant.solution):
            yield variant.question


def _key_length(problem: Problem) -> int:
    """How many digits the key's largest number has before its point."""
    return max((len(str(int(size))) for size in sizes_in(problem.key.term)), default=0)
