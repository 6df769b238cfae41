"""Write docs/commands.md from the command line's own help: python scripts/make_commands.py [FILE]"""

import sys
from pathlib import Path

from typer.testing import CliRunner

from misstep.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"


def names(typer):
    """The words of every command, those in groups too."""
    yield from ([command.name or command.callback.__name__] for command in typer.registered_commands)
    for group in typer.registered_groups:
        yield from ([group.name, *words] for words in names(group.typer_instance))


def page():
    sections = ["# Commands\n\nThis page is written by `scripts/make_commands.py`.\n"]
    for words in [[], *names(app)]:
        shown = CliRunner().invoke(app, [*words, "--help"], prog_name="misstep", terminal_width=110).output
        sections.append(f"## {' '.join(['misstep', *words])}\n\n```text\n{shown}```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else PAGE).write_text(page(), encoding="utf-8")
