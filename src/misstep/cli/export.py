"""`misstep export`."""

from pathlib import Path
from typing import Annotated, Literal

import misstep
from misstep.cli.signatures import Argument, Option
from misstep.cli.terminal import say, show_notices
from misstep.records import InputError


def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `generate` wrote.")],
    format: Annotated[
        Literal["pdf", "slides", "moodle", "qti", "gift", "forms", "xlsx"], Option(help="What to write.")
    ],
    out: Annotated[Path, Option(metavar="PATH", help="The file to write. Its companions go beside it.")],
    versions: Annotated[
        str | None, Option(metavar="K", help="A number, or all. By default: all for pdf and xlsx, otherwise 1.")
    ] = None,
    none_of_the_above: Annotated[bool, Option("--none-of-the-above", help="Add it as a last option.")] = False,
    all_personal: Annotated[bool, Option("--all-personal", help="Make every wrong option personal.")] = False,
    fresh: Annotated[bool, Option("--fresh", help="Lay out new sheets. The old ones can still be marked.")] = False,
    title: Annotated[str, Option(metavar="TEXT", help="The quiz's heading.")] = "Quiz",
    paper: Annotated[Literal["a4", "letter"], Option(help="The paper size.")] = "a4",
    single_sided: Annotated[bool, Option("--single-sided", help="Leave out the blank backs of papers.")] = False,
    room_for_working: Annotated[bool, Option("--room-for-working", help="Leave space under each question.")] = False,
) -> None:
    """Write the quiz for print, a projector or a quiz platform."""
    from misstep.reports.wording import how_personal, per_cent

    exported = misstep.export(
        folder,
        format=format,
        out=out,
        versions=_versions(versions),
        none_of_the_above=none_of_the_above,
        all_personal=all_personal,
        fresh=fresh,
        title=title,
        paper=paper,
        single_sided=single_sided,
        room_for_working=room_for_working,
    )
    handout = exported.handout
    say(how_personal(handout))
    if handout.settings.versions and exported.first_choices is not None:
        advice = " More --versions would raise that." if exported.first_choices < 0.95 else ""
        say(f"{per_cent(exported.first_choices)} of students' likeliest wrong answers are on their sheets.{advice}")
    if exported.reused:
        say("These are the sheets that were laid out before. Pass --fresh for new ones.")
    show_notices(exported.notices, "Check ")
    for notice in exported.checks:  # All are shown, since this is the last step before printing.
        say(f"Check {notice}")
    for path, purpose in exported.files.items():
        say(f"Wrote {path}: {purpose}.")


def _versions(text: str | None) -> int | Literal["all"] | None:
    if text is None:
        return None
    if text.lower() == "all":
        return "all"
    try:
        return int(text)
    except ValueError:
        raise InputError(f"--versions is {text!r}. Give a number, or all.") from None
