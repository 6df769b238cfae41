"""The two stages: reconstruct each student's reasoning into a prototype, then predict their next wrong answers.

Every run goes through `reconstruct` and `build_classroom`, whether it is for one class or a platform's log. The one
exception is the paper's method with a model in every role, which has no paths or rates. Nothing here touches a file.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from misstep.engine.plans.texts import Plans
from misstep.parallel import Workers
from misstep.pipeline.batches import check_rules, possible_paths
from misstep.pipeline.classroom import Classroom
from misstep.pipeline.log import Log
from misstep.pipeline.new_questions import gather_candidates
from misstep.pipeline.papers_method import run_papers_method
from misstep.pipeline.past_paths import reconstruct_reasoning
from misstep.pipeline.patterns import discover_patterns
from misstep.pipeline.planning import Inputs, plan_message
from misstep.pipeline.screening import Screening, screen
from misstep.pipeline.with_model import NO_MODEL, ModelUse, estimate, with_model
from misstep.prototypes.class_prototype import ClassPrototype
from misstep.prototypes.matches import Matches
from misstep.reasoner import Memo, Reasoner
from misstep.records import UNDECIDED, Decisions, InputError, Progress, Question, Settings, silent
from misstep.records.history import History
from misstep.records.run import Run

__all__ = ["build_classroom", "estimate", "plan_message", "prepare", "reconstruct", "run", "run_on"]


class Reconstruction(NamedTuple):
    """A log's evidence, the paths behind its answers, and a reasoner that knows its students' own patterns."""

    log: Log
    paths: Matches
    screening: Screening
    reasoner: Reasoner


def reconstruct(log: Log, reasoner: Reasoner, progress: Progress = silent) -> Reconstruction:
    """The first half of the paper's Figure 2: the reasoning behind the past responses."""
    reasoner, paths = reconstruct_reasoning(log, reasoner, progress)
    screening = screen(log, paths)
    log = log.keeping(screening.is_evidence, progress)
    reasoner, paths = discover_patterns(log, paths, reasoner)
    return Reconstruction(log, paths, screening, reasoner)


def build_classroom(
    questions: Sequence[Question],
    past: Reconstruction,
    settings: Settings,
    decisions: Decisions = UNDECIDED,
    progress: Progress = silent,
    model_use: ModelUse = NO_MODEL,
) -> Classroom:
    """The second half, as far as it is the same for every student. The classroom then ranks for each of them."""
    log, past_paths, screening, reasoner = past
    new_paths = possible_paths(questions, log, reasoner, settings.distractors, progress)
    prototype = ClassPrototype.of(
        log.questions, log.answers, past_paths, new_paths, settings.prototype, decisions.rejected, log.sample
    )
    new_questions = gather_candidates(new_paths, log, prototype, settings, screening.with_vetoes(decisions, questions))
    return Classroom(log, reasoner, prototype, new_questions, settings, screening, past_paths, model_use)


def prepare(
    questions: Sequence[Question],
    history: History,
    settings: Settings,
    decisions: Decisions = UNDECIDED,
    memo: Memo | None = None,
    progress: Progress = silent,
    bank: Sequence[Question] = (),
) -> Classroom:
    """Do once all that a class shares, so that each student's distractors then take milliseconds."""
    if settings.method == "paper" and settings.model:
        raise InputError("The paper's method asks its model about each student, so it cannot answer at once. Use auto.")
    reasoner = Reasoner(settings, memo)
    (questions, history), model_use = with_model(Inputs(questions, history), reasoner, bank, progress)
    log = Log.of(history, fading=settings.prototype.fading)
    return build_classroom(questions, reconstruct(log, reasoner, progress), settings, decisions, progress, model_use)


def run(
    questions: Sequence[Question],
    history: History,
    settings: Settings,
    progress: Progress = silent,
    decisions: Decisions = UNDECIDED,
    memo: Memo | None = None,
    bank: Sequence[Question] = (),
) -> Run:
    """Distractors for `questions`, and a profile of each student in `history`. `bank` gives a model examples."""
    if settings.method == "paper" and settings.model:
        return run_papers_method(settings.model, questions, history, settings, decisions, progress)
    return prepare(questions, history, settings, decisions, memo, progress, bank).run(progress)


def run_on(
    cluster: Workers,
    questions: Sequence[Question],
    readers: Sequence[Callable[[], History]],
    settings: Settings,
    progress: Progress = silent,
    plans: Plans | None = None,
) -> Run:
    """`run`, for a log that the cluster's workers read in partitions. Each student must be in only one of them."""
    check_rules(cluster)
    if plans:
        questions = Inputs(questions, History()).with_plans(plans).questions
        readers = [partial(_read_with_plans, reader, plans) for reader in readers]
    log = Log.read(readers, cluster, progress, fading=settings.prototype.fading)
    past = reconstruct(log, Reasoner(settings), progress)
    return build_classroom(questions, past, settings, progress=progress).run(progress)


def _read_with_plans(read: Callable[[], History], plans: Plans) -> History:
    return Inputs((), read()).with_plans(plans).history
