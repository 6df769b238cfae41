"""`misstep explain`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import misstep
from misstep.cli import parameters as shared
from misstep.cli.terminal import say
from misstep.records import Explained


@shared.grouped
def explain(
    *,
    question: Annotated[str, Argument(help="The question, as students saw it.")],
    response: Annotated[str, Option(metavar="ANSWER", help="What the student answered.")],
    answer: Annotated[str, Option(metavar="KEY", help="The right answer, if Misstep cannot work it out.")] = "",
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Draw the reasoning tree in this file.")] = None,
    seed: shared.Seed = 0,
    method: shared.Method = "auto",
    search: shared.Search,
    model: shared.Model,
    no_cache: shared.NoCache = False,
) -> None:
    """Reconstruct the reasoning behind one wrong answer."""
    explained = misstep.explain(
        question,
        answer,
        response,
        html=html,
        seed=seed,
        method=method,
        model=model.settings(cache=not no_cache),
        base_url=model.base_url,
        **search.options(),
    )
    if as_json:
        print(json.dumps(explained.to_json()))
    else:
        _tell(explained)


def _tell(explained: Explained) -> None:
    from misstep.reports.plain import plain
    from misstep.reports.wording import per_cent

    if explained.note:
        say(explained.note)
    if not explained.explanations:
        say("That answer is right." if explained.correct else "No believable reasoning reaches that answer.")
    for explanation in explained.explanations:
        say(f"{per_cent(explanation.probability)}  {' '.join(each.name for each in explanation.misconceptions)}")
        for step in explanation.steps:
            say(f"    {'✗' if step.misconception else ' '} {plain(step.text)}")
        for hint in filter(None, (each.hint for each in explanation.misconceptions)):
            say(f"    Reteach: {hint}")
        say()
