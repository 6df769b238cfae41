"""Reviews a teacher's own questions: which misconceptions they miss or confuse, and which numbers would do better."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from misstep.engine.paths import reason
from misstep.engine.registry import Rule
from misstep.maths import Term, fingerprint
from misstep.maths.terms import Word
from misstep.problems import RIGHT, Problem
from misstep.problems.key import Kind
from misstep.quizzes.writing.analysis import AnalysedQuestion, Solution, common
from misstep.quizzes.writing.plan_templates import template_of
from misstep.quizzes.writing.slots import CannotVaryError
from misstep.quizzes.writing.templates import Template
from misstep.reading import read_problem
from misstep.records import Misconception, Question

# These limits keep a review to a small part of a run's time.
MAX_REVIEWED = 20
MAX_IMPROVED = 8
"""Better numbers are looked for in at most this many questions."""
MAX_TRIES = 24
"""At most this many sets of numbers of the old size are tried for one question, and as many larger ones."""
MOVE_BUDGET = 400
"""About this many moves, right and wrong, are worked out on the variants of one question."""
ENOUGH_IMPROVEMENTS = 3
"""The search for better numbers stops when it has found this many variants that improve on the question."""


@dataclass(frozen=True, slots=True)
class Review:
    """The flaws of one question. Its `number` counts from 1.

    `lucky` lists the misconceptions that reach its key. `confused` pairs a wrong answer with the misconceptions that
    all give it. `unexplained` lists the teacher's options that no rule reaches, and `also_right` lists those that
    equal the key. `better` is the question with other numbers, and `mended` holds the misconceptions that it no longer
    misses or confuses.
    """

    number: int
    question: Question
    lucky: tuple[Misconception, ...] = ()
    confused: tuple[tuple[str, tuple[Misconception, ...]], ...] = ()
    unexplained: tuple[str, ...] = ()
    also_right: tuple[str, ...] = ()
    better: Question | None = None
    mended: frozenset[Misconception] = frozenset()

    @property
    def is_flawed(self) -> bool:
        return bool(self.lucky or self.confused or self.unexplained or self.also_right)


@dataclass(frozen=True, slots=True)
class Reviews:
    """The reviews of the flawed questions. `sound` counts the others, and `unread` those without a trusted reading."""

    flawed: tuple[Review, ...]
    sound: int
    unread: int

    @property
    def looked_at(self) -> int:
        return len(self.flawed) + self.sound + self.unread


class _Reviewable(NamedTuple):
    number: int
    problem: Problem
    template: Template
    analysed: AnalysedQuestion


def review(questions: Sequence[Question], *, seed: int = 0) -> Reviews:
    """Reviews the first `MAX_REVIEWED` questions, and looks for better numbers for those with the worst flaws."""
    questions = questions[:MAX_REVIEWED]
    reviewables = []
    for number, question in enumerate(questions, 1):
        problem = read_problem(question)
        try:
            template = template_of(problem)
        except CannotVaryError:
            continue
        if not (template.why_fixed and problem.need_for_options):
            analysed = AnalysedQuestion.of(problem, template.solution)
            reviewables.append(_Reviewable(number, problem, template, analysed))
    improvable = [reviewable for reviewable in reviewables if not reviewable.template.why_fixed]
    improvable.sort(key=lambda reviewable: -_flaw_score(reviewable.analysed, original=reviewable.analysed))
    better = {
        number: _better_variant(template, analysed, seed) for number, _, template, analysed in improvable[:MAX_IMPROVED]
    }
    reviews = [
        _review_of(number, problem, analysed, better.get(number)) for number, problem, _, analysed in reviewables
    ]
    flawed = tuple(reviewed for reviewed in reviews if reviewed.is_flawed)
    return Reviews(flawed, sound=len(reviews) - len(flawed), unread=len(questions) - len(reviews))


def _review_of(number: int, problem: Problem, analysed: AnalysedQuestion, better: AnalysedQuestion | None) -> Review:
    mended = _mended(analysed, better) if better else set()
    # A misconception that is not triggered only counts as a flaw if other numbers or another order would trigger it.
    untriggered = [
        rule for rule, depends_on_order in analysed.solution.untriggered.items() if depends_on_order or rule in mended
    ]
    return Review(
        number,
        problem.question,
        lucky=_misconceptions([*analysed.lucky, *untriggered]),
        confused=tuple((problem.notation(answer), _misconceptions(rules)) for answer, rules in _confusions(analysed)),
        unexplained=_unexplained_options(problem, analysed),
        also_right=tuple(filter(problem.marker.is_right, problem.question.distractors)),
        better=better.question if better else None,
        mended=frozenset(_misconceptions(mended)),
    )


def _unexplained_options(problem: Problem, analysed: AnalysedQuestion) -> tuple[str, ...]:
    """The teacher's options that no path reaches. Those in words, such as "None of the above", need no path."""
    marker = problem.marker
    explained = {RIGHT, *(answer for answers in analysed.answers.values() for answer in answers)}
    options = [
        option
        for option in problem.question.distractors
        if marker.identity(option) not in explained
        and (marker.key.kind is Kind.NUMERAL or not isinstance(marker.read(option).term, Word))
    ]
    if not options:  # Listing the paths with several mistakes is slow, so it is done only when it is needed.
        return ()
    reached = {path.identity for path in reason(read_problem(problem.question)).paths}
    return tuple(option for option in options if marker.identity(option) not in reached)


