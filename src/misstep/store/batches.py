"""The sheets of a class's imports, whose order is that of their undated responses."""

from dataclasses import dataclass
from datetime import date, datetime, time

from sqlalchemy import Connection, func, select

from misstep.store import classes
from misstep.store import schema as s
from misstep.store.database import MissingError


@dataclass(frozen=True, slots=True)
class Batch:
    """The responses of one sheet of an import. A class's batches are numbered from 1, in the order they were added."""

    number: int
    import_id: str
    place: int
    created: datetime
    undated: int


def batches_of(tx: Connection, class_id: str) -> list[Batch]:
    """A class's batches, oldest first."""
    batch = s.responses.c.import_id, s.responses.c.batch, s.imports.c.created
    undated = func.count() - func.count(s.responses.c.time)
    query = select(*batch, undated).select_from(s.responses.join(s.imports)).where(s.imports.c.class_id == class_id)
    rows = tx.execute(query.group_by(*batch).order_by(s.imports.c.created, *batch[:2]))
    return [Batch(number, *row) for number, row in enumerate(rows, 1)]


def give_date(tx: Connection, class_id: str, id_: str, place: int, day: date) -> None:
    """Date the responses of one batch that have no time."""
    classes.new_revision(tx, class_id)
    undated = s.responses.update().filter_by(class_id=class_id, import_id=id_, batch=place, time=None)
    if not tx.execute(undated.values(time=datetime.combine(day, time()))).rowcount:
        raise MissingError("These answers have a date already, or have been removed. Reload the page.")
