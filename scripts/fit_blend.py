"""Refit the weights that blend a plan's turns with the rules' options.

    python scripts/fit_blend.py BANK... --plans FILE... --ranker FILE [--out FILE]

Each bank is a questions table with the teachers' distractors, and the plans were written without sight of those. Only
half of each bank, chosen by a hash of the id, is used, so that the other half can measure the result.

The ranker that Misstep ships has seen that half, so it would look better there than it is. `--ranker` names weights
that have not, such as those of `python scripts/fit_ranker.py --out FILE` with no bank.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from misstep.distractors import blend, ranker
from misstep.distractors.candidates import ranked
from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.turns import with_turns, worked_turns
from misstep.evaluation.splits import is_studied
from misstep.formats.plans import read_plan_files
from misstep.formats.questions import read_questions
from misstep.reading import read_problem
from misstep.records import Question

PRIOR_DEVIATION = 3.0


def example(question: Question, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The features of a question's options, [options, features], and whether the teacher chose each, [options]."""
    problem = read_problem(replace(question, distractors=()))
    turns = list(worked_turns(problem))
    features = blend.features_of(problem, with_turns(problem, ranked(problem), turns), turns) if turns else {}
    teachers = set(map(problem.marker.identity, question.distractors))
    rows = [[own[name] for name in names] for own in features.values()]
    return np.array(rows), np.array([identity in teachers for identity in features])


def fit(examples: list[tuple[np.ndarray, np.ndarray]], feature_count: int) -> np.ndarray:
    """The most probable weights, if a teacher draws each distractor from a softmax over the options that are left."""

    def loss(weights: np.ndarray) -> float:
        total = weights @ weights / (2 * PRIOR_DEVIATION**2)
        for features, is_teachers in examples:
            scores = features @ weights
            others = logsumexp(scores[~is_teachers])
            total += (np.logaddexp(scores[is_teachers], others) - scores[is_teachers]).sum()
        return total

    return minimize(loss, np.zeros(feature_count)).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("banks", nargs="+", type=Path)
    parser.add_argument("--plans", nargs="+", type=Path, required=True)
    parser.add_argument("--ranker", type=Path, default=ranker.WEIGHTS)
    parser.add_argument("--out", type=Path, default=blend.WEIGHTS, help="by default, the file that Misstep ships")
    arguments = parser.parse_args()
    ranker.WEIGHTS = arguments.ranker
    questions = [question for bank in arguments.banks for question in read_questions(bank)[0]]
    plans, _ = read_plan_files(arguments.plans, questions)
    studied = [replace(q, plan=plans.get(shape_code(q), "")) for q in questions if is_studied(q.id)]
    names = list(blend.weights())
    examples = [example(question, names) for question in studied]
    usable = [(features, chosen) for features, chosen in examples if chosen.any() and not chosen.all()]
    weights = dict(zip(names, fit(usable, len(names)).round(2).tolist(), strict=True))
    arguments.out.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
    print(f"Fitted {len(weights)} weights to {len(usable)} questions.")


if __name__ == "__main__":
    main()
