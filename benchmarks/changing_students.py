"""How diagnoses follow simulated students who change, and how often they are wrong about students who guess.

    python benchmarks/changing_students.py [--classes 10] [--weeks 1 2 3 6]

The students are simulated, so this checks the model's behaviour and says nothing of its accuracy on real children.
They add fractions, four questions a week. A student with a habit follows it on nine answers in ten, and anyone else
is right on nine in ten. The other answers are drawn from the question's four options.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random

from misstep import pipeline
from misstep.formats.history import read_history
from misstep.records import Question, Settings
from misstep.records.diagnoses import Status, diagnosis_table
from misstep.records.run import Run
from misstep.store.cache import REASONINGS

RIGHT, HABIT, OTHER_HABIT, GUESS = 0, 1, 2, None
"""How a student answers in one week: an index into `options_of`, or by guessing."""
MISCONCEPTION = "adds_tops_and_bottoms"
QUESTIONS_A_WEEK = 4
CONSISTENCY = 0.9

STORIES = {
    "Keeps the habit": [HABIT, HABIT, HABIT],
    "Drops it": [HABIT, HABIT, RIGHT],
    "Picks it up": [RIGHT, RIGHT, HABIT],
    "Drops it and relapses": [HABIT, RIGHT, HABIT],
    "Swaps it for another": [HABIT, HABIT, OTHER_HABIT],
    "Never has it": [RIGHT, RIGHT, RIGHT],
}
STUDENTS_A_STORY = 5
GUESSERS = 60
LAYOUTS = {"written": (False, False), "options listed": (True, True), "options not listed": (True, False)}
"""Whether the students had options, and whether the file says so."""

SUMS = [
    (a, b, c, d)
    for (a, b), (c, d) in product(
        [(2, 3), (3, 4), (3, 5), (5, 8)], [(2, 7), (3, 11), (4, 13), (2, 17), (5, 19), (3, 23)]
    )
]
NEW_SUM = 2, 9, 3, 7


def options_of(a: int, b: int, c: int, d: int) -> list[str]:
    return [str(Fraction(a, b) + Fraction(c, d)), f"{a + c}/{b + d}", f"{a + c}/{b * d}", f"{a + c}/{max(b, d)}"]


def stem_of(numbers: tuple[int, int, int, int]) -> str:
    return "{}/{} + {}/{}".format(*numbers)


def responses(
    student: str, weeks: Sequence[int | None], layout: str, random: Random, *, dated: bool = True
) -> Iterator[dict[str, str]]:
    has_options, lists_options = LAYOUTS[layout]
    for place, numbers in enumerate(SUMS[: len(weeks) * QUESTIONS_A_WEEK]):
        week, options = place // QUESTIONS_A_WEEK, options_of(*numbers)
        way = weeks[week]
        if way is not GUESS and random.random() < CONSISTENCY:
            response = options[way]
        else:
            response = random.choice(
                options if has_options else [*options, f"{random.randint(1, 12)}/{random.randint(2, 20)}"]
            )
        row = {"student": student, "question": stem_of(numbers), "answer": options[0], "response": response}
        row |= {"time": str(date(2026, 9, 7) + timedelta(weeks=week))} if dated else {}
        yield row | {f"distractor_{n}": text for n, text in enumerate(options[1:], 1) if lists_options}


def run_on(rows: list[dict[str, str]]) -> Run:
    new = Question(stem_of(NEW_SUM), options_of(*NEW_SUM)[0])
    return pipeline.run([new], read_history([rows]), Settings(), memo=partial(REASONINGS.get, None))


def show_changes(layout: str, classes: int) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for seed in range(classes):
        random = Random(seed)
        story_of = {f"{story} {n}": story for story in STORIES for n in range(STUDENTS_A_STORY)}
        run = run_on(
            [row for student, story in story_of.items() for row in responses(student, STORIES[story], layout, random)]
        )
        found = diagnosis_table(run, cleared=True).filter(id=MISCONCEPTION).select("student", "status").collect()
        counts.update((story_of[student], status) for student, status in found.iter_rows())
        for student, _, distractors in run.personal.iter_rows():
            counts[story_of[student], "first"] += distractors[0]["text"] == options_of(*NEW_SUM)[HABIT]
    print(f"\n{layout + ', % of students':36}" + "".join(f"{column:>12}" for column in [*Status, "first"]))
    for story in STORIES:
        shares = (100 * counts[story, column] / (classes * STUDENTS_A_STORY) for column in [*Status, "first"])
        print(f"{story:36}" + "".join(f"{share:12.0f}" for share in shares))


def guessers_diagnosed(layout: str, weeks: int, classes: int, *, dated: bool) -> float:
    """The mean number of a class of `GUESSERS` who have any diagnosis."""
    diagnosed = 0
    for seed in range(classes):
        random = Random(seed)
        run = run_on(
            [row for n in range(GUESSERS) for row in responses(f"s{n}", [GUESS] * weeks, layout, random, dated=dated)]
        )
        diagnosed += diagnosis_table(run).filter("diagnosed").collect()["student"].n_unique()
    return diagnosed / classes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--classes", type=int, default=10)
    parser.add_argument("--weeks", type=int, nargs="+", default=[1, 2, 3, 6], help="how long the guessers go on")
    arguments = parser.parse_args()
    classes, lengths = arguments.classes, arguments.weeks
    for layout in LAYOUTS:
        show_changes(layout, classes)
    print(
        f"\n{f'Diagnosed, of {GUESSERS} guessers':36}"
        + "".join(f"{weeks * QUESTIONS_A_WEEK:>4} answers" for weeks in lengths)
    )
    for layout, dated in product(list(LAYOUTS)[1:], (False, True)):
        means = (guessers_diagnosed(layout, weeks, classes, dated=dated) for weeks in lengths)
        print(f"{layout + (', weekly' if dated else ', at once'):36}" + "".join(f"{mean:12.1f}" for mean in means))


if __name__ == "__main__":
    main()
