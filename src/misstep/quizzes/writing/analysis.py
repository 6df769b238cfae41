"""Works out a question's right solution, and the answer that each misconception gives to it."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from misstep.engine.paths import BUDGET, FLOOR
from misstep.engine.polynomials import tidy
from misstep.engine.registry import QUOTING, RULES, Fork, Rule, next_fork
from misstep.engine.tree import MAX_MOVES, Move, State, held_rule_at, list_paths, part_at, replaced, worked_rightly
from misstep.maths import Term, show
from misstep.maths.terms import Num
from misstep.problems import RIGHT, Problem
from misstep.reading import read_problem
from misstep.records import Question

MAX_RESULTS = 4
"""If a misconception can give several results at one move, at most this many of them are followed to an answer."""
COMMON_ODDS = 0.05
"""A misconception with at least these odds is common enough to change a question for."""
EXAMPLE_FACTS = Path(__file__).with_name("example_facts.json")
"""`read_example_facts` of the common built-in rules, so that a review need not read examples from other topics.

`scripts/make_example_facts.py` writes it, and a test holds it true.
"""


class Solution:
    """The right way to work out a term: its result, and the misconceptions that could occur on the way."""

    def __init__(self, term: Term) -> None:
        end = worked_rightly(term)
        self.term = term
        self.length = max(len(end.moves), 1)
        self.result = tidy(end.term) if end.answered else None
        self._moves = end.moves

    @cached_property
    def kind(self) -> frozenset[Hashable]:
        """The methods that the question calls for, each with its context, such as unequal denominators."""
        major = [move for move in self._main_moves if not move.fork.method.minor]
        return frozenset((move.fork.method, move.fork.context) for move in major or self._main_moves)

    @cached_property
    def pitfalls(self) -> tuple[Rule, ...]:
        """The misconceptions that would change one of the main moves. Slips are not included."""
        rules = (rule for move in self._main_moves for rule, _ in move.fork.wrong)
        return tuple(dict.fromkeys(rule for rule in rules if not rule.misconception.slip))

    @cached_property
    def untriggered(self) -> dict[Rule, bool]:
        """The common misconceptions that get a main move right, although the move looks like their own example.

        For instance, always rounding down gives the right answer for 4.2. The value is true if this depends on the
        order of the operations, so that no other numbers would trigger the misconception.
        """
        untriggered = {}
        for term, move in self._terms_and_moves:
            if not any(move is main_move for main_move in self._main_moves):
                continue
            node = part_at(term, move.place)
            for rule in common(move.fork.method.rules):
                is_right = self._first_chance(rule) is None and rule.apply(node) == (move.result,)
                if is_right and _symbols(node) in _example_facts(rule).symbols:
                    untriggered[rule] = node.head in QUOTING
        return untriggered

    def is_affected_by(self, rule: Rule) -> bool:
        """Whether a misconception would change any move, including routine arithmetic."""
        return self._first_chance(rule) is not None or bool(self.results_with(rule))

    def results_with(self, rule: Rule) -> list[Term]:
        """The results of a student who holds one misconception. There are none if it never applies."""
        if (term := self._first_chance(rule)) is not None:
            return list(_results_of_applying(rule, term))
        earlier_rules = prerequisites(rule)
        if all(self._first_chance(earlier) is None for earlier in earlier_rules):
            return []
        return list(_results_of_applying(rule, self.term, earlier_rules))

    @cached_property
    def _main_moves(self) -> list[Move]:
        """The moves that the question is about, without the arithmetic that they lead to."""
        topics = {move.fork.method.topic for move in self._moves if not move.fork.method.minor}
        if not topics:
            return list(self._moves)
        first, *later = self._moves
        return [first, *(move for move in later if move.fork.method.topic in topics)]

    def _first_chance(self, rule: Rule) -> Term | None:
        """The whole term at the first move where a rule applies, if there is one."""
        return next((term for term, move in self._terms_and_moves if _wrong_results(move.fork, rule)), None)

    @cached_property
    def _terms_and_moves(self) -> list[tuple[Term, Move]]:
        """Each move, with the whole term as it stood before that move."""
        terms = accumulate(self._moves, lambda term, move: replaced(term, move.place, move.result), initial=self.term)
        return list(zip(terms, self._moves, strict=False))


@dataclass(frozen=True, eq=False)
class AnalysedQuestion:
    """A question with each misconception's answers to it. The answers are keyed by the marker's identity for them."""

    question: Question
    solution: Solution
    answers: dict[Rule, dict[Hashable, Term]]

    @classmethod
    def of(cls, problem: Problem, solution: Solution, extra_rules: Iterable[Rule] = ()) -> "AnalysedQuestion":
        """Tries the question's own pitfalls, and any `extra_rules`, which may apply to its routine arithmetic."""
        answers = {
            rule: {problem.marker.identity(problem.notation.shaped(result)): result for result in results}
            for rule in dict.fromkeys((*solution.pitfalls, *extra_rules))
            if (results := solution.results_with(rule))
        }
        return cls(problem.question, solution, answers)

    @cached_property
    def lucky(self) -> list[Rule]:
        """The misconceptions that go wrong and still reach the key."""
        return [rule for rule, answers in self.answers.items() if set(answers) == {RIGHT}]

    @cached_property
    def revealed(self) -> list[Rule]:
        """The misconceptions that give a wrong answer, commonest first."""
        rules = (rule for rule in self.answers if rule not in self.lucky)
        return sorted(rules, key=lambda rule: -rule.misconception.odds)

    @cached_property
    def confused(self) -> list[tuple[Term, list[Rule]]]:
        """Each group of misconceptions that give exactly the same answers, paired with the first of those answers."""
        rules_by_answers = defaultdict(list)
        for rule in self.revealed:
            rules_by_answers[frozenset(self.answers[rule])].append(rule)
        groups = (rules for rules in rules_by_answers.values() if len(rules) > 1)
        return [(next(iter(self.answers[rules[0]].values())), rules) for rules in groups]


