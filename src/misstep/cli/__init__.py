"""The command line: a thin shell over `misstep.api`, with a module for each command.

Commands import the API inside their bodies, so `--help` loads nothing heavy.
"""

import sys

import typer

from misstep.records import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback()
def misstep() -> None:
    """Write each student their own wrong options, from the mistakes in their past answers."""


def main() -> None:
    """Run the command line. Bad input exits with status 2 and one message."""
    try:
        app()
    except InputError as error:
        print(f"misstep: {error}", file=sys.stderr)
        sys.exit(2)
