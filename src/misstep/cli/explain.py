"""`misstep explain`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import misstep
from misstep.cli import options as o
from misstep.cli.terminal import say
from misstep.records import Explained


def explain(
    question: Annotated[str, Argument(help="The question, as students saw it.")],
    response: Annotated[str, Option(metavar="ANSWER", help="What the student answered.")],
    answer: Annotated[str, Option(metavar="KEY", help="The right answer, if Misstep cannot work it out.")] = "",
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Draw the reasoning tree in this file.")] = None,
    seed: o.Seed = 0,
    method: o.Method = "auto",
    iterations: o.Iterations = o.PAPER.iterations,
    depth: o.Depth = o.PAPER.depth,
    breadth: o.Breadth = o.PAPER.breadth,
    alpha: o.Alpha = o.PAPER.alpha,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    no_cache: o.NoCache = False,
    temperature: o.Temperature = None,
    timeout: o.Timeout = o.MODEL.timeout,
    retries: o.Retries = o.MODEL.retries,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
) -> None:
    """Reconstruct the reasoning behind one wrong answer."""
    explained = misstep.explain(
        question,
        answer,
        response,
        html=html,
        seed=seed,
        method=method,
        iterations=iterations,
        depth=depth,
        breadth=breadth,
        alpha=alpha,
        model=o.model_settings(
            model, temperature=temperature, timeout=timeout, retries=retries, max_calls=max_calls, max_tokens=max_tokens
        ),
        base_url=base_url,
        cache=not no_cache,
    )
    if as_json:
        explanations = [asdict(each) for each in explained.explanations]
        print(json.dumps({"correct": explained.correct, "explanations": explanations, "note": explained.note}))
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
