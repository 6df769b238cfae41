"""What scans have left in doubt. A doubt's row holds its picture, so the picture goes when the doubt is settled."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, select

from misstep.quizzes.doubts import Doubt, DoubtReason
from misstep.store import schema as s
from misstep.store.database import upsert


def read(tx: Connection, quiz_id: str, *, with_pictures: bool = False, **only: str) -> dict[str, dict[int, Doubt]]:
    """A quiz's doubts by student, then by the question's place. Pass `student_id` for one student's only."""
    columns = (column for column in s.doubts.c if with_pictures or column is not s.doubts.c.picture)
    doubts: dict[str, dict[int, Doubt]] = defaultdict(dict)
    for row in tx.execute(select(*columns).filter_by(quiz_id=quiz_id, **only)).mappings():
        doubt = Doubt(DoubtReason(row["reason"]), row["letters"], row["source"], row.get("picture") or b"")
        doubts[row["student_id"]][row["place"]] = doubt
    return doubts


def add(tx: Connection, quiz_id: str, student: str, doubts: Mapping[int, Doubt]) -> None:
    rows = [
        {
            "quiz_id": quiz_id,
            "student_id": student,
            "place": place,
            "reason": doubt.reason.value,
            "letters": doubt.letters,
            "source": doubt.source,
            "picture": doubt.picture or None,
        }
        for place, doubt in doubts.items()
    ]
    upsert(tx, s.doubts, rows, replacing=("reason", "letters", "source", "picture"))


def delete(tx: Connection, quiz_id: str, student: str, places: Iterable[int]) -> None:
    theirs = s.doubts.delete().filter_by(quiz_id=quiz_id, student_id=student)
    tx.execute(theirs.where(s.doubts.c.place.in_(list(places))))
