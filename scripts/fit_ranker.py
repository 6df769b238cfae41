"""Refit the model of what teachers write as distractors.

    python scripts/fit_ranker.py BANK... [--out FILE]

Each bank is a questions table with the teachers' distractors. Only half of it, chosen by a hash of the id, is used,
so that the other half can measure the result. The model-written questions in `training/questions/` are used as well,
each with a large model's ranked options. Any of them that a bank has too is left out, and reported.

It also prints Recall@3 cross-validated, with questions that are read as the same task kept in one fold.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from fitting.ranked_questions import model_written_questions
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack

from misstep.distractors import ranker
from misstep.distractors.candidates import believable_turns, derive_options
from misstep.distractors.features import Look, Way
from misstep.evaluation.splits import is_studied
from misstep.formats.questions import read_questions
from misstep.maths import show
from misstep.reading import read_problem
from misstep.records import Question

MODEL_WRITTEN = Path(__file__).parents[1] / "training" / "questions"

STARTING = ranker.Weights(
    Way(rarity=-1, near_miss=-4.5, likelihood=1), Look(keeps_the_total=3), Look(keeps_the_total=3), {}
)
"""The mean of each weight's Gaussian prior. A path is as likely as its odds say, and a near miss is a last resort."""
FEATURE_DEVIATION, LABEL_DEVIATION = 1.0, 0.4
SMALLEST_LABEL_WEIGHT = 0.25
"""A misconception or an edit whose appeal is less than this gets no weight of its own."""
BY_RANK = (0.6, 0.45, 0.35, 0.2)
"""How much each of a large model's options counts, where one of a teacher's counts 1."""
FOLDS = 5


class Example(NamedTuple):
    """One question's candidate options. Several routes may lead to the same option."""

    source: str
    fold: int
    routes: list[ranker.Route]
    option_of_route: list[int]  # [routes]
    wanted: list[float]  # [options]: how much the author's choice of it counts


def example(question: Question, source: str, counts: tuple[float, ...]) -> Example:
    problem = read_problem(replace(question, distractors=()))
    _, derivations = derive_options(problem, believable_turns(problem))
    derivations = [derivation for derivation in derivations if problem.is_surely_wrong(derivation.option)]
    options = {}
    option_of_route = [options.setdefault(problem.marker.identity(way.option), len(options)) for way in derivations]
    wanted = dict(zip(map(problem.marker.identity, question.distractors), counts, strict=False))
    shape = "".join(filter(str.isalpha, show(problem.readings[0].term) if problem.readings else question.stem))
    is_general = shape in ("workout", "wordproblem", "simplifyx", "solvexx")
    fold = crc32(("".join(filter(str.isalpha, question.stem)) if is_general else shape).encode()) % FOLDS
    routes = [derivation.route for derivation in derivations]
    return Example(source, fold, routes, option_of_route, [wanted.get(option, 0.0) for option in options])


