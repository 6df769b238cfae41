"""What each misconception does to a question."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from misstep.exact.handbook import Rule
from misstep.exact.polynomials import tidy
from misstep.exact.tree import MAX_MOVES, Move, State, finish, next_fork, replaced
from misstep.maths import RIGHT, Marker, Notation, Term
from misstep.records import Question

MOST_WAYS = 4
"""How many answers are followed up, for a misconception that has several ways to go."""


class Solution:
    """The right way through a reading: its result, and the misconceptions that lie along it."""

    def __init__(self, term: Term) -> None:
        self.term, self._end = term, finish(State(term))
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
    def unnoticed(self) -> tuple[Rule, ...]:
        """The misconceptions that make its main moves rightly, as always rounding down does for 4.2."""
        found = [
            rule
            for term, move in self._stages()
            if move in self._main_moves
            for rule in move.fork.method.rules
            if rule.apply(part_at(term, move.place)) == (move.result,)
        ]
        return tuple(rule for rule in dict.fromkeys(found) if rule not in self._met and not rule.misconception.slip)

    def meets(self, rule: Rule) -> bool:
        """Whether a misconception would change any move, however routine."""
        return rule in self._met

    def results_with(self, rule: Rule) -> list[Term]:
        """What a student who holds one misconception comes to. It is empty if the misconception never comes up."""
        return list(islice(_ends(self._met[rule], rule, MAX_MOVES), MOST_WAYS)) if rule in self._met else []

    @cached_property
    def _met(self) -> dict[Rule, Term]:
        return {rule: term for term, move in reversed(list(self._stages())) for rule, _ in move.fork.wrong}

    def _stages(self) -> Iterator[tuple[Term, Move]]:
        term = self.term
        for move in self._end.moves:
            yield term, move
            term = replaced(term, move.place, move.result)


def part_at(term: Term, place: Iterable[int]) -> Term:
    for index in place:
        term = term[index]
    return term


def _ends(term: Term, rule: Rule, moves: int) -> Iterator[Term]:
    """A path forks only where the misconception is first taken, which keeps the work in step with its length."""
    waiting, forked = [term], False
    while waiting and (moves := moves - 1):
        term = waiting.pop()
        if (found := next_fork(term)) is None:
            yield from [tidy(term)] * State(term).answered
            continue
        place, fork = found
        wrong = next((results for each, results in fork.wrong if each is rule), ())
        waiting += [
            replaced(term, place, result) for result in wrong[: 1 if forked else MOST_WAYS][::-1] or [fork.right]
        ]
        forked = forked or bool(wrong)


@dataclass(frozen=True, eq=False)
class Probe:
    """A question, with the answers that misconceptions give to it, by the marker's identity."""

    question: Question
    solution: Solution
    answers: dict[Rule, dict[Hashable, Term]]

    @classmethod
    def of(cls, question: Question, solution: Solution, also: Iterable[Rule] = ()) -> "Probe":
        """Try the question's own pitfalls, and `also` any others that may lie in its arithmetic."""
        marker = Marker(question)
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
