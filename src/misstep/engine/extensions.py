"""Users' own rules, from the files named in `MISSTEP_RULES` and from installed packages."""

import os
import runpy
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from misstep.records import InputError


@cache
def load_extensions() -> None:
    """Run each source of rules, once. They are programs, and run with the user's own rights."""
    for entry in entry_points(group="misstep.rules"):
        entry.load()
    for file in map(Path, filter(None, os.environ.get("MISSTEP_RULES", "").split(os.pathsep))):
        try:
            runpy.run_path(str(file), run_name=file.stem)
        except Exception as error:
            raise InputError(
                f"{file}: the rules cannot be loaded ({error}). Correct the file, or leave it out."
            ) from error
