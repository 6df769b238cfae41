"""A made-up log. Its students' habits are fixed, so what can be predicted of them is known."""

from datetime import datetime, timedelta
from fractions import Fraction

SUMS = [(1, 2, 1, 3), (2, 3, 1, 4), (1, 4, 2, 5), (3, 5, 1, 2), (2, 7, 1, 3), (3, 4, 2, 3), (1, 5, 2, 3)]
MONDAY = datetime(2026, 1, 5, 9)

HABITS = {
    "adds across": lambda a, b, c, d: f"{a + c}/{b + d}",
    "multiplies": lambda a, b, c, d: f"{a * c}/{b * d}",
    "is right": lambda a, b, c, d: str(Fraction(a, b) + Fraction(c, d)),
}
CLASS = ["adds across"] * 4 + ["multiplies"] * 2 + ["is right"] * 2


def log(*, timed=False, habits=CLASS, sums=SUMS):
    """A row for each student and sum. With times, the sums are an hour apart."""
    return [
        {
            "student": f"Student {who:02}",
            "question_id": f"q{n}",
            "question": "{}/{} + {}/{}".format(*parts),
            "answer": HABITS["is right"](*parts),
            "response": HABITS[habit](*parts),
            **({"time": str(MONDAY + timedelta(hours=n))} if timed else {}),
        }
        for who, habit in enumerate(habits, 1)
        for n, parts in enumerate(sums)
    ]
