"""`misstep evaluate`."""

import pkgutil
import runpy
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from click import confirm

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Argument, Option
from misstep.cli.terminal import cost, progress_bars, say, show_notices, show_receipts, show_table
from misstep.records import InputError, Notice

if TYPE_CHECKING:
    from misstep.evaluation.methods import OwnMethod
    from misstep.records.evaluation import Evaluation

_METHOD = "A method, or one of the families main, baselines, controls, ablations, prototype and sweeps. Default: all."


def evaluate(
    *,
    out: shared.Out,
    responses: Annotated[list[Path] | None, Argument(help="Students' answers, some of which are hidden.")] = None,
    questions: Annotated[Path | None, Option(metavar="FILE", help="Teachers' distractors, to score Recall.")] = None,
    bank: shared.Bank = None,
    method: Annotated[list[str] | None, Option(metavar="NAME", help=_METHOD)] = None,
    own: Annotated[list[str] | None, Option(metavar="FILE.py:FUNCTION", help="A method of your own.")] = None,
    sweep: Annotated[list[str] | None, Option(metavar="SETTING=A,B", help="Values to try: iterations=2,40.")] = None,
    split: Annotated[Literal["time", "question", "response"] | None, Option(help="What to hide.")] = None,
    students: shared.Students = None,
    records: Annotated[int | None, Option(metavar="N", help="Score a sample of this many wrong answers.")] = None,
    with_options: Annotated[bool, Option("--with-options", help="Show methods the teacher's options.")] = False,
    seed: shared.Seed = 0,
    search: shared.Search,
    model: shared.Model,
    judge_model: Annotated[str | None, Option(metavar="NAME", help="Rates plausibility and coherence.")] = None,
    judge_base_url: Annotated[str | None, Option(metavar="URL", help="Its server. Default: --base-url.")] = None,
    repeats: Annotated[int, Option(metavar="N", help="Independent runs of each method that asks a model.")] = 1,
    no_cache: shared.NoCache = False,
    dry_run: shared.DryRun = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask before calling a model.")] = False,
    files: shared.Files,
) -> None:
    """Measure how well each method predicts wrong answers that it has not seen."""

    def go_ahead(preview: "Evaluation") -> bool:
        _show_preview(preview)
        if preview.estimate.model_calls or dry_run:
            say(f"With a cold cache, this would take about {cost(preview.estimate)}.")
        asks = preview.estimate.model_calls and not yes and sys.stdin.isatty()
        return not dry_run and (not asks or confirm("Go on?", default=True))

    judge = replace(model, model=judge_model, base_url=judge_base_url or model.base_url, temperature=None)
    with progress_bars() as progress:
        evaluation = misstep.evaluate(
            responses,
            questions=questions,
            bank=bank,
            out=out,
            methods=[name.strip() for names in method or () for name in names.split(",")],
            own=dict(map(_own_method, own or ())),
            sweeps=dict(map(_sweep, sweep or ())),
            split=split,
            students=students,
            records=records,
            with_options=with_options,
            judge=judge.settings(cache=not no_cache),
            repeats=repeats,
            go_ahead=go_ahead,
            reading=files.reading(),
            progress=progress,
            seed=seed,
            model=model.settings(cache=not no_cache),
            base_url=model.base_url,
            **search.options(),
        )
    if evaluation.methods:
        _show_results(evaluation)
        say(f"Open {out / 'report.html'}")
    else:
        say("Nothing was sent or written.")


def _own_method(text: str) -> tuple[str, "OwnMethod"]:
    """This runs the file or module that the user names, as `python` would."""
    home, _, name = text.rpartition(":")
    try:
        function = runpy.run_path(home)[name] if home.endswith(".py") else pkgutil.resolve_name(text)
    except Exception as error:
        raise InputError(
            f"--own {text} cannot be loaded ({type(error).__name__}: {error}). Write it like mine.py:predict."
        ) from error
    if not callable(function):
        raise InputError(f"--own {text} is not a function. Write it like mine.py:predict.")
    return name, function


def _sweep(text: str) -> tuple[str, list[float]]:
    setting, _, values = text.partition("=")
    try:
        return setting.strip(), [float(value) for value in values.split(",")]
    except ValueError:
        raise InputError(f"--sweep is {text!r}. Write a setting and its values, as in iterations=2,40.") from None


def _show_preview(preview: "Evaluation") -> None:
    from misstep.reports.evaluation import described

    show_receipts(preview.receipts)
    for sample in filter(None, [preview.split, preview.recall]):
        say(described(sample))


def _show_results(evaluation: "Evaluation") -> None:
    from misstep.reports.evaluation import left_out, summary

    show_table(summary(evaluation))
    say("\nBrackets hold 95% intervals. Differences are paired.")
    for line in left_out(evaluation):
        say(line)
    scores = evaluation.methods.items()
    failures = [
        Notice(f"{name}, {failure.place}", failure.reason) for name, score in scores for failure in score.failures
    ]
    show_notices([*evaluation.notices, *failures], "Check ")
    if evaluation.partial:
        say("The model stopped before the work was done, and what is missing counts as misses. Run this again.")
    if evaluation.settings.model or evaluation.judge:
        say(f"It took {cost(evaluation.sent)}.")
