"""A question whose keys come from its plan."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from misstep.engine.plans.evaluation import inlined, run
from misstep.engine.plans.syntax import PlanError, names_in, parse_plan
from misstep.engine.plans.turns import in_the_keys_terms, prefers_decimals, worked_turns
from misstep.maths import Term, number, parse
from misstep.maths import terms as t
from misstep.maths.stem_numbers import figures_in
from misstep.problems import Problem
from misstep.problems.plan import Plan
from misstep.quizzes.writing.analysis import Solution
from misstep.quizzes.writing.key_style import KeyStyle
from misstep.quizzes.writing.number_sampling import Digits
from misstep.quizzes.writing.plan_slots import constants_in, markers, order_of, patterns_in, plan_slots
from misstep.quizzes.writing.slots import CannotVaryError, Slot
from misstep.quizzes.writing.templates import Template, features_of
from misstep.reading import read_problem
from misstep.records import Question


def template_of(problem: Problem) -> Template:
    """A template from the rules' reading if they can vary the question, and otherwise from its trusted plan."""
    if problem.has_a_trusted_plan and problem.readings and problem.readings[0].plan:
        return PlanTemplate(problem)
    template = Template(problem)
    if template.why_fixed and problem.has_a_trusted_plan and not (from_plan := PlanTemplate(problem)).why_fixed:
        return from_plan
    return template


class _Working(NamedTuple):
    """A plan's result for some numbers, and the facts about its steps that a variant must share."""

    result: Term
    features: list[Hashable]


class PlanTemplate(Template):
    """Makes variants of a question that has a trusted plan. A variant's key is the plan's result for its numbers."""

    def reads_back(self, question: Question, solution: Solution) -> bool:
        """Whether the rules, without the plan, have nothing against a variant's key."""
        old, new = (read_problem(replace(asked, plan="")) for asked in (self.question, question))
        if new.fault or (old.is_understood and not new.is_understood) or (new.withheld and not old.withheld):
            return False
        keyless = read_problem(Question(question.stem, ""))
        return bool(keyless.fault) or new.marker.is_right(keyless.question.key)

    def _result_with(self, numbers: Sequence[t.Num]) -> Term | None:
        try:
            return self._worked_out(self._stem_with(numbers)).result
        except PlanError:
            return None

    def _key_style_and_slots(self) -> tuple[KeyStyle, tuple[Slot, ...]]:
        self._checked_result()
        if self._plan.seen or self.question.expression:
            raise CannotVaryError("its plan may rest on a diagram that shows the old numbers")
        stem, formula = self.question.stem, self._formula
        is_stated = t.is_number(formula) and set(formula.parts).isdisjoint(map(parse, markers(stem)))
        if is_stated or any(isinstance(node, t.Word) for node in formula.walk()):
            raise CannotVaryError("its plan states the answer, and does not work it out")
        key_style = KeyStyle(self._problem, self._original.result)
        key, rewritten = self._problem.key.value, key_style.write(self._original.result)
        # The key 9/12 is in a form that a new key would lose.
        if rewritten is None or (isinstance(key, t.Frac) and read_problem(Question(stem, rewritten)).key.value != key):
            raise CannotVaryError("its key is not in the form that working it out gives")
        return key_style, plan_slots(stem, formula)

    @property
    def _plan(self) -> Plan:
        assert self._problem.plan is not None
        return self._problem.plan

    @cached_property
    def _formula(self) -> Term:
        """The plan as one calculation on the stem's `markers`."""
        return inlined(self._bound_to(markers(self.question.stem)))

    @cached_property
    def _original(self) -> _Working:
        return self._worked_out(self.question.stem)

    @cached_property
    def _constants(self) -> set[Fraction]:
        """The plan's own numbers. One that the stem gives in words, as in "a team of three", is not among them."""
        in_stem = {number(given.term) for given in self._problem.instruction.givens}
        return {constant for constant in constants_in(self._formula) if constant not in in_stem}

    @cached_property
    def _order(self) -> list[tuple[bool, bool]]:
        return order_of(self.question.stem)

    @cached_property
    def _patterns(self) -> set[Hashable]:
        return patterns_in(self.question.stem, self._constants)

    @cached_property
    def _wrong_answers(self) -> int:
        return _count_wrong_answers(self._problem)

    def _variant(self, digits: Digits, *, loosely: bool) -> tuple[Question, Solution] | None:
        numbers = self._numbers_from(digits)
        stem = self._stem_with(numbers)
        if order_of(stem) != self._order or not patterns_in(stem, self._constants) >= self._patterns:
            return None
        try:
            result, features = self._worked_out(stem)
        except PlanError:
            return None
        is_there_to_copy = result in numbers and self._original.result not in [slot.number for slot in self._slots]
        if features != self._original.features or is_there_to_copy:
            return None
        if (key := self._key_style.write(result, loosely=loosely)) is None:
            return None
        problem = read_problem(Question(stem, key, concept=self.question.concept, plan=self._carried_plan))
        is_read_alike = problem.plan is not None and problem.plan.steps == self._plan.steps
        if not (is_read_alike and problem.is_understood and problem.has_a_trusted_plan and problem.has_one_answer):
            return None
        if not self._is_rounded_alike(problem, result):
            return None
        if not loosely and _count_wrong_answers(problem) < self._wrong_answers:
            return None
        return problem.question, Solution(problem.readings[0].term)

    def _is_rounded_alike(self, variant: Problem, result: Term) -> bool:
        """A key that rounds the plan's result may be to so many places or to so many figures, so both must stay."""
        old_key, new_key = self._problem.key.value, variant.key.value
        if number(result) == number(new_key) or not (isinstance(old_key, t.Num) and isinstance(new_key, t.Num)):
            return True
        return (old_key.places, len(str(old_key.digits))) == (new_key.places, len(str(new_key.digits)))

    def _worked_out(self, stem: str) -> _Working:
        plan = self._bound_to(figures_in(stem))
        lines = run(plan, prefers_decimals=prefers_decimals(self._problem))
        result = in_the_keys_terms(self._problem, self._plan, lines[-1].result)
        features = features_of(inlined(plan), result_can_cancel=False)
        if not t.is_number(result):  # A ratio or a surd that was in its simplest form must be so again.
            features += features_of(result, result_can_cancel=False)
        for line in lines:
            if (amount := number(line.result)) is not None:
                features.append((amount > 0, amount < 0, amount.denominator == 1))
        return _Working(result, features)

    def _bound_to(self, numbers: Sequence[str]) -> Plan:
        """The plan's steps, on other numbers. Its turns are left out, since reading them takes time."""
        if not self.question.plan:  # The library's givens are values, and each changes wherever it stands.
            changes = dict(zip(map(parse, figures_in(self.question.stem)), map(parse, numbers), strict=True))
            changes |= {-old: -new for old, new in changes.items()}
            givens = {
                name: given.rewrite(lambda node: changes.get(node, node)) for name, given in self._plan.givens.items()
            }
            return replace(self._plan, givens=givens, turns=())
        steps = "\n".join(line for line in self.question.plan.splitlines() if not line.strip()[:1].isdigit())
        letters = {letter.name for step in self._plan.steps for letter in t.letters(step.formula)}
        return parse_plan(steps, numbers, letters)


def _count_wrong_answers(problem: Problem) -> int:
    """How many different answers the plan's turns give, apart from those that hold only for one set of numbers."""
    general = (worked for worked in worked_turns(problem) if all(names_in(new) for _, new in worked.turn.changes))
    return len({worked.identity for worked in general})
