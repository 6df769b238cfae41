"""The two stages: reconstruct each student's reasoning into a prototype, then predict their next wrong answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from misstep.distractors.overruling import overruled, with_right_answers_vetoed
from misstep.parallel import Workers
from misstep.pipeline import batches
from misstep.pipeline.classroom import Classroom
from misstep.pipeline.partitions import Part, Roll
from misstep.pipeline.routing import Memo, afresh, reconstructed, responses_given, route
from misstep.records import UNDECIDED, Decisions, InputError, Progress, Question, Reasoning, Settings, Usage, silent
from misstep.records.history import History
from misstep.records.run import Run

MANY_QUESTIONS = 250
"""From here, reasoning is spread out. Past questions' is cut down as it is made, and made again to show its working."""


def run(
    questions: Sequence[Question],
    history: History,
    settings: Settings,
    progress: Progress = silent,
    decisions: Decisions = UNDECIDED,
    memo: Memo = afresh,
) -> Run:
    """Distractors for `questions`, and a prototype for each student of `history`. It reads and writes no file."""
    if settings.method == "paper" and settings.model:
        from misstep.llm.paper import run_published

        decisions = with_right_answers_vetoed(decisions, history.questions, questions)
        return overruled(run_published(questions, history, settings, settings.model, progress), decisions)
    many = len(history.questions) + batches.NEW_COSTS * len(questions) >= MANY_QUESTIONS
    if many and memo is afresh and not settings.model:
        roll = Roll.of(history, fading=settings.prototype.fading)
        return _at_scale(questions, roll, settings, progress, decisions, None)
    routed = route(history, questions, settings, progress, memo)
    done = Classroom.of(history, routed.past, routed.new, settings, decisions).run(progress)
    return replace(done, notices=(*routed.notices, *done.notices), usage=routed.usage, partial=routed.partial)


def run_on(
    cluster: Workers,
    questions: Sequence[Question],
    parts: Sequence[Callable[[], History]],
    settings: Settings,
    progress: Progress = silent,
) -> Run:
    """`run`, for a log that is read in `parts` on other machines. No student may have responses in two of them."""
    batches.check_rules(cluster)
    roll = Roll.of_parts([Part(read, fading=settings.prototype.fading) for read in parts], cluster, progress)
    return _at_scale(questions, roll, settings, progress, UNDECIDED, cluster)


def _at_scale(
    questions: Sequence[Question],
    roll: Roll,
    settings: Settings,
    progress: Progress,
    decisions: Decisions,
    cluster: Workers | None,
) -> Run:
    past = roll.census.questions
    matches = batches.match(past, roll.census.answers, settings, progress, cluster)
    new = batches.foresee(questions, progress, cluster)

    def recall(place: int, response: str) -> Reasoning:
        return reconstructed(past[place], [response], settings)

    return Classroom(roll, matches, recall, new, settings, decisions).run(progress, cluster)


def prepare(
    questions: Sequence[Question],
    history: History,
    settings: Settings,
    decisions: Decisions = UNDECIDED,
    memo: Memo = afresh,
) -> Classroom:
    """Do once all that a class shares, so that each student's distractors then take milliseconds."""
    if settings.method == "paper" and settings.model:
        raise InputError("The paper's method asks its model about each student, so it cannot answer at once. Use auto.")
    past, new, *_ = route(history, questions, settings, memo=memo)
    return Classroom.of(history, past, new, settings, decisions)


def estimate(questions: Sequence[Question], history: History, settings: Settings) -> Usage:
    """About what `run` would send to its model with a cold cache. It sends nothing, and needs no key."""
    if settings.model is None:
        return Usage()
    from misstep.llm.paper import paper_inputs
    from misstep.pipeline.model_cost import auto_cost, paper_cost

    if settings.method == "paper":
        inputs = paper_inputs(questions, history)
        return paper_cost(inputs.records, inputs.wanted, settings)
    past, new, *_ = route(history, questions, replace(settings, model=None))
    return auto_cost(list(zip(past, responses_given(history), strict=True)), new, settings)
