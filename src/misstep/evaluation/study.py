"""The paper's user study: two matched groups, a quiz for each, and how often each group is drawn into error."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from misstep.evaluation.histories import marked
from misstep.evaluation.seeds import seeded_hash
from misstep.evaluation.statistics import Bootstrap, with_interval
from misstep.quizzes.handout import OptionRole
from misstep.quizzes.marks import MarkedScript
from misstep.records import Distractor, InputError, Notice, Source, Verdict
from misstep.records.evaluation import Estimate
from misstep.records.history import History
from misstep.records.run import PERSONAL, Run
from misstep.reports.wording import count

CONTROL, TREATMENT = ARMS = ("control", "treatment")
FEWEST_PAIRS = 2

GROUPS = pl.Schema({"student": pl.String(), "arm": pl.String(), "pair": pl.Int64(), "past_error_rate": pl.Float64()})
# Each rate's numerator and denominator.
_RATES = {
    "error_rate": ("wrong", "answered"),
    "abstain_rate": ("abstained", "answered"),
    "personal_rate": ("personal", "wrong"),
}


@dataclass(frozen=True, slots=True)
class Arm:
    """One group's marked students and their responses. Rates are in per cent. An undefined rate is left out."""

    students: int
    responses: int
    past_error_rate: float
    rates: Mapping[str, Estimate]


@dataclass(frozen=True, slots=True)
class StudyResults:
    """`differences` are the treatment's rates less the control's. Intervals resample the matched pairs."""

    arms: Mapping[str, Arm]
    differences: Mapping[str, Estimate]
    notices: tuple[Notice, ...]


def assign(history: History, seed: int) -> tuple[pl.DataFrame, list[Notice]]:
    """Pair students who are neighbours in past error rate, and toss a coin for which of each gets the treatment."""
    rows = marked(history)[1].filter(pl.col("verdict") != "unusable")
    ids = history.students["student"]
    rates = rows.group_by("student").agg((pl.col("verdict") == "wrong").mean())
    rate = {ids[place]: 100 * share for place, share in rates.iter_rows()}
    if len(rate) < 2 * FEWEST_PAIRS:
        raise InputError(
            f"A study needs {2 * FEWEST_PAIRS} students with past responses, and there are {len(rate)}. Add more."
        )
    order, groups = sorted(rate, key=lambda student: (rate[student], seeded_hash(seed, student))), []
    for number, first in enumerate(range(0, len(order), 2), 1):
        pair = order[first : first + 2]
        arms = ARMS if seeded_hash(seed, "coin", *pair) % 2 else ARMS[::-1]
        groups += [(student, arm, number, round(rate[student], 1)) for student, arm in zip(pair, arms, strict=False)]
    unknown = [
        Notice(f"student {student}", "in neither group, having no past responses.")
        for student in ids
        if student not in rate
    ]
    return pl.DataFrame(groups, GROUPS, orient="row"), unknown


def quizzes(run: Run, groups: pl.DataFrame) -> dict[str, Run]:
    """A run for each arm. The control's has the teacher's own distractors, and nothing personal."""
    usable = tuple(outcome for outcome in run.outcomes if outcome.group)
    teachers = [
        tuple(Distractor(text, None, None, Source.TEACHER) for text in outcome.question.distractors)
        for outcome in usable
    ]

    def for_arm(arm: str, whole: Run) -> Run:
        in_arm = pl.col("student").is_in(groups.filter(arm=arm)["student"].implode())
        return replace(
            whole,
            **{name: getattr(whole, name).filter(in_arm) for name in ("students", "personal", "profiles", "mistakes")},
        )

    control = replace(
        run,
        settings=replace(run.settings, distractors=max(map(len, teachers), default=1)),
        outcomes=tuple(
            replace(outcome, group=options, offered=options) for outcome, options in zip(usable, teachers, strict=True)
        ),
        personal=PERSONAL.to_frame(),
    )
    return {CONTROL: for_arm(CONTROL, control), TREATMENT: for_arm(TREATMENT, replace(run, outcomes=usable))}


def measure(groups: pl.DataFrame, results: Mapping[str, Sequence[MarkedScript]], seed: int = 0) -> StudyResults:
    """The paper's three rates for each arm, from its marked scripts. Blanks and voided questions count for nothing."""
    tallies = [
        _tally(result for result in results[arm] if result.seat.student == student)
        for student, arm in groups["student", "arm"].iter_rows()
    ]
    bootstrap, arms, resampled = Bootstrap(groups["pair"].to_list(), seed), {}, {}
    for arm in ARMS:
        inside = (groups["arm"] == arm).to_numpy()
        sums = {
            name: np.array([tally[name] for tally in tallies], np.float64) * inside
            for name in ("answered", "wrong", "abstained", "personal")
        }
        if not (was_marked := sums["answered"] > 0).any():
            raise InputError(f"No answer of the {arm} group has been marked. Run `misstep mark` on its folder first.")
        rates = {}
        for name, (part, base) in _RATES.items():
            if sums[base].any() and (arm, part) != (CONTROL, "personal"):
                resampled[arm, name] = bootstrap.ratio(100 * sums[part], sums[base])
                rates[name] = bootstrap.per_cent(sums[part] / np.maximum(sums[base], 1), sums[base])
        past = round(float(groups["past_error_rate"].to_numpy()[was_marked].mean()), 1)
        arms[arm] = Arm(int(was_marked.sum()), int(sums["answered"].sum()), past, rates)
    differences = {}
    for name, control in arms[CONTROL].rates.items():
        treated, untreated, treatment = (
            resampled[TREATMENT, name],
            resampled[CONTROL, name],
            arms[TREATMENT].rates[name],
        )
        difference = with_interval(treated[0] - untreated[0], treated[1] - untreated[1])
        if difference.low == difference.high:  # All resamples agree, as when nobody abstains. That is no certainty.
            difference = Estimate(
                difference.value, round(treatment.low - control.high, 3), round(treatment.high - control.low, 3)
            )
        differences[name] = difference
    absent = sum(not tally["answered"] for tally in tallies)
    notices = (Notice(count(absent, "student"), "left out, having no marked answer."),) if absent else ()
    return StudyResults(arms, differences, notices)


def _tally(results: Iterable[MarkedScript]) -> Counter[str]:
    tally = Counter[str]()
    for mark in (mark for result in results for mark in result.marks):
        wrong = mark.verdict is Verdict.WRONG
        tally.update(
            {
                "answered": mark.verdict not in (Verdict.BLANK, Verdict.VOID, Verdict.UNSURE),
                "wrong": wrong,
                "abstained": mark.verdict is Verdict.ABSTAINED,
                "personal": wrong and mark.chosen is not None and mark.chosen.role is OptionRole.PERSONAL,
            }
        )
    return tally
