"""Ranking a question's options by its plan and by the rules together. `scripts/fit_blend.py` refits the weights."""

import json
import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from misstep.engine.plans.turns import FOUND_BY, WorkedTurn
from misstep.problems import RIGHT, Problem
from misstep.records import Reasoning
from misstep.records.reasoning import NEAR_MISS

WEIGHTS = files("misstep.distractors") / "blend_weights.json"
LEAST_SHARE = 1e-3
"""The share of the rules' ranking that an option which they do not list is taken to have."""
PLANS_CLAIM = 0.02
"""A rule's path explains an option in place of the plan's turn only if it has this share of the rules' ranking."""


@cache
def weights() -> Mapping[str, float]:
    fitted: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return fitted


def features_of(
    problem: Problem, reasoning: Reasoning, turns: Sequence[WorkedTurn]
) -> dict[Hashable, dict[str, float]]:
    """For each wrong option, what the rules' ranker and the plan each make of it.

    Which mistakes are likely depends on the numbers, so a plan that was written for others has weights of its own.
    """
    by_rules: dict[Hashable, float] = defaultdict(float)
    for path in reasoning.paths:
        if path.identity != RIGHT:
            by_rules[path.identity] += path.appeal * (path.found_by != FOUND_BY)
    likelihoods: dict[Hashable, float] = defaultdict(float)
    for worked in turns:
        likelihoods[worked.identity] = max(likelihoods[worked.identity], worked.turn.likelihood)
    total = sum(by_rules.values()) or 1.0
    is_borrowed = not (problem.plan and problem.plan.is_for_these_numbers)
    features = {}
    for identity, chance in by_rules.items():
        share, is_in_the_plan = math.log(chance / total + LEAST_SHARE), identity in likelihoods
        features[identity] = {
            "share by the rules": share,
            "in the plan": float(is_in_the_plan),
            "likelihood in the plan": math.log(likelihoods[identity]) if is_in_the_plan else 0.0,
            "share by the rules, beside a plan for other numbers": share * is_borrowed,
            "in a plan for other numbers": float(is_in_the_plan and is_borrowed),
        }
    return features


def blended(problem: Problem, reasoning: Reasoning, turns: Sequence[WorkedTurn]) -> Reasoning:
    """The reasoning with each option's paths scaled, so that together they have the option's blended score."""
    scores = {
        identity: math.exp(sum(weights()[name] * amount for name, amount in features.items()))
        for identity, features in features_of(problem, reasoning, turns).items()
    }
    in_the_plan = {worked.identity for worked in turns}
    paths = [path for path in reasoning.paths if path.found_by != NEAR_MISS or path.identity not in in_the_plan]
    total = sum(path.appeal for path in reasoning.paths if path.identity in scores)
    # An option shows the working of its likeliest path, and a rule that only just reaches it is a coincidence.
    chances = [PLANS_CLAIM * total if path.found_by == FOUND_BY else path.appeal for path in paths]
    by_option: dict[Hashable, float] = defaultdict(float)
    for path, chance in zip(paths, chances, strict=True):
        by_option[path.identity] += chance
    scale = total / (sum(scores.values()) or 1.0)
    for index, (path, chance) in enumerate(zip(paths, chances, strict=True)):
        if path.identity in scores:
            blended_chance = scale * scores[path.identity] * chance / by_option[path.identity]
            paths[index] = path._replace(teacher_prior=blended_chance / path.weight)
    return replace(reasoning, paths=tuple(sorted(paths, key=lambda path: -path.appeal)))
