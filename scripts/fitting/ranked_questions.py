"""Reading the model-written questions, each of which has a large model's wrong options, best first."""

from collections.abc import Iterator
from pathlib import Path

from misstep.records import Question


def model_written_questions(folder: Path) -> Iterator[Question]:
    for file in sorted(folder.glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            stem, key, *options = line.split(" | ")
            yield Question(stem, key, distractors=tuple(options))
