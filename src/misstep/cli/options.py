"""`misstep options`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import misstep
from misstep.cli.signatures import Argument, Option
from misstep.cli.terminal import say, show_table

if TYPE_CHECKING:
    from misstep.api.options import ListedOptions, QuestionOptions

Texts = list[str] | None


def options(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `generate` wrote.")],
    question: Annotated[str | None, Argument(help="Its number in the report, or its id. By default, list all.")] = None,
    strike: Annotated[Texts, Option(metavar="OPTION", help="Take it out. The next best takes its place.")] = None,
    replace: Annotated[
        tuple[str, str] | None, Option(metavar="OLD NEW", help="Put your own in its place, one at a time.")
    ] = None,
    add: Annotated[Texts, Option(metavar="OPTION", help="Give everyone this wrong option.")] = None,
    undo: Annotated[Texts, Option(metavar="OPTION", help="Take back your change to this option.")] = None,
    reset: Annotated[bool, Option("--reset", help="Take back all your changes to the question.")] = False,
) -> None:
    """List a question's wrong options, or strike out, replace or add one."""
    listed = misstep.options(
        folder,
        question,
        strike=strike or (),
        replace=dict([replace]) if replace else None,
        add=add or (),
        undo=undo or (),
        reset=reset,
    )
    for shown in listed.questions:
        _show(shown, listed)
        say()
    if listed.changed:
        say(f"Saved in {folder}.")
    for remark in listed.remarks:
        say(remark)
    if not (strike or replace or add or undo or reset):
        say("To change a question, give its number and --strike, --replace, --add or --undo.")


def _show(shown: "QuestionOptions", listed: "ListedOptions") -> None:
    from misstep.reports.plain import plain
    from misstep.reports.wording import SOURCES, count

    outcome = shown.outcome
    printed = f"printed as question {shown.printed_number}" if shown.printed_number else "left out of the quiz"
    aside = f" ({printed})" if shown.printed_number != shown.number else ""
    say(f"Question {shown.number}{aside}: {plain(outcome.question.stem)}")
    say(f"Key: {plain(outcome.question.key)}")
    rows = []
    for option in outcome.offered:
        who = [count(students, "student")] if (students := shown.students.get(option.text)) else []
        misconception = listed.misconceptions.get(option.misconception or "")
        why = plain(misconception.name) if misconception else f"From {SOURCES[option.source]}"
        rows.append([plain(option.text), ", ".join(["the class", *who] if option in outcome.group else who), why])
    if rows:
        show_table([["Option", "Listed for", "Why"], *rows])
    if outcome.spare:
        say(f"Next best: {'; '.join(plain(option.text) for option in outcome.spare)}")
    if reasons := " ".join(filter(None, [*outcome.check, shown.filler, outcome.note_beside_check])):
        say(f"Check: {plain(reasons)}")
    for edit in outcome.edits:
        say(plain(edit.in_words))
