"""The wrong answers to a new question: the ends of its paths, then near misses, each scored by the ranker."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from misstep.distractors import ranker
from misstep.distractors.blend import blended
from misstep.distractors.features import Look, Setting, Way, way_of_a_near_miss, way_of_a_path, way_of_a_turn
from misstep.distractors.form_edits import Edit
from misstep.distractors.near_misses import near_misses, of_an_angle, of_an_order, of_another_option, of_shares
from misstep.distractors.ranker import Route
from misstep.distractors.validity import OptionCheck
from misstep.engine.errors import names_the_question_on_error
from misstep.engine.paths import as_path, as_reasoning, described, listing_of
from misstep.engine.plans.turns import LIBRARY, WorkedTurn, with_turns, worked_turns
from misstep.engine.tree import worked_rightly
from misstep.maths import MathsError, Term, number
from misstep.maths import terms as t
from misstep.problems import RIGHT, Problem
from misstep.problems.key import Kind
from misstep.problems.right_answers import Unknown
from misstep.reading.numbers import numbers_in
from misstep.records import Path, Reasoning
from misstep.records.reasoning import NEAR_MISS, TRUSTED

NEAR_MISS_WEIGHT = 1e-5
"""A near miss's weight as a student's answer. It is well below that of any path that is listed."""
OPTIONS_EDITED = 3
"""Near misses are also made from this many of the likeliest wrong answers."""
CLASSIC_ODDS, CLASSIC_TURN = 0.3, 0.6
"""A rule with these odds, or a turn with this likelihood, may give an answer that the story does not allow."""


class Depth(NamedTuple):
    """How far down the list of a question's options to go."""

    compound_floor: float  # the odds of the rarest path with several mistakes
    compound_paths: float  # how many such paths of a reading are followed
    near_misses: int


IN_FULL = Depth(compound_floor=0.0, compound_paths=math.inf, near_misses=50)
IN_BRIEF = Depth(compound_floor=5e-3, compound_paths=10, near_misses=20)
"""It is enough for a few distractors where there are no past responses, as only evidence can lift a rare option."""
FEW_DISTRACTORS = 6


class Derivation(NamedTuple):
    """One way to a wrong option, with what the ranker knows about it. Only the rules' ways have a path."""

    option: Term
    route: Route
    path: Path | None = None


@names_the_question_on_error
def foresee(problem: Problem, depth: Depth = IN_FULL) -> Reasoning:
    """The paths through a new question, from which its distractors are drawn."""
    turns = believable_turns(problem)
    if not problem.question.plan:
        return ranked(problem, turns, depth)
    reasoning = with_turns(problem, ranked(problem, depth=depth), turns)
    return blended(problem, reasoning, turns) if turns else reasoning


def believable_turns(problem: Problem) -> list[WorkedTurn]:
    """The plan's turns. Those of the library were not written for these numbers, so their answers are checked too."""
    turns = list(worked_turns(problem))
    if problem.question.plan or not turns:
        return turns
    check = OptionCheck(problem)
    return [
        worked
        for worked in turns
        if check.allows(worked.result) and (worked.turn.likelihood >= CLASSIC_TURN or check.is_possible(worked.result))
    ]


def ranked(problem: Problem, turns: Sequence[WorkedTurn] = (), depth: Depth = IN_FULL) -> Reasoning:
    """The rules' paths, the near misses and these turns of the library's plan, each with the ranker's prior."""
    right, derivations = derive_options(problem, turns, depth)
    scale = sum(path.weight for path in right) or 1.0
    paths: list[Path] = []
    edits: dict[Term, float] = defaultdict(float)
    by_turns: dict[Hashable, float] = defaultdict(float)
    for option, route, path in derivations:
        chance = scale * math.exp(ranker.score(route))
        if path:
            paths.append(_without_a_guess_at_working(path)._replace(teacher_prior=chance / path.weight))
        elif route.way.turn:
            by_turns[problem.marker.identity(option)] += chance
        else:
            edits[option] += chance
    likeliest_first = sorted(edits, key=edits.__getitem__, reverse=True)
    for option in islice(filter(problem.is_surely_wrong, likeliest_first), depth.near_misses):
        paths.append(
            Path(
                problem.notation(option),
                choices=(),
                weight=NEAR_MISS_WEIGHT,
                confidence=0.0,
                found_by=NEAR_MISS,
                identity=problem.marker.identity(option),
                teacher_prior=edits[option] / NEAR_MISS_WEIGHT,
            )
        )
    reasoning = replace(described(problem, as_reasoning(problem, right + paths)), identify=problem.marker.identity)
    return _with_chances(with_turns(problem, reasoning, turns), by_turns) if turns else reasoning