class Choices:
    """Examples as arrays."""

    def __init__(self, examples: list[Example]) -> None:
        routes = [route for question in examples for route in question.routes]
        sizes = [len(question.wanted) for question in examples]
        firsts = np.cumsum([0, *sizes])
        self.option_of_route = np.concatenate([firsts[n] + e.option_of_route for n, e in enumerate(examples)])
        self.question_of_option = np.repeat(np.arange(len(examples)), sizes)
        self.wanted = np.array([count for question in examples for count in question.wanted])
        self.labels = sorted({label for route in routes for label in route.labels})
        column_of = {label: column for column, label in enumerate(self.labels)}
        cells = [(row, column_of[label]) for row, route in enumerate(routes) for label in route.labels]
        ways, looks = (np.array([route[part] for route in routes], float) for part in (0, 1))
        is_a_near_miss = ways[:, [Way._fields.index("near_miss")]]
        numbers = csr_array(np.hstack([ways, looks * (1 - is_a_near_miss), looks * is_a_near_miss]))
        by_label = csr_array((np.ones(len(cells)), tuple(np.array(cells).T)), shape=(len(routes), len(self.labels)))
        self.features = hstack([numbers, by_label]).tocsr()  # [routes, weights]

    def fit(self, is_used: np.ndarray) -> np.ndarray:
        """The weights for the questions that are used. Labels that matter little are dropped before a second fit."""
        prior_mean = np.concatenate([*STARTING[:3], np.zeros(len(self.labels))])
        is_a_label = np.arange(len(prior_mean)) >= len(prior_mean) - len(self.labels)
        deviation = np.where(is_a_label, LABEL_DEVIATION, FEATURE_DEVIATION)
        weights = self._most_probable(is_used, prior_mean, deviation)
        is_kept = ~is_a_label | (abs(weights) >= SMALLEST_LABEL_WEIGHT)
        return self._most_probable(is_used, prior_mean, deviation * is_kept)

    def hits(self, weights: np.ndarray) -> np.ndarray:
        """[questions]: how many of the author's first three options are among the three best."""
        by_option = np.bincount(self.option_of_route, np.exp(self.features @ weights))
        order = np.lexsort((-by_option, self.question_of_option))
        rank = np.arange(len(order)) - np.searchsorted(self.question_of_option, self.question_of_option)
        return np.bincount(self.question_of_option, (rank < 3) & (self.wanted[order] >= BY_RANK[2]))

    def _most_probable(self, is_used: np.ndarray, prior_mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
        """An author draws each distractor from a softmax over the question's routes."""
        wanted = self.wanted * is_used[self.question_of_option]
        draws = np.bincount(self.question_of_option, wanted)  # [questions]

        def loss_and_gradient(shifts: np.ndarray) -> tuple[float, np.ndarray]:
            """The negative log posterior. `shifts` are from the prior's mean, in its standard deviations."""
            by_route = np.exp(self.features @ (prior_mean + deviation * shifts))
            by_option = np.bincount(self.option_of_route, by_route)
            by_question = np.bincount(self.question_of_option, by_option)
            log_likelihood = wanted @ np.log(by_option) - draws @ np.log(by_question)
            option_gradient = wanted / by_option - (draws / by_question)[self.question_of_option]
            gradient = self.features.T @ (option_gradient[self.option_of_route] * by_route)
            return shifts @ shifts / 2 - log_likelihood, shifts - deviation * gradient

        result = minimize(loss_and_gradient, np.zeros(len(prior_mean)), jac=True, method="L-BFGS-B", tol=1e-6)
        return prior_mean + deviation * result.x


def as_compared(question: Question) -> tuple:
    """A question's mathematics and its key, which a copy shares whatever its spelling."""
    problem = read_problem(replace(question, distractors=()))
    return problem.instruction.mathematics or question.stem.casefold(), problem.key.value


def as_json(weights: np.ndarray, labels: list[str]) -> dict[str, dict[str, float]]:
    rounded = iter(weights.round(2).tolist())
    names = zip(ranker.Weights._fields, (Way._fields, Look._fields, Look._fields, labels), strict=True)
    fitted = {part: {field: next(rounded) for field in fields} for part, fields in names}
    return fitted | {"labels": {label: weight for label, weight in fitted["labels"].items() if weight}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("banks", nargs="*", type=Path)
    parser.add_argument("--model-written", type=Path, default=MODEL_WRITTEN, help="a folder of questions")
    parser.add_argument("--out", type=Path, default=ranker.WEIGHTS, help="by default, the file that Misstep ships")
    arguments = parser.parse_args()
    banks = {bank.stem: read_questions(bank)[0] for bank in arguments.banks}
    in_a_bank = {as_compared(question) for questions in banks.values() for question in questions}
    examples = [
        example(question, name, (1, 1, 1, 1))
        for name, questions in banks.items()
        for question in questions
        if is_studied(question.id)
    ]
    for question in model_written_questions(arguments.model_written):
        if as_compared(question) in in_a_bank:
            print(f"Left out, since a bank has it too: {question.stem}")
        else:
            examples.append(example(question, "model-written", BY_RANK))
    examples = [question for question in examples if question.routes]
    choices = Choices(examples)
    folds, sources = np.array([e.fold for e in examples]), np.array([e.source for e in examples])
    hits = sum(choices.hits(choices.fit(folds != fold)) * (folds == fold) for fold in range(FOLDS))
    for source in dict.fromkeys(sources.tolist()):
        print(f"Recall@3 on {source}, cross-validated: {hits[sources == source].mean() / 3:.1%}")
    fitted = as_json(choices.fit(folds >= 0), choices.labels)
    arguments.out.write_text(json.dumps(fitted, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"Fitted {sum(map(len, fitted.values()))} weights to {len(examples)} questions.")


if __name__ == "__main__":
    main()
