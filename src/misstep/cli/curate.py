"""`misstep curate`."""

from pathlib import Path
from typing import Annotated

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Argument, Option
from misstep.cli.terminal import say, show_notices, show_receipts, show_table


def curate(
    *,
    responses: Annotated[list[Path], Argument(help="The raw log.")],
    out: shared.Out,
    bank: shared.Bank = None,
    times: Annotated[Path | None, Option(metavar="FILE", help="The Eedi challenge's answer metadata.")] = None,
    days: Annotated[int, Option(metavar="N", help="The length of each student's window.")] = 7,
    fewest_past: Annotated[int, Option(metavar="N", help="The past responses that a student must have.")] = 5,
    students: shared.Students = None,
    seed: shared.Seed = 0,
    files: shared.Files,
) -> None:
    """Make a data set for experiments from a raw log."""
    curated = misstep.curate(
        responses,
        bank=bank,
        times=times,
        out=out,
        days=days,
        fewest_past=fewest_past,
        students=students,
        seed=seed,
        reading=files.reading(),
    )
    show_receipts(curated.receipts)
    for reason, number in curated.reasons.items():
        say(f"Left out {number:,}: {reason}")
    show_notices(curated.notices, "Check ")
    figures = ([name.replace("_", " ").capitalize(), f"{value:,}"] for name, value in curated.statistics.items())
    show_table([["Responses", ""], *figures])
    say(f"\nNext: misstep evaluate {out / 'responses.csv'} --out DIR")
