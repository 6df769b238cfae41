"""The students who are known so far, with each way in which a file has named them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count

from misstep.formats.names import Closeness, SpellingKey, are_alike, exact_key, is_name, name_words, spelling_keys
from misstep.formats.roster import RosterStudent

CLASS_LIST = "class list"


@dataclass(frozen=True, slots=True, order=True)
class Appearance:
    """How one file named a student. Any part but `source` may be empty.

    `source` is the file's layout, such as `Canvas`. Each source numbers students in its own way. `aliases` are email
    addresses, second ids and other spellings.
    """

    source: str
    id: str = ""
    name: str = ""
    aliases: tuple[str, ...] = ()
    group: str = ""

    @classmethod
    def listed(cls, student: RosterStudent) -> "Appearance":
        """A student's row of a class list."""
        id_ = "" if student.id == student.name else student.id
        return cls(CLASS_LIST, id_, student.name, student.aliases, student.group)

    @property
    def own_id(self) -> str:
        """The id, unless it is only the name again, as it is where one column holds both."""
        return "" if self.id == self.name else self.id

    @property
    def real_name(self) -> str:
        """The name, unless it is only an id or an address."""
        return self.name if is_name(self.name) or (" " in self.name and "@" not in self.name) else ""

    @property
    def addresses(self) -> set[str]:
        return {exact_key(spelling) for spelling in self.spellings if "@" in spelling}

    @property
    def has_id(self) -> bool:
        """Whether there is more than a name, so that namesakes can be told apart."""
        return bool(self.own_id or self.aliases)

    @property
    def spellings(self) -> list[str]:
        return [spelling for spelling in (self.id, self.name, *self.aliases) if spelling]

    @property
    def label(self) -> str:
        """What to call the student."""
        return self.name or self.spellings[0]


class StudentIndex:
    """Finds students by any id, address or name under which they have appeared."""

    def __init__(self, students: Mapping[str, Iterable[Appearance]]) -> None:
        self.appearances: dict[str, list[Appearance]] = defaultdict(list)
        # The values are ordered sets of students' ids.
        self._by_spelling: dict[SpellingKey, dict[str, None]] = defaultdict(dict)
        self._by_word: dict[str, dict[str, None]] = defaultdict(dict)
        for student, appearances in students.items():
            for appearance in appearances:
                self.add(student, appearance)

    def add(self, student: str, appearance: Appearance) -> None:
        if appearance in self.appearances[student]:
            return
        self.appearances[student].append(appearance)
        self._by_spelling[Closeness.EXACT, exact_key(student)][student] = None
        for spelling in appearance.spellings:
            for key in spelling_keys(spelling):
                self._by_spelling[key][student] = None
            for word in name_words(spelling) if is_name(spelling) else ():
                self._by_word[word][student] = None

    def name_of(self, student: str) -> str:
        names = (*self.names_of(student), *(appearance.name for appearance in self.appearances.get(student, ())))
        return next(filter(None, names), student)

    def names_of(self, student: str) -> list[str]:
        """A student's names. One who is known only by an id or an address has none."""
        return [appearance.real_name for appearance in self.appearances.get(student, ()) if appearance.real_name]

    def with_id(self, id_: str, source: str) -> list[str]:
        """The students who have this id or address. Case matters only between two ids from the same source."""

        def has_other_case(student: str) -> bool:
            ids = {seen.own_id for seen in self.appearances[student] if seen.source == source}
            return id_ not in ids and id_.casefold() in map(str.casefold, ids) and "@" not in id_

        holders = self._by_spelling.get((Closeness.EXACT, exact_key(id_)), {})
        return [student for student in holders if not has_other_case(student)]

    def named(self, name: str) -> tuple[Collection[str], Closeness]:
        """The students whose spelling is closest to a name, and how close that is."""
        for key in spelling_keys(name):
            if key in self._by_spelling:
                return self._by_spelling[key], key[0]
        return {}, Closeness.EXACT

    def named_like(self, name: str) -> list[str]:
        """The students whose names may be other forms of this one."""
        sharing = {student: None for word in name_words(name) for student in self._by_word.get(word, ())}
        return [student for student in sharing if any(are_alike(name, own) for own in self.names_of(student))]

    def unused_id(self, appearance: Appearance) -> str:
        """An id for a new student: their own, their address or their name, with a number if those are all taken."""
        addresses = (alias for alias in appearance.aliases if "@" in alias)
        numbered = (f"{appearance.label} ({number})" for number in count(2))
        ids = chain([appearance.id], addresses, [appearance.label], numbered)
        return next(
            id_ for id_ in ids if id_ and id_ not in self.appearances and not self.with_id(id_, appearance.source)
        )
