"""Made-up classes for testing plumbing. They say nothing of accuracy."""

from fractions import Fraction

from misstep import pipeline
from misstep.formats.history import read_history
from misstep.records import UNDECIDED, PrototypeSettings, Question, Settings

PAIRS = [(2, 3, 1, 4), (3, 5, 1, 2), (1, 6, 2, 5), (3, 7, 1, 3), (4, 5, 2, 9), (5, 8, 1, 3)]
NEW = Question("2/7 + 3/4", "29/28", "new")
TOPS_AND_BOTTOMS, UNSCALED = "5/11", "5/28"
"""What the two made-up habits make of the new question."""

HABITS = {
    "right": lambda a, b, c, d: str(Fraction(a, b) + Fraction(c, d)),
    "tops and bottoms": lambda a, b, c, d: f"{a + c}/{b + d}",
    "unscaled": lambda a, b, c, d: f"{a + c}/{b * d}",
}


def sums(student, habit, pairs=PAIRS, **more):
    """A student's responses to some sums of fractions."""
    return [
        {
            "student": student,
            "question": "{}/{} + {}/{}".format(*pair),
            "answer": HABITS["right"](*pair),
            "response": HABITS[habit](*pair),
            **more,
        }
        for pair in pairs
    ]


def as_choices(rows, pairs=PAIRS):
    """The same responses, as picked from four options."""
    options = {
        "{}/{} + {}/{}".format(*pair): [HABITS["tops and bottoms"](*pair), HABITS["unscaled"](*pair), "9/2"]
        for pair in pairs
    }
    return [row | {f"distractor_{n}": text for n, text in enumerate(options[row["question"]], 1)} for row in rows]


def run(rows, questions=(NEW,), decisions=UNDECIDED, **parts):
    settings = Settings(prototype=PrototypeSettings(**parts))
    return pipeline.run(questions, read_history([rows]), settings, decisions=decisions)


def offered(run, student):
    return run.personal.filter(student=student)["distractors"][0].to_list()


def first(run, student):
    return offered(run, student)[0]["text"]


def held(run, student):
    return {each["id"]: each["probability"] for each in run.profiles.filter(student=student)["misconceptions"][0]}