def _better_variant(template: Template, original: AnalysedQuestion, seed: int) -> AnalysedQuestion | None:
    """The least flawed variant that mends a misconception and is less flawed than the original, if one is found."""
    original_score = _flaw_score(original, original=original)
    if not original_score:
        return None
    moves_per_variant = original.solution.length * (1 + len(original.answers))
    max_analysed = max(MOVE_BUDGET // moves_per_variant, 1)
    tries = min(MAX_TRIES, 4 * max_analysed)
    random = Random(repr((seed, original.question.stem)))
    variants = chain.from_iterable(template.variants(random, tries, loosely=loosely) for loosely in (False, True))
    missed, confused = _missed(original), _confused_rules(original)
    promising = (
        AnalysedQuestion.of(template.as_meant(question, solution), solution)
        for question, solution in variants
        if confused or any(_gives_wrong_result(rule, solution) for rule in missed)
    )
    scores = {}
    for variant in islice(promising, max_analysed):
        score = _flaw_score(variant, original=original)
        if score < original_score and _mended(original, variant):
            scores[variant] = score
            if len(scores) == ENOUGH_IMPROVEMENTS or score == 0:
                break
    best_first = sorted(scores, key=scores.__getitem__)
    return next((variant for variant in best_first if template.reads_back(variant.question, variant.solution)), None)


def _gives_wrong_result(rule: Rule, solution: Solution) -> bool:
    right = solution.result and fingerprint(solution.result)
    return any(fingerprint(result) != right for result in solution.results_with(rule))


def _confusions(analysed: AnalysedQuestion) -> list[tuple[Term, list[Rule]]]:
    """Each wrong answer that several common misconceptions share, with those misconceptions."""
    return [(answer, likely) for answer, rules in analysed.confused if len(likely := common(rules)) > 1]


def _confused_rules(analysed: AnalysedQuestion) -> set[Rule]:
    return {rule for _, rules in _confusions(analysed) for rule in rules}


def _should_reveal(analysed: AnalysedQuestion) -> set[Rule]:
    """The misconceptions that a question of this kind should reveal, given the right numbers."""
    untriggered = (rule for rule, depends_on_order in analysed.solution.untriggered.items() if not depends_on_order)
    return {*analysed.lucky, *common(analysed.revealed), *untriggered}


def _missed(analysed: AnalysedQuestion) -> set[Rule]:
    return _should_reveal(analysed).difference(analysed.revealed)


def _mended(original: AnalysedQuestion, variant: AnalysedQuestion) -> set[Rule]:
    """The misconceptions that a variant reveals, and that the original misses or that only the original confuses."""
    no_longer_confused = _confused_rules(original) - _confused_rules(variant)
    return (_missed(original) | no_longer_confused).intersection(variant.revealed)


def _flaw_score(variant: AnalysedQuestion, *, original: AnalysedQuestion) -> float:
    """The total odds of the misconceptions that a variant misses or confuses.

    A missed one counts twice, since earning the mark does more harm than being taken for another misconception.
    """
    missed = {*variant.lucky, *_should_reveal(original)}.difference(variant.revealed)
    return math.fsum(rule.misconception.odds for rule in (*missed, *missed, *_confused_rules(variant)))


def _misconceptions(rules: Iterable[Rule]) -> tuple[Misconception, ...]:
    """The rules' misconceptions, commonest first."""
    return tuple(rule.misconception for rule in sorted(rules, key=lambda rule: (-rule.misconception.odds, rule.id)))
