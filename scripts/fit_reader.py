"""Refit the learned reader: the models of kinds and roles, the story network, and their calibrators.

    python scripts/fit_reader.py [--stories FILE...] [--questions FILE...] [--only kinds|stories] [--out FOLDER]

It always uses the library's examples and the model-written wordings and stories in `training/`. A table of `--stories`
has the columns question, answer and calculation, as one made from GSM8K's worked solutions does. `--questions` are
tables with no labels, such as a textbook's exercises. Only half of each is used, chosen by a hash of the id, so that
the other half can measure the result. Those questions, and the ones in `training/questions/`, are labelled by a first
fit, wherever it is sure of them.

Each model is also fitted without one fold, or without each of several in turn. What it makes of those folds is what
the calibrators are fitted to, and is printed as the held-out result.
"""

import argparse
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from fitting import story_network
from fitting.calibrators import Trial, fit_calibrators, report
from fitting.corpus import FOLDS, Corpus, read_corpus
from fitting.kind_models import fit_kinds, fit_roles, plain_phrases
from fitting.self_labelling import label_of
from fitting.trials import kind_trials, story_trials

from misstep.reading.kinds.matching import Models
from misstep.reading.learned import weights
from misstep.reading.learned.linear import SparseLinear
from misstep.records import Question

TRAINING = Path(__file__).parents[1] / "training"
EPOCHS, EPOCHS_WITH_SEARCH = 5, 2
LABELLED_AT_ONCE = 500
EMBEDDING_STEP = 1 / 64
"""Embeddings are rounded to a multiple of this, so that they compress well."""

corpus: Corpus
"""It is a global so that forked workers have it without its being pickled."""


def models_of(weights: dict) -> Models:
    return Models(SparseLinear(weights, "kinds"), SparseLinear(weights, "roles"))


def kind_weights(fold: int | None) -> dict:
    wordings = [example.wording for example in corpus.training_set(fold)]
    return fit_kinds(wordings) | fit_roles(wordings) | plain_phrases(wordings)


def labels_from(weights: dict, questions: list[Question]) -> list[str | None]:
    models = models_of(weights)
    return [label_of(question, models) for question in questions]


def label_the_unlabelled() -> None:
    first_fit, questions = kind_weights(None), corpus.unlabelled
    parts = [
        (first_fit, questions[start : start + LABELLED_AT_ONCE]) for start in range(0, len(questions), LABELLED_AT_ONCE)
    ]
    with get_context("fork").Pool() as pool:
        corpus.add_labels([label for labels in pool.starmap(labels_from, parts) for label in labels])


def run_kinds(fold: int | None) -> dict | list[Trial]:
    """With no fold, the final weights. With one, the trials on it of weights that were fitted without it."""
    kinds = kind_weights(fold)
    if fold is None:
        return kinds
    models = models_of(kinds)
    return [trial for example in corpus.held_out(fold) for trial in kind_trials(example, models)]


def run_stories(fold: int | None) -> dict | list[Trial]:
    """As `run_kinds`. The story reader's calibrators also ask the model of kinds whether a stem is a story at all."""
    examples = corpus.training_set(fold)
    stories = [example.story for example in examples if example.story and example.story.true_way]
    network = story_network.fit(stories, story_network.starting_weights(stories), EPOCHS)
    network = story_network.fit(stories, network, EPOCHS_WITH_SEARCH, with_search=True)
    network["embeddings"] = np.round(network["embeddings"] / EMBEDDING_STEP) * np.float32(EMBEDDING_STEP)
    if fold is None:
        return network
    kinds = SparseLinear(fit_kinds([example.wording for example in examples]), "kinds")
    return [
        trial for example in corpus.held_out(fold) for trial in story_trials(example, Models(kinds, kinds), network)
    ]


def find_true_ways() -> None:
    """A network that was fitted to the short calculations goes on to find the longer ones."""
    stories = [example.story for example in corpus.examples if example.story and example.story.truth]
    network = start = story_network.starting_weights(stories)
    for is_last in (False, True):
        for story in stories:
            if not story.true_way:
                story_network.find_true_way(story, network)
        network = network if is_last else story_network.fit(stories, start, EPOCHS // 2)


def save(path: Path, arrays: dict[str, np.ndarray]) -> None:
    """Large arrays of weights are kept at half precision."""
    large = {name: array for name, array in arrays.items() if array.dtype.kind == "f" and array.size > 9999}
    halved = {name: array.astype(np.float16) for name, array in large.items()}
    np.savez_compressed(path, **arrays | halved)
    print(f"Wrote {path.name}, {path.stat().st_size / 1e6:.1f} MB.")


def main() -> None:
    global corpus
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--stories", nargs="*", type=Path, default=[])
    parser.add_argument("--questions", nargs="*", type=Path, default=[])
    parser.add_argument("--only", choices=["kinds", "stories"])
    parser.add_argument("--held-out", type=int, default=1, help=f"how many of the {FOLDS} folds are held out in turn")
    parser.add_argument("--every", type=int, default=1, help="use only every so many examples, for a quick trial")
    parser.add_argument("--out", type=Path, default=weights.FOLDER, help="by default, where Misstep keeps its weights")
    arguments = parser.parse_args()
    corpus = read_corpus(TRAINING, arguments.stories, arguments.questions, arguments.every)
    label_the_unlabelled()
    for name, run in (("kinds", run_kinds), ("stories", run_stories)):
        if arguments.only not in (name, None):
            continue
        if name == "stories":
            find_true_ways()
        with get_context("fork").Pool() as pool:
            *by_fold, final = pool.map(run, [*range(arguments.held_out), None], chunksize=1)
        trials = [trial for trials in by_fold for trial in trials]
        print(f"Read as {name}, held out:\n{report(trials)}")
        save(arguments.out / f"{name}.npz", final | fit_calibrators(trials))


if __name__ == "__main__":
    main()
