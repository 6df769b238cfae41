"""Write docs/commands.md from the command line's own help: python scripts/make_commands.py [FILE]"""

import sys
from pathlib import Path

from click import Group
from click.testing import CliRunner

from misstep.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"


def names(group):
    """The words of every command, those in groups too."""
    for name, command in group.commands.items():
        yield from ([name, *words] for words in names(command)) if isinstance(command, Group) else [[name]]


def page():
    sections = ["# Commands\n\nThis page is written by `scripts/make_commands.py`.\n"]
    for words in [[], *names(app)]:
        shown = CliRunner().invoke(app, [*words, "--help"], prog_name="misstep", terminal_width=110).output
        sections.append(f"## {' '.join(['misstep', *words])}\n\n```text\n{shown}```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else PAGE).write_text(page(), encoding="utf-8")
