"""What a class should hold after any steps, as the manual describes it. It uses nothing from Misstep."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count


@dataclass(eq=False)
class Student:
    """Students are told apart by identity. Their names follow from the class's `namings`."""


@dataclass(eq=False)
class Naming:
    """A row of a file, a name typed on Students, or a name that the teacher chose later."""

    student: Student
    name: str
    file: str = ""
    answers: dict = field(default_factory=dict)
    is_chosen: bool = False


@dataclass
class Sitting:
    answers: dict = field(default_factory=dict)
    is_online: bool = False
    is_handed_in: bool = False

    @property
    def is_begun(self):
        return bool(self.answers) or self.is_handed_in


@dataclass(eq=False)
class Quiz:
    """A key of None voids its question. `added` is the teacher's own option to the first question."""

    title: str
    stems: list
    keys: list
    added: str = ""
    is_published: bool = False
    is_closed: bool = False
    sittings: dict = field(default_factory=dict)

    def handed_in(self):
        return {
            student: sitting
            for student, sitting in self.sittings.items()
            if sitting.is_handed_in or (sitting.is_online and self.is_closed)
        }

    def scores(self):
        counted = {place: key for place, key in enumerate(self.keys) if key}
        return {
            student: (sum(sitting.answers.get(place) == key for place, key in counted.items()), len(counted))
            for student, sitting in self.handed_in().items()
        }


class ClassModel:
    def __init__(self):
        self.namings, self.quizzes = [], []
        self.files = {}
        """For each file, whose answers stand where it differs from earlier ones: "new", "old" or "both"."""
        self._numbers = count(1)

    @property
    def students(self):
        return list(dict.fromkeys(naming.student for naming in self.namings))

    def number(self):
        return next(self._numbers)

    def namings_of(self, student):
        return [naming for naming in self.namings if naming.student is student]

    def name(self, student):
        """The latest name that the teacher chose, or else the earliest of all."""
        own = self.namings_of(student)
        return next((naming for naming in reversed(own) if naming.is_chosen), own[0]).name

    def spellings(self, student):
        """The names that belong to this student alone."""
        others = {naming.name for naming in self.namings if naming.student is not student}
        return sorted({naming.name for naming in self.namings_of(student)} - others)

    def quizzes_of(self, student):
        return [quiz for quiz in self.quizzes if student in quiz.sittings]

    def imported(self):
        """The imported responses that stand, by student and stem."""
        standing = defaultdict(set)
        for file, stands in self.files.items():
            for about, given in _responses(naming for naming in self.namings if naming.file == file).items():
                if stands == "new":
                    standing[about] = given
                elif stands == "both" or not standing[about]:
                    standing[about] |= given
        return standing

    def responses(self):
        """Every response that counts, as its student's name, the stem and the response."""
        rows = [(student, stem, text) for (student, stem), given in self.imported().items() for text in given]
        rows += [
            (student, quiz.stems[place], text)
            for quiz in self.quizzes
            for student, sitting in quiz.handed_in().items()
            for place, text in sitting.answers.items()
            if quiz.keys[place]
        ]
        return sorted((self.name(student), stem, text) for student, stem, text in rows)

    def is_changed_by(self, rows):
        standing = self.imported()
        return any(standing[about] - given for about, given in _responses(rows).items())

    def add_file(self, file, rows, stands):
        self.files[file] = stands if self.is_changed_by(rows) else "both"
        self.namings += rows

    def remove_file(self, file):
        names = {student: self.name(student) for student in self.students}
        del self.files[file]
        self.namings = [naming for naming in self.namings if naming.file != file]
        for student, name in names.items():
            self._keep_or_delete(student, name)

    def rename(self, student, name):
        self.namings.append(Naming(student, name, is_chosen=True))

    def merge(self, kept, other, standing):
        """Where both have begun a quiz, the answers of `standing` stay."""
        name = self.name(kept)
        for naming in self.namings_of(other):
            naming.student = kept
        if self.name(kept) != name:
            self.rename(kept, name)
        for quiz in self.quizzes_of(other):
            both = {student: quiz.sittings.pop(student) for student in (kept, other) if student in quiz.sittings}
            quiz.sittings[kept] = both[max(both, key=lambda student: (both[student].is_begun, student is standing))]

    def split(self, student, files, quizzes, name):
        newcomer, old_name = Student(), self.name(student)
        for naming in self.namings_of(student):
            if naming.file in files:
                naming.student = newcomer
        for quiz in quizzes:
            quiz.sittings[newcomer] = quiz.sittings.pop(student)
        self.namings.append(Naming(newcomer, name, is_chosen=bool(files)))
        self._keep_or_delete(student, old_name)

    def delete(self, student):
        self.namings = [naming for naming in self.namings if naming.student is not student]
        for quiz in self.quizzes_of(student):
            del quiz.sittings[student]

    def _keep_or_delete(self, student, name):
        """A student who is in no file and was not typed in stays only if they have been given a quiz."""
        if all(naming.is_chosen for naming in self.namings_of(student)):
            if self.quizzes_of(student):
                self.namings.append(Naming(student, name))
            else:
                self.delete(student)


def _responses(namings):
    given = defaultdict(set)
    for naming in namings:
        for stem, text in naming.answers.items():
            given[naming.student, stem].add(text)
    return given
