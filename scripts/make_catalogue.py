"""Write docs/misconceptions.md from the rules: python scripts/make_catalogue.py [FILE]"""

import re
import sys
from itertools import groupby
from pathlib import Path

import misstep

PAGE = Path(__file__).parents[1] / "docs" / "misconceptions.md"


def cell(text):
    return re.sub(r"([|\\*_<$])", r"\\\1", " ".join(text.split()))


def page():
    entries = misstep.misconceptions()
    lines = [
        "# Misconceptions",
        "",
        f"Misstep can act out these {len(entries)} mistakes, alone or together.",
        "`misstep misconceptions WORD` searches them, and `--json` adds each one's reteaching hint.",
        "[Rules](rules.md) says how to add your own.",
        "This page is written by `scripts/make_catalogue.py`.",
    ]
    for topic, listed in groupby(entries, key=lambda entry: entry.topic):
        lines += [
            "",
            f"## {topic.capitalize()}",
            "",
            "| Misconception | Question | Key | Wrong answer |",
            "|---|---|---|---|",
        ]
        for entry in listed:
            name = f"{cell(entry.misconception.name)} `{entry.misconception.id}`"
            lines.append(f"| {name} | {cell(entry.question)} | {cell(entry.key)} | {cell(entry.response)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else PAGE).write_text(page(), encoding="utf-8")
