"""Refit the model of what teachers write as distractors.

    python scripts/fit_ranker.py BANK... [--out FILE]

Each bank is a questions table with the teachers' distractors. Only half of it, chosen by a hash of the id, is used,
so that the other half can measure the result. The model-written questions beside this script are used as well, to
steady the weights of topics that a bank seldom touches. They measure nothing.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from misstep.distractors import ranker
from misstep.distractors.candidates import derive_options
from misstep.evaluation.splits import is_studied
from misstep.formats.questions import read_questions
from misstep.reading import read_problem
from misstep.records import Question

MODEL_WRITTEN = Path(__file__).with_name("model_written_questions.csv")

PRIOR_DEVIATION = {"rule": 0.8, "family": 0.3, "topic": 0.3, "edit": 0.6, "band": 0.3, "looks": 0.3}
"""The standard deviation of each kind of weight's Gaussian prior. It keeps rare features near their start."""
OTHER_DEVIATION = 0.7
SMALLEST_KEPT = 0.03


class Example(NamedTuple):
    """One question's candidate options. Several routes may lead to the same option."""

    features: list[dict[str, float]]  # [routes]
    option_of_route: list[int]  # [routes]
    is_teachers: list[bool]  # [options]


def example(question: Question) -> Example:
    problem = read_problem(replace(question, distractors=()))
    _, routes = derive_options(problem)
    options = {}
    option_of_route = [options.setdefault(problem.marker.identity(route.option), len(options)) for route in routes]
    teachers = set(map(problem.marker.identity, question.distractors))
    return Example([route.features for route in routes], option_of_route, [option in teachers for option in options])


def fit(examples: list[Example]) -> dict[str, float]:
    """The most probable weights, if a teacher draws each distractor from a softmax over the question's routes."""
    routes, option_of_route, question_of_option, is_teachers = [], [], [], []
    for number, question in enumerate(examples):
        routes += question.features
        option_of_route += [len(is_teachers) + option for option in question.option_of_route]
        question_of_option += [number] * len(question.is_teachers)
        is_teachers += question.is_teachers
    option_of_route, question_of_option, is_teachers = map(np.array, (option_of_route, question_of_option, is_teachers))
    names, features = feature_matrix(routes)
    prior_mean = np.array([ranker.STARTING.get(name, 0.0) for name in names])
    precision = np.array([PRIOR_DEVIATION.get(name.split(":")[0], OTHER_DEVIATION) for name in names]) ** -2.0
    draws = np.bincount(question_of_option, is_teachers)  # [questions]

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log posterior. `weights`: [features]."""
        by_route = np.exp(features @ weights)
        by_option = np.bincount(option_of_route, by_route)
        by_question = np.bincount(question_of_option, by_option)
        log_likelihood = np.log(by_option[is_teachers]).sum() - draws @ np.log(by_question)
        option_gradient = is_teachers / by_option - (draws / by_question)[question_of_option]
        gradient = features.T @ (option_gradient[option_of_route] * by_route)
        shift = weights - prior_mean
        return precision @ shift**2 / 2 - log_likelihood, precision * shift - gradient

    result = minimize(loss_and_gradient, prior_mean, jac=True, method="L-BFGS-B")
    if not result.success:
        raise SystemExit(f"The fit did not converge, so nothing was written: {result.message}")
    fitted = zip(names, result.x.tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in fitted if abs(weight) >= SMALLEST_KEPT}


def feature_matrix(routes: list[dict[str, float]]) -> tuple[list[str], csr_array]:
    """The features' names, and their values: [routes, features]."""
    names = sorted({name for features in routes for name in features})
    column_of = {name: column for column, name in enumerate(names)}
    cells = [(row, column_of[name], value) for row, features in enumerate(routes) for name, value in features.items()]
    rows, columns, values = zip(*cells, strict=True)
    return names, csr_array((values, (rows, columns)), shape=(len(routes), len(names)), dtype=float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("banks", nargs="*", type=Path)
    parser.add_argument("--model-written", type=Path, default=MODEL_WRITTEN, help="questions that are all used")
    parser.add_argument("--out", type=Path, default=ranker.WEIGHTS, help="by default, the file that Misstep ships")
    arguments = parser.parse_args()
    questions = [
        question for bank in arguments.banks for question in read_questions(bank)[0] if is_studied(question.id)
    ]
    questions += read_questions(arguments.model_written)[0]
    weights = fit([candidates for candidates in map(example, questions) if any(candidates.is_teachers)])
    arguments.out.write_text(json.dumps(weights, indent=0, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"Fitted {len(weights)} weights to {len(questions)} questions.")


if __name__ == "__main__":
    main()
