"""`misstep study start` and `misstep study measure`."""

from pathlib import Path
from typing import Annotated

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Argument, Group, Option, command
from misstep.cli.terminal import progress_bars, say, show_notices, show_receipts, show_table

_RATES = {"error_rate": "Error rate, %", "abstain_rate": "Abstain rate, %", "personal_rate": "Personal rate, %"}


def start(
    *,
    questions: Annotated[Path, Argument(help="The quiz, with your own distractors.")],
    responses: shared.Responses,
    out: shared.Out,
    bank: shared.Bank = None,
    roster: shared.Roster = None,
    format: Annotated[str, Option(metavar="NAME", help="As for export.")] = "pdf",
    seed: shared.Seed = 0,
    method: shared.Method = "auto",
    model: shared.Model,
    files: shared.Files,
) -> None:
    """Make two groups matched on past error rate, and a quiz for each."""
    with progress_bars() as progress:
        started = misstep.start_study(
            questions,
            responses,
            out=out,
            bank=bank,
            roster=roster,
            format=format,
            reading=files.reading(),
            progress=progress,
            seed=seed,
            method=method,
            model=model.settings(),
            base_url=model.base_url,
        )
    show_receipts(started.receipts)
    show_notices(started.notices, "Check ")
    for arm, quiz in started.quizzes.items():
        rates = started.groups.filter(arm=arm)["past_error_rate"].to_numpy()
        say(f"\nThe {arm} group has {len(rates)} students, with a past error rate of {rates.mean():.1f}%.")
        for path, purpose in quiz.files.items():
            say(f"  {path}: {purpose}")
        show_notices([*quiz.notices, *quiz.checks])
    say(f"\nMark each group's folder with `misstep mark`, then run: misstep study measure {out}")


def measure(folder: Annotated[Path, Argument(help="The folder that `study start` wrote.")]) -> None:
    """Compare the two groups, once both are marked."""
    from misstep.reports.wording import with_interval

    findings = misstep.measure_study(folder)
    rows = [["", "Students", "Past error rate, %", *_RATES.values()]]
    for name, arm in findings.arms.items():
        rates = (with_interval(arm.rates.get(rate)) for rate in _RATES)
        rows.append([name.capitalize(), str(arm.students), f"{arm.past_error_rate:.1f}", *rates])
    rows.append(
        ["Difference", "", "", *(with_interval(findings.differences.get(rate), signed=True) for rate in _RATES)]
    )
    show_table(rows)
    say("\nBrackets hold 95% intervals, from resampling the matched pairs.")
    show_notices(findings.notices, "Check ")


study = Group("study", [command(start), command(measure)], help="Try personal distractors against a control group.")
