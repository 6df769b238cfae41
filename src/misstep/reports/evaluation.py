"""An evaluation as a page, and as the rows of a terminal's table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from misstep.records.evaluation import Evaluation, Sample, Score
from misstep.reports.charts import Chart, ChartPoint
from misstep.reports.pages import environment
from misstep.reports.wording import count, with_interval

MEASURES = {"top1": "Acc, %", "top3": "Top 3, %", "plausibility": "Plaus", "coherence": "Coh", "recall": "Recall, %"}
SETTINGS = {
    "iterations": "Iterations, L",
    "depth": "Depth, D",
    "breadth": "Breadth, B",
    "alpha": "Weight of plausibility, α",
    "history": "Past responses kept",
}


def render(evaluation: Evaluation) -> str:
    """One page that needs no network, and names no student."""
    scores, sweeps = evaluation.methods, _sweeps(evaluation)

    def table(measures: Sequence[str], *families: str, whole: str = "") -> list[list[str]]:
        rows = [score for score in scores.values() if score.family in families and measures[0] in score.measures]
        return _table([scores[whole], *rows] if whole and rows else rows, measures, scores, titles=True)

    personal = list(MEASURES)[:-1]
    main = [score for score in scores.values() if score.family == "main"]
    return (
        environment()
        .get_template("evaluation.html")
        .render(
            evaluation=evaluation,
            samples=[described(sample) for sample in (evaluation.split, evaluation.recall) if sample],
            left_out=left_out(evaluation),
            comparison=table(personal, "main", "baselines"),
            controls=table(personal, "controls"),
            ablations=table(personal, "ablations", whole="paper"),
            parts=table(personal, "prototype", whole="auto"),
            recall=table(["recall"], "main", "baselines"),
            sweeps=sweeps,
            calibrations=[(score, _calibration(score)) for score in main if score.calibration],
            histories=[(score, _by_history(score)) for score in main if len(score.by_history) > 1],
            with_interval=with_interval,
        )
    )


def summary(evaluation: Evaluation) -> list[list[str]]:
    """A header, and a row for each method."""
    return _table(list(evaluation.methods.values()), list(MEASURES), evaluation.methods, titles=False)


def described(sample: Sample) -> str:
    """Which split this is, and how large."""
    questions = count(sample.questions, "question")
    if not sample.students:
        return f"Recall is over {questions}. {sample.how}"
    size = f"{count(sample.records, 'wrong answer')} from {count(sample.students, 'student')}, to {questions}"
    return f"Split by {sample.kind}: {size}. {sample.how}"


def left_out(evaluation: Evaluation) -> list[str]:
    """A sentence for each reason that a method did not run."""
    names = defaultdict(list)
    for name, reason in evaluation.left_out.items():
        names[reason].append(name)
    return [f"Left out, as {reason.removesuffix('.')}: {', '.join(methods)}." for reason, methods in names.items()]


def _table(
    rows: Sequence[Score], measures: Sequence[str], scores: Mapping[str, Score], *, titles: bool
) -> list[list[str]]:
    """A header and a row for each score, with the measures that any has. The last column compares the first measure."""
    if not (shown := [name for name in measures if any(name in score.measures for score in rows)]):
        return []
    first, table = shown[0], []
    for name, score in ((name, score) for row in rows for name, score in scores.items() if score is row):
        cells = [
            with_interval(
                None if measure == "top3" and score.single else score.measures.get(measure),
                places=1 if MEASURES[measure].endswith("%") else 2,
            )
            for measure in shown
        ]
        gap = score.differences.get(first)
        difference = f"{with_interval(gap, signed=True)} on {score.against}" if gap else ""
        table.append([score.title if titles else name, *cells, difference])
    header = ["Method", *(MEASURES[name] for name in shown), f"Difference in {MEASURES[first].removesuffix(', %')}"]
    return [row[: None if any(row[-1] for row in table) else -1] for row in [header, *table]]


def _sweeps(evaluation: Evaluation) -> list[Chart]:
    points: dict[tuple[str, str], list[ChartPoint]] = defaultdict(list)
    for score in evaluation.methods.values():
        for measure in ("top1", "plausibility", "coherence"):
            if score.point and measure in score.measures:
                setting, value = score.point
                points[setting, measure].append(ChartPoint(f"{value:g}", score.measures[measure]))
    if ("history", "top1") in points:
        for measure, whole in evaluation.methods["auto"].measures.items():
            points.get(("history", measure), []).append(ChartPoint("all", whole))
    return [
        Chart(f"{SETTINGS[setting]} ({'auto' if setting == 'history' else 'paper'})", MEASURES[measure], series)
        for (setting, measure), series in points.items()
    ]


def _by_history(score: Score) -> Chart:
    points = [
        ChartPoint(f"{band.fewest}–{band.most}" if band.most > band.fewest else str(band.most), band.top1)
        for band in score.by_history
    ]
    return Chart("Past responses", MEASURES["top1"], points)


def _calibration(score: Score) -> Chart:
    bins = score.calibration.bins if score.calibration else ()
    points = [
        ChartPoint(
            f"{group.promised:.0%} promised, {count(group.records, 'record')}", group.observed, 100 * group.promised
        )
        for group in bins
    ]
    return Chart("Probability of the first distractor, %", "Came true, %", points, diagonal=True)
