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
from misstep.maths.terms import Sym, letters
from misstep.problems.plan import Plan
from misstep.records import Misconception, Question

FOLDER = Path(__file__).parent
LETTERS = "xynt"
"""The letters that a plan in the library may use in algebra."""

# A pattern that starts with plain text is found several times sooner than one that starts with `^`.
_KIND = re.compile(r"\nkind (\w+)\n((?:.+\n)+)")
_MISTAKE = re.compile(r"\nmistake (\w+) // (.+?) // (.+)")


@dataclass(frozen=True, eq=False)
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

    @cached_property
    def labels(self) -> list[str]:
        """The ids of its turns' misconceptions."""
        return re.findall(r"(?m)^\d.*// (\w+)$", self.text)

    @property
    def examples(self) -> list[Question]:
        pairs = (line.rpartition(" => ") for line in self._lines("example"))
        return [Question(stem.strip(), key.strip()) for stem, _, key in pairs]

    def plan(self, numbers: Sequence[Term], letter: Sym | None = None, *, with_turns: bool = True) -> Plan:
        """The plan, with a number for each of its givens. Algebra in one letter is written in `letter` instead.

        Reading the turns takes most of the time, and they are not needed to see whether the plan reaches a key.
        """
        plan = replace(_parsed(self, with_turns), givens=dict(zip(self.givens, numbers, strict=True)))
        return _in_letter(plan, letter) if letter else plan

    def _lines(self, keyword: str) -> Iterator[str]:
        return (match[1] for match in re.finditer(rf"(?m)^{keyword} (?!=)(.+)", self.text))


@cache
def _parsed(entry: Entry, with_turns: bool) -> Plan:
    givens = [f"given {name} = #{position}" for position, name in enumerate(entry.givens, 1)]
    lines = (line for line in entry.text.splitlines() if not re.match("(given|example) (?!=)", line))
    others = (line for line in lines if with_turns or not line[0].isdigit())
    return replace(parse_plan("\n".join([*givens, *others]), ["1"] * len(givens), LETTERS), name=entry.name)


def _in_letter(plan: Plan, letter: Sym) -> Plan:
    own = {symbol for step in plan.steps for symbol in letters(step.formula) if symbol.name in LETTERS}
    if len(own) != 1:
        return plan

    def renamed(formula: Term) -> Term:
        return formula.rewrite(lambda node: letter if node in own else node)

    steps = (step._replace(formula=renamed(step.formula)) for step in plan.steps)
    turns = (turn._replace(changes=tuple((name, renamed(new)) for name, new in turn.changes)) for turn in plan.turns)
    return replace(plan, steps=tuple(steps), turns=tuple(turns))


@cache
def entries() -> Mapping[str, Entry]:
    return {entry.name: entry for area, text in _texts().items() for entry in entries_in(text, area)}


def entries_in(text: str, area: str) -> list[Entry]:
    return [Entry(match[1], area, match[2]) for match in _KIND.finditer(f"\n{text}\n")]


def mistakes() -> Mapping[str, Misconception]:
    """The misconceptions that the library declares."""
    return {id_: _described(id_) for id_ in _declared()}


def mistake_named(id_: str) -> Misconception | None:
    """One of the `mistakes`, if there is one with this id."""
    return _described(id_) if id_ in _declared() else None


@cache
def _described(id_: str) -> Misconception:
    """It has the topic of the first plan that uses it."""
    sentence, hint = _declared()[id_]
    topics = (entry.topic for entry in entries().values() if id_ in entry.text and id_ in entry.labels)
    return Misconception(id_, sentence, next(topics, ""), hint=hint)


@cache
def _declared() -> dict[str, tuple[str, str]]:
    """Each misconception's sentence and hint."""
    return {id_: (sentence, hint) for text in _texts().values() for id_, sentence, hint in _MISTAKE.findall(text)}


@cache
def _texts() -> dict[str, str]:
    return {file.stem.replace("_", " "): file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob("*.txt"))}
