"""The command line: a thin shell over `misstep.api`, with a module for each command.

A command loads only when it is named, and its verb only when it runs, so `--help` loads nothing heavy.
"""

import gc
import io
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path

import click

from misstep.cli.signatures import Group, command
from misstep.parallel import COLLECTION_THRESHOLD
from misstep.records import InputError

_RULES = "A Python file of your own misconceptions. Give it again for more files."

_MODULE_OF_COMMAND = {
    "demo": "generate",
    "topics": "topics",
    "quiz": "quiz",
    "ask": "ask",
    "generate": "generate",
    "options": "options",
    "export": "export",
    "mark": "mark",
    "explain": "explain",
    "misconceptions": "misconceptions",
    "serve": "serve",
    "backup": "backup",
    "restore": "backup",
    "curate": "curate",
    "evaluate": "evaluate",
    "study": "study",
}


class _Commands(Mapping[str, click.Command]):
    """The commands by name, in the order of the help. Each is made when it is looked up."""

    def __getitem__(self, name: str) -> click.Command:
        verb = getattr(import_module(f"{__name__}.{_MODULE_OF_COMMAND[name]}"), name)
        # A question to explain may start with a minus sign.
        return verb if isinstance(verb, click.Group) else command(verb, ignore_unknown_options=name == "explain")

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULE_OF_COMMAND)

    def __len__(self) -> int:
        return len(_MODULE_OF_COMMAND)


@click.group("misstep", cls=Group, commands=_Commands())
@click.option("--rules", type=click.Path(path_type=Path), multiple=True, metavar="FILE", help=_RULES)
@click.version_option(package_name="misstep", message="misstep %(version)s")
@click.pass_context
def app(context: click.Context, rules: tuple[Path, ...]) -> None:
    """Write each student their own wrong options, from the mistakes in their past answers."""
    # The output of `explain` may be JSON, so its warnings stay on standard error.
    if context.invoked_subcommand != "explain":
        logging.getLogger("misstep.formats.saving").handlers = [logging.StreamHandler(sys.stdout)]
    if rules:  # Worker processes inherit the environment.
        os.environ["MISSTEP_RULES"] = os.pathsep.join(str(file.resolve()) for file in rules)


def main() -> None:
    """Run the command line. Bad input exits with status 2 and one message."""
    # The matrices are small, and batches of students already use every core, so BLAS's own threads would only idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(COLLECTION_THRESHOLD)
    for stream in (sys.stdout, sys.stderr):
        # Windows redirects output in a code page that lacks signs such as ≥ and √, and the letters of many names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        app()
    except InputError as error:
        print(f"misstep: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # This skips a slow, needless collection as the process ends.
