"""The core's results for a stored class. This is the only place where the app runs the pipeline."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self, TypeVar

from misstep import pipeline
from misstep.llm.auto.requests import PlanMessage
from misstep.pipeline.planning import Inputs
from misstep.quizzes.edits import edited, edited_for_one, vetoes
from misstep.quizzes.handout import Handout, LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.reasoner import Derived, Memo, NewPaths
from misstep.records import Decisions, Distractor, Progress, Question, Settings, silent
from misstep.records.decisions import Edit
from misstep.records.history import History
from misstep.records.run import Outcome, Run
from misstep.reports.progress import Trend, class_progress
from misstep.reports.summary import Reteach, reteach_list
from misstep.store import classes, decisions, plans
from misstep.store.cache import LARGE, MATCHES, REASONINGS, RUNS, SMALL, latest
from misstep.store.classes import SchoolClass
from misstep.store.database import Database

T = TypeVar("T")


@dataclass(frozen=True)
class ClassSnapshot:
    """A class and some new questions, as they stood at one moment."""

    school_class: SchoolClass
    history: History
    questions: tuple[Question, ...]
    rejected: Mapping[tuple[str, str], str]
    edits: Mapping[str, tuple[Edit, ...]]
    settings: Settings

    @classmethod
    def of(cls, database: Database, settings: Settings, class_id: str, questions: Sequence[Question] = ()) -> Self:
        with database.reading() as tx:
            school_class = classes.find(tx, class_id)
            rejected = latest(class_id, "rejected", school_class.revision, lambda: decisions.rejected(tx, class_id))
            edits = decisions.edits_of(tx, class_id, questions)
            planned = plans.planned_questions(tx, school_class, questions)
            return cls(school_class, plans.planned_history(tx, school_class), planned, rejected, edits, settings)

    def run_with_model(self, progress: Progress = silent) -> Run:
        """The run, asking the model if there is one. That is slow, so only background jobs call this."""
        run = pipeline.run(self.questions, self.history, self.settings, progress, self._decisions, self._memo)
        return replace(edited(run, self.edits), simulated=self.school_class.simulated)

    def run_without_calls(self) -> Run:
        """The run from the replies that jobs have saved. It is `partial` if a job would add to it."""
        run = replace(self, settings=without_calls(self.settings)).run_with_model()
        # A partial run's first notice is about the cap of no calls, which the teacher did not set.
        return replace(run, notices=run.notices[1:] if run.partial else run.notices)

    def run(self) -> Run:
        """`run_without_calls`, cached."""
        return self._cached("run", self.run_without_calls)

    def distractors(self, student: str, outcome: Outcome) -> tuple[Distractor, ...]:
        """One student's distractors for one of the run's outcomes, each with the student's own working."""
        given = self.questions, self.history, without_calls(self.settings), self._decisions
        classroom = self._cached("classroom", lambda: pipeline.prepare(*given, self._memo))
        id_ = outcome.question.id
        return edited_for_one(outcome, self.edits[id_], classroom.distractors(student, id_))

    def handout(self, layout_settings: LayoutSettings) -> Handout:
        """The sheets that publishing would give."""
        key = "draft", *self._key, layout_settings
        return LARGE.get(self._id, key, lambda: lay_out(self.run(), layout_settings))

    def planned_questions(self) -> tuple[Question, ...]:
        """The new questions, each with the plan that the run used. A model or a past question may have supplied it."""
        pairs = zip(self.questions, self.run().outcomes, strict=True)
        return tuple(replace(question, plan=question.plan or outcome.question.plan) for question, outcome in pairs)

    def plan_message(self) -> PlanMessage:
        """The message that asks a chatbot for the plans that are missing or malformed."""
        inputs = Inputs(self.planned_questions(), self.history)
        key = "plan message", self.school_class.revision, inputs.questions
        return SMALL.get(self._id, key, lambda: pipeline.plan_message(inputs, memo=self._memo))

    def reteach(self) -> list[Reteach]:
        return self._cached("reteach", lambda: reteach_list(self.run()))

    def progress(self) -> tuple[list[date], list[Trend]]:
        return self._cached("progress", lambda: class_progress(self.run(), self.history.responses["time"]))

    def _cached(self, name: str, make: Callable[[], T]) -> T:
        """A class may be asked about any number of new questions, so only its values without any are kept for long."""
        if self.questions:
            return RUNS.latest(self._id, (name, self.questions), self._key, make)
        return latest(self._id, name, self._key, make)

    @property
    def _id(self) -> str:
        return self.school_class.id

    @property
    def _memo(self) -> Memo:
        return _memo_for(self._id)

    @property
    def _decisions(self) -> Decisions:
        return Decisions(rejected=frozenset(self.rejected), vetoed=vetoes(self.edits))

    @property
    def _key(self) -> tuple[object, ...]:
        # Two questions compare equal even if their keys have different places, so the places are added.
        places = tuple(question.key_place for question in self.questions)
        return self.school_class.revision, self.questions, places, tuple(self.edits.values()), self.settings


def run_for_no_class(question: Question, edits: Sequence[Edit], settings: Settings) -> Run:
    """A question's options for students of whom nothing is known."""
    by_id = {question.id: edits}
    vetoed = Decisions(vetoed=vetoes(by_id))
    return edited(pipeline.run([question], History(), without_calls(settings), silent, vetoed, _memo_for(None)), by_id)


def _memo_for(class_id: str | None) -> Memo:
    """Classes share the paths through a new question, and nothing that comes from their answers."""

    def memo(key: Hashable, make: Callable[[], T]) -> T:
        cache = MATCHES if isinstance(key, Derived) else REASONINGS
        return cache.get(None if isinstance(key, NewPaths) else class_id, key, make)

    return memo


def without_calls(settings: Settings) -> Settings:
    """Settings under which the model's saved replies are read, and nothing is sent."""
    return replace(settings, model=replace(settings.model, max_calls=0)) if settings.model else settings
