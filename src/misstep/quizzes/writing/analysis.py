"""What each misconception does to a question."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from misstep.engine.paths import BUDGET, FLOOR
from misstep.engine.polynomials import tidy
from misstep.engine.registry import QUOTING, Rule, next_fork
from misstep.engine.tree import MAX_MOVES, Move, State, finish, list_paths, part_at, replaced
from misstep.maths import Term, show
from misstep.maths.terms import Num
from misstep.problems import RIGHT, Notation
from misstep.reading import read_problem
from misstep.records import Question

MOST_WAYS = 4
"""How many answers are followed up, for a misconception that has several ways to go."""


class Solution:
    """The right way through a reading: its result, and the misconceptions that lie along it."""

    def __init__(self, term: Term) -> None:
        self.term, self._end = term, finish(State(term))
        self.length = max(len(self._end.moves), 1)
        self.result = tidy(self._end.term) if self._end.answered else None

    @cached_property
    def _main_moves(self) -> list[Move]:
        """The moves that the question is about, as against the arithmetic that they set up."""
        moves = self._end.moves
        topics = {move.fork.method.topic for move in moves if not move.fork.method.minor}
        return [move for n, move in enumerate(moves) if not (n and topics) or move.fork.method.topic in topics]

    @cached_property
    def kind(self) -> frozenset[Hashable]:
        """The methods that it calls for, each with its case, such as unequal denominators."""
        main = self._main_moves
        major = [move for move in main if not move.fork.method.minor]
        return frozenset((move.fork.method, move.fork.context) for move in major or main)

    @cached_property
    def pitfalls(self) -> tuple[Rule, ...]:
        """The misconceptions, slips aside, that would change one of its main moves."""
        rules = (rule for move in self._main_moves for rule, _ in move.fork.wrong)
        return tuple(dict.fromkeys(rule for rule in rules if not rule.misconception.slip))

    @cached_property
    def unnoticed(self) -> dict[Rule, bool]:
        """The misconceptions that make a main move rightly, as always rounding down does for 4.2, though the move has
        the look of their example. Each is marked if it turns on the order of the signs, and so on no number."""
        found = {}
        for term, move in self._stages():
            node = part_at(term, move.place)
            for rule in move.fork.method.rules if any(move is each for each in self._main_moves) else ():
                if rule not in self._met and rule.apply(node) == (move.result,) and _look(node) in _looks(rule):
                    found[rule] = node.head in QUOTING
        return found

    def meets(self, rule: Rule) -> bool:
        """Whether a misconception would change any move, however routine."""
        return rule in self._met or bool(self.results_with(rule))

    def results_with(self, rule: Rule) -> list[Term]:
        """What a student who holds one misconception comes to. It is empty if the misconception never comes up."""
        if rule in self._met:
            return list(_ends(self._met[rule], rule))
        before = leading_to(rule)
        return list(_ends(self.term, rule, before)) if not before.isdisjoint(self._met) else []

    @cached_property
    def _met(self) -> dict[Rule, Term]:
        return {rule: term for term, move in reversed(list(self._stages())) for rule, _ in move.fork.wrong}

    def _stages(self) -> Iterator[tuple[Term, Move]]:
        term = self.term
        for move in self._end.moves:
            yield term, move
            term = replaced(term, move.place, move.result)


@cache
def _example(rule: Rule) -> Solution | None:
    readings = read_problem(Question(rule.example[0], rule.example_key)).readings
    solutions = [Solution(reading.term) for reading in readings]
    return next((each for each in solutions if rule in each._met), solutions[0] if solutions else None)


def _look(term: Term) -> frozenset[str]:
    """The signs that a term is written with."""
    signs = ("negative" * (node.digits < 0) if isinstance(node, Num) else node.head for node in term.walk())
    return frozenset([*signs, *("(" for part in term.parts if "(" in show(part))])


def _looks(rule: Rule) -> list[frozenset[str]]:
    example = _example(rule)
    stages = example._stages() if example else ()
    return [_look(part_at(term, move.place)) for term, move in stages if rule in dict(move.fork.wrong)]


@cache
def leading_to(rule: Rule) -> frozenset[Rule]:
    """Some mistakes follow only from another, as a denominator of 0 does. A rule's example shows which."""
    example = _example(rule)
    if example is None or rule in example._met:
        return frozenset()
    ends = list_paths(example.term, floor=FLOOR, budget=BUDGET).ends
    return next((end.held - {rule} for end in ends if rule in end.held), frozenset())


def _ends(term: Term, rule: Rule, others: frozenset[Rule] = frozenset()) -> Iterator[Term]:
    """The results of taking a rule wherever it applies, and `others` too. Only its first use may go several ways."""
    waiting = [(term, False)]
    for _ in range(MAX_MOVES):
        if not waiting:
            return
        term, taken = waiting.pop()
        if (found := next_fork(term)) is None:
            yield from [tidy(term)] * (taken and State(term).answered)
            continue
        place, fork = found
        wrong = dict(fork.wrong)
        results = wrong.get(rule, ())[: 1 if taken else MOST_WAYS] or next(
            (ways[:1] for each, ways in fork.wrong if each in others), (fork.right,)
        )
        waiting += [(replaced(term, place, result), taken or rule in wrong) for result in reversed(results)]


@dataclass(frozen=True, eq=False)
class Probe:
    """A question, with the answers that misconceptions give to it, by the marker's identity."""

    question: Question
    solution: Solution
    answers: dict[Rule, dict[Hashable, Term]]

    @classmethod
    def of(cls, question: Question, solution: Solution, also: Iterable[Rule] = ()) -> "Probe":
        """Try the question's own pitfalls, and `also` any others that may lie in its arithmetic."""
        marker = read_problem(question).marker
        shaped = Notation(question.key, marker).shaped
        answers = {
            rule: {marker.identity(shaped(result)): result for result in results}
            for rule in dict.fromkeys((*solution.pitfalls, *also))
            if (results := solution.results_with(rule))
        }
        return cls(question, solution, answers)

    @cached_property
    def lucky(self) -> list[Rule]:
        """The misconceptions that go wrong and reach the key all the same."""
        return [rule for rule, answers in self.answers.items() if set(answers) == {RIGHT}]

    @cached_property
    def revealed(self) -> list[Rule]:
        """The misconceptions that give a wrong answer, commonest first."""
        return sorted((rule for rule in self.answers if rule not in self.lucky), key=lambda r: -r.misconception.odds)

    @cached_property
    def confused(self) -> list[tuple[Term, list[Rule]]]:
        """Each wrong answer that is the only one of several misconceptions, with them."""
        sharing = defaultdict(list)
        for rule in self.revealed:
            sharing[frozenset(self.answers[rule])].append(rule)
        return [(next(iter(self.answers[rules[0]].values())), rules) for rules in sharing.values() if len(rules) > 1]
