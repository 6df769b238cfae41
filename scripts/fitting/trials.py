"""Reading a held-out example with its true key and with a false one, to see when a reader should be believed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from fitting.calibrators import Trial
from fitting.corpus import Example, calculation_of
from fitting.story_examples import Truth
from misstep.problems import Problem
from misstep.reading.kinds.matching import KindMatch, KindMatcher, Models
from misstep.reading.problem import unread_problem
from misstep.reading.readers import kinds, stories
from misstep.reading.stories.story import Story
from misstep.records import Question

UNKNOWN_KINDS = "kinds that were hidden"


def kind_trials(example: Example, models: Models) -> Iterator[Trial]:
    """Teachers also set kinds that Misstep does not know, so an example is read once more with its own kind hidden."""
    wording = example.wording
    cases = [(example.source, has_a_true_key, problem, "") for has_a_true_key, problem in _with_each_key(example)]
    cases += [(UNKNOWN_KINDS, True, wording.problem, wording.label)] if wording.matches else []
    for source, has_a_true_key, problem, hidden in cases:
        matcher = KindMatcher(wording.clues, problem, models, hidden=hidden)
        tried = kinds.tried_matches(matcher)
        reaching = kinds.reaching_by_kind(tried, problem)
        signs = kinds.signs(reaching[0], reaching, tried, matcher) if reaching else None
        is_true = has_a_true_key and bool(reaching) and _is_true(reaching[0][0], example)
        yield Trial(source, wording.problem.question.stem, has_a_true_key, signs, is_true)


def story_trials(example: Example, models: Models, network: dict) -> Iterator[Trial]:
    if example.story is None:
        yield Trial(example.source, example.wording.problem.question.stem, True, None)
        return
    story = Story(example.story.operands, example.story.features, network, signed=example.story.signed)
    context = stories.context_of(KindMatcher(example.wording.clues, example.wording.problem, models))
    for has_a_true_key, problem in _with_each_key(example):
        target = stories.target_of(problem)
        calculations = story.calculations(target) if target else []
        signs = [*story.signs(calculations, target), *context] if calculations else None
        is_true = has_a_true_key and bool(calculations) and example.story.is_true(calculations[0].found, story.operands)
        yield Trial(example.source, example.wording.problem.question.stem, has_a_true_key, signs, is_true)


def false_key(question: Question, truth: Truth | None) -> str:
    """What another last operation gives, or failing that the key with its first number changed."""
    if amounts := truth and truth.wrong_amounts():
        return re.sub(r"\d[\d,.]*(?: ?/ ?\d+)?", f"{Random(question.stem).choice(amounts):.0f}", question.key, count=1)
    return re.sub(r"\d+", lambda digits: str(int(digits[0]) + 1), question.key, count=1)


def _with_each_key(example: Example) -> Iterator[tuple[bool, Problem]]:
    """The example with its true key, and with a false one."""
    problem = example.wording.problem
    yield True, problem
    if (key := false_key(problem.question, example.story and example.story.truth)) != problem.question.key:
        yield False, unread_problem(replace(problem.question, key=key), example.wording.clues, key)


def _is_true(match: KindMatch, example: Example) -> bool:
    """Whether a match is of the example's own kind, or does the same calculation.

    A kind that does the same calculation may still describe it wrongly, as "the area" does for rows of chairs. Such
    matches count as true only half of the time, so that the wording must speak for them too.
    """
    wording = example.wording
    if match.kind.name == wording.label:
        return True
    calculation, truth = calculation_of(match, wording.problem), example.story and example.story.truth
    return bool(calculation and truth) and truth.agrees_with(Truth(calculation)) and len(wording.clues.tokens) % 2 == 0
