"""Each way in which a file, the API or the teacher has named a student.

A student's name, id and spellings all follow from these rows, and each imported response belongs to one of them. So
removing an import, or moving some rows to another student, takes the right names and answers with it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from misstep.formats.student_index import Appearance, StudentIndex
from misstep.store import classes
from misstep.store import schema as s

API = "API"
TYPED = "typed"
"""The teacher put the student in the class."""
RENAMED = "renamed"
"""The teacher chose this name."""
SPELLING = "spelling"
"""The teacher gave another name, id or address by which files may know the student."""
UPGRADE = "upgrade"
"""The import is from before appearances were stored."""
_MOST_IN_A_QUERY = 500


@dataclass(frozen=True, slots=True)
class StoredAppearance:
    """`number` counts a class's appearances from the earliest. What the teacher typed belongs to no import."""

    number: int
    student: str
    import_id: str | None
    appearance: Appearance

    @property
    def keeps_student(self) -> bool:
        """Whether this is a reason for the student to be in the class, and not only something to call them."""
        return self.appearance.source not in (RENAMED, SPELLING)


def add(tx: Connection, class_id: str, named: Iterable[tuple[str, Appearance]], import_id: str | None = None) -> int:
    """Store appearances, each with its student's id. They are numbered in order, and the first number is returned."""
    last = select(func.coalesce(func.max(s.appearances.c.number), 0)).filter_by(class_id=class_id)
    first: int = tx.execute(last).scalar_one() + 1
    rows = [
        {
            "class_id": class_id,
            "number": number,
            "student_id": student,
            "import_id": import_id,
            "source": appearance.source,
            "given_id": appearance.id,
            "name": appearance.name,
            "aliases": list(appearance.aliases),
            "teaching_group": appearance.group,
        }
        for number, (student, appearance) in enumerate(named, first)
    ]
    if rows:
        tx.execute(s.appearances.insert(), rows)
    return first


def by_student(
    tx: Connection, class_id: str, students: Collection[str] | None = None
) -> dict[str, list[StoredAppearance]]:
    """The appearances of these students, or of the whole class, earliest first."""
    query = select(s.appearances).filter_by(class_id=class_id).order_by("number")
    if students is not None and len(students) <= _MOST_IN_A_QUERY:
        query = query.where(s.appearances.c.student_id.in_(students))
    found = defaultdict(list)
    for row in tx.execute(query):
        appearance = Appearance(row.source, row.given_id, row.name, tuple(row.aliases), row.teaching_group)
        found[row.student_id].append(StoredAppearance(row.number, row.student_id, row.import_id, appearance))
    return found


def index_of(tx: Connection, class_id: str, *, without: str | None = None) -> StudentIndex:
    """The class's students, to be found by anything that they have been called. Each one's present name is first."""
    stored = by_student(tx, class_id)
    return StudentIndex(
        {
            student.id: [Appearance(RENAMED, name=student.name), *(row.appearance for row in stored[student.id])]
            for student in classes.students_of(tx, class_id)
            if student.id != without
        }
    )


def students_by_api_id(tx: Connection, class_id: str, ids: Collection[str]) -> dict[str, str]:
    """The student that each of a platform's ids stands for. That is the id itself, unless they were merged away."""
    unknown = set(ids) - {student.id for student in classes.students_of(tx, class_id)}
    moved = select(*s.appearances.c["given_id", "student_id"]).filter_by(class_id=class_id, source=API)
    moved = moved.where(s.appearances.c.given_id != s.appearances.c.student_id).order_by("number")
    students: dict[str, str] = dict(tx.execute(moved).all()) if unknown else {}
    return {id_: students.get(id_, id_) if id_ in unknown else id_ for id_ in ids}