def derive_options(
    problem: Problem, turns: Sequence[WorkedTurn] = (), depth: Depth = IN_FULL
) -> tuple[list[Path], list[Derivation]]:
    """The paths to the key, and every way to an option. A near miss has still to be shown to be wrong."""
    if problem.fault:
        return [], []
    looks = _Looks(problem)
    right: list[Path] = []
    derivations = [
        Derivation(worked.result, Route(way_of_a_turn(worked.turn, problem), look))
        for worked in turns
        if (look := looks.of(worked.result)) and problem.is_surely_wrong(worked.result)
    ]
    for reading in problem.readings:
        ends = listing_of(reading, depth.compound_floor, depth.compound_paths).ends
        for end in ends:
            path = as_path(problem, reading, end, "listing")
            if path.identity == RIGHT:
                right.append(path)
            elif (labels := path.misconceptions) and (look := looks.of(option := problem.notation.shaped(end.result))):
                way = way_of_a_path(end, ends[0], path.weight / ends[0].weight, problem)
                if problem.is_safe_to_offer(path.identity) and (not look.impossible or _is_classic(way)):
                    derivations.append(Derivation(option, Route(way, look, labels), path))
    way = way_of_a_near_miss(problem)
    with suppress(MathsError):
        for kind, edited in _edits(problem, [derivation.option for derivation in derivations]):
            if not looks.check.allows_edit(edited, kind):
                continue
            if (look := looks.of(option := problem.notation.shaped(edited))) and not look.impossible:
                derivations.append(Derivation(option, Route(way, look, (kind,))))
    return right, derivations


def _is_classic(way: Way) -> bool:
    """Whether a path is just one common mistake, made at the question's main step."""
    is_alone = bool(way.at_the_main_step) and not way.further_mistakes
    return is_alone and not way.guessed_path and way.rarity <= -math.log(CLASSIC_ODDS)


def _with_chances(reasoning: Reasoning, by_turns: Mapping[Hashable, float]) -> Reasoning:
    """The reasoning with the turns' chances, each given to the turn's own path or to the rule that took its place."""
    paths = [path._replace(teacher_prior=0.0) if path.found_by == LIBRARY else path for path in reasoning.paths]
    for identity, chance in by_turns.items():
        reaching = [index for index, path in enumerate(paths) if path.identity == identity]
        if reaching:
            index = max(reaching, key=lambda index: (paths[index].found_by == LIBRARY, paths[index].weight))
            paths[index] = paths[index]._replace(
                teacher_prior=paths[index].teacher_prior + chance / paths[index].weight
            )
    paths = [path for path in paths if path.teacher_prior]
    return replace(reasoning, paths=tuple(sorted(paths, key=lambda path: -path.appeal)))


def _without_a_guess_at_working(path: Path) -> Path:
    """A reading that only happens to reach the key may suggest an option, but it is no account of a mistake."""
    return path if path.confidence >= TRUSTED else path._replace(steps=(), choices=())


class _Looks:
    """How each option of one question looks to the ranker."""

    def __init__(self, problem: Problem) -> None:
        self.check = OptionCheck(problem)
        amounts = {amount for term in _written_numbers(problem) if (amount := number(term)) is not None}
        self._setting = Setting(problem, amounts)
        self._total = _total_shared_out(problem)
        self._looks: dict[Term, Look | None] = {}

    def of(self, option: Term) -> Look | None:
        """An option's look, or None if no student would give it."""
        if option not in self._looks:
            self._looks[option] = self._look(option) if self.check.is_believable(option) else None
        return self._looks[option]

    def _look(self, option: Term) -> Look:
        return self._setting.look_of(
            option,
            impossible=not self.check.is_possible(option),
            keeps_the_total=self._total is not None and _total(option) == self._total,
        )


def _edits(problem: Problem, reached: list[Term]) -> Iterator[Edit]:
    """Near misses, not yet checked. `reached` is what the wrong paths come to, likeliest first."""
    key = problem.key
    if key.kind in (Kind.WORDS, Kind.NUMERAL, Kind.LETTER) or isinstance(problem.right_answers, Unknown):
        return
    if problem.question.distractors and not problem.has_one_answer:
        return
    yield from (("a given number", choice) for choice in problem.choices)
    yield from near_misses(key.value, _quantities(problem))
    if isinstance(key.value, t.Items):
        yield from of_an_order(key.value)
    if _total_shared_out(problem) is not None:
        yield from of_shares(key.value)
    for option in list(dict.fromkeys(reached))[:OPTIONS_EDITED]:
        yield from of_another_option(option)
    yield from (("another reading", result) for result in problem.other_results)
    if not t.is_number(key.value) or (amount := number(key.value)) is None:
        return
    if key.unit and key.unit.kind == "angle":
        yield from of_an_angle(amount)
    for reading in problem.readings[:1]:
        results = dict.fromkeys(move.result for move in worked_rightly(reading.term).moves if t.is_number(move.result))
        yield from (("a result on the way", result) for result in results)


def _total_shared_out(problem: Problem) -> Fraction | None:
    """The amount in the stem that the key's two numbers add up to, if there is one."""
    total = _total(problem.key.value) if problem.key.kind is Kind.LIST else None
    return total if total and any(number(given.term) == total for given in problem.instruction.givens) else None


def _total(pair: Term) -> Fraction | None:
    is_a_pair = isinstance(pair, t.Items | t.Either | t.Ratio) and len(pair.parts) == 2
    return number(t.Add(*pair.parts)) if is_a_pair else None


def _quantities(problem: Problem) -> list[Term]:
    """The numbers in the stem's figures, or failing those the ones that its words imply."""
    givens = [
        given for given in problem.instruction.givens if t.is_number(given.term) or isinstance(given.term, t.Percent)
    ]
    written = [*(given.term for given in givens if not given.spare), *_written_numbers(problem)]
    return list(dict.fromkeys(written)) or [given.term for given in givens]


def _written_numbers(problem: Problem) -> list[Term]:
    return [term for piece in problem.instruction.mathematics for term, _ in numbers_in(piece)]
