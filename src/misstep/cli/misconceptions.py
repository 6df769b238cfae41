"""`misstep misconceptions`."""

import json
from dataclasses import asdict
from itertools import groupby
from typing import Annotated

import misstep
from misstep.cli.signatures import Argument, Option
from misstep.cli.terminal import say


def misconceptions(
    search: Annotated[list[str] | None, Argument(help="Words to look for.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
    methods: Annotated[bool, Option("--methods", help="List the methods that a rule can go wrong at.")] = False,
) -> None:
    """List and search the misconceptions that Misstep can act out."""
    if methods:
        from misstep.api import misconceptions

        for signature, sentence in misconceptions.methods():
            say(f"{signature}\n    {sentence}")
        return
    entries = misstep.misconceptions(" ".join(search or ()))
    if as_json:
        for entry in entries:
            print(json.dumps(asdict(entry)))
        return
    for topic, listed in groupby(entries, key=lambda entry: entry.topic):
        say(topic.upper())
        for entry in listed:
            say(f"  {entry.misconception.name}  [{entry.misconception.id}]")
            say(f"      {' '.join(entry.question.split())}  →  {entry.response}, not {entry.key}")
        say()
    if not entries:
        say("No misconception has all of those words. Try fewer.")
