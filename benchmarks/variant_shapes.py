"""The CPU time of reasoning about one past question: on its own, and among many variants of its shape.

    python benchmarks/variant_shapes.py [VARIANTS]

These shapes are not the ones in `platform_log`. Each variant has its key and three made-up wrong answers.
"""

import math
import re
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from random import Random

import polars as pl

from misstep.formats.history import read_history
from misstep.pipeline import past_paths
from misstep.pipeline.log import Log
from misstep.reasoner import Reasoner
from misstep.records import Settings, silent

ALONE = 25
"""This many variants are too few to share any work."""

SHAPES: dict[str, Callable[[int, int, int], tuple[str, object]]] = {
    "Adding mixed numbers": lambda a, b, c: (f"Work out {a} 1/{b} + 2 1/{c}", a + 2 + Fraction(1, b) + Fraction(1, c)),
    "Simplifying a fraction": lambda a, b, c: (f"Write {a * c}/{b * c} in its simplest form.", Fraction(a, b)),
    "Order of operations": lambda a, b, c: (f"Work out {a}² + {b} × {c}", a * a + b * c),
    "A percentage increase": lambda a, b, c: (
        f"Increase £{20 * a + c} by {b}%.",
        f"£{(20 * a + c) * (100 + b) / 100:.2f}",
    ),
    "An equation with brackets": lambda a, b, c: (f"Solve {a}(x + {b}) = {a * (b + c)}", f"x = {c}"),
    "A rectangle's area": lambda a, b, c: (
        f"Find the area of a rectangle with length {10 * a + c} cm and width {b} cm.",
        f"{(10 * a + c) * b} cm²",
    ),
    "A story in one step": lambda a, b, c: (
        f"Sam has {10 * a + c} pens and buys {b} more. How many has he now?",
        10 * a + c + b,
    ),
    "A story with a plan from the library": lambda a, b, c: (
        f"A box holds {a} eggs. A farmer fills {b} boxes and has {c} eggs left over. How many eggs are there?",
        a * b + c,
    ),
    "A circumference": lambda a, b, c: (
        f"Find the circumference of a circle with radius {10 * a + c}.{b} cm. Give your answer to 1 decimal place.",
        f"{2 * math.pi * float(f'{10 * a + c}.{b}'):.1f} cm",
    ),
    "Expanding brackets": lambda a, b, c: (f"Expand {a}({b}x + {c})", f"{a * b}x + {a * c}"),
}


def log_of(shape: str, count: int, seed: int) -> Log:
    random = Random(seed)
    variants = dict(SHAPES[shape](*(random.randint(2, 29) for _ in range(3))) for _ in range(count))
    rows = [
        {"student": f"s{student}", "question": stem, "answer": key, "response": response}
        for stem, key in zip(variants, map(str, variants.values()), strict=True)
        for student, response in enumerate([key, re.sub(r"\d(?=\D*$)", "7", key), re.sub(r"\d+", r"\g<0>0", key), "12"])
    ]
    return Log.of(read_history([pl.DataFrame(rows)]), fading=True)


def milliseconds_for_each(log: Log) -> float:
    start = time.process_time()
    past_paths.reconstruct_reasoning(log, Reasoner(Settings()), silent)
    return 1_000 * (time.process_time() - start) / len(log.questions)


def main(count: int) -> None:
    past_paths.WORTH_PROCESSES = sys.maxsize  # All of the time must be spent in this process.
    print(f"| Shape | Alone, ms | Among {count:,}, ms | Times quicker |\n|---|---|---|---|")
    for shape in SHAPES:
        milliseconds_for_each(log_of(shape, 2, seed=0))  # This loads the rules that the shape needs.
        alone = milliseconds_for_each(log_of(shape, min(ALONE, count), seed=1))
        together = milliseconds_for_each(log_of(shape, count, seed=2))
        print(f"| {shape} | {alone:.1f} | {together:.2f} | {alone / together:.1f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_000)
