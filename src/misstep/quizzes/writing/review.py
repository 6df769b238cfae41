"""A teacher's own questions, judged by what they can and cannot show."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, starmap
from random import Random

from misstep.engine.paths import reason
from misstep.engine.registry import Rule
from misstep.maths import Term, fingerprint
from misstep.maths.terms import Word
from misstep.problems import RIGHT, Problem
from misstep.quizzes.writing.analysis import Probe, Solution
from misstep.quizzes.writing.slots import Fixed
from misstep.quizzes.writing.templates import Template
from misstep.reading import read_problem
from misstep.reading.problem import has_many_answers
from misstep.records import Misconception, Question

MOST_REVIEWED = 20
MOST_IMPROVED = 8
TRIES = 24
MOVES = 400
"""The bounds that keep a review to a small part of a run: questions, those given other numbers, and for each of those
the tries, and the moves that misconceptions may make on them."""
ENOUGH = 3
COMMON = 0.05
"""The odds from which a misconception is worth changing a question for."""


@dataclass(frozen=True, slots=True)
class Review:
    """What is amiss with one question, whose `number` counts from 1.

    `lucky` misconceptions reach its key. Those in a group of `confused` all give that group's answer. `unexplained`
    are the teacher's options that no rule reaches, and `also_right` those that equal the key. `better` is the question
    with numbers that mend the misconceptions in `mended`.
    """

    number: int
    question: Question
    lucky: tuple[Misconception, ...] = ()
    confused: tuple[tuple[str, tuple[Misconception, ...]], ...] = ()
    unexplained: tuple[str, ...] = ()
    also_right: tuple[str, ...] = ()
    better: Question | None = None
    mended: frozenset[Misconception] = frozenset()


@dataclass(frozen=True, slots=True)
class Reviews:
    """The questions with something amiss, how many had nothing, and how many were not read surely enough to say."""

    flawed: tuple[Review, ...]
    sound: int
    unread: int

    @property
    def looked_at(self) -> int:
        return len(self.flawed) + self.sound + self.unread


def review(questions: Sequence[Question], *, seed: int = 0) -> Reviews:
    """Review the first `MOST_REVIEWED` questions. Better numbers are sought for those with the commonest flaws."""
    read = []
    for number, question in enumerate(questions[:MOST_REVIEWED], 1):
        found = read_problem(question)
        try:
            template = Template(found)
        except Fixed:
            continue
        if not (template.fixed and has_many_answers(question.stem)):
            read.append((number, found, template, Probe.of(found.question, template.solution)))
    improvable = sorted((each for each in read if not each[2].fixed), key=lambda each: -_harm(each[3], each[3]))
    better = {number: _better(template, probe, seed) for number, _, template, probe in improvable[:MOST_IMPROVED]}
    reviews = [_review(number, found, probe, better.get(number)) for number, found, _, probe in read]
    flawed = tuple(each for each in reviews if each.lucky or each.confused or each.unexplained or each.also_right)
    return Reviews(flawed, len(read) - len(flawed), min(len(questions), MOST_REVIEWED) - len(read))


def _review(number: int, found: Problem, probe: Probe, better: Probe | None) -> Review:
    mended = _mended(probe, better) if better else set()
    # A mistake that has no chance to happen here is no flaw in the question, unless other numbers would give it one.
    unnoticed = [rule for rule, by_order in probe.solution.unnoticed.items() if by_order or rule in mended]
    return Review(
        number,
        found.question,
        lucky=_named([*probe.lucky, *_common(unnoticed)]),
        confused=tuple((found.notation(answer), _named(rules)) for answer, rules in _confusions(probe)),
        unexplained=_unexplained(found, probe),
        also_right=tuple(filter(found.marker.is_right, found.question.distractors)),
        better=better.question if better else None,
        mended=frozenset(_named(mended)),
    )


def _unexplained(found: Problem, probe: Probe) -> tuple[str, ...]:
    """Options in words, such as "None of the above", are not the results of working."""
    marker, single = found.marker, {RIGHT, *(each for answers in probe.answers.values() for each in answers)}
    options = [
        each
        for each in found.question.distractors
        if marker.identity(each) not in single and (marker.is_numeral or not isinstance(marker.read(each).term, Word))
    ]
    reached = {path.identity for path in reason(read_problem(found.question)).paths} if options else set()
    return tuple(each for each in options if marker.identity(each) not in reached)


def _better(template: Template, old: Probe, seed: int) -> Probe | None:
    """The variant that does least harm, if it mends something and does less than the question."""
    harm, probes = _harm(old, old), []
    random = Random(repr((seed, old.question.stem)))
    affordable = max(MOVES // (old.solution.length * (1 + len(old.answers))), 1) if harm else 0
    tries = min(TRIES, 4 * affordable)
    variants = chain.from_iterable(template.variants(random, tries, loosely=loosely) for loosely in (False, True))
    missed = _wanted(old).difference(old.revealed)
    hopeful = (each for each in variants if _confused(old) or any(_errs(rule, each[1]) for rule in missed))
    for probe in starmap(Probe.of, islice(hopeful, affordable)):
        if _mended(old, probe) and _harm(probe, old) < harm:
            probes.append(probe)
            if len(probes) == ENOUGH or not _harm(probe, old):
                break
    probes.sort(key=lambda probe: _harm(probe, old))
    return next((each for each in probes if template.reads_back(each.question, each.solution)), None)


def _errs(rule: Rule, solution: Solution) -> bool:
    right = solution.result and fingerprint(solution.result)
    return any(fingerprint(result) != right for result in solution.results_with(rule))


def _confusions(probe: Probe) -> list[tuple[Term, list[Rule]]]:
    return [(answer, common) for answer, rules in probe.confused if len(common := _common(rules)) > 1]


def _confused(probe: Probe) -> set[Rule]:
    return {rule for _, rules in _confusions(probe) for rule in rules}


def _wanted(probe: Probe) -> set[Rule]:
    """The misconceptions that a question of this kind should bring out."""
    unnoticed = (rule for rule, by_order in probe.solution.unnoticed.items() if not by_order)
    return {*probe.lucky, *_common([*probe.revealed, *unnoticed])}


def _mended(old: Probe, new: Probe) -> set[Rule]:
    missed = _wanted(old).difference(old.revealed)
    return (missed | (_confused(old) - _confused(new))).intersection(new.revealed)


def _harm(probe: Probe, original: Probe) -> float:
    """A misconception that scores a mark does twice the harm of one that is taken for another."""
    missed = {*probe.lucky, *_wanted(original)}.difference(probe.revealed)
    return math.fsum(rule.misconception.odds for rule in (*missed, *missed, *_confused(probe)))


def _common(rules: Iterable[Rule]) -> list[Rule]:
    return [rule for rule in rules if rule.misconception.odds >= COMMON and not rule.misconception.slip]


def _named(rules: Iterable[Rule]) -> tuple[Misconception, ...]:
    return tuple(sorted((rule.misconception for rule in rules), key=lambda each: (-each.odds, each.id)))
