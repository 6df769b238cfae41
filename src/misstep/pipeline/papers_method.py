"""The paper's method with a model in every role, between the checks that every run makes."""

from collections.abc import Sequence
from dataclasses import replace

from misstep.distractors.overruling import overruled, with_right_answers_vetoed
from misstep.pipeline.log import Log
from misstep.pipeline.past_paths import reconstruct_reasoning
from misstep.pipeline.screening import Screening, screen
from misstep.prototypes.responses import ANSWER
from misstep.reasoner import Reasoner
from misstep.records import Decisions, ModelSettings, Progress, Question, Settings
from misstep.records.history import History
from misstep.records.run import Run


def run_papers_method(
    model: ModelSettings,
    questions: Sequence[Question],
    history: History,
    settings: Settings,
    decisions: Decisions,
    progress: Progress,
) -> Run:
    """The paper's method with a model in every role. It is shown only the responses that are evidence."""
    from misstep.llm.paper import run_published

    evidence, screening = screened(history, progress)
    run = run_published(questions, evidence, settings, model, progress)
    decisions = screening.with_vetoes(with_right_answers_vetoed(decisions, history.questions, questions), questions)
    run = overruled(run, decisions)
    return replace(
        run,
        outcomes=tuple(map(screening.with_checks, run.outcomes)),
        history=history,
        responses_read=history.responses.height,
        notices=(*run.notices, *screening.notices),
    )


def screened(history: History, progress: Progress) -> tuple[History, Screening]:
    """The history with only the responses that are evidence, as the engine judges them."""
    log = Log.of(history, fading=False)
    _, past_paths = reconstruct_reasoning(log, Reasoner(Settings()), progress)
    screening = screen(log, past_paths)
    left_out = log.answers.filter(~screening.is_evidence)
    responses = history.responses.join(left_out, on=ANSWER, how="anti", maintain_order="left")
    return replace(history, responses=responses), screening
