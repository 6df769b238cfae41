"""`misstep generate` and `misstep demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Argument
from misstep.cli.terminal import cost, progress_bars, say, show_notices, show_receipts

if TYPE_CHECKING:
    from misstep.api.settings import Options
    from misstep.records.run import Run


def generate(
    *,
    questions: Annotated[Path, Argument(help="Next week's questions.")],
    out: shared.Out,
    responses: shared.Responses = None,
    dated: shared.Dated = None,
    bank: shared.Bank = None,
    roster: shared.Roster = None,
    plans: shared.Plans = None,
    files: shared.Files,
    distractors: shared.Distractors = 3,
    seed: shared.Seed = 0,
    method: shared.Method = "auto",
    search: shared.Search,
    model: shared.Model,
    no_cache: shared.NoCache = False,
    dry_run: shared.DryRun = False,
    parquet: shared.Parquet = False,
    cluster: shared.Cluster = None,
) -> None:
    """Write each student's distractors, and a report of who believes what."""
    reading = files.reading(dated)
    options: Options = {
        "distractors": distractors,
        "seed": seed,
        "method": method,
        "model": model.settings(),
        "base_url": model.base_url,
        "cache": not no_cache,
        **search.options(),
    }
    if dry_run:
        usage = misstep.estimate(
            questions, responses, bank=bank, roster=roster, plans=plans, reading=reading, **options
        )
        say(f"With a cold cache, this run would take about {cost(usage)}. Nothing was sent or written.")
        return
    with progress_bars() as progress:
        run = misstep.generate(
            questions,
            responses,
            bank=bank,
            roster=roster,
            plans=plans,
            reading=reading,
            out=out,
            parquet=parquet,
            cluster=cluster,
            progress=progress,
            **options,
        )
    _show_summary(run, out)
    if plans:
        _show_follow_up(run)


def demo(out: shared.Out = Path("misstep-demo")) -> None:
    """Try Misstep on a small simulated class."""
    say("This class is simulated: its students and their answers are made up.")
    run = misstep.demo(out)
    _show_summary(run, out)


def _show_summary(run: "Run", out: Path) -> None:
    import polars as pl

    from misstep.quizzes.checks import check_notices
    from misstep.records.diagnoses import diagnosis_table
    from misstep.reports.wording import count

    show_receipts(run.receipts)
    show_notices(run.notices, "Check ")
    show_notices(check_notices(run), "Check ", rest="in report.html and questions.jsonl")
    if edited := sum(bool(outcome.edits) for outcome in run.outcomes):
        say(
            f"Kept your changes to the options of {count(edited, 'question')}. `misstep options` lists and undoes them."
        )
    diagnosed = diagnosis_table(run).filter(pl.col("diagnosed"))
    commonest = diagnosed.group_by("id").len().sort("len", "id", descending=[True, False])
    if reteach := commonest.head(3).collect().rows():
        say("\nReteach first:")
    for id_, students in reteach:
        say(f"  {count(students, 'student')}: {run.misconceptions[id_].name}")
    _show_left_over(run)
    served = sum(bool(outcome.group) for outcome in run.outcomes)
    say(f"\nWrote distractors for {count(served, 'question')} and {count(run.students.height, 'student')}.")
    if run.settings.model:
        say(f"It took {cost(run.usage)}.")
    say(f"Open {out / 'report.html'}")


def _show_left_over(run: "Run") -> None:
    from misstep.reports.wording import count

    counts = (
        (run.mistakes.filter("struggling").height, "student", "struggling with no pattern"),
        (len(run.unexplained.shared_answers), "shared wrong answer", "that nothing explains"),
        (run.unexplained.unread_count, "past question", "not understood"),
    )
    if parts := [f"{count(number, noun)} {rest}" for number, noun, rest in counts if number]:
        say(f"\nThe report also lists: {'; '.join(parts)}.")


def _show_follow_up(run: "Run") -> None:
    from misstep.llm.auto.requests import one_of_each_shape
    from misstep.reports.wording import count

    if unplanned := one_of_each_shape(outcome.question for outcome in run.outcomes):
        say(f"\nThere is no usable plan for {count(len(unplanned), 'question')}.")
        say("For a follow-up message to paste, run misstep ask with the same questions and --plans.")
