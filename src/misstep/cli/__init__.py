"""The command line: a thin shell over `misstep.api`, with a module for each command.

The verbs load on first use, so `--help` loads nothing heavy.
"""

import gc
import io
import logging
import os
import sys
from pathlib import Path

import click

from misstep.cli.ask import ask
from misstep.cli.backup import backup, restore
from misstep.cli.curate import curate
from misstep.cli.evaluate import evaluate
from misstep.cli.explain import explain
from misstep.cli.export import export
from misstep.cli.generate import demo, generate
from misstep.cli.mark import mark
from misstep.cli.misconceptions import misconceptions
from misstep.cli.options import options
from misstep.cli.quiz import quiz
from misstep.cli.serve import serve
from misstep.cli.signatures import Group, command
from misstep.cli.study import study
from misstep.cli.topics import topics
from misstep.parallel import COLLECTION_THRESHOLD
from misstep.records import InputError

_RULES = "A Python file of your own misconceptions. Give it again for more files."


@click.group("misstep", cls=Group)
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


_FOR_TEACHERS = (demo, topics, quiz, ask, generate, options, export, mark, explain, misconceptions)
for verb in (*_FOR_TEACHERS, serve, backup, restore, curate, evaluate):
    # A question to explain may start with a minus sign.
    app.add_command(command(verb, ignore_unknown_options=verb is explain))
app.add_command(study)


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
