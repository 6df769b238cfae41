"""Decides which known student each row of a sheet is about.

An email address counts for most, then an id, then a name. Where they disagree, the students are kept apart and the
match says why, since one child's answers under another's name do more harm than one child listed twice.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice

from misstep.formats.headers import fold
from misstep.formats.names import Closeness, are_alike, exact_key, share_a_word, spelling_keys
from misstep.formats.student_index import Appearance, StudentIndex

MOST_CANDIDATES = 5
_SERIAL_NUMBER = re.compile(r"\D{0,2}\d{1,3}")
"""An id such as 7 or S07 may be only a place in a list, which changes when the list is sorted."""


class MatchDoubt(Enum):
    """Why a match needs a look."""

    SIMILAR_NAME = "has a name like that of a student who is known."
    REORDERED_NAME = "has a known student's name, but in another order."
    OTHER_ID = "has a known student's name, but another email address, id or class."
    OTHER_NAME = "has a known student's id, but another name."
    LISTED_TWICE = "seems to be the same student as another row."
    NAMESAKES = "could be any of several students."
    CONTRADICTION = "has the id or email address of one student, and the name of another."

    @property
    def needs_an_answer(self) -> bool:
        """Whether no guess is safe."""
        return self in (MatchDoubt.NAMESAKES, MatchDoubt.CONTRADICTION)


class NoMatch(Enum):
    """What a row may be, other than a known student."""

    NEW = auto()
    LEFT_OUT = auto()


@dataclass(frozen=True, slots=True)
class StudentMatch:
    """Who a row is taken to be. `student` is an id, or "" if the row is left out.

    `candidates` are the known students that it could be. `remembered` is the row without any id that proved unreliable.
    """

    student: str
    is_new: bool
    remembered: Appearance
    candidates: tuple[str, ...] = ()
    doubt: MatchDoubt | None = None


@dataclass(frozen=True, slots=True)
class _Guess:
    student: str | NoMatch
    candidates: tuple[str, ...] = ()
    doubt: MatchDoubt | None = None


def match_sheet(
    index: StudentIndex,
    appearances: Iterable[Appearance],
    *,
    choices: Mapping[Appearance, str | NoMatch] | None = None,
    offer_similar: bool = False,
) -> dict[Appearance, StudentMatch]:
    """Matches the distinct students of one sheet, in an order that depends only on content, and adds them to `index`.

    `choices` are a teacher's answers, which overrule the guesses. With `offer_similar`, a new student's match lists
    those who have a similar name.
    """
    sheet = _Sheet(index, set(appearances))
    matches: dict[Appearance, StudentMatch] = {}
    for appearance in sorted(sheet.appearances, key=sheet.order):
        remembered = sheet.without_unreliable_id(appearance)
        guess = sheet.guess(remembered)
        if offer_similar and guess == _Guess(NoMatch.NEW):
            guess = _doubted(NoMatch.NEW, index.named_like(appearance.real_name), MatchDoubt.SIMILAR_NAME)
        chosen = (choices or {}).get(appearance, guess.student)
        if isinstance(chosen, str) and chosen not in (guess.student, *guess.candidates):
            chosen = guess.student
        if chosen is NoMatch.NEW:
            student = index.unused_id(remembered)
        elif chosen is NoMatch.LEFT_OUT:
            student = ""
        else:
            student = chosen
        if student:
            index.add(student, remembered)
            sheet.rows_of[student].append(remembered)
        matches[appearance] = StudentMatch(student, chosen is NoMatch.NEW, remembered, guess.candidates, guess.doubt)
    return {appearance: sheet.without_those_present(match) for appearance, match in matches.items()}


def _doubted(student: str | NoMatch, candidates: Iterable[str], doubt: MatchDoubt) -> _Guess:
    offered = tuple(islice(candidates, None if doubt is MatchDoubt.NAMESAKES else MOST_CANDIDATES))
    return _Guess(student, offered, doubt if offered else None)


class _Sheet:
    """What the rows of one sheet show about each other."""

    def __init__(self, index: StudentIndex, appearances: set[Appearance]) -> None:
        self._index, self.appearances = index, appearances
        self.rows_of: dict[str, list[Appearance]] = defaultdict(list)
        # A table has a row for each response, so one student may have several spellings in it.
        self._lists_each_once = all(appearance.source != "table" for appearance in appearances)
        self._ids_by_name: dict[tuple[str, str], set[str]] = defaultdict(set)
        for appearance in appearances:
            if appearance.has_id and appearance.real_name:
                id_ = appearance.own_id or min(appearance.aliases).casefold()
                self._ids_by_name[_name_and_group(appearance)].add(id_)
        self._has_ids = {appearance for appearance in appearances if appearance.own_id and appearance.real_name}
        self._is_renumbered = self._shows_renumbering()
        self._id_sources = self._sources_with_these_ids()
        matches = (index.named(row.real_name) for row in appearances)
        counts = Counter(closeness for named, closeness in matches if named)
        self._is_surname_first = 2 * counts[Closeness.REORDERED] > max(counts.total(), 2)

    def order(self, appearance: Appearance) -> tuple[object, ...]:
        """The rows that say most come first, so that they claim their students before a looser match can."""
        named, closeness = self._index.named(appearance.name)
        has_known_id = bool(self._holders(self.without_unreliable_id(appearance))[0])
        is_bare = not appearance.own_id, not appearance.aliases, not appearance.real_name
        return not has_known_id, is_bare, len(named) > 1, not named, closeness, appearance

    def without_unreliable_id(self, appearance: Appearance) -> Appearance:
        return replace(appearance, id="") if self._is_renumbered and appearance in self._has_ids else appearance

    def guess(self, appearance: Appearance) -> _Guess:
        return self._by_id(appearance) or self._by_name(appearance)

    def without_those_present(self, match: StudentMatch) -> StudentMatch:
        """A new student is not offered anyone who has a row of their own in the sheet."""
        if not match.is_new or not match.doubt or match.doubt.needs_an_answer:
            return match
        absent = tuple(student for student in match.candidates if student not in self.rows_of)
        return replace(match, candidates=absent, doubt=match.doubt if absent else None)

    def _holders(self, appearance: Appearance) -> tuple[Collection[str], str]:
        """The students who have the row's address or else one of its ids, and that address or id."""
        spellings = (*sorted(appearance.addresses), appearance.own_id, *appearance.aliases)
        if appearance.id and not appearance.real_name:
            spellings = (*spellings, appearance.id)
        for spelling in filter(None, spellings):
            if holders := self._index.with_id(spelling, appearance.source):
                return holders, spelling
        return (), ""

    def _by_id(self, appearance: Appearance) -> _Guess | None:
        holders, id_ = self._holders(appearance)
        if not holders:
            return None
        if len(holders) > 1:
            holders = (
                [student for student in holders if self._is_called(student, appearance.real_name)]
                or [student for student in holders if appearance.source in self._sources_of(student, id_)]
                or holders
            )
        if len(holders) > 1:
            return _doubted(NoMatch.LEFT_OUT, holders, MatchDoubt.NAMESAKES)
        (holder,) = holders
        name, own_names = appearance.real_name, self._index.names_of(holder)
        named, _ = self._index.named(name)
        is_serial = _SERIAL_NUMBER.fullmatch(id_)
        if is_serial and self._has_other_address(holder, appearance):
            return None
        if not name or not own_names or holder in named:
            return _Guess(holder)
        if named:
            return None if is_serial else _doubted(NoMatch.NEW, [holder, *named], MatchDoubt.CONTRADICTION)
        if self._has_other_id(holder, appearance):  # Twins may share a parent's address.
            return _doubted(NoMatch.NEW, [holder], MatchDoubt.OTHER_NAME)
        if "@" in id_ or any(are_alike(name, own) for own in own_names):
            return _Guess(holder)
        # A platform never gives an id to a second student, but a teacher's list may.
        if is_serial and (appearance.source in ("table", "mark sheet") or not share_a_word(name, own_names[0])):
            return _doubted(NoMatch.NEW, [holder], MatchDoubt.OTHER_NAME)
        if any(share_a_word(name, own) for own in own_names):
            return _Guess(holder)
        return _doubted(holder, [holder], MatchDoubt.OTHER_NAME)

    def _by_name(self, appearance: Appearance) -> _Guess:
        named, closeness = self._index.named(appearance.name)
        if appearance.has_id and len(self._ids_by_name.get(_name_and_group(appearance), ())) > 1:
            return _doubted(NoMatch.NEW, named, MatchDoubt.OTHER_ID)
        possible = [student for student in named if not self._is_contradicted(student, appearance)]
        if not possible:
            return _doubted(NoMatch.NEW, named, MatchDoubt.OTHER_ID)
        if len(possible) > 1:
            possible = [student for student in possible if self._is_in_group(student, appearance.group)] or possible
        if len(possible) > 1 and self._lists_each_once:
            possible = [student for student in possible if student not in self.rows_of] or possible
        if len(possible) > 1:
            unmatched = NoMatch.NEW if appearance.has_id else NoMatch.LEFT_OUT
            return _doubted(appearance.id if appearance.id in possible else unmatched, possible, MatchDoubt.NAMESAKES)
        (student,) = possible
        if self._lists_each_once and student in self.rows_of:
            return _doubted(student, possible, MatchDoubt.LISTED_TWICE)
        if closeness is Closeness.REORDERED and not self._is_surname_first:
            return _doubted(student, possible, MatchDoubt.REORDERED_NAME)
        return _Guess(student)

    def _is_contradicted(self, student: str, appearance: Appearance) -> bool:
        """Whether something shows that a row is not about a student who has its name."""
        return (
            self._has_other_address(student, appearance)
            or self._has_other_id(student, appearance)
            or self._has_other_group(student, appearance)
            or any(self._are_two_people(appearance.name, row.name) for row in self.rows_of.get(student, ()))
        )

    def _are_two_people(self, first: str, second: str) -> bool:
        """Whether two names differ only loosely, as Grace Lewis and Lewis Grace do. In one sheet that is meant."""
        shared = set(spelling_keys(first)) & set(spelling_keys(second))
        return bool(shared) and min(shared)[0] > (Closeness.EXACT if self._lists_each_once else Closeness.RESPELT)

    def _has_other_group(self, student: str, appearance: Appearance) -> bool:
        """Only groups from the same source are compared, since a platform's sections need not be the school's."""
        has_group = any(seen.group and seen.source == appearance.source for seen in self._index.appearances[student])
        return has_group and bool(appearance.group) and not self._is_in_group(student, appearance.group)

    def _has_other_address(self, student: str, appearance: Appearance) -> bool:
        known = {address for seen in self._index.appearances[student] for address in seen.addresses}
        return bool(known and appearance.addresses) and known.isdisjoint(appearance.addresses)

    def _has_other_id(self, student: str, appearance: Appearance) -> bool:
        """Whether a student has an id of the kind that this sheet gives, and it is not the row's."""
        if not appearance.own_id or student in self._index.with_id(appearance.own_id, appearance.source):
            return False
        return any(seen.own_id and seen.source in self._id_sources for seen in self._index.appearances[student])

    def _is_in_group(self, student: str, group: str) -> bool:
        return bool(group) and any(fold(seen.group) == fold(group) for seen in self._index.appearances[student])

    def _is_called(self, student: str, name: str) -> bool:
        return student in self._index.named(name)[0]

    def _sources_of(self, student: str, id_: str) -> set[str]:
        return {seen.source for seen in self._index.appearances[student] if exact_key(seen.id) == exact_key(id_)}

    def _sources_with_these_ids(self) -> set[str]:
        """The sheet's own source, and any other that gave some of these students the same ids."""
        sources = {appearance.source for appearance in self.appearances}
        for row in self._has_ids:
            for student in self._index.with_id(row.own_id, row.source):
                if self._is_called(student, row.real_name):
                    sources |= self._sources_of(student, row.own_id)
        return sources

    def _shows_renumbering(self) -> bool:
        """Whether students have each other's ids. One such row is enough if the ids are small numbers."""
        swapped = [row.own_id for row in self._has_ids if self._has_anothers_id(row)]
        return len(swapped) > 1 or any(map(_SERIAL_NUMBER.fullmatch, swapped))

    def _has_anothers_id(self, row: Appearance) -> bool:
        """Whether a row has one known student's name, and the id of a student who is known by another name."""
        named, _ = self._index.named(row.real_name)
        holders = [student for student in self._index.with_id(row.own_id, row.source) if self._index.names_of(student)]
        return bool(named and holders) and not any(student in named for student in holders)


def _name_and_group(appearance: Appearance) -> tuple[str, str]:
    return exact_key(appearance.name), fold(appearance.group)
