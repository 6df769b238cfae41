"""A class's plans. Each is stored by its question's shape, so it serves past questions and later ones too."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from misstep.engine.plans.texts import Plans
from misstep.pipeline.planning import Inputs
from misstep.records import Question
from misstep.records.history import History
from misstep.store import classes
from misstep.store import schema as s
from misstep.store.cache import latest
from misstep.store.classes import SchoolClass
from misstep.store.database import upsert
from misstep.store.history import history_of


def save(tx: Connection, class_id: str, plans: Plans) -> None:
    """Store plans in place of any for the same shapes. An empty text removes a shape's plan."""
    if plans:
        classes.new_revision(tx, class_id)
        rows = [{"class_id": class_id, "shape": shape, "plan": plan} for shape, plan in plans.items()]
        upsert(tx, s.plans, rows, replacing=("plan",))


def plans_of(tx: Connection, school_class: SchoolClass) -> Plans:
    query = select(*s.plans.c["shape", "plan"]).filter_by(class_id=school_class.id)
    return latest(school_class.id, "plans", school_class.revision, lambda: dict(tx.execute(query).all()))


def planned_questions(tx: Connection, school_class: SchoolClass, questions: Sequence[Question]) -> tuple[Question, ...]:
    """The questions, each with the class's plan for its shape in place of any that it carries."""
    return tuple(Inputs(questions, History()).with_plans(plans_of(tx, school_class)).questions)


def planned_history(tx: Connection, school_class: SchoolClass) -> History:
    """The class's history, with its plans."""
    history = history_of(tx, school_class)
    if not plans_of(tx, school_class):
        return history
    return latest(
        school_class.id,
        "planned history",
        school_class.revision,
        lambda: replace(history, questions=planned_questions(tx, school_class, history.questions)),
    )
