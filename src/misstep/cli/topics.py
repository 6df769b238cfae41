"""`misstep topics`."""

from itertools import groupby
from typing import Annotated

import misstep
from misstep.cli.signatures import Argument, Option
from misstep.cli.terminal import say


def topics(
    search: Annotated[list[str] | None, Argument(help="Your own words, or a Common Core code.")] = None,
    age: Annotated[int | None, Option(metavar="N", help="Only the topics for students of this age.")] = None,
) -> None:
    """List and search the topics that `quiz` can write about."""
    found = misstep.topics(" ".join(search or ()), age=age)
    # The results of a search are in order of fit, so they have no headings.
    for heading, listed in groupby(found, key=lambda topic: "" if search else topic.strand):
        if heading:
            say(heading.upper())
        for topic in listed:
            say(f"  {topic.name}  ({'; '.join((topic.ages_in_words, *topic.codes))})")
        say()
    if found:
        say(f'To write a quiz: misstep quiz --topic "{found[0].name}" --out quiz.csv')
    else:
        remedy = "other words or another age" if age else "other words"
        say(f"No topic fits. Try {remedy}, or `misstep topics` to see them all.")
