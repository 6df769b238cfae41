"""Groups for reteaching after a quiz. Each student is in one, for the mistake that it is most worth putting right."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from misstep.quizzes.feedback import Mistake, mistake_in
from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import Mark, MarkedScript
from misstep.records import Misconception, Verdict
from misstep.records.diagnoses import Status

_MISSED = (Verdict.WRONG, Verdict.BLANK, Verdict.ABSTAINED)


class Miss(NamedTuple):
    """A question that a student did not get right, with its printed number and the likely mistake, if one is known."""

    number: int
    mark: Mark
    mistake: Mistake


@dataclass(frozen=True, slots=True)
class Member:
    """A student in a group. `misses` starts with the one that put them there.

    The group's misconception was `shown` by so many of them. `status` is where the student stands on it, going by all
    their answers. It is None if there is too little even to suspect it.
    """

    result: MarkedScript
    misses: tuple[Miss, ...]
    shown: int = 0
    status: Status | None = None

    @property
    def is_diagnosed(self) -> bool:
        return self.status in (Status.NEW, Status.PERSISTING)

    @property
    def evidence(self) -> str:
        """What the teacher has to go on, in a few words."""
        numbers = ", ".join(f"Q{n}" for n in sorted(miss.number for miss in self.misses[: self.shown or None]))
        return f"{numbers}; {self.status or 'may be a guess'}" if self.shown else numbers


@dataclass(frozen=True, slots=True)
class Group:
    """Students who made one mistake or, with no `misconception`, whose misses have no known cause."""

    misconception: Misconception | None
    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True)
class Reteaching:
    """The groups, the most often diagnosed first, and the students who missed nothing that has been marked."""

    groups: tuple[Group, ...] = ()
    missed_nothing: tuple[MarkedScript, ...] = ()


def reteaching(quizzes: Sequence[tuple[Handout, Sequence[MarkedScript]]], *, seed: int = 0) -> Reteaching:
    """Group the students of marked handouts, whose results must have their findings. An empty script is left out."""
    students = [student for handout, results in quizzes for student in _with_misses(handout, results, seed)]
    class_counts = Counter(id_ for _, misses in students for id_ in {about.id for about in _behind(misses)})
    members: dict[str | None, list[Member]] = defaultdict(list)
    misconceptions: dict[str | None, Misconception | None] = {}
    for result, misses in students:
        if misses:
            misconception, member = _placed(result, misses, class_counts)
            id_ = misconception.id if misconception else None
            misconceptions[id_] = misconception
            members[id_].append(member)
    groups = [Group(misconceptions[id_], tuple(own)) for id_, own in members.items()]
    groups.sort(key=_urgency, reverse=True)
    return Reteaching(tuple(groups), tuple(result for result, misses in students if not misses and result.out_of))


def _with_misses(
    handout: Handout, results: Sequence[MarkedScript], seed: int
) -> Iterator[tuple[MarkedScript, list[Miss]]]:
    mistake = cache(lambda mark: mistake_in(mark, handout.misconceptions, seed=seed))
    for result in results:
        if any(result.script.responses):
            missed = ((number, mark) for number, mark in enumerate(result.marks, 1) if mark.verdict in _MISSED)
            yield result, [Miss(number, mark, mistake(mark)) for number, mark in missed]


def _behind(misses: Sequence[Miss]) -> list[Misconception]:
    """The misconceptions behind some misses, once for each miss. An accident is nothing to reteach."""
    return [about for miss in misses for about in miss.mistake.misconceptions if not about.slip]


def _placed(
    result: MarkedScript, misses: Sequence[Miss], class_counts: Counter[str]
) -> tuple[Misconception | None, Member]:
    """A diagnosed mistake comes first, then the one made most often here, then the one that most classmates share."""
    statuses = {finding.misconception.id: finding.status for finding in result.findings}
    members = {}
    for about, shown in Counter(_behind(misses)).items():
        # The clearest miss is one that this misconception explains alone.
        ranks = [(about not in miss.mistake.misconceptions, len(miss.mistake.misconceptions)) for miss in misses]
        ordered = tuple(miss for _, miss in sorted(zip(ranks, misses, strict=True)))
        members[about] = Member(result, ordered, shown, statuses.get(about.id))
    if not members:
        return None, Member(result, tuple(sorted(misses, key=lambda miss: not miss.mark.response)))
    return max(members.items(), key=lambda pair: (pair[1].is_diagnosed, pair[1].shown, class_counts[pair[0].id]))


def _urgency(group: Group) -> tuple[bool, int, int]:
    return group.misconception is not None, sum(member.is_diagnosed for member in group.members), len(group.members)
