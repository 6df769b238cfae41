"""`demo`: the main job, on a simulated class."""

import os
from dataclasses import replace
from pathlib import Path

from misstep.api.generate import generate, save
from misstep.records.run import Run

DEMO = Path(__file__).parents[1] / "demo_class"
"""Two weeks of answers by made-up students with planted misconceptions, and next week's questions."""


def demo(out: str | os.PathLike[str] | None = None) -> Run:
    """Run `generate` on a small simulated class. It shows what Misstep does, and says nothing of its accuracy."""
    run = replace(generate(DEMO / "questions.csv", DEMO / "simulated_responses.csv"), simulated=True)
    return run if out is None else save(run, out)