def common(rules: Iterable[Rule]) -> list[Rule]:
    return [rule for rule in rules if rule.misconception.odds >= COMMON_ODDS and not rule.misconception.slip]


class ExampleFacts(NamedTuple):
    """What a rule's own example shows of it.

    `symbols` has those of each node that the rule changes. `prerequisites` has the ids of the mistakes that must come
    before it can occur: a student can only drop a denominator of 0 after another mistake has produced it.
    """

    symbols: list[list[str]]
    prerequisites: list[str]


def read_example_facts(rule: Rule) -> ExampleFacts:
    if (example := _example_solution(rule)) is None:
        return ExampleFacts([], [])
    moves = example._terms_and_moves
    if changed := [part_at(term, move.place) for term, move in moves if _wrong_results(move.fork, rule)]:
        return ExampleFacts(sorted(map(list, {tuple(_symbols(node)) for node in changed})), [])
    ends = list_paths(example.term, floor=FLOOR, budget=BUDGET).ends
    earlier = next((end.held - {rule} for end in ends if rule in end.held), frozenset())
    return ExampleFacts([], sorted(other.id for other in earlier))


def prerequisites(rule: Rule) -> frozenset[Rule]:
    """The mistakes that must come before this one can occur."""
    return frozenset(RULES[id_] for id_ in _example_facts(rule).prerequisites)


@cache
def _example_facts(rule: Rule) -> ExampleFacts:
    listed = _listed_example_facts().get(rule.id)
    return ExampleFacts(*listed) if listed else read_example_facts(rule)


@cache
def _listed_example_facts() -> Any:
    return json.loads(EXAMPLE_FACTS.read_text(encoding="utf-8"))


def _example_solution(rule: Rule) -> Solution | None:
    """The solution of a rule's example, for the first reading that the rule applies to, or else the best reading."""
    readings = read_problem(Question(rule.example[0], rule.example_key)).readings
    solutions = [Solution(reading.term) for reading in readings]
    if not solutions:
        return None
    return next((solution for solution in solutions if solution._first_chance(rule) is not None), solutions[0])


def _symbols(term: Term) -> list[str]:
    """The operators that a term is written with, and whether it has negative numbers, other numbers or brackets."""
    symbols = set()
    for node in term.walk():
        if isinstance(node, Num):
            symbols.add("negative" if node.digits < 0 else "non-negative")
        else:
            symbols.add(node.head)
    if any("(" in show(part) for part in term.parts):
        symbols.add("(")
    return sorted(symbols)


def _results_of_applying(rule: Rule, term: Term, earlier_rules: frozenset[Rule] = frozenset()) -> Iterator[Term]:
    """The results of using `rule` wherever it applies, and `earlier_rules` too. Only its first use may branch."""
    stack = [(term, False)]
    for _ in range(MAX_MOVES):
        if not stack:
            return
        term, was_applied = stack.pop()
        if (place_and_fork := next_fork(term)) is None:
            if was_applied and State(term).answered:
                yield tidy(term)
            continue
        place, fork = place_and_fork
        results = wrong = _wrong_results(fork, rule)[: 1 if was_applied else MAX_RESULTS]
        if not wrong:
            earlier = held_rule_at(fork, earlier_rules)
            results = fork[earlier][:1] if earlier else (fork.right,)
        stack += [(replaced(term, place, result), was_applied or bool(wrong)) for result in reversed(results)]


def _wrong_results(fork: Fork, rule: Rule) -> tuple[Term, ...]:
    """What one rule gives at a fork. The fork's other rules are not run."""
    return fork[rule] if rule in fork.rules else ()
