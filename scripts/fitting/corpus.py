"""Everything that the reader is fitted to, read once and divided into folds."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from zlib import crc32

from fitting.kind_examples import Wording, library_examples, task_examples, wording_of
from fitting.ranked_questions import model_written_questions
from fitting.story_examples import StoryExample, Truth
from misstep.engine.calculation import plain_calculation
from misstep.evaluation.splits import is_studied
from misstep.formats.questions import read_questions
from misstep.problems import Problem
from misstep.reading import read_problem
from misstep.reading.kinds.kind import LibraryPlan
from misstep.reading.kinds.matching import STORY, Match
from misstep.reading.plans import reading_of_a_plan
from misstep.reading.readers.stories import target_of
from misstep.reading.stories.features import features_of
from misstep.reading.stories.operands import operands_of
from misstep.records import Question

MATHEMATICS = "plain mathematics"
"""The label of a stem that is read from its own mathematics, and needs no kind."""
UNLABELLED = "unlabelled"
"""The source of questions that the reader has labelled itself. They are in no fold, and so measure nothing."""
SURE = 0.85
FOLDS = 4
UNTAUGHT_KINDS = 12
"""In each fold, one kind in this many is left out altogether. Teachers also set kinds that Misstep does not know."""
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

    def training_set(self, fold: int | None) -> list[Example]:
        """The examples that the models may be fitted to, if they are to read a fold."""

        def is_untaught(wording: Wording) -> bool:
            return bool(wording.matches) and crc32(wording.label.encode()) % UNTAUGHT_KINDS == fold

        return [example for example in self.examples if example.fold != fold and not is_untaught(example.wording)]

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
    taught = {example.wording.label for example in examples}
    unlabelled = [question for file in questions for question in read_questions(file)[0] if is_studied(question.id)]
    for question in [*unlabelled, *model_written_questions(training / "questions")][::every]:
        if (label := _label_of(question, taught)) and (wording := wording_of(label, question)):
            examples.append(Example(UNLABELLED, FOLDS, wording, None))
    return Corpus(examples)


def calculation_of(match: Match, problem: Problem) -> str | None:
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


def _label_of(question: Question, taught: set[str]) -> str | None:
    """What the reader, with the weights that it has now, is sure that a question is."""
    problem = read_problem(replace(question, distractors=()))
    if not problem.is_understood or len(problem.readings) > 1 or (reading := problem.readings[0]).confidence < SURE:
        return None
    if reading.reader == "mathematics":
        return MATHEMATICS
    if reading.plan:
        return reading.plan.name
    return reading.term.head if reading.reader == "vocabulary" and reading.term.head in taught else None
