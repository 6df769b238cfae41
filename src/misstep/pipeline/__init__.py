"""The two stages: reconstruct each student's reasoning into a prototype, then predict their next wrong answers.

Every run goes through `build_classroom`, whether it is for one class or a platform's log. The one exception is the
paper's method with a model in every role, which has no paths or rates. Nothing here reads or writes a file.
"""

from collections.abc import Callable, Sequence
from functools import partial

from misstep.engine.plans.texts import Plans
from misstep.parallel import Workers
from misstep.pipeline.batches import check_rules, possible_paths, reconstruct_reasoning
from misstep.pipeline.classroom import Classroom
from misstep.pipeline.log import Log
from misstep.pipeline.new_questions import gather_candidates
from misstep.pipeline.papers_method import run_papers_method
from misstep.pipeline.patterns import discover_patterns
from misstep.pipeline.planning import Inputs, plan_message
from misstep.pipeline.screening import screen
from misstep.pipeline.with_model import NO_MODEL, ModelUse, estimate, with_model
from misstep.prototypes.class_prototype import ClassPrototype
from misstep.reasoner import Memo, Reasoner
from misstep.records import UNDECIDED, Decisions, InputError, Progress, Question, Settings, silent
from misstep.records.history import History
from misstep.records.run import Run

__all__ = ["build_classroom", "estimate", "plan_message", "prepare", "run", "run_on"]


def build_classroom(
    questions: Sequence[Question],
    log: Log,
    reasoner: Reasoner,
    settings: Settings,
    decisions: Decisions = UNDECIDED,
    progress: Progress = silent,
    model_use: ModelUse = NO_MODEL,
) -> Classroom:
    """The paper's Figure 2, as far as it is the same for every student. The classroom then ranks for each of them."""
    past_paths = reconstruct_reasoning(log, reasoner, progress)
    screening = screen(log, past_paths)
    log = log.keeping(screening.is_evidence, progress)
    reasoner, past_paths = discover_patterns(log, past_paths, reasoner)
    new_paths = possible_paths(questions, reasoner, progress, log.cluster)
    prototype = ClassPrototype.of(
        log.questions, log.answers, past_paths, new_paths, settings.prototype, decisions.rejected, log.sample
    )
    new_questions = gather_candidates(new_paths, log, prototype, settings, screening.with_vetoes(decisions, questions))
    return Classroom(log, reasoner, prototype, new_questions, settings, screening, past_paths.faults, model_use)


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
    return build_classroom(questions, log, reasoner, settings, decisions, progress, model_use)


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
    return build_classroom(questions, log, Reasoner(settings), settings, progress=progress).run(progress)


def _read_with_plans(read: Callable[[], History], plans: Plans) -> History:
    return Inputs((), read()).with_plans(plans).history
