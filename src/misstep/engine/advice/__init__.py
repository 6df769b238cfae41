"""What a student is told about each misconception.

The text files beside this one hold it, as lines of `ID // WHAT YOU DID // WHY IT DOES NOT WORK`. They are read only
when a student's feedback is first written.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from misstep.records.reasoning import PATTERN_PREFIX

_LINE = re.compile(r"(?m)^(\w+) // (.+?) // (.+)")


class Advice(NamedTuple):
    """Both parts speak to the student. `did` is one sentence, and can stand in working in place of the teacher's."""

    did: str
    why: str


_ADDED: dict[str, Advice] = {}
_ON_A_PATTERN = Advice(
    did="You may have used a method of your own.",
    why="It does not give the right answer here. Compare it with the way that works, and find where they first differ.",
)


def advice_on(misconception: str) -> Advice | None:
    """The advice for a misconception's id. One that a model or a teacher's plan named has none."""
    if misconception.startswith(PATTERN_PREFIX):
        return _ON_A_PATTERN
    return _ADDED.get(misconception) or built_in_advice().get(misconception)


def advise(misconception: str, *, did: str, why: str) -> None:
    """Say what a student is told about the misconception with this id, in place of any built-in advice."""
    _ADDED[misconception] = Advice(did, why)


@cache
def built_in_advice() -> dict[str, Advice]:
    texts = (file.read_text(encoding="utf-8") for file in sorted(Path(__file__).parent.glob("*.txt")))
    return {id_: Advice(did, why) for text in texts for id_, did, why in _LINE.findall(text)}
