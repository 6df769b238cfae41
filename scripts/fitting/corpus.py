"""Everything that the reader is fitted to, read once and divided into folds."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from fitting.kind_examples import Wording, library_examples, task_examples, wording_of
from fitting.ranked_questions import model_written_questions
from fitting.story_examples import StoryExample, Truth
from misstep.engine.calculation import plain_calculation
from misstep.evaluation.splits import is_studied
from misstep.formats.questions import read_questions
from misstep.problems import Problem
from misstep.reading.kinds.kind import LibraryPlan
from misstep.reading.kinds.matching import STORY, KindMatch
from misstep.reading.plans import reading_of_a_plan
from misstep.reading.readers.stories import target_of
from misstep.reading.stories.features import features_of
from misstep.reading.stories.operands import operands_of
from misstep.records import Question

UNLABELLED = "unlabelled"
"""The source of questions that the reader has labelled itself. They are in no fold, and so measure nothing."""
FOLDS = 4
STORIES_TOGETHER = 6
"""Stories that are this near in a file share a fold, since neighbours may be variants of one story."""


@dataclass(eq=False)
class Example:
    source: str
    fold: int
    wording: Wording
    story: StoryExample | None


@dataclass
class Corpus:
    examples: list[Example]
    unlabelled: list[Question]

    def add_labels(self, labels: list[str | None]) -> None:
        """Make examples of the unlabelled questions that have been given a label."""
        for label, question in zip(labels, self.unlabelled, strict=True):
            if label and (wording := wording_of(label, question)):
                self.examples.append(Example(UNLABELLED, FOLDS, wording, None))

    def training_set(self, fold: int | None) -> list[Example]:
        """The examples that the models may be fitted to, if they are to read a fold."""
        return [example for example in self.examples if example.fold != fold]

    def held_out(self, fold: int) -> list[Example]:
        return [example for example in self.examples if example.fold == fold]


def read_corpus(training: Path, stories: list[Path], questions: list[Path], every: int) -> Corpus:
    examples = []

    def add(source: str, number: int, wording: Wording | None, calculation: str | None) -> None:
        if wording:
            examples.append(Example(source, number % FOLDS, wording, _story_example(wording, calculation)))

    for source, labelled in (("library", library_examples()), ("tasks", task_examples(training / "tasks"))):
        for number, (name, question, is_plain) in enumerate(islice(labelled, 0, None, every)):
            wording = wording_of(name, question, is_plain=is_plain)
            add(source, number, wording, wording and calculation_of(wording.matches[0], wording.problem))
    for file in [*sorted(training.glob("*stories.txt")), *stories]:
        source = file.stem if file in stories else "model-written stories"
        for number, (question, calculation) in enumerate(islice(_stories_in(file), 0, None, every)):
            add(source, number // STORIES_TOGETHER, wording_of(STORY, question), calculation)
    unlabelled = [question for file in questions for question in read_questions(file)[0] if is_studied(question.id)]
    unlabelled += model_written_questions(training / "questions")
    return Corpus(examples, [replace(question, distractors=()) for question in unlabelled[::every]])


def calculation_of(match: KindMatch, problem: Problem) -> str | None:
    if isinstance(match.kind, LibraryPlan):
        return plain_calculation(reading_of_a_plan(match.kind.plan(match.used, problem), problem).term)
    return plain_calculation(match.kind.term(match.used))


def _stories_in(file: Path) -> Iterator[tuple[Question, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        if file.suffix == ".csv":
            yield from ((Question(row["question"], row["answer"]), row["calculation"]) for row in csv.DictReader(lines))
            return
        for stem, arrow, calculation in (line.strip().rpartition(" => ") for line in lines):
            if arrow:
                yield Question(stem, f"{Truth(calculation).amount:.10g}"), calculation


def _story_example(wording: Wording, calculation: str | None) -> StoryExample | None:
    target, operands = target_of(wording.problem), operands_of(wording.clues, wording.problem.key.unit)
    if not target or not operands:
        return None
    truth = Truth(calculation) if calculation else None
    return StoryExample(operands, features_of(wording.clues.text, operands), target, truth)
