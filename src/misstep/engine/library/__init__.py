"""The built-in library: a plan for each kind of question, with its classic mistakes and its example wordings.

The text files beside this one hold it, one for each area. docs/library.md describes their format.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from misstep.engine.plans.syntax import parse_plan
from misstep.maths import Term
from misstep.problems.plan import Plan
from misstep.records import Misconception, Question

FOLDER = Path(__file__).parent
LETTERS = "xynt"
"""The letters that a plan in the library may use in algebra."""

_KIND = re.compile(r"(?m)^kind (\w+)\n((?:.+\n)+)")
_MISTAKE = re.compile(r"(?m)^mistake (\w+) // (.+?) // (.+)")


@dataclass(frozen=True)
class Entry:
    """One kind of question. Its text is parsed only when it is first needed."""

    name: str
    area: str
    text: str

    @cached_property
    def givens(self) -> tuple[str, ...]:
        """The names of the numbers that a stem must supply."""
        return tuple(name.strip() for line in self._lines("given") for name in line.split(","))

    @property
    def topic(self) -> str:
        return next(self._lines("topic"))

    @property
    def examples(self) -> list[Question]:
        pairs = (line.rpartition(" => ") for line in self._lines("example"))
        return [Question(stem.strip(), key.strip()) for stem, _, key in pairs]

    def plan(self, numbers: Sequence[Term]) -> Plan:
        """The plan, with a number for each of its givens."""
        return replace(self._unbound_plan, givens=dict(zip(self.givens, numbers, strict=True)))

    @cached_property
    def _unbound_plan(self) -> Plan:
        givens = [f"given {name} = #{position}" for position, name in enumerate(self.givens, 1)]
        others = [line for line in self.text.splitlines() if not re.match("(given|example) (?!=)", line)]
        return parse_plan("\n".join([*givens, *others]), ["1"] * len(givens), LETTERS)

    def _lines(self, keyword: str) -> Iterator[str]:
        return (match[1] for match in re.finditer(rf"(?m)^{keyword} (?!=)(.+)", self.text))


@cache
def entries() -> Mapping[str, Entry]:
    return {entry.name: entry for area, text in _texts().items() for entry in entries_in(text, area)}


def entries_in(text: str, area: str) -> list[Entry]:
    return [Entry(match[1], area, match[2]) for match in _KIND.finditer(f"{text}\n")]


@cache
def mistakes() -> Mapping[str, Misconception]:
    """The misconceptions that the library declares. Each has the topic of the first plan that uses it."""
    topics = {
        label: entry.topic
        for entry in reversed(list(entries().values()))
        for label in re.findall(r"(?m)^\d.*// (\w+)$", entry.text)
    }
    return {
        id_: Misconception(id_, sentence, topics.get(id_, ""), hint=hint)
        for text in _texts().values()
        for id_, sentence, hint in _MISTAKE.findall(text)
    }


@cache
def _texts() -> dict[str, str]:
    return {file.stem.replace("_", " "): file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob("*.txt"))}
