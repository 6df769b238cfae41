"""Refit the model of what teachers write as distractors: python scripts/fit_ranker.py BANK...

Each bank is a questions table with the teachers' distractors. Only half of it, chosen by a hash of the id, is used,
so that the other half can measure the result. The model-written questions beside this script are used as well, to
steady the weights of topics that a bank seldom touches. They measure nothing.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from misstep.distractors import ranker
from misstep.distractors.candidates import routes_to_options
from misstep.evaluation.splits import is_studied
from misstep.formats.questions import read_questions
from misstep.reading import read_problem

# The spread of each weight's prior. Rare rules and edits stay near their starting weights.
SPREAD = {"rule": 0.8, "family": 0.3, "topic": 0.3, "edit": 0.6, "band": 0.3, "looks": 0.3}
OTHER_SPREAD = 0.7


def example(question):
    """Each route's features and option, and which options the teacher wrote."""
    found = read_problem(replace(question, distractors=()))
    _, routes = routes_to_options(found)
    options = {
        identity: n for n, identity in enumerate(dict.fromkeys(found.marker.identity(route.option) for route in routes))
    }
    written = {found.marker.identity(text) for text in question.distractors}
    leads_to = [options[found.marker.identity(route.option)] for route in routes]
    return [route.features for route in routes], leads_to, [identity in written for identity in options]


def fit(examples, steps=400):
    """Maximise the likelihood that each option is among the teacher's or not, summing over the routes to it."""
    names = sorted({name for features, _, _ in examples for each in features for name in each})
    column = {name: n for n, name in enumerate(names)}
    cells, option, question, written = [], [], [], []
    for number, (features, leads_to, wanted) in enumerate(examples):
        cells += [(len(option) + n, column[name], x) for n, each in enumerate(features) for name, x in each.items()]
        option += [len(written) + place for place in leads_to]
        question += [number] * len(wanted)
        written += wanted
    rows, columns, amounts = (np.array(each) for each in zip(*cells, strict=True))
    option, question, written = np.array(option), np.array(question), np.array(written)
    start = np.array([ranker.STARTING.get(name, 0.0) for name in names])
    precision = np.array([SPREAD.get(name.split(":")[0], OTHER_SPREAD) for name in names]) ** -2.0
    hits = np.bincount(question, written)
    weights, mean, square = start.copy(), 0, 0
    for _ in range(steps):
        by_route = np.exp(np.bincount(rows, weights[columns] * amounts))
        by_option = np.bincount(option, by_route)
        # Within a question, the teacher's options should outweigh the rest.
        pull = written / by_option - (hits / np.maximum(np.bincount(question, by_option), 1e-300))[question]
        slope = np.bincount(columns, (pull[option] * by_route)[rows] * amounts, len(names)) - precision * (
            weights - start
        )
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights += 0.02 * mean / (np.sqrt(square) + 1e-6)
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True) if abs(weight) >= 0.03}


if __name__ == "__main__":
    questions = [each for bank in sys.argv[1:] for each in read_questions(bank)[0] if is_studied(each.id)]
    questions += read_questions(Path(__file__).with_name("model_written_questions.csv"))[0]
    fitted = fit([each for each in map(example, questions) if any(each[2])])
    ranker.WEIGHTS.write_text(json.dumps(fitted, indent=0, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"Fitted {len(fitted)} weights to {len(questions)} questions.")
