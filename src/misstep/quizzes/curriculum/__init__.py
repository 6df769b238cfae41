"""The curriculum: the topics that are taught from age 7 to 18, each with its questions from easy to hard.

The TOML files beside this one hold it, one for each strand. docs/curriculum.md describes their format.
"""

import re
import tomllib
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from misstep.records import Question

YOUNGEST, OLDEST = 7, 18
AGES = range(YOUNGEST, OLDEST + 1)


@dataclass(frozen=True, slots=True)
class Exercise:
    """One place in a topic's order. It is a `kind` from the library of plans, or a `model` question.

    A kind is asked in one of its `examples`, which count from 1. A model question is asked with new numbers, unless it
    `is_fixed`, and those in `kept` never change. Its `parts` name the narrower topics that it belongs to, such as
    "the median" within "averages". It is too hard for students below `from_age`.
    """

    kind: str = ""
    examples: tuple[int, ...] = ()
    model: Question | None = None
    is_fixed: bool = False
    kept: tuple[Fraction, ...] = ()
    parts: tuple[str, ...] = ()
    from_age: int = YOUNGEST

    @property
    def gets_new_numbers(self) -> bool:
        return self.model is not None and not self.is_fixed

    @property
    def text(self) -> str:
        return self.model.stem if self.model else self.kind.replace("_", " ")


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    """Something to write a quiz on. `names` are others that teachers use for it, and `codes` are Common Core's."""

    name: str
    strand: str
    ages: range
    names: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    exercises: tuple[Exercise, ...] = field(default=(), repr=False)

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the narrower topics within it."""
        return tuple(dict.fromkeys(part for exercise in self.exercises for part in exercise.parts))

    def part(self, name: str) -> "Topic":
        exercises = (replace(exercise, parts=()) for exercise in self.exercises if name in exercise.parts)
        return replace(self, name=name, names=(), codes=(), exercises=tuple(exercises))

    def for_age(self, age: int) -> "Topic":
        """The topic without the exercises that are too hard at this age, unless all of them are."""
        suited = tuple(exercise for exercise in self.exercises if exercise.from_age <= age)
        return replace(self, exercises=suited or self.exercises)

    @property
    def ages_in_words(self) -> str:
        return f"ages {self.ages[0]} to {self.ages[-1]}" if len(self.ages) > 1 else f"age {self.ages[0]}"


@cache
def all_topics() -> tuple[Topic, ...]:
    """Every topic, strand by strand, with those for the youngest first."""
    topics = [
        Topic(
            name=name,
            strand=file.stem.replace("_", " "),
            ages=range(table["ages"][0], table["ages"][1] + 1),
            names=tuple(table.get("names", ())),
            codes=tuple(table.get("codes", ())),
            exercises=tuple(map(_exercise, table["questions"].splitlines())),
        )
        for file in Path(__file__).parent.glob("*.toml")
        for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
    ]
    return tuple(sorted(topics, key=lambda topic: (topic.strand, topic.ages.start, topic.ages.stop)))


def _exercise(line: str) -> Exercise:
    if marked := re.fullmatch(r"(\d+)\+ (.*)", line):
        return replace(_exercise(marked[2]), from_age=int(marked[1]))
    text, *parts = line.split(" // ")
    if text.startswith("kind "):
        _, kind, *examples = text.split()
        return Exercise(kind=kind, examples=tuple(map(int, examples)), parts=tuple(parts))
    question, _, kept = text.removeprefix("fixed ").partition(" keeping ")
    question, _, expression = question.partition(" meaning ")
    stem, _, key = question.rpartition(" => ")
    return Exercise(
        model=Question(stem, key, expression=expression),
        is_fixed=text.startswith("fixed "),
        kept=tuple(map(Fraction, kept.split())),
        parts=tuple(parts),
    )
