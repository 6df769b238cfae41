"""`misstep explain`."""

import json
from pathlib import Path
from typing import Annotated

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Argument, Option
from misstep.cli.terminal import say
from misstep.records import Explained, Question, Verdict

_VERDICTS = {
    Verdict.RIGHT: "That answer is right.",
    Verdict.WRONG: "That answer is wrong.",
    Verdict.UNSURE: "Misstep is unsure of that answer.",
}


def explain(
    *,
    question: Annotated[str, Argument(help="The question, as students saw it.")],
    response: Annotated[str, Option(metavar="ANSWER", help="What the student answered.")],
    answer: Annotated[str, Option(metavar="KEY", help="The right answer, if Misstep cannot work it out.")] = "",
    expression: Annotated[
        str, Option(metavar="TEXT", help="The calculation behind the question, if Misstep cannot read it.")
    ] = "",
    plans: shared.Plans = None,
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
        Question(question.strip(), answer.strip(), expression=expression.strip()),
        response=response,
        plans=plans,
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
        _show(explained)


def _show(explained: Explained) -> None:
    from misstep.reports.plain import plain
    from misstep.reports.wording import per_cent

    say(_VERDICTS[explained.verdict])
    if explained.note:
        say(explained.note)
    if explained.verdict is Verdict.WRONG and explained.understood and not explained.explanations:
        say("No believable reasoning reaches that answer.")
    for explanation in explained.explanations:
        misconceptions = explanation.misconceptions
        say(f"\n{per_cent(explanation.probability)}  {' '.join(mistake.name for mistake in misconceptions)}")
        for step in explanation.steps:
            say(f"    {'✗' if step.misconception else ' '} {plain(step.text)}")
        for hint in filter(None, (mistake.hint for mistake in misconceptions)):
            say(f"    Reteach: {hint}")
