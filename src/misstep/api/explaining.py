"""`explain`: the reasoning behind one wrong answer."""

import os
from pathlib import Path
from typing import Unpack

from misstep import exact
from misstep.api.options import Options, settings_from
from misstep.exact.explaining import listed_tree, search_once
from misstep.maths import Marker
from misstep.records import Explained, InputError, Question
from misstep.students.explanations import explanations_of


def explain(
    question: str | Question,
    answer: str = "",
    response: str = "",
    *,
    html: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Explained:
    """Reconstruct how a student came to give `response` to a question whose key is `answer`.

    With no key, it is worked out where that can be done. With `html`, the reasoning tree is drawn in that file.
    """
    settings = settings_from(options)
    asked = question if isinstance(question, Question) else Question(question.strip(), answer.strip())
    if not asked.stem or not response.strip():
        raise InputError("The question or the response is blank. Give both.")
    if settings.method == "paper":
        reasoning, tree = search_once(asked, response, settings)
    else:
        reasoning, tree = exact.reason(asked, [response], settings), None
    if reasoning.fault:
        raise InputError(f'"{asked.stem[:60]}": {reasoning.fault}')
    found = explanations_of(reasoning, response)
    if tree is None and reasoning.paths:
        tree = listed_tree(reasoning.paths, found[0][0] if found else None)
    note = reasoning.note if reasoning.reading else "Misstep could not read this question. Naming a model may help."
    correct = Marker(reasoning.question).is_right(response)
    explained = Explained(reasoning.question, response, correct, tuple(each for _, each in found), tree, note)
    if html is not None:
        _draw(explained, Path(html))
    return explained


def _draw(explained: Explained, file: Path) -> None:
    from misstep.reports.tree import render

    try:
        file.write_text(render(explained), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{file}: cannot be written ({error.strerror}). Choose another place.") from error
